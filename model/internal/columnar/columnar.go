// Package columnar builds, reads and selects from columns: slices with one value
// for each job or resource. The packages workload and platform share it.
package columnar

import (
	"strconv"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// Builder fills a column row by row. It leaves the column nil while every row
// has the usual value.
type Builder[T comparable] struct {
	column   *[]T
	usual    T
	capacity int
}

// NewBuilder returns a Builder of a column that will have about so many rows.
func NewBuilder[T comparable](column *[]T, usual T, capacity int) Builder[T] {
	return Builder[T]{column, usual, capacity}
}

// Add takes the rows in order.
func (b *Builder[T]) Add(row int, value T) {
	if *b.column != nil {
		*b.column = append(*b.column, value)
	} else if value != b.usual {
		b.start(row, value)
	}
}

// AddAll is Add for consecutive rows.
func (b *Builder[T]) AddAll(first int, values []T) {
	if *b.column != nil {
		*b.column = append(*b.column, values...)
		return
	}
	for i, value := range values {
		b.Add(first+i, value)
	}
}

func (b *Builder[T]) start(row int, value T) {
	column := buffer.Make[T](row, max(b.capacity, row+1))
	for earlier := range column {
		column[earlier] = b.usual
	}
	*b.column = append(column, value)
}

// LabelBuilder fills a column of repeated text.
type LabelBuilder struct {
	labels *model.Labels
	index  Builder[int32]
	byName map[string]int32
	// byNumber spares small whole numbers the map. It holds an index plus 1.
	byNumber []int32
}

const noLabel = -1

// NewLabelBuilder returns a LabelBuilder of a column that will have about so many rows.
func NewLabelBuilder(labels *model.Labels, capacity int) *LabelBuilder {
	index := NewBuilder(&labels.Index, noLabel, capacity)
	return &LabelBuilder{labels: labels, index: index, byName: map[string]int32{}}
}

// Add gives the next row a label, which may be empty. The line may be 0.
func (b *LabelBuilder) Add(row int, text []byte, line int) {
	if len(text) == 0 {
		b.index.Add(row, noLabel)
		return
	}
	index, known := b.byName[string(text)]
	if !known {
		name := string(text)
		index = int32(len(b.labels.Names))
		b.byName[name] = index
		b.labels.Names = append(b.labels.Names, name)
		b.labels.Lines = append(b.labels.Lines, line)
	}
	b.index.Add(row, index)
}

// AddNumber is Add for a number that is not negative.
func (b *LabelBuilder) AddNumber(row int, number int64, line int) {
	if number < int64(len(b.byNumber)) && b.byNumber[number] > 0 {
		b.labels.Index = append(b.labels.Index, b.byNumber[number]-1)
		return
	}
	var digits [20]byte
	b.Add(row, strconv.AppendInt(digits[:0], number, 10), line)
	if number < model.MaxResources {
		missing := max(0, int(number)+1-len(b.byNumber))
		b.byNumber = append(b.byNumber, make([]int32, missing)...)
		b.byNumber[number] = b.labels.Index[row] + 1
	}
}

// AddCell is Add for a cell of a table's current row.
func (b *LabelBuilder) AddCell(row int, t *input.Table, column int) {
	if number, ok := t.Whole(column); ok {
		b.AddNumber(row, number, t.Line())
		return
	}
	known := len(b.labels.Names)
	b.Add(row, t.Bytes(column), t.Line())
	if len(b.labels.Names) > known {
		t.Text(column) // checks the encoding
	}
}

// Select returns a column's values in some rows, which may repeat. A nil column stays nil.
func Select[T any](column []T, rows []int32) []T {
	if column == nil {
		return nil
	}
	return frame.Gather(column, rows)
}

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

// Cores reads numbers of cores. An empty cell is 1.
func (s Source) Cores(column *[]int32) Reader {
	b := NewBuilder(column, 1, s.Capacity)
	return Reader{
		Row: func(row int) { b.Add(row, int32(s.Count(s.Column, 1, model.MaxCores))) },
		Batch: func(first int, values []float64) {
			for i, count := range values {
				if count < 1 || count > model.MaxCores {
					const fault = `%s: "%.0f" is not a whole number from 1 to %d`
					s.FailAt(s.FirstLine(values)+i, fault, s.Subject(s.Column), count, model.MaxCores)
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
