package metrics

import (
	"math"
	"slices"
)

// quantiles finds nearest-rank quantiles, given in rising thousandths, of the
// values together with some zeros. The values must not be negative, and are reordered.
func quantiles(values []float64, zeros int, thousandths []int, found []float64) {
	total := len(values) + zeros
	var memory [8]int
	ranks := memory[:0]
	for _, q := range thousandths {
		ranks = append(ranks, max((q*total+999)/1000, 1)-1-zeros)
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

// selectRanks puts the values of the given ranks where sorting would. The first
// of the values has the rank offset.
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
	leastOnly := split == 0
	if leastOnly { // take all the equals of the pivot, which need no more order
		split = partition(values, pivot+1)
	}
	lower, _ := slices.BinarySearch(ranks, offset+split)
	if !leastOnly {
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
