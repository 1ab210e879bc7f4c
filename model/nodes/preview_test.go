package nodes

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// fill starts random jobs, and returns what they hold.
func fill(r *rand.Rand, state *State, shapes *Shapes) (held []Placement) {
	for range 60 {
		if shape := shapes.Of(randomRequest(r, state.machine)); shape != nil && state.Fits(shape, nil) {
			placement, _ := state.Place(shape, nil, nil)
			state.Take(placement)
			held = append(held, placement)
		}
	}
	r.Shuffle(len(held), func(i, k int) { held[i], held[k] = held[k], held[i] })
	return held
}

// anyRequest may also have unequal shares, or a second part.
func anyRequest(r *rand.Rand, m *Machine) Request {
	request := randomRequest(r, m)
	switch r.IntN(6) {
	case 0:
		request.Cores, request.Uneven = request.Cores+request.CoresPerTask, r.IntN(2) == 0
	case 1:
		request.With = new(randomRequest(r, m))
	}
	return request
}

func TestAPreviewAnswersAsAStateFromWhichJobsAreReleased(t *testing.T) {
	answers := map[bool]int{}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		m := randomMachine(r)
		m.CapsOffers, m.SharesMemory = r.IntN(2) == 0, r.IntN(5) == 0
		base, shapes := m.NewState(), m.NewShapes(nil)
		held, listed := fill(r, base, shapes), []int{0}
		var preview Preview
		preview.Reset(base)
		for _, placement := range held {
			listed = append(listed, preview.List(m.AppendReleases(nil, placement)))
		}
		for range 20 {
			shape, without := shapes.Of(anyRequest(r, m)), m.NewSet()
			if shape == nil {
				continue
			}
			var state State
			state.CopyFrom(base)
			preview.Begin(shape, without)
			for job, placement := range held {
				if r.IntN(3) == 0 {
					without.Add(r.Int32N(int32(len(m.Nodes))))
					preview.Narrow()
				}
				state.Release(placement)
				preview.End(listed[job], listed[job+1])
				want, fits := state.Place(shape, without, nil)
				if answers[fits]++; preview.Fits() != fits || preview.MayFit() != state.MayFit(shape, without) {
					t.Fatalf("seed %d: after job %d, %+v fits a state: %v", seed, job, shape.Request, fits)
				}
				if !fits {
					continue
				}
				got, wanted := m.NewSet(), m.NewSet()
				got.AddWords(preview.AppendChoice(nil))
				if wanted.AddNodesOf(want); !slices.Equal(got, wanted) {
					t.Fatalf("seed %d: after job %d, %+v gets %x, want %x", seed, job, shape.Request, got, wanted)
				}
			}
		}
	}
	if min(answers[true], answers[false]) < 2000 {
		t.Errorf("the answers are too much alike: %v", answers)
	}
}
