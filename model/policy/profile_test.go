package policy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// TestALongPlanAgreesWithAnArrayOfSeconds fills a plan of many blocks, and now and then gives room back.
func TestALongPlanAgreesWithAnArrayOfSeconds(t *testing.T) {
	const cores, tasks, longest = 8, 4000, 12
	r := rand.New(rand.NewPCG(1, 2))
	var plan profile
	plan.reset(0, cores)
	known, free := lowerBounds{}, slices.Repeat([]int32{cores}, tasks*longest)
	change := func(start, seconds int, by int32) {
		plan.change(float64(start), float64(start+seconds), by)
		for second := range seconds {
			free[start+second] += by
		}
	}
	for task := range tasks {
		width, seconds := int32(1+r.IntN(cores)), 1+r.IntN(longest)
		want := 0
		for slices.Min(free[want:want+seconds]) < width {
			want++
		}
		got := plan.earliest(width, float64(seconds), known.of(width, float64(seconds)), math.Inf(1))
		if got != float64(want) {
			t.Fatalf("task %d starts at %v, want %d", task, got, want)
		}
		known.add(width, float64(seconds), got)
		change(want, seconds, -width)
		if r.IntN(50) == 0 {
			change(want, seconds, width)
			clear(known)
		}
	}
	if len(plan) < 4 {
		t.Errorf("the plan has only %d blocks", len(plan))
	}
}

func TestCompressingFindsWhatASearchFromTheStartFinds(t *testing.T) {
	const cores, jobs = 16, 300
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 3))
		quick, plain := poolPlan{cores: cores, known: lowerBounds{}}, poolPlan{cores: cores, known: lowerBounds{}}
		quick.reset(0)
		plain.reset(0)
		var got, want []reservation
		for range jobs {
			// Tenths fill gaps only but for rounding.
			next := reservation{cores: int32(1 + r.IntN(1+r.IntN(cores))), seconds: float64(r.IntN(1+r.IntN(60))) / 10}
			got, want = append(got, next), append(want, next)
			quick.reserveEarliest(nil, &got[len(got)-1])
			plain.reserveEarliest(nil, &want[len(want)-1])
		}
		for len(want) > jobs/2 {
			gone := r.IntN(1 + r.IntN(len(want)))
			quick.giveBack(0, got[gone].cores, got[gone].start, got[gone].end)
			plain.giveBack(0, want[gone].cores, want[gone].start, want[gone].end)
			got, want = slices.Delete(got, gone, gone+1), slices.Delete(want, gone, gone+1)
			quick.compress(got)
			for i := range want {
				plain.gaps = nil
				plain.compress(want[i : i+1])
			}
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: the plans differ with %d jobs left", seed, len(want))
			}
		}
	}
}
