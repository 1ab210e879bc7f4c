package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQuantilesAgreeWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	thousandths := []int{1, 20, 500, 500, 950, 999, 1000}
	for range 500 {
		values := make([]float64, r.IntN(600))
		zeros := 1 + r.IntN(300)
		distinct := 1 + r.IntN(1000)
		for i := range values {
			values[i] = float64(1 + r.IntN(distinct))
		}
		sorted := append(make([]float64, zeros), slices.Sorted(slices.Values(values))...)
		got := make([]float64, len(thousandths))
		quantiles(values, zeros, thousandths, got)
		for i, q := range thousandths {
			if want := sorted[int(math.Ceil(float64(q*len(sorted))/1000))-1]; got[i] != want {
				t.Fatalf("quantile %d of %d values: got %v, want %v", q, len(sorted), got[i], want)
			}
		}
	}
}
