package availability

import (
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/random"
)

func TestGroupsAgreeWithATimeForEachCore(t *testing.T) {
	stream := random.Seed{}.Stream("availability")
	for size := 1; size < 30; size++ {
		var cores Cores
		cores.Add(size, 0)
		want := make([]float64, size)
		for range 100 {
			width := 1 + stream.Int(size)
			free := cores.Free(width)
			if taken := cores.Take(width); free != want[width-1] || taken != free {
				t.Fatalf("%d of %v are free at %v, and taken at %v", width, want, free, taken)
			}
			end := free + float64(stream.Int(5))
			cores.Add(width, end)
			copy(want, slices.Repeat([]float64{end}, width))
			slices.Sort(want)

			var got []float64
			for time, count := range cores.Groups() {
				got = append(got, slices.Repeat([]float64{time}, count)...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}
