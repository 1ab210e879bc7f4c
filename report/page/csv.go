package page

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/spreadsheet"
)

// cellFields are the things that a cell may hold. Each gets a CSV column wherever some cell has it.
var cellFields = [...]struct {
	name string
	of   func(*Cell) string
}{
	{"", func(c *Cell) string { return cmp.Or(c.Exact, c.Text) }},
	{"low", func(c *Cell) string { return cmp.Or(c.ExactLow, c.Low) }},
	{"high", func(c *Cell) string { return cmp.Or(c.ExactHigh, c.High) }},
	{"published", func(c *Cell) string { return c.Published }},
	{"difference", func(c *Cell) string { return c.Difference }},
	{"verdict", func(c *Cell) string {
		if c.WithinTolerance {
			return "within tolerance"
		}
		return string(c.Verdict)
	}},
	{"state", func(c *Cell) string { return string(c.State) }},
	{"note", func(c *Cell) string { return c.Note }},
	{"unfinished jobs", func(c *Cell) string {
		if c.caveat().Unfinished == 0 {
			return ""
		}
		return strconv.Itoa(c.Caveat.Unfinished)
	}},
	{"caveat", func(c *Cell) string { return c.caveat().Text }},
}

// csvTexts gathers a table's texts. It packs them, since there may be millions.
type csvTexts struct {
	rows int
	// labels has a column for each row axis, and cells one for each field of each of the table's columns.
	labels, cells []packedColumn
}

// packedColumn holds texts, each after its length. It ends with the last that is not empty.
type packedColumn struct {
	heading string
	texts   []byte
	rows    int
}

func (c *packedColumn) add(row int, text string) {
	if text == "" {
		return
	}
	c.texts = append(c.texts, make([]byte, row-c.rows)...) // a length of 0 for each row passed over
	c.texts = binary.AppendUvarint(c.texts, uint64(len(text)))
	c.texts = append(c.texts, text...)
	c.rows = row + 1
}

// take removes the first text, and returns it.
func (c *packedColumn) take() string {
	length, start := binary.Uvarint(c.texts) // both are 0 once the texts have run out
	end := start + int(length)
	text := string(c.texts[start:end])
	c.texts = c.texts[end:]
	return text
}

func newCSVTexts(t *Table) *csvTexts {
	s := new(csvTexts)
	for _, axis := range t.RowAxes {
		s.labels = append(s.labels, packedColumn{heading: axis})
	}
	for _, column := range t.Columns {
		for _, f := range cellFields {
			parts := append(slices.Clone(column.Labels), f.name)
			parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
			s.cells = append(s.cells, packedColumn{heading: strings.Join(parts, " / ")})
		}
	}
	return s
}

func (s *csvTexts) add(row Row) {
	for axis, label := range padded(row.Labels, len(s.labels)) {
		s.labels[axis].add(s.rows, label)
	}
	for at := range min(len(row.Cells)*len(cellFields), len(s.cells)) {
		cell, f := &row.Cells[at/len(cellFields)], cellFields[at%len(cellFields)]
		s.cells[at].add(s.rows, f.of(cell))
	}
	s.rows++
}

// columns returns copies of those that the file has. A value has one even if it is blank.
func (s *csvTexts) columns() []packedColumn {
	columns := slices.Clone(s.labels)
	for at, column := range s.cells {
		if isValue := at%len(cellFields) == 0; isValue || column.texts != nil {
			columns = append(columns, column)
		}
	}
	return columns
}

// tableCSV keeps the table's layout, under one row of headings.
func tableCSV(t *Table) []byte {
	s := t.texts
	if s == nil {
		s = newCSVTexts(t)
		for _, row := range t.Rows {
			s.add(row)
		}
	}
	columns := s.columns()
	record, size := make([]string, len(columns)), 0
	for i, column := range columns {
		record[i] = column.heading
		size += len(column.heading) + len(column.texts) + 3*s.rows // room for a comma and two quotes to a cell
	}
	file := newCSVFile(size)
	file.add(record)
	for range s.rows {
		for i := range columns {
			record[i] = columns[i].take()
		}
		file.add(record)
	}
	return file.bytes()
}

type csvFile struct {
	buffer *bytes.Buffer
	writer *csv.Writer
}

func newCSVFile(capacity int) csvFile {
	buffer := bytes.NewBuffer(make([]byte, 0, capacity))
	return csvFile{buffer, csv.NewWriter(buffer)}
}

// add overwrites the record.
func (f csvFile) add(record []string) {
	for i, field := range record {
		record[i] = inert(field)
	}
	_ = f.writer.Write(record) // a buffer cannot fail
}

func (f csvFile) bytes() []byte {
	f.writer.Flush()
	return f.buffer.Bytes()
}

// inert stops a spreadsheet from reading text as a formula. Numbers stay numbers.
func inert(field string) string {
	safe := spreadsheet.Text(field)
	if safe == field && !strings.Contains(field, "−") { // as nearly all are, and parsing them would double the cost
		return field
	}
	if number := strings.Replace(field, "−", "-", 1); isNumber(number) {
		return number
	}
	return safe
}

func isNumber(text string) bool {
	text = strings.TrimSuffix(text, "%")
	if text == "" || strings.Trim(text, "+-.0123456789e") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}
