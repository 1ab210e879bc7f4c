package page

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
)

func TestCSVHasAColumnForAllThatCellsHold(t *testing.T) {
	const want = `Granularity,Jobs,With grouping / Groups,With grouping / Groups / published,` +
		`With grouping / Groups / difference,With grouping / Groups / verdict,With grouping / Groups / note,` +
		`With grouping / Time (s),With grouping / Time (s) / state,With grouping / Time (s) / note,` +
		`Without / Time (s),Without / Time (s) / low,Without / Time (s) / high,Without / Time (s) / state
5,100,4,4,0,match,,54.2512,,,-3.50,-4.00,-3.00,
5,200,9,8,+1,differs,A misprint.,,failed,Stalled.,,,,not applicable
10,200,2,,,,A misprint.,7.00,unlike,,,,,
`
	if got := string(tableCSV(paperTable())); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @SUM(A1)": "' @SUM(A1)", "-2+3": "'-2+3", "+Inf": "'+Inf", "\t=1": "'\t=1",
		"-2.5": "-2.5", "−2.5e-3": "-2.5e-3", "+4%": "+4%", "a,\"b\"\nc": "a,\"b\"\nc", "調度": "調度",
	} {
		labels := []string{text}
		row := Row{labels, []Cell{{Text: text}}}
		file := tableCSV(&Table{RowAxes: labels, Columns: []Column{{Labels: labels}}, Rows: []Row{row}})
		records, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
		if err != nil || fmt.Sprintf("%q", records) != fmt.Sprintf("[[%[1]q %[1]q] [%[1]q %[1]q]]", want) {
			t.Errorf("%q gives %q, %v", text, records, err)
		}
	}
}

func TestALongTableIsCutOnThePageAndWholeInItsCSV(t *testing.T) {
	table := &Table{RowAxes: []string{"Run"}, Columns: []Column{{Labels: []string{"Time"}}}}
	for _, name := range numbered("%d", 100_000) {
		table.Rows = append(table.Rows, Row{[]string{name}, []Cell{{Text: name}}})
	}
	files, err := Render(&Page{Items: []Item{{Title: "Runs", Table: table}}})
	if err != nil {
		t.Fatal(err)
	}
	html := files[len(files)-1].Data
	if len(html) > 100_000 || !bytes.Contains(html, []byte("Showing 400 of 100,000 rows")) {
		t.Errorf("the page has %d bytes, or no note", len(html))
	}
	if rows := bytes.Count(files[0].Data, []byte("\n")); rows != 100_001 {
		t.Errorf("%s has %d lines", files[0].Path, rows)
	}
}

// A table that kept its maker would keep a whole analysis in memory until the page is written.
func TestLongTableMakesEveryRowAtOnce(t *testing.T) {
	const rows = maxRows + 2
	table := &Table{RowAxes: []string{"Row"}, Columns: []Column{{Labels: []string{"Time"}}}}
	made := 0
	table.SetRows(rows, func(i int) Row {
		made++
		cell := Cell{Text: "1"}
		if i == maxRows {
			cell.Note = strings.Repeat("n", 200)
		}
		return Row{[]string{"r"}, []Cell{cell}}
	})
	if made != rows || len(table.Rows) != maxRows {
		t.Errorf("it made %d rows and kept %d, want %d and %d", made, len(table.Rows), rows, maxRows)
	}
	want := "Row,Time,Time / note\n" + strings.Repeat("r,1,\n", maxRows) +
		"r,1," + strings.Repeat("n", 200) + "\nr,1,\n"
	if got := string(tableCSV(table)); got != want {
		t.Errorf("the file is\n%s", got)
	}
}
