package workload

import (
	"strconv"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// column collects one value per job, and takes no memory while every job has
// the usual one.
type column[T comparable] struct {
	values []T
	usual  T
	// capacity is the number of jobs expected.
	capacity int
}

// add takes the jobs in order.
func (c *column[T]) add(job int, value T) {
	if c.values != nil {
		c.values = append(c.values, value)
	} else if value != c.usual {
		c.start(job, value)
	}
}

func (c *column[T]) addAll(first int, values []T) {
	if c.values != nil {
		c.values = append(c.values, values...)
		return
	}
	for i, value := range values {
		c.add(first+i, value)
	}
}

func (c *column[T]) start(job int, value T) {
	c.values = make([]T, job+1, max(c.capacity, job+1))
	fill(c.values, c.usual)
	c.values[job] = value
}

// labels collects a column of repeated text.
type labels struct {
	index  column[int32]
	names  []string
	lines  []int
	byName map[string]int32
	// byNumber spares small whole numbers the map. It holds an index plus 1.
	byNumber []int32
}

const noLabel = -1

func newLabels(capacity int) labels {
	return labels{index: column[int32]{usual: noLabel, capacity: capacity}, byName: map[string]int32{}}
}

// add gives the next job a label, which may be empty. The line may be 0.
func (l *labels) add(job int, text []byte, line int) {
	if len(text) == 0 {
		l.index.add(job, noLabel)
		return
	}
	index, known := l.byName[string(text)]
	if !known {
		index = int32(len(l.names))
		l.names = append(l.names, string(text))
		l.lines = append(l.lines, line)
		l.byName[l.names[index]] = index
	}
	l.index.add(job, index)
}

// addNumber is add for a number that is not negative.
func (l *labels) addNumber(job int, number int64, line int) {
	if number < int64(len(l.byNumber)) && l.byNumber[number] > 0 {
		l.index.values = append(l.index.values, l.byNumber[number]-1)
		return
	}
	var digits [20]byte
	l.add(job, strconv.AppendInt(digits[:0], number, 10), line)
	if number < model.MaxResources {
		l.byNumber = append(l.byNumber, make([]int32, max(0, int(number)+1-len(l.byNumber)))...)
		l.byNumber[number] = l.index.values[job] + 1
	}
}

func (l *labels) addCell(job int, row *input.Table, column int) {
	if number, ok := row.Whole(column); ok {
		l.addNumber(job, number, row.Line())
		return
	}
	known := len(l.names)
	l.add(job, row.Bytes(column), row.Line())
	if len(l.names) > known {
		row.Text(column) // checks the encoding
	}
}

func (l *labels) result() model.Labels {
	return model.Labels{Index: l.index.values, Names: l.names, Lines: l.lines}
}

// ids collects job ids: as positions while they are those, then as numbers
// while they are those, and only then as text.
type ids struct {
	numbers  []int64
	names    []string
	capacity int
}

func (d *ids) addNumber(job int, number int64) {
	switch {
	case d.names != nil:
		d.names = append(d.names, strconv.FormatInt(number, 10))
	case d.numbers != nil:
		d.numbers = append(d.numbers, number)
	case number != int64(job):
		d.numbers = make([]int64, job+1, max(d.capacity, job+1))
		for earlier := range job {
			d.numbers[earlier] = int64(earlier)
		}
		d.numbers[job] = number
	}
}

func (d *ids) addName(job int, name string) {
	if d.names == nil {
		numbered := model.Workload{Number: d.numbers}
		d.names, d.numbers = make([]string, job, max(d.capacity, job+1)), nil
		for earlier := range job {
			d.names[earlier] = numbered.ID(earlier)
		}
	}
	d.names = append(d.names, name)
}

// addCell gives a job with an empty cell its position.
func (d *ids) addCell(job int, row *input.Table, column int) {
	switch number, isNumber := row.Whole(column); {
	case isNumber:
		d.addNumber(job, number)
	case len(row.Bytes(column)) > 0:
		d.addName(job, row.Text(column))
	default:
		d.addNumber(job, int64(job))
	}
}

func numberColumns(w *model.Workload) []*[]float64 {
	return []*[]float64{&w.Length, &w.Submit, &w.Estimate, &w.Limit, &w.InBytes, &w.OutBytes, &w.Budget, &w.Deadline, &w.RecordedWait}
}

func labelColumns(w *model.Workload) []*model.Labels {
	return []*model.Labels{&w.Target, &w.User, &w.Arch, &w.OS}
}
