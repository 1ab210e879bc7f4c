package present

import (
	"iter"
	"slices"

	"github.com/gridsweep/gridsweep/report/spec"
)

// A dataPoint is one measure of one cell, such as the mean makespan of mct on 100 jobs.
// The measure is nil where only the cell is to be named.
type dataPoint struct {
	cell    int32
	measure *spec.Measure
}

// A subset is some measures of some cells: a whole item, or one panel, series or row of it.
type subset struct {
	cells    []int32
	measures []*spec.Measure
}

func (sub subset) first() dataPoint { return dataPoint{sub.cells[0], sub.measures[0]} }

func (sub subset) metrics() []string {
	var metrics []string
	for _, m := range sub.measures {
		metrics = append(metrics, m.Metric)
	}
	return slices.Compact(metrics)
}

// split divides a subset by its values on some axes, in order.
func (v *view) split(sub subset, axes []string) []subset {
	subsets := []subset{sub}
	for _, axis := range axes {
		var finer []subset
		for _, sub := range subsets {
			finer = v.appendSplit(finer, sub, axis)
		}
		subsets = finer
	}
	return subsets
}

func (v *view) appendSplit(subsets []subset, sub subset, axis string) []subset {
	values := v.item.Listed(axis)
	if values == nil {
		sets := v.groups.Split(sub.cells, []string{axis})
		subsets = slices.Grow(subsets, len(sets))
		for _, cells := range sets {
			subsets = append(subsets, subset{cells, sub.measures})
		}
	}
	for _, value := range values {
		differs := func(m *spec.Measure) bool { return m.On(axis) != value }
		measures := slices.DeleteFunc(slices.Clone(sub.measures), differs)
		if len(measures) > 0 {
			subsets = append(subsets, subset{sub.cells, measures})
		}
	}
	return subsets
}

// dataPoints yields those of a subset that no omission removes, cell by cell.
func (v *view) dataPoints(sub subset) iter.Seq[dataPoint] {
	return func(yield func(dataPoint) bool) {
		for _, cell := range sub.cells {
			for _, m := range sub.measures {
				if (len(v.item.Omit) == 0 || v.item.DrawsOneRun() || v.shows[m](cell)) && !yield(dataPoint{cell, m}) {
					return
				}
			}
		}
	}
}

// find returns a subset's first data point that passes a test.
func (v *view) find(sub subset, test func(dataPoint) bool) (dataPoint, bool) {
	for p := range v.dataPoints(sub) {
		if test(p) {
			return p, true
		}
	}
	return dataPoint{}, false
}

// omitted reports whether omissions leave nothing of a subset.
func (v *view) omitted(sub subset) bool {
	_, found := v.find(sub, anyPoint)
	return !found
}

// positions numbers the distinct positions of a subset along some axes.
type positions struct {
	// firsts has the first data point at each position.
	firsts []dataPoint
	// numbers are by measure, then by cell.
	numbers map[*spec.Measure][]int32
}

// positions lays out the data points of a subset that pass a test.
func (v *view) positions(sub subset, axes []string, keep func(dataPoint) bool) positions {
	s := positions{numbers: map[*spec.Measure][]int32{}}
	for _, m := range sub.measures {
		s.numbers[m] = make([]int32, v.groups.Len())
	}
	for _, position := range v.split(sub, axes) {
		first, kept := v.find(position, keep)
		if !kept {
			continue
		}
		for p := range v.dataPoints(position) {
			s.numbers[p.measure][p.cell] = int32(len(s.firsts))
		}
		s.firsts = append(s.firsts, first)
	}
	return s
}

// at returns the position of a data point that passed the test.
func (s positions) at(p dataPoint) int { return int(s.numbers[p.measure][p.cell]) }

func anyPoint(dataPoint) bool { return true }
