package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/runner/results"
)

// Limits of a table on a page and in LaTeX.
const (
	maxRows    = 400
	maxColumns = 120
	maxCells   = 5000
	// These replace maxRows and maxCells for a table that is Whole.
	wholeRows  = 10_000
	wholeCells = 60_000
	// A table of more than longRows scrolls under its headings.
	longRows = 40
	// maxWideSigns is the most columns of signs that fit at their usual width.
	maxWideSigns = 9
)

func (t *Table) rowsShown() int {
	columns := max(1, min(len(t.Columns), maxColumns))
	if t.Whole {
		return min(wholeRows, wholeCells/columns)
	}
	return min(maxRows, maxCells/columns)
}

// rowsOnFullPage is how many rows a page shows once it has grown large.
func (t *Table) rowsOnFullPage() int {
	const few = 10
	if t.Whole {
		return maxRows
	}
	return few
}

// A tableView is a table with its headings merged and its footnotes numbered.
// HTML and LaTeX are both written from it.
type tableView struct {
	ID      string
	RowAxes []string
	Columns []Column
	Head    [][]heading
	Rows    []rowView
	Source  string
	Signs   bool
	// Pins has a place for each of the RowAxes.
	Pins []pin
	// Long says that it has more rows than are seen at once, so that each repeats its outer labels.
	Long bool
	// Narrow says that a table of signs has too many columns for level headings.
	Narrow bool
	// Compared says that some cell has a published value.
	Compared bool
	// Crowded says that some cell has more signs than the usual gap between columns holds.
	Crowded   bool
	Footnotes []footnote
	// Key explains the marks that the cells use.
	Key []footnote
	// Cut says what was left out.
	Cut string
}

// A heading spans columns or rows. One with no Span is covered by an earlier one.
type heading struct {
	Text string
	Span int
	// Starts says that it begins a group, and Words that its column is aligned left.
	Starts, Words bool
	// Again says that it repeats the one above.
	Again bool
}

type rowView struct {
	// Names has all of its labels, and Labels has them merged with those of its neighbours.
	Names  []string
	Labels []heading
	Cells  []cellView
	Starts bool
}

type footnote struct{ Mark, Text string }

func layOut(t *Table, id string, most int) *tableView {
	columns := t.Columns[:min(len(t.Columns), maxColumns)]
	rows := t.Rows[:min(len(t.Rows), most, t.rowsShown())]
	v := &tableView{ID: id, RowAxes: t.RowAxes, Columns: columns, Source: t.Source, Signs: t.Signs}
	v.Cut = cut(len(rows), max(t.allRows, len(t.Rows)), len(columns), len(t.Columns))
	v.Narrow = t.Signs && len(columns) > maxWideSigns
	v.layOutHead()
	labels := make([][]string, len(rows))
	for i, row := range rows {
		labels[i] = padded(row.Labels, len(t.RowAxes))
	}
	levels := merge(labels, len(t.RowAxes))
	v.Long = len(rows) > longRows
	for i, row := range rows {
		shown := rowView{Names: labels[i]}
		for depth, level := range levels {
			label := level[i]
			if v.Long {
				label = heading{Text: labels[i][depth], Span: 1, Again: label.Span == 0}
			}
			shown.Labels = append(shown.Labels, label)
			shown.Starts = i > 0 && levels[0][i].Starts
		}
		lastBrief := ""
		for c, cell := range padded(row.Cells, len(columns)) {
			view := newCellView(cell)
			if t.Signs && cell.Verdict != "" {
				view.Shown, view.Signs = view.Signs, ""
			} else if v.Narrow {
				view.Shown = strings.Replace(view.Shown, " of ", "/", 1)
			}
			view.Mark = v.footnote(cell.Note)
			view.Starts = v.Head[len(v.Head)-1][c].Starts
			view.Words = columns[c].Words
			if brief := cell.caveat().Brief; brief != lastBrief {
				view.Brief, lastBrief = brief, brief
			}
			shown.Cells = append(shown.Cells, view)
			v.Crowded = v.Crowded || (cell.Caveat != nil && utf8.RuneCountInString(view.Signs+view.Mark) > 1)
			v.Compared = v.Compared || cell.Published != ""
		}
		v.Rows = append(v.Rows, shown)
	}
	v.pinLabels()
	v.explainMarks()
	return v
}

