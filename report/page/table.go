package page

import (
	"github.com/gridsweep/gridsweep/runner/results"
)

// Table is a grid of cells under row and column headings. Equal neighbouring
// headings are merged. A page shows the start of a long table; its CSV file
// holds all of it.
type Table struct {
	// RowAxes names the levels of each row's Labels, outermost first.
	RowAxes []string
	Columns []Column
	Rows    []Row
	// Source says where the published values come from.
	Source string
	// Signs shows each verdict as its sign alone.
	Signs bool
	// Whole is for a table in which readers look up one row. A page shows far more of it.
	Whole bool
	// Hidden marks the rows that SetRows keeps for the CSV file alone. It may be nil.
	Hidden []bool

	// texts has those of every row, if SetRows has made them.
	texts *csvTexts
	// allRows also counts those that only the CSV file has. It is 0 if Rows has them all.
	allRows int
}

// SetRows gives a table with axes and columns its rows. It keeps those that a
// page can show, and of the others only the texts that the CSV file needs.
func (t *Table) SetRows(count int, makeRow func(i int) Row) {
	t.Rows, t.texts, t.allRows = nil, newCSVTexts(t), count
	for i := range count {
		row := makeRow(i)
		t.texts.add(row)
		if (t.Hidden == nil || !t.Hidden[i]) && len(t.Rows) < t.rowsShown() {
			t.Rows = append(t.Rows, row)
		}
	}
}

// Column is one column of cells.
type Column struct {
	// Labels are its headings, outermost first, as in {"With grouping", "Time (s)"}.
	Labels []string
	// Words aligns the column to the left.
	Words bool
}

// Row has one label for each of the table's RowAxes, and one cell for each column.
type Row struct {
	Labels []string
	Cells  []Cell
}

// State says why a cell has no value, or why its value is not comparable.
type State string

// The states. The zero value is an ordinary cell.
const (
	Failed        State = "failed"
	NotApplicable State = "not applicable"
	// Incomparable marks runs that finished different jobs, or ran on different terms.
	Incomparable State = "unlike"
)

// Cell is one value. The zero Cell is blank.
type Cell struct {
	// Text is the value as it is shown, with no thousands separators.
	Text string
	// Low and High bound its 95% interval, if it has one.
	Low, High string
	// These, if set, replace Text, Low and High in the CSV file: the numbers at full precision.
	Exact, ExactLow, ExactHigh string
	// Published is the printed value, and Difference is Text minus Published.
	Published, Difference string
	// Verdict is Match or Differs if the value was compared; a claim's
	// breakdown uses the others.
	Verdict results.Verdict
	// WithinTolerance marks a Match that is not one to the printed digit.
	WithinTolerance bool
	// Tone marks a value as significantly better (Good) or worse (Bad).
	Tone  Tone
	Best  bool
	State State
	// Note becomes a footnote; cells with the same note share it.
	Note   string
	Caveat *Caveat
}
