package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// Field names a column and gives its type: Bool, Int, Float or String.
type Field struct {
	Name string
	Type param.Type
}

// Table is some columns of a table, in memory.
type Table struct {
	Rows    int
	Columns []*Column
}

// Column returns the column with this name, or nil.
func (t *Table) Column(name string) *Column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Frame returns the table's columns as axes, to filter or group its rows by.
func (t *Table) Frame() *Frame {
	return &Frame{Len: t.Rows, Load: func(name string) *Axis { return t.Column(name).Axis() }}
}

// Matching returns the rows that meet a filter. Null meets no term. If they are
// not all of its rows, they are a copy.
func (t *Table) Matching(filter Filter) *Table {
	if len(filter) == 0 {
		return t
	}
	f := t.Frame()
	meets := f.Test(filter, AbsentFails)
	rows := slices.DeleteFunc(f.All(), func(row int32) bool { return !meets(row) })
	if len(rows) == t.Rows {
		return t
	}
	matching := &Table{Rows: len(rows)}
	for _, c := range t.Columns {
		matching.Columns = append(matching.Columns, c.Select(rows))
	}
	return matching
}

// Column holds the values of one column. Text is held once per distinct value.
// A nil Column reads as null in every row.
type Column struct {
	Field
	floats []float64 // Float; NaN is null
	ints   []int64   // Int and Bool
	null   []bool    // Int and Bool
	texts  Axis      // String
}

// FloatColumn returns a column that holds these numbers.
func FloatColumn(name string, floats []float64) *Column {
	return &Column{Field: Field{name, param.Float}, floats: floats}
}

// TextColumn returns a column that holds an axis's values.
func TextColumn(name string, texts *Axis) *Column {
	return &Column{Field: Field{name, param.String}, texts: *texts}
}

// IsNull reports whether a row has no value.
func (c *Column) IsNull(row int) bool {
	switch {
	case c == nil:
		return true
	case c.Type == param.Float:
		return math.IsNaN(c.floats[row])
	case c.Type == param.String:
		return c.texts.Codes[row] == None
	}
	return c.null[row]
}

// Float returns a row's number, or NaN if it has none. True is 1.
func (c *Column) Float(row int) float64 {
	switch {
	case c != nil && c.Type == param.Float:
		return c.floats[row]
	case c.IsNull(row) || c.Type == param.String:
		return math.NaN()
	}
	return float64(c.ints[row])
}

// Text returns a row's text, or "" if it has none.
func (c *Column) Text(row int) string {
	if c.IsNull(row) || c.Type != param.String {
		return ""
	}
	return c.texts.Value(int32(row))
}

// Value returns a row's bool, int64, float64 or string, or nil.
func (c *Column) Value(row int) any {
	switch {
	case c.IsNull(row):
		return nil
	case c.Type == param.Float:
		return c.floats[row]
	case c.Type == param.String:
		return c.Text(row)
	case c.Type == param.Bool:
		return c.ints[row] != 0
	}
	return c.ints[row]
}

// Label returns a row's value of any type as text, or "" if it has none.
func (c *Column) Label(row int) string {
	if c.IsNull(row) || c.Type == param.String {
		return c.Text(row)
	}
	return param.Format(c.Value(row))
}

// Floats returns Float of every row. The caller must not change the slice.
func (c *Column) Floats() []float64 {
	if c.Type == param.Float {
		return c.floats
	}
	floats := make([]float64, c.Len())
	for row := range floats {
		floats[row] = c.Float(row)
	}
	return floats
}

// Axis returns the column's labels as categories, in order of first appearance,
// or nil for a nil column. The caller must not change it.
func (c *Column) Axis() *Axis {
	switch {
	case c == nil:
		return nil
	case c.Type == param.String:
		return &Axis{Values: c.texts.Values, Codes: c.texts.Codes}
	case c.Type == param.Float:
		return axisOf(c, c.floats)
	}
	return axisOf(c, c.ints)
}

// axisOf formats each distinct number once.
func axisOf[T comparable](c *Column, numbers []T) *Axis {
	axis := &Axis{Codes: make([]int32, len(numbers))}
	known := map[T]int32{}
	for row, number := range numbers {
		if c.IsNull(row) {
			axis.Codes[row] = None
			continue
		}
		code, ok := known[number]
		if !ok {
			code = int32(len(axis.Values))
			known[number] = code
			axis.Values = append(axis.Values, c.Label(row))
		}
		axis.Codes[row] = code
	}
	return axis
}

// Len returns the number of rows.
func (c *Column) Len() int { return len(c.floats) + len(c.ints) + len(c.texts.Codes) }

// IsConstant reports whether every row has the same value, or none has one.
func (c *Column) IsConstant() bool {
	differs := func(x float64) bool { return cmp.Compare(x, c.floats[0]) != 0 } // NaN equals NaN here
	return allEqual(c.ints) && allEqual(c.null) && allEqual(c.texts.Codes) && !slices.ContainsFunc(c.floats, differs)
}

func allEqual[T comparable](values []T) bool {
	return len(values) == 0 || slices.Equal(values[1:], values[:len(values)-1])
}

// Grow makes room for so many more rows.
func (c *Column) Grow(rows int) {
	switch c.Type {
	case param.Float:
		c.floats = slices.Grow(c.floats, rows)
	case param.String:
		c.texts.Codes = slices.Grow(c.texts.Codes, rows)
	default:
		c.ints = slices.Grow(c.ints, rows)
		c.null = slices.Grow(c.null, rows)
	}
}

// Reset empties the column, and keeps its memory.
func (c *Column) Reset() {
	c.floats = c.floats[:0]
	c.ints = c.ints[:0]
	c.null = c.null[:0]
	c.texts.Codes = c.texts.Codes[:0]
	c.texts.Values = c.texts.Values[:0]
	clear(c.texts.index)
}

// Append adds a row. It panics unless the value is nil or of the column's type.
func (c *Column) Append(value any) {
	switch {
	case c.Type == param.Float && value == nil:
		c.floats = append(c.floats, math.NaN())
	case c.Type == param.Float:
		c.floats = append(c.floats, value.(float64))
	case c.Type == param.String && value == nil:
		c.texts.Codes = append(c.texts.Codes, None)
	case c.Type == param.String:
		c.appendText(value.(string))
	default:
		c.appendWhole(value)
	}
}

func (c *Column) appendWhole(value any) {
	var whole int64
	if value != nil && c.Type == param.Int {
		whole = value.(int64)
	} else if value != nil && value.(bool) {
		whole = 1
	}
	c.ints = append(c.ints, whole)
	c.null = append(c.null, value == nil)
}

// appendText tries the row before first, since texts mostly come in stretches.
func (c *Column) appendText(text string) {
	a := &c.texts
	if last := len(a.Codes) - 1; last >= 0 && a.Codes[last] != None && a.Values[a.Codes[last]] == text {
		a.Codes = append(a.Codes, a.Codes[last])
		return
	}
	a.Codes = append(a.Codes, a.Intern(text))
}

// Select returns a copy of some rows.
func (c *Column) Select(rows []int32) *Column {
	selected := &Column{Field: c.Field}
	switch c.Type {
	case param.Float:
		selected.floats = Gather(c.floats, rows)
	case param.String:
		selected.texts = c.texts.only(rows)
	default:
		selected.ints, selected.null = Gather(c.ints, rows), Gather(c.null, rows)
	}
	return selected
}