func cut(rows, allRows, columns, allColumns int) string {
	var parts []string
	if rows < allRows {
		parts = append(parts, fmt.Sprintf("%s of %s rows", humanize.Comma(int64(rows)), humanize.Comma(int64(allRows))))
	}
	if columns < allColumns {
		parts = append(parts, fmt.Sprintf("%d of %s columns", columns, humanize.Comma(int64(allColumns))))
	}
	if parts == nil {
		return ""
	}
	return "Showing " + strings.Join(parts, " and ") + ". The CSV file has them all."
}

// padded returns exactly n elements.
func padded[T any](some []T, n int) []T {
	if len(some) >= n {
		return some[:n]
	}
	return append(slices.Clip(some), make([]T, n-len(some))...)
}

func (v *tableView) layOutHead() {
	depth := 1
	for _, c := range v.Columns {
		depth = max(depth, len(c.Labels))
	}
	labels := make([][]string, len(v.Columns))
	for i, c := range v.Columns {
		// A column with fewer headings keeps them next to its cells.
		labels[i] = append(make([]string, depth-len(c.Labels)), c.Labels...)
	}
	v.Head = merge(labels, depth)
	for i, c := range v.Columns {
		last := &v.Head[depth-1][i]
		last.Words, last.Starts = c.Words, depth > 1 && v.Head[depth-2][i].Span > 0
	}
}

// merge returns the headings of each level. Neighbours are merged when they agree
// in it and in all outer levels, except in the innermost.
func merge(labels [][]string, depth int) [][]heading {
	levels := make([][]heading, depth)
	for level := range levels {
		levels[level] = make([]heading, len(labels))
		first := 0
		for i := range labels {
			if level == depth-1 || !slices.Equal(labels[i][:level+1], labels[first][:level+1]) {
				first = i
			}
			h := &levels[level][first]
			h.Text = labels[i][level]
			h.Span++
			h.Starts = level < depth-1
		}
	}
	return levels
}

// footnote returns the mark of a note: a, b, c and so on.
func (v *tableView) footnote(note string) string {
	if note == "" {
		return ""
	}
	i := slices.IndexFunc(v.Footnotes, func(f footnote) bool { return f.Text == note })
	if i < 0 {
		i = len(v.Footnotes)
		mark := string(rune('a' + i%26))
		if i >= 26 {
			mark += fmt.Sprint(i / 26)
		}
		v.Footnotes = append(v.Footnotes, footnote{mark, note})
	}
	return v.Footnotes[i].Mark
}

func (v *tableView) explainMarks() {
	var signs strings.Builder
	var best, intervals, beside bool
	for _, row := range v.Rows {
		for _, c := range row.Cells {
			best, intervals = best || c.Best, intervals || c.Low != ""
			beside = beside || c.Beside != ""
			if c.Verdict == results.Match || c.Verdict == results.Differs || c.Verdict == "" {
				signs.WriteString(c.Signs)
			}
		}
	}
	for _, sign := range append([]footnote{
		{"✓", "matches the published value"}, {"≈", "matches only within a stated tolerance"},
		{"≠", "differs from the published value"}, {"▲", "better"}, {"▼", "worse"},
	}, signKey...) {
		if strings.Contains(signs.String(), sign.Mark) {
			v.Key = append(v.Key, sign)
		}
	}
	if v.Signs {
		v.Key = append(v.Key, footnote{"✓", "holds"}, footnote{"✗", "does not hold"}, footnote{"?", "undecided"})
	}
	if best {
		v.Key = append(v.Key, footnote{"Bold", "is best"})
	}
	if beside {
		v.Key = append(v.Key, footnote{"( )", "published value"})
	}
	if intervals {
		v.Key = append(v.Key, footnote{"[ ]", "95% interval"})
	}
}
