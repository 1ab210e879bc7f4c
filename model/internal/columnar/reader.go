package columnar

import (
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// Source is a column of a table that is about to be read.
type Source struct {
	*input.Table
	Column int
	// Capacity is the number of rows expected.
	Capacity int
}

// Reader stores the cells of a Source, and records their faults in its table.
type Reader struct {
	// Row takes the cell of the table's current row.
	Row func(row int)
	// Batch takes the cells of an input.Batch, which are never negative or too large.
	Batch func(first int, values []float64)
	// WholeOnly says that Batch must not be given 1.0 or 01 as if it were 1.
	WholeOnly bool
}

// FirstLine returns the line on which the current batch starts.
func (s Source) FirstLine(values []float64) int { return s.Line() - len(values) + 1 }

// Amounts reads numbers from 0 to model.MaxAmount. An empty cell is 0.
func (s Source) Amounts(column *[]float64) Reader {
	b := NewBuilder(column, 0, s.Capacity)
	return Reader{Row: func(row int) { b.Add(row, s.Amount(s.Column)) }, Batch: b.AddAll}
}

// Counts reads whole numbers within bounds. An empty cell is the least.
func (s Source) Counts(column *[]int32, least, most int) Reader {
	b := NewBuilder(column, int32(least), s.Capacity)
	return Reader{
		Row: func(row int) { b.Add(row, int32(s.Count(s.Column, least, most))) },
		Batch: func(first int, values []float64) {
			for i, count := range values {
				if count < float64(least) || count > float64(most) {
					const fault = `%s: "%.0f" is not a whole number from %d to %d`
					s.FailAt(s.FirstLine(values)+i, fault, s.Subject(s.Column), count, least, most)
					return
				}
				b.Add(first+i, int32(count))
			}
		},
		WholeOnly: true,
	}
}

// Labels reads text.
func (s Source) Labels(labels *model.Labels) Reader {
	b := NewLabelBuilder(labels, s.Capacity)
	return Reader{
		Row: func(row int) { b.AddCell(row, s.Table, s.Column) },
		Batch: func(first int, values []float64) {
			line := s.FirstLine(values)
			for i, number := range values {
				b.AddNumber(first+i, int64(number), line+i)
			}
		},
		WholeOnly: true,
	}
}
