// Package percentile defines the nearest-rank percentile, for metrics and reports alike.
package percentile

import "math"

// Index returns where a percentile stands among so many sorted values.
func Index(count int, percent float64) int {
	// In floating point, 99.9% of 41,000 is a little over 40,959, and would be rounded up.
	const perPercent, whole = 10_000_000, 1_000_000_000
	parts := int64(math.Round(percent * perPercent))
	rank := (parts*int64(count) + whole - 1) / whole
	return int(max(rank, 1)) - 1
}

// Of returns a percentile of sorted values, of which there must be some.
func Of(sorted []float64, percent float64) float64 { return sorted[Index(len(sorted), percent)] }
