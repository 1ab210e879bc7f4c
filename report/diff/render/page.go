package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/page"
)

// StoppedPage stands for a comparison that began at some time, and was stopped by a cause.
func StoppedPage(cause string, started time.Time, provenance page.Provenance) *page.Page {
	return &page.Page{
		Title: "Stopped", Description: "The comparison did not finish, so nothing is known of the results.",
		Glance: []page.Figure{date(started)}, Findings: []page.Finding{{Tone: page.Bad, Text: cause}},
		Provenance: provenance,
	}
}

func date(started time.Time) page.Figure {
	return page.Figure{Value: shortTime(started.UTC().Format(time.RFC3339)), Label: "started, in UTC"}
}

// Page shows comparisons. The description says what was compared with what.
func Page(
	description string, comparisons []*diff.Comparison, started time.Time, provenance page.Provenance,
) *page.Page {
	p := &page.Page{Title: "No differences", Description: description, Provenance: provenance}
	var compared, changed, unmatched, flips int
	for _, c := range comparisons {
		compared += c.Compared
		changed += c.Changed.Count
		flips += len(c.Flips)
		unmatched += c.Missing.Count + c.Added.Count
		finding := page.Finding{Tone: page.Good, Item: c.Name, Text: headline(c)}
		if !c.Passed() {
			p.Title, finding.Tone = "Results differ", page.Bad
		}
		p.Findings = append(p.Findings, finding)
		p.Items = append(p.Items, items(c)...)
	}
	p.Glance = []page.Figure{
		date(started), {Value: fmt.Sprint(compared), Label: "runs compared"},
		tally(changed, "runs changed"), tally(unmatched, "runs missing or new"), tally(flips, "verdicts flipped"),
	}
	return p
}

// tally is a figure that should be zero.
func tally(count int, label string) page.Figure {
	figure := page.Figure{Value: fmt.Sprint(count), Label: label, Tone: page.Good}
	if count > 0 {
		figure.Tone = page.Bad
	}
	return figure
}

func items(c *diff.Comparison) []page.Item {
	all := []page.Item{{Title: c.Name, Text: sentence(headline(c))}}
	if text := note(c); text != "" {
		all[0].Text += " " + sentence(text)
	}
	if len(c.Flips) > 0 {
		table := &page.Table{RowAxes: []string{"Claim or cell"}, Columns: wordColumns("Old", "New")}
		for _, flip := range c.Flips {
			old, now := exact(flip)
			table.Rows = append(table.Rows, row([]string{flip.Name}, old, now))
		}
		all = append(all, page.Item{Title: c.Name + ": flipped verdicts", Table: table})
	}
	for _, g := range groups(c) {
		if g.Count == 0 {
			continue
		}
		item := page.Item{Title: c.Name + ": " + g.name + " runs", Table: g.table()}
		if len(g.Listed) < g.Count {
			item.Notes = []string{fmt.Sprintf("These are the first %d of %d runs.", len(g.Listed), g.Count)}
		}
		if g.Listed[0].Changes != nil {
			all = append(all, page.Item{Title: c.Name + ": what changed", Table: overview(g.Listed), Notes: item.Notes})
		}
		all = append(all, item)
	}
	return all
}

// table numbers its rows and names each run in a cell, where a long name can wrap.
func (g group) table() *page.Table {
	table := &page.Table{RowAxes: []string{"No."}, Columns: wordColumns("Run")}
	if g.Listed[0].Cause != "" {
		table.Columns = wordColumns("Run", "Cause")
	} else if g.Listed[0].Changes != nil {
		table.Columns = append(wordColumns("Run", "Value"), numberColumns("Old", "New", "Change")...)
	}
	for i, run := range g.Listed {
		number := []string{fmt.Sprint(i + 1)}
		if run.Changes == nil {
			table.Rows = append(table.Rows, row(number, []string{run.Label, run.Cause}[:len(table.Columns)]...))
		}
		name := page.Cell{Text: run.Label}
		for _, c := range run.Changes {
			old, now := brief(c)
			table.Rows = append(table.Rows, page.Row{Labels: number, Cells: []page.Cell{
				name, {Text: c.Name}, {Text: old, Exact: c.Old}, {Text: now, Exact: c.New}, {Text: percentChange(c)},
			}})
			name = page.Cell{Text: "″", Exact: run.Label}
		}
	}
	return table
}

// overview says, for each value that changed, in how many runs and by how much at most.
func overview(runs []diff.Run) *page.Table {
	var names []string
	counts, largest := map[string]int{}, map[string]diff.Change{}
	for _, run := range runs {
		for _, c := range run.Changes {
			counts[c.Name]++
			if counts[c.Name] == 1 {
				names = append(names, c.Name)
			}
			if counts[c.Name] == 1 || math.Abs(share(c)) > math.Abs(share(largest[c.Name])) {
				largest[c.Name] = c
			}
		}
	}
	table := &page.Table{RowAxes: []string{"Value"}, Columns: numberColumns("Runs", "Largest change", "From", "To")}
	for _, name := range names {
		old, now := brief(largest[name])
		change := percentChange(largest[name])
		table.Rows = append(table.Rows, row([]string{name}, fmt.Sprint(counts[name]), change, old, now))
	}
	return table
}

func numberColumns(labels ...string) []page.Column {
	columns := make([]page.Column, len(labels))
	for i, label := range labels {
		columns[i].Labels = []string{label}
	}
	return columns
}

func wordColumns(labels ...string) []page.Column {
	columns := numberColumns(labels...)
	for i := range columns {
		columns[i].Words = true
	}
	return columns
}

func row(labels []string, texts ...string) page.Row {
	r := page.Row{Labels: labels}
	for _, text := range texts {
		r.Cells = append(r.Cells, page.Cell{Text: text})
	}
	return r
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }
