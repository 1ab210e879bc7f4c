package present

import (
	"iter"
	"slices"

	"github.com/gridsweep/gridsweep/report/spec"
)

// block is some measures of some cells: an item, a panel, a row or the like.
type block struct {
	cells    []int32
	measures []*spec.Measure
}

func (b block) first() place { return place{b.cells[0], b.measures[0]} }

func (b block) metrics() []string {
	var metrics []string
	for _, m := range b.measures {
		metrics = append(metrics, m.Metric)
	}
	return slices.Compact(metrics)
}

// split divides a block by its values on some axes, in order.
func (w words) split(b block, axes []string) []block {
	blocks := []block{b}
	for _, axis := range axes {
		var finer []block
		for _, b := range blocks {
			finer = w.appendSplit(finer, b, axis)
		}
		blocks = finer
	}
	return blocks
}

func (w words) appendSplit(blocks []block, b block, axis string) []block {
	values := w.Listed(axis)
	if values == nil {
		sets := w.Groups.Split(b.cells, []string{axis})
		blocks = slices.Grow(blocks, len(sets))
		for _, cells := range sets {
			blocks = append(blocks, block{cells, b.measures})
		}
	}
	for _, value := range values {
		measures := slices.DeleteFunc(slices.Clone(b.measures), func(m *spec.Measure) bool { return m.On(axis) != value })
		if len(measures) > 0 {
			blocks = append(blocks, block{b.cells, measures})
		}
	}
	return blocks
}

// places yields those of a block that no omission removes, cell by cell.
func (v *view) places(b block) iter.Seq[place] {
	return func(yield func(place) bool) {
		for _, cell := range b.cells {
			for _, m := range b.measures {
				if (len(v.Omit) == 0 || v.DrawsOneRun() || v.shows[m](cell)) && !yield(place{cell, m}) {
					return
				}
			}
		}
	}
}

// find returns a block's first place that passes a test.
func (v *view) find(b block, test func(place) bool) (place, bool) {
	for p := range v.places(b) {
		if test(p) {
			return p, true
		}
	}
	return place{}, false
}

// omitted reports whether omissions leave nothing of a block.
func (v *view) omitted(b block) bool {
	_, found := v.find(b, everywhere)
	return !found
}

// scale numbers the distinct positions of a block along some axes.
type scale struct {
	// heads has the first place at each position.
	heads []place
	// A place's position depends on its cell and, if a measure's axis is among the axes, on its measure.
	byCell    []int32
	byMeasure map[*spec.Measure]map[int32]int32
}

// scale lays out the places of a block that pass a test.
func (v *view) scale(b block, axes []string, keep func(place) bool) scale {
	s := scale{}
	mixed := slices.ContainsFunc(axes, func(axis string) bool { return v.Listed(axis) != nil })
	if mixed {
		s.byMeasure = map[*spec.Measure]map[int32]int32{}
		for _, m := range b.measures {
			s.byMeasure[m] = map[int32]int32{}
		}
	} else {
		s.byCell = make([]int32, v.Groups.Len())
	}
	for _, position := range v.split(b, axes) {
		head, kept := v.find(position, keep)
		if !kept {
			continue
		}
		for p := range v.places(position) {
			if mixed {
				s.byMeasure[p.measure][p.cell] = int32(len(s.heads))
			} else {
				s.byCell[p.cell] = int32(len(s.heads))
			}
		}
		s.heads = append(s.heads, head)
	}
	return s
}

// at returns the position of a place that passed the test.
func (s scale) at(p place) int {
	if s.byCell != nil {
		return int(s.byCell[p.cell])
	}
	return int(s.byMeasure[p.measure][p.cell])
}

func everywhere(place) bool { return true }
