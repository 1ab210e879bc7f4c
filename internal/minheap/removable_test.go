package minheap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRemovableAgreesWithASortedSlice(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var h Removable[int]
	var sorted []Item[int]
	for step := range 20_000 {
		switch action := r.IntN(1000); {
		case action == 0:
			h.Clear()
			sorted = nil
		case action < 550 || len(sorted) == 0:
			item := Item[int]{Key: float64(r.IntN(20)), Tie: uint32(step), Value: step}
			h.Push(item)
			at := 0
			for at < len(sorted) && sorted[at].Key <= item.Key { // its Tie is the highest so far
				at++
			}
			sorted = slices.Insert(sorted, at, item)
		case action < 850:
			at := r.IntN(len(sorted))
			h.Remove(Item[int]{Key: sorted[at].Key, Tie: sorted[at].Tie})
			sorted = slices.Delete(sorted, at, at+1)
		default:
			if got := h.Pop(); got != sorted[0] {
				t.Fatalf("step %d: popped %v, want %v", step, got, sorted[0])
			}
			sorted = sorted[1:]
		}
		expectItems(t, &h, sorted)
	}
}

func expectItems(t *testing.T, h *Removable[int], sorted []Item[int]) {
	t.Helper()
	least := math.Inf(1)
	if len(sorted) > 0 {
		least = sorted[0].Key
	}
	if h.Len() != len(sorted) || h.Least() != least || len(sorted) > 0 && h.First() != sorted[0] {
		t.Fatalf("got %d items from the key %v, want %v", h.Len(), h.Least(), sorted)
	}
	for _, item := range sorted {
		if !slices.Contains(h.Unordered(), item) {
			t.Fatalf("Unordered lacks %v", item)
		}
	}
}
