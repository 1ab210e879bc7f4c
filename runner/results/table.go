package results

import (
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

// Column holds the values of one column. Text is held once per distinct value.
// A nil Column reads as null in every row.
type Column struct {
	Field
	floats []float64 // Float; NaN is null
	ints   []int64   // Int and Bool
	null   []bool    // Int and Bool
	codes  []int32   // String; -1 is null
	texts  []string
	coder  map[string]int32
}

// IsNull reports whether a row has no value.
func (c *Column) IsNull(row int) bool {
	switch {
	case c == nil:
		return true
	case c.Type == param.Float:
		return math.IsNaN(c.floats[row])
	case c.Type == param.String:
		return c.codes[row] < 0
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
	return c.texts[c.codes[row]]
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

// Floats returns Float of every row. The caller must not change the slice.
func (c *Column) Floats() []float64 {
	if c.Type == param.Float {
		return c.floats
	}
	floats := make([]float64, c.len())
	for row := range floats {
		floats[row] = c.Float(row)
	}
	return floats
}

// Levels returns the distinct values in order of first appearance, and for each
// row its value's position among them, or -1 for null. The caller must not
// change codes.
func (c *Column) Levels() (codes []int32, values []any) {
	switch c.Type {
	case param.String:
		for _, text := range c.texts {
			values = append(values, text)
		}
		return c.codes, values
	case param.Float:
		return levels(c, c.floats)
	}
	return levels(c, c.ints)
}

func levels[T comparable](c *Column, cells []T) (codes []int32, values []any) {
	codes = make([]int32, len(cells))
	known := map[T]int32{}
	for row, cell := range cells {
		if c.IsNull(row) {
			codes[row] = -1
			continue
		}
		code, ok := known[cell]
		if !ok {
			code = int32(len(values))
			known[cell] = code
			values = append(values, c.Value(row))
		}
		codes[row] = code
	}
	return codes, values
}

func (c *Column) len() int { return len(c.floats) + len(c.ints) + len(c.codes) }

func (c *Column) grow(rows int) {
	switch c.Type {
	case param.Float:
		c.floats = slices.Grow(c.floats, rows)
	case param.String:
		c.codes = slices.Grow(c.codes, rows)
	default:
		c.ints, c.null = slices.Grow(c.ints, rows), slices.Grow(c.null, rows)
	}
}

func (c *Column) reset() {
	c.floats = c.floats[:0]
	c.ints = c.ints[:0]
	c.null = c.null[:0]
	c.codes = c.codes[:0]
	c.texts = c.texts[:0]
	clear(c.coder)
}

func (c *Column) addNull() {
	switch c.Type {
	case param.Float:
		c.floats = append(c.floats, math.NaN())
	case param.String:
		c.codes = append(c.codes, -1)
	default:
		c.ints = append(c.ints, 0)
		c.null = append(c.null, true)
	}
}

func (c *Column) addInt(value int64) {
	c.ints = append(c.ints, value)
	c.null = append(c.null, false)
}

func (c *Column) addText(text string) {
	if n := len(c.codes); n > 0 && c.codes[n-1] >= 0 && c.texts[c.codes[n-1]] == text {
		c.codes = append(c.codes, c.codes[n-1])
		return
	}
	code, ok := c.coder[text]
	if !ok {
		if c.coder == nil {
			c.coder = map[string]int32{}
		}
		code = int32(len(c.texts))
		c.texts = append(c.texts, text)
		c.coder[c.texts[code]] = code
	}
	c.codes = append(c.codes, code)
}

// add appends nil, or a value of the column's type.
func (c *Column) add(value any) {
	switch {
	case value == nil:
		c.addNull()
	case c.Type == param.Float:
		c.floats = append(c.floats, value.(float64))
	case c.Type == param.String:
		c.addText(value.(string))
	case c.Type == param.Int:
		c.addInt(value.(int64))
	case value.(bool):
		c.addInt(1)
	default:
		c.addInt(0)
	}
}

// where returns a copy of the rows that keep accepts.
func (t *Table) where(keep func(row int) bool) *Table {
	kept := new(Table)
	for _, c := range t.Columns {
		kept.Columns = append(kept.Columns, &Column{Field: c.Field})
	}
	for row := range t.Rows {
		if keep(row) {
			kept.Rows++
			for i, c := range kept.Columns {
				c.add(t.Columns[i].Value(row))
			}
		}
	}
	return kept
}
