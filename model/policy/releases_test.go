package policy

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

// The engine's tests have too few running tasks to fill a block.
func TestReleasesAgreeWithOneSortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var r releases
	var all []release
	for step := range 6000 {
		if growing := step < 3000; len(all) < 2 || (random.IntN(3) > 0) == growing {
			item := release{
				Key: float64(random.IntN(300)), Tie: uint32(step), Value: model.Demand{Cores: 1 + random.Int32N(4)},
			}
			r.add(item)
			byKey := func(a release, key float64) int { return cmp.Compare(a.Key, key) }
			at, _ := slices.BinarySearchFunc(all, item.Key, byKey)
			all = slices.Insert(all, at, item)
		} else {
			at := random.IntN(len(all))
			r.remove(all[at])
			all = slices.Delete(all, at, at+1)
		}
		now, lacking := float64(random.IntN(100)), 1+random.Int32N(int32(len(all)))
		wantTime, wantSpare := now, -lacking
		for _, item := range all {
			if wantSpare < 0 || item.Key <= wantTime {
				wantTime, wantSpare = max(wantTime, item.Key), wantSpare+item.Value.Cores
			}
		}
		if time, spare := r.shadow(now, lacking); time != wantTime || spare != wantSpare {
			t.Fatalf("step %d: got %v and %d, want %v and %d", step, time, spare, wantTime, wantSpare)
		}
	}
}
