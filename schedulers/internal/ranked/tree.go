// Package ranked finds the best resource or bid in a fixed order of preference
// without scanning them all.
package ranked

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// None is the position or resource of a search that finds nothing.
const None = -1

// Order returns the numbers below n by rising key, the lower number first on a
// tie, and each number's position in that order.
func Order(n int, key func(i int) float64) (order, position []int32) {
	type entry struct {
		key    float64
		number int32
	}
	entries := make([]entry, n)
	for i := range entries {
		entries[i] = entry{key(i), int32(i)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.number - b.number)
	})
	order, position = make([]int32, n), make([]int32, n)
	for at, e := range entries {
		order[at], position[e.number] = e.number, int32(at)
	}
	return order, position
}

// Tree holds a key for each position. It is a segment tree of minima: node 1 is
// the root, and the second half are the leaves.
type Tree []float64

// NewTree returns a tree whose positions are all clear.
func NewTree(positions int) Tree {
	return slices.Repeat(Tree{math.Inf(1)}, 2<<bits.Len(uint(max(positions, 1)-1)))
}

// Set changes a position's key.
func (t Tree) Set(position int, key float64) {
	for node := len(t)/2 + position; node > 0 && t[node] != key; node /= 2 {
		t[node] = key
		key = min(key, t[node^1])
	}
}

// Clear hides a position from searches.
func (t Tree) Clear(position int) { t.Set(position, math.Inf(1)) }

// Next returns the first position, from the given one on, whose key is at most
// limit, which must be below infinity.
func (t Tree) Next(from int, limit float64) int {
	leaves := len(t) / 2
	if from >= leaves || t[1] > limit {
		return None
	}
	node := leaves + from
	for t[node] > limit {
		node++
		if node&(node-1) == 0 { // past the end of its level
			return None
		}
		node >>= bits.TrailingZeros(uint(node))
	}
	for node < leaves {
		node *= 2
		if t[node] > limit {
			node++
		}
	}
	return node - leaves
}

// Costs describes a cost to minimise over the positions that are not clear.
type Costs interface {
	// Cost returns a position's cost, or infinity to rule it out.
	Cost(position int) float64
	// Floor returns at most the Cost of any position up to last whose key is at
	// least the one given.
	Floor(key float64, last int) float64
}

// Cheapest returns the first position of least cost, and whether another ties
// with it. It searches by branch and bound.
func (t Tree) Cheapest(costs Costs) (position int, tied bool) {
	s := search{tree: t, costs: costs, best: None, least: math.MaxFloat64}
	s.visit(1, 0, len(t)/2, s.floor(1, len(t)/2-1))
	return s.best, s.tied
}

type search struct {
	tree  Tree
	costs Costs
	best  int
	least float64
	tied  bool
}

func (s *search) floor(node, last int) float64 {
	if key := s.tree[node]; !math.IsInf(key, 1) {
		return s.costs.Floor(key, last)
	}
	return math.Inf(1)
}

func (s *search) visit(node, first, size int, floor float64) {
	if floor > s.least || floor == s.least && s.tied && first > s.best {
		return
	}
	if size == 1 {
		switch cost := s.costs.Cost(first); {
		case cost < s.least:
			s.best = first
			s.least = cost
			s.tied = false
		case cost == s.least:
			s.best, s.tied = min(s.best, first), true
		}
		return
	}
	half := size / 2
	left, right := s.floor(2*node, first+half-1), s.floor(2*node+1, first+size-1)
	if left <= right {
		s.visit(2*node, first, half, left)
		s.visit(2*node+1, first+half, half, right)
	} else {
		s.visit(2*node+1, first+half, half, right)
		s.visit(2*node, first, half, left)
	}
}
