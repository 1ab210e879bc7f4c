package page

import (
	"slices"

	"github.com/gridsweep/gridsweep/report/chart"
)

// dataRows is how many rows of a chart's data a page shows.
const dataRows = 100

// dataTable has all of a chart's data for the CSV file, and the start of it for the page.
// The columns of words that come first label the rows.
func dataTable(data chart.Data) *Table {
	t := new(Table)
	for _, column := range data.Columns {
		if column.Words && t.Columns == nil {
			t.RowAxes = append(t.RowAxes, column.Heading)
		} else {
			t.Columns = append(t.Columns, Column{Labels: []string{column.Heading}, Words: column.Words})
		}
	}
	t.texts = newCSVTexts(t)
	for texts := range data.Rows {
		row := Row{slices.Clone(texts[:len(t.RowAxes)]), make([]Cell, len(t.Columns))}
		for i, text := range texts[len(t.RowAxes):] {
			row.Cells[i].Text = text
		}
		t.texts.add(row)
		if len(t.Rows) < dataRows {
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}
