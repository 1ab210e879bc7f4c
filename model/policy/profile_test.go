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
