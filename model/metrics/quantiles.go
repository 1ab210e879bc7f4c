package metrics

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/percentile"
)

// quantiles finds nearest-rank quantiles, given in rising thousandths, of the
// values together with some zeros. The values must not be negative, and are reordered.
func quantiles(values []float64, zeros int, thousandths []int, found []float64) {
	total := len(values) + zeros
	var memory [8]int
	ranks := memory[:0]
	for _, q := range thousandths {
		ranks = append(ranks, percentile.Index(total, float64(q)/10)-zeros)
	}
	first, _ := slices.BinarySearch(ranks, 0)
	selectRanks(values, 0, ranks[first:], 64)
	for i, rank := range ranks {
		switch {
		case total == 0:
			found[i] = math.NaN()
		case rank < 0:
			found[i] = 0
		default:
			found[i] = values[rank]
		}
	}
}

// selectRanks is a quickselect: it puts the values of the given ranks where sorting would.
// The first of the values has the rank offset. At depth 0 it sorts, which bounds the worst case.
// Always sorting would add 7% to the instructions of a run of a million jobs.
func selectRanks(values []float64, offset int, ranks []int, depth int) {
	if len(ranks) == 0 {
		return
	}
	if len(values) < 32 || depth == 0 {
		slices.Sort(values)
		return
	}
	a := values[len(values)/4]
	b := values[len(values)/2]
	c := values[len(values)*3/4]
	pivot := math.Float64bits(max(min(a, b), min(max(a, b), c)))
	split := partition(values, pivot)
	pivotIsLeast := split == 0
	if pivotIsLeast { // split off the values equal to it, which need no sorting
		split = partition(values, pivot+1)
	}
	lower, _ := slices.BinarySearch(ranks, offset+split)
	if !pivotIsLeast {
		selectRanks(values[:split], offset, ranks[:lower], depth-1)
	}
	selectRanks(values[split:], offset+split, ranks[lower:], depth-1)
}

// partition moves the values whose bits are below the pivot's to the front, without branching.
func partition(values []float64, pivot uint64) (split int) {
	for i, value := range values {
		values[i], values[split] = values[split], value
		split += int((math.Float64bits(value) - pivot) >> 63)
	}
	return split
}
