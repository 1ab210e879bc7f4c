package export

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/spreadsheet"
	"github.com/gridsweep/gridsweep/model/param"
)

// column appends each row's cell to a line. Null is an empty cell.
type column struct {
	name string
	cell func(line []byte, row int) []byte
}

// csvWriter writes rows. It is not encoding/csv, which cannot be made to quote
// semicolons and tabs: text after one could then start a cell with a formula.
type csvWriter struct {
	out     io.Writer
	buffer  []byte
	started bool
}

// write writes the rows that keep accepts, after the header if they are the first.
func (w *csvWriter) write(columns []column, rows int, keep func(row int) bool) (written int, err error) {
	text := w.buffer[:0]
	if !w.started {
		w.started = true
		for _, c := range columns {
			text = append(appendText(text, c.name), ',')
		}
		text[len(text)-1] = '\n'
	}
	for row := range rows {
		if !keep(row) {
			continue
		}
		for _, c := range columns {
			text = append(c.cell(text, row), ',')
		}
		text[len(text)-1] = '\n'
		written++
	}
	w.buffer = text
	_, err = w.out.Write(text)
	return written, err
}

func plainColumns(t *frame.Table) []column {
	columns := make([]column, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = plain(c)
	}
	return columns
}

func plain(c *frame.Column) column {
	switch c.Type {
	case param.Float:
		return numbers(c.Name, c.Float)
	case param.String:
		var last string // texts mostly come in stretches, and are slow to escape
		var escaped []byte
		return column{c.Name, func(line []byte, row int) []byte {
			if text := c.Text(row); text != last {
				last = text
				escaped = appendText(escaped[:0], text)
			}
			return append(line, escaped...)
		}}
	}
	return column{c.Name, func(line []byte, row int) []byte {
		switch value := c.Value(row).(type) {
		case int64:
			return strconv.AppendInt(line, value, 10)
		case bool:
			return strconv.AppendBool(line, value)
		}
		return line
	}}
}

// numbers writes the fewest digits that read back as the same number.
func numbers(name string, of func(row int) float64) column {
	return column{name, func(line []byte, row int) []byte {
		value := of(row)
		switch size := math.Abs(value); {
		case math.IsNaN(value):
			return line
		case size == 0 || size >= 1e-6 && size < 1e21:
			return strconv.AppendFloat(line, value, 'f', -1, 64)
		}
		return strconv.AppendFloat(line, value, 'e', -1, 64)
	}}
}

// appendText quotes what any spreadsheet would take for the end of a cell.
func appendText(line []byte, text string) []byte {
	text = spreadsheet.Text(text)
	if !strings.ContainsAny(text, ",;\t\"\r\n") {
		return append(line, text...)
	}
	return append(line, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`...)
}

// evalysColumns gives job rows the columns of Batsim's jobs file. A job holds its
// cores until finish_time there, so that is our end_time.
func evalysColumns(jobs *frame.Table, workload string) []column {
	submit := jobs.Column("submission_time").Float
	start := jobs.Column("starting_time").Float
	end := jobs.Column("end_time").Float
	requested, state := jobs.Column("requested_time"), jobs.Column("final_state")
	between := func(from, to func(int) float64) func(int) float64 {
		return func(row int) float64 { return to(row) - from(row) }
	}
	return []column{
		plain(jobs.Column("job_id")),
		{"workload_name", func(line []byte, _ int) []byte { return appendText(line, workload) }},
		decimals("submission_time", submit),
		plain(jobs.Column("requested_number_of_resources")),
		decimals("requested_time", func(row int) float64 {
			if requested.IsNull(row) {
				return -1 // Batsim's mark for a job without a limit
			}
			return requested.Float(row)
		}),
		{"success", func(line []byte, row int) []byte {
			if state.Text(row) == "finished" {
				return append(line, '1')
			}
			return append(line, '0')
		}},
		decimals("starting_time", start),
		decimals("execution_time", between(start, end)),
		decimals("finish_time", end),
		decimals("waiting_time", between(submit, start)),
		decimals("turnaround_time", between(submit, end)),
		decimals("stretch", func(row int) float64 {
			if end(row) == start(row) {
				return math.NaN()
			}
			return (end(row) - submit(row)) / (end(row) - start(row))
		}),
		plain(jobs.Column("allocated_resources")),
	}
}

// decimals writes a whole number with a decimal point too. pandas would make
// integers of a column without one, and evalys cannot put fractions in those.
func decimals(name string, of func(row int) float64) column {
	shortest := numbers(name, of).cell
	return column{name, func(line []byte, row int) []byte {
		start := len(line)
		line = shortest(line, row)
		if len(line) > start && !bytes.ContainsAny(line[start:], ".eI") {
			line = append(line, ".0"...)
		}
		return line
	}}
}

// ran keeps the jobs that have times, since evalys can draw no other.
func ran(jobs *frame.Table) func(row int) bool {
	start := jobs.Column("starting_time")
	return func(row int) bool { return !start.IsNull(row) }
}
