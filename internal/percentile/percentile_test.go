package percentile

import "testing"

func TestOf(t *testing.T) {
	for percent, want := range map[float64]float64{0: 15, 5: 15, 30: 20, 40: 20, 50: 35, 100: 50} {
		if got := Of([]float64{15, 20, 35, 40, 50}, percent); got != want {
			t.Errorf("percentile %v is %v, want %v", percent, got, want)
		}
	}
}

func TestIndexIsExactForThousandths(t *testing.T) {
	for _, count := range []int{0, 1, 7, 1000, 41_000, 2_000_000} {
		for q := range 1001 {
			want := max((q*count+999)/1000, 1) - 1
			if got := Index(count, float64(q)/10); got != want {
				t.Fatalf("%d thousandths of %d values: index %d, want %d", q, count, got, want)
			}
		}
	}
}
