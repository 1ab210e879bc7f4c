package page

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/spreadsheet"
)

// A facet is one thing that a cell may hold. Each gets a CSV column wherever some cell has it.
type facet struct {
	name string
	of   func(*Cell) string
}

func facets(theirs string) []facet {
	return []facet{
		{"", func(c *Cell) string { return cmp.Or(c.Exact, c.Text) }},
		{"low", func(c *Cell) string { return cmp.Or(c.ExactLow, c.Low) }},
		{"high", func(c *Cell) string { return cmp.Or(c.ExactHigh, c.High) }},
		{strings.ToLower(theirs), func(c *Cell) string { return c.Published }},
		{"difference", func(c *Cell) string { return c.Difference }},
		{"verdict", func(c *Cell) string { return string(c.Verdict) }},
		{"state", func(c *Cell) string { return string(c.State) }},
		{"note", func(c *Cell) string { return c.Note }},
	}
}

// tableCSV keeps the table's layout, under one row of headings.
func tableCSV(t *Table) []byte {
	type field struct {
		column int
		facet
	}
	_, theirs := t.sides()
	all := facets(theirs)
	var fields []field
	record := slices.Clone(t.RowAxes)
	for column, c := range t.Columns {
		for _, f := range all {
			if f.name == "" || slices.ContainsFunc(t.Rows, func(r Row) bool { return column < len(r.Cells) && f.of(&r.Cells[column]) != "" }) {
				fields = append(fields, field{column, f})
				parts := slices.DeleteFunc(append(slices.Clone(c.Labels), f.name), func(part string) bool { return part == "" })
				record = append(record, strings.Join(parts, " / "))
			}
		}
	}
	var file bytes.Buffer
	w := csv.NewWriter(&file)
	write := func() {
		for i := range record {
			record[i] = inert(record[i])
		}
		_ = w.Write(record) // a buffer cannot fail
	}
	write()
	for _, row := range t.Rows {
		record = append(record[:0], padded(row.Labels, len(t.RowAxes))...)
		cells := padded(row.Cells, len(t.Columns))
		for _, f := range fields {
			record = append(record, f.of(&cells[f.column]))
		}
		write()
	}
	w.Flush()
	return file.Bytes()
}

// inert stops a spreadsheet from reading text as a formula. Numbers stay numbers.
func inert(field string) string {
	if number := strings.Replace(field, "−", "-", 1); isNumber(number) {
		return number
	}
	return spreadsheet.Text(field)
}

func isNumber(text string) bool {
	text = strings.TrimSuffix(text, "%")
	if text == "" || strings.Trim(text, "+-.0123456789e") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}
