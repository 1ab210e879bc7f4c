package minheap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHeapSortsByKeyThenTie(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var h Heap[int32]
	var want []Item[int32]
	for i := range 2000 {
		item := Item[int32]{Key: float64(r.IntN(20) - 5), Tie: r.Uint32(), Value: int32(i)}
		h.Push(item)
		want = append(want, item)
	}
	slices.SortFunc(want, func(a, b Item[int32]) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Tie, b.Tie))
	})
	for _, item := range want {
		if least, got := h.Least(), h.Pop(); got != item || least != item.Key {
			t.Fatalf("got %v, want %v", got, item)
		}
	}
	if !math.IsInf(h.Least(), 1) {
		t.Error("an empty heap has a least key")
	}
}

func TestIndexedAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var table Indexed
	for owners := 1; owners < 40; owners++ {
		table.Reset(owners)
		keys := slices.Repeat([]float64{math.Inf(1)}, owners)
		for range 200 {
			owner := r.IntN(owners)
			keys[owner] = float64(r.IntN(8))
			table.Set(int32(owner), keys[owner])
			if other := r.IntN(owners); other != owner && r.IntN(2) == 0 {
				keys[other] = math.Inf(1)
				table.Clear(int32(other))
			}
			var first []int32
			for i, key := range keys {
				if key == slices.Min(keys) {
					first = append(first, int32(i))
				}
			}
			rightOwners := slices.Contains(first, table.First()) && slices.Equal(table.AppendFirst(nil), first)
			if table.Least() != slices.Min(keys) || !rightOwners {
				t.Fatalf("keys %v: got least %v and owners %v", keys, table.Least(), table.AppendFirst(nil))
			}
		}
	}
}
