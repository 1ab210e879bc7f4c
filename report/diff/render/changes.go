package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/page"
)

// size orders changes. One from 0 is the largest, and next is a value that came or went.
func size(c diff.Change) float64 {
	if c.Old == "" || c.New == "" {
		return math.MaxFloat64
	}
	return math.Abs(share(c))
}

// largerFirst orders changes from 0 by their new values.
func largerFirst(a, b diff.Change) int {
	fromZero := func(c diff.Change) float64 {
		if now, err := strconv.ParseFloat(c.New, 64); err == nil && math.IsInf(size(c), 1) {
			return math.Abs(now)
		}
		return 0
	}
	return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(fromZero(b), fromZero(a)))
}

// changeCells shows a change's size, and its old and new values.
func changeCells(c diff.Change) []page.Cell {
	amount := percentChange(c)
	if math.IsInf(share(c), 0) {
		amount = "from 0"
	}
	old, now := brief(c)
	return []page.Cell{{Text: amount}, {Text: old, Exact: c.Old}, {Text: now, Exact: c.New}}
}

// overview says, for each value that changed, in how many runs and by how much at most. The largest come first.
func overview(runs []diff.Run) *page.Table {
	var largest []diff.Change
	counts, places := map[string]int{}, map[string]int{}
	for _, run := range runs {
		for _, c := range run.Changes {
			counts[c.Name]++
			if at, known := places[c.Name]; !known {
				places[c.Name], largest = len(largest), append(largest, c)
			} else if largerFirst(c, largest[at]) < 0 {
				largest[at] = c
			}
		}
	}
	slices.SortStableFunc(largest, largerFirst)
	table := &page.Table{RowAxes: []string{"Value"}, Columns: numberColumns("Runs", "Largest change", "Old", "New")}
	for _, c := range largest {
		r := row([]string{c.Name}, fmt.Sprint(counts[c.Name]))
		r.Cells = append(r.Cells, changeCells(c)...)
		table.Rows = append(table.Rows, r)
	}
	return table
}

// changedRuns has one row for each run, so that a page has room for all of them.
func changedRuns(runs []diff.Run) *page.Table {
	table := &page.Table{RowAxes: []string{"Run"}, Whole: true}
	table.Columns = slices.Concat(numberColumns("Results changed"), wordColumns("Changed most"),
		numberColumns("Change", "Old", "New"))
	if slices.ContainsFunc(runs, func(run diff.Run) bool { return run.Parameters > 0 }) {
		table.Columns = append(table.Columns, wordColumns("Parameters changed")...)
	}
	for _, run := range runs {
		results := run.Changes[run.Parameters:]
		r := row([]string{run.Label}, fmt.Sprint(len(results)), "", "", "", "", inOneLine(run.Changes[:run.Parameters]))
		if len(results) > 0 {
			largest := slices.MinFunc(results, largerFirst)
			r.Cells[1].Text = largest.Name
			copy(r.Cells[2:], changeCells(largest))
		}
		table.Rows = append(table.Rows, r)
	}
	return table
}

func inOneLine(changes []diff.Change) string {
	var parts []string
	for _, c := range changes {
		old, now := brief(c)
		parts = append(parts, c.Name+": "+old+" → "+now)
	}
	return strings.Join(parts, "; ")
}

func everyChange(runs []diff.Run) *page.Table {
	table := &page.Table{RowAxes: []string{"Run", "Value"}, Columns: numberColumns("Change", "Old", "New")}
	for _, run := range runs {
		for _, c := range run.Changes {
			table.Rows = append(table.Rows, page.Row{Labels: []string{run.Label, c.Name}, Cells: changeCells(c)})
		}
	}
	return table
}
