package page

import (
	"slices"

	"github.com/gridsweep/gridsweep/report/chart"
)

// dataRows is how many rows of a chart's data a page shows.
const dataRows = 100

// chartData returns the start of a chart's data as a table, and all of it as a CSV file.
// The columns of words that come first label the rows.
func chartData(data chart.Data) (*Table, []byte) {
	t, file := new(Table), newCSVFile(0)
	var headings []string
	for _, column := range data.Columns {
		headings = append(headings, column.Heading)
		if column.Words && t.Columns == nil {
			t.RowAxes = append(t.RowAxes, column.Heading)
		} else {
			t.Columns = append(t.Columns, Column{Labels: []string{column.Heading}, Words: column.Words})
		}
	}
	file.add(headings)
	for texts := range data.Rows {
		if t.allRows++; t.allRows <= dataRows {
			row := Row{Labels: slices.Clone(texts[:len(t.RowAxes)])}
			for _, text := range texts[len(t.RowAxes):] {
				row.Cells = append(row.Cells, Cell{Text: text})
			}
			t.Rows = append(t.Rows, row)
		}
		file.add(texts)
	}
	return t, file.bytes()
}
