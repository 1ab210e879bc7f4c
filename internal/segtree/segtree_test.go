package segtree

import (
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/random"
)

// sloped costs fall with the position, as run times do from slow to fast resources.
type sloped []float64

func (s sloped) Cost(position int) float64           { return s.Floor(s[position], position) }
func (s sloped) Floor(key float64, last int) float64 { return key - float64(last/3) }

func TestSearchesAgreeWithScans(t *testing.T) {
	stream := random.Seed{}.Stream("tree")
	for n := 1; n < 70; n++ {
		tree, keys := New(n), slices.Repeat(sloped{math.Inf(1)}, n)
		for range 200 {
			at := stream.Int(n)
			keys[at] = float64(stream.Int(8))
			if keys[at] == 7 {
				keys[at] = math.Inf(1)
			}
			tree.Set(at, keys[at])

			from, limit := stream.Int(n+1), float64(stream.Int(7))
			want := slices.IndexFunc(keys[from:], func(key float64) bool { return key <= limit })
			if want != None {
				want += from
			}
			if got := tree.Next(from, limit); got != want {
				t.Fatalf("%v: Next(%d, %v) = %d, want %d", keys, from, limit, got, want)
			}
			checkCheapest(t, tree, keys)
			checkLastLeaf(t, tree, keys, limit)
		}
		if built := Of(n, tree.Key); !slices.Equal(built, tree) {
			t.Fatalf("%v: built at once the tree is %v, and key by key %v", keys, built, tree)
		}
	}
}

func checkLastLeaf(t *testing.T, tree Tree, keys sloped, limit float64) {
	for want, key := range slices.Backward(keys) {
		if key > limit {
			continue
		}
		if got := tree.LastLeaf(Root, limit) - len(tree)/2; got != want {
			t.Fatalf("%v: the last position within %v is %d, want %d", keys, limit, got, want)
		}
		return
	}
}

func checkCheapest(t *testing.T, tree Tree, keys sloped) {
	want := None
	wantTied := false
	least := math.MaxFloat64
	for at := range keys {
		if cost := keys.Cost(at); cost < least {
			want = at
			wantTied = false
			least = cost
		} else if cost == least {
			wantTied = true
		}
	}
	if got, tied := tree.Cheapest(keys); got != want || tied != wantTied {
		t.Fatalf("%v: Cheapest = %d, %v, want %d, %v", keys, got, tied, want, wantTied)
	}
}
