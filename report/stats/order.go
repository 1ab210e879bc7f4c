package stats

import (
	"cmp"
	"math"
	"slices"
)

// Noise is the relative difference below which two results count as a tie:
// the same schedule, summed in another order, differs by about this much.
const Noise = 1e-12

// Difference returns a - b, or 0 for a tie.
func Difference(a, b float64) float64 {
	if math.Abs(a-b) <= Noise*math.Abs(b) {
		return 0
	}
	return a - b
}

// Ranks numbers values from 1 for the least. Ties share the mean of their ranks.
func Ranks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranks := make([]float64, len(values))
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && Difference(values[order[to]], values[order[from]]) == 0 {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
	}
	return ranks
}
