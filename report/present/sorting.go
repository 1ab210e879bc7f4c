package present

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/report/spec"
)

// leading returns the measure that a table is mainly about: its first comparison, or else its first.
func (v *view) leading(sub subset) *spec.Measure {
	leads := func(m *spec.Measure) bool { return m.Show != spec.Value || m.Metric == v.item.Leading }
	return sub.measures[max(0, slices.IndexFunc(sub.measures, leads))]
}

// size returns how far a row's leading measure lies from no change, in the column where that is farthest.
func (v *view) size(row subset, m *spec.Measure) float64 {
	size := math.Inf(-1)
	for _, cell := range row.cells {
		if x := v.measurement(dataPoint{cell, m}).Value; !math.IsNaN(x) {
			size = max(size, math.Abs(pick(m.Show == spec.Ratio, math.Log(x), x)))
		}
	}
	return size
}

// largestFirst sorts the rows under each outer heading by their size. It marks those that come too late to be shown.
func (v *view) largestFirst(rows []subset, m *spec.Measure) (hidden []bool) {
	hasColumns := slices.ContainsFunc(rows, func(row subset) bool { return len(row.cells) > 1 })
	v.note("The rows are ordered by %s%s, largest first%s.", pick(m.Show == spec.Value, "", "the size of "),
		lowered(v.measureLabel(m)), pick(hasColumns, ", in whichever column it is largest", ""))
	return v.sortInnermost(rows, v.item.Largest, func(a, b subset) int {
		return cmp.Compare(v.size(b, m), v.size(a, m))
	})
}

// sortInnermost sorts the rows under each outer heading, and marks all but the first few of each.
func (v *view) sortInnermost(rows []subset, shown int, compare func(a, b subset) int) (hidden []bool) {
	outer := v.item.Rows[:len(v.item.Rows)-1]
	for len(rows) > 0 {
		differs := func(row subset) bool {
			return slices.ContainsFunc(outer, func(axis string) bool {
				return v.value(axis, row.first()) != v.value(axis, rows[0].first())
			})
		}
		n := slices.IndexFunc(rows, differs)
		n = pick(n < 0, len(rows), n)
		slices.SortStableFunc(rows[:n], compare)
		for place := range n {
			hidden = append(hidden, place >= shown)
		}
		rows = rows[n:]
	}
	return hidden
}
