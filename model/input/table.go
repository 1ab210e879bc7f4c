package input

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Table reads a CSV file row by row, with no allocation per row. It finds the
// header below any title and the separator from the header, skips empty rows,
// and accepts padding, quotes and decimal commas.
//
// A getter that meets a bad cell records the fault and returns zero, and Next
// then stops, so a caller checks only Err.
type Table struct {
	*Lines
	separator byte
	// quotes says that cells may be quoted, and free that the schema has Free columns.
	quotes, free bool
	header       string
	numerals     numerals

	// columns, written and cells are by slot; slots is in the file's order.
	columns         []Column
	written         []string
	cells           []cell
	slots, required []int

	// row is the line, or scratch once unquoted; ends then gives its cells' ends.
	row, scratch []byte
	ends         []int
	// count is how many of the row's cells are present, and named how many the
	// header has before any spare separators.
	count, named int
}

// ReadTable calls read for each row of a file, and returns the first fault.
func ReadTable(file *param.File, schema Schema, read func(row *Table)) error {
	text, err := Open(file)
	if err != nil {
		return err
	}
	defer text.Close()
	t := NewTable(text, schema)
	for t.Next() {
		read(t)
	}
	return t.Err()
}

// NewTable reads a table's header.
func NewTable(text *Text, schema Schema) *Table {
	h := findHeader(text.Head, schema.spellings())
	names := schema.Header
	if names != nil && h.known() <= len(names)/2 {
		h = header{separator: findSeparator(text.Head, len(names))}
	} else {
		names = nil
	}
	t := &Table{Lines: NewLines(text), separator: h.separator, numerals: numerals{usual: '.'}, quotes: true}
	if h.separator == ';' {
		t.numerals.usual = ','
	}
	if names == nil && h.line == 0 {
		t.FailAt(0, "the file has no header row that names its columns")
	} else if names == nil {
		for t.number < h.line && t.Lines.Next() {
			continue
		}
		names = t.splitHeader()
	}
	t.free = slices.ContainsFunc(schema.Columns, func(c Column) bool { return c.Free })
	// Programs that separate with bars do not quote.
	t.quotes = !t.free || h.separator != '|' || bytes.Contains(t.line, []byte(`"`))
	t.readHeader(schema, names)
	return t
}

// Next moves to the next row that is not empty, and reports whether there is one.
func (t *Table) Next() bool {
	for t.Lines.Next() {
		if t.isComment() {
			continue
		}
		t.count = t.split()
		for _, slot := range t.slots[t.count:] {
			t.cells[slot] = cell{}
		}
		if !t.Given(t.slots[0]) && !slices.ContainsFunc(t.slots, t.Given) {
			continue
		}
		if t.count != t.named || t.required != nil {
			t.checkRow()
		}
		return t.err == nil
	}
	t.numerals.settle(t.Lines)
	return false
}

func (t *Table) checkRow() {
	if t.count < t.named && t.unended {
		t.Fail("the file stops after %d of this row's %d cells; is it truncated?", t.count, t.named)
	}
	if !t.free && slices.ContainsFunc(t.slots[t.named:], t.Given) {
		t.failLongRow(t.count)
	}
	for _, slot := range t.required {
		if !t.Given(slot) {
			t.Fail("%s is empty", t.columns[slot].Name)
		}
	}
}

func (t *Table) failLongRow(cells int) {
	t.Fail("the row has %d cells but the header has %d; a cell that holds %q needs quotes", cells, t.named, t.separator)
}

// isComment fails if the line may as well be a row.
func (t *Table) isComment() bool {
	if len(t.line) == 0 || t.line[0] != '#' {
		return false
	}
	if len(t.line) > 1 && t.line[1] != ' ' && bytes.IndexByte(t.line, t.separator) >= 0 {
		t.Fail("the line may be a comment or a row; put a space after the #, or quotes around the cell")
	}
	return true
}

// Names returns every column's name: the schema's, then the file's others.
func (t *Table) Names() []string {
	names := make([]string, len(t.columns))
	for slot, c := range t.columns {
		names[slot] = c.Name
	}
	return names
}

// Has reports whether the file has a column.
func (t *Table) Has(column int) bool { return column < len(t.written) && t.written[column] != "" }

// Written returns a column's name as the file spells it.
func (t *Table) Written(column int) string { return t.written[column] }

// Given reports whether the row has a value in a column.
func (t *Table) Given(column int) bool { return t.cells[column].form > null }

// Bytes returns a cell as written. It is valid until the next row.
func (t *Table) Bytes(column int) []byte { return t.row[t.cells[column].start:t.cells[column].end] }

// Lost reports whether the row is too short to have a column, or has too many
// cells to tell which is that column's.
func (t *Table) Lost(column int) bool {
	return t.cells[column].form == lost || slices.Contains(t.slots[t.count:], column)
}

// Text returns a cell as written.
func (t *Table) Text(column int) string {
	if !utf8.Valid(t.Bytes(column)) {
		t.Refuse(column, "is not UTF-8; save the file in that encoding")
	}
	return string(t.Bytes(column))
}

// Refuse records a fault in a cell. The cause follows the cell's text.
func (t *Table) Refuse(column int, cause string) {
	t.Fail("%s: %s %s", t.columns[column].Name, Quote(t.Bytes(column)), cause)
}

// RefuseTotal fails at a spreadsheet's row of sums, by the word in a column of names.
func (t *Table) RefuseTotal(column int) {
	if text := t.Bytes(column); string(text) == "Total" || string(text) == "TOTAL" {
		t.Fail("the row looks like a sum of the others; remove it, or rename it")
	}
}

// Whole returns a cell that is digits alone, with no leading zero.
func (t *Table) Whole(column int) (value int64, ok bool) {
	c := &t.cells[column]
	return int64(c.value), c.form == whole && (c.value == 0 && c.end == c.start+1 || t.row[c.start] != '0')
}

// Number returns a finite number, or 0 for an empty cell.
func (t *Table) Number(column int) float64 {
	c := &t.cells[column]
	if t.numerals.trusts(c.form) {
		return c.value
	}
	value, err := t.numerals.parse(t.Bytes(column), t.number)
	if err != nil {
		t.Fail("%s: %v", t.columns[column].Name, err)
	}
	return value
}

// Amount returns a Number from 0 to model.MaxAmount.
func (t *Table) Amount(column int) float64 {
	value := t.Number(column)
	switch {
	case value < 0:
		t.Refuse(column, "is negative")
	case value > model.MaxAmount:
		t.Refuse(column, "is too large")
	default:
		return value
	}
	return 0
}

// Count returns a whole number within bounds, or least for an empty cell.
func (t *Table) Count(column, least, most int) int {
	if !t.Given(column) {
		return least
	}
	value := t.Number(column)
	if value != math.Floor(value) || value < float64(least) || value > float64(most) {
		t.Fail("%s: %s is not a whole number from %d to %d", t.columns[column].Name, Quote(t.Bytes(column)), least, most)
		return least
	}
	return int(value)
}

// Numeral returns a cell with its printed digits: a number with a decimal point
// and no grouping, and anything else as written.
func (t *Table) Numeral(column int) string {
	if _, err := t.numerals.parse(t.Bytes(column), t.number); err != nil {
		return t.Text(column)
	}
	numeral, _, _ := standardise(t.Bytes(column))
	return string(numeral)
}
