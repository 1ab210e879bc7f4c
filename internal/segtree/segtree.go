// Package segtree finds the first item of a list whose key is low enough, in
// logarithmic time, while the keys change.
package segtree

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// None is the position of a search that finds nothing.
const None = -1

// Order returns the numbers below n by rising key, the lower number first on a
// tie, and each number's position in that order. It lays out a tree by preference.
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

// Tree is a segment tree of minima, with a key for each position. The children
// of node n are 2n and 2n+1, and the second half of the nodes are the positions.
type Tree []float64

// Root is the node that holds the least of all keys.
const Root = 1

// New returns a tree whose positions are all clear.
func New(positions int) Tree {
	return slices.Repeat(Tree{math.Inf(1)}, 2<<bits.Len(uint(max(positions, 1)-1)))
}

// Of returns a tree with these keys, in linear time.
func Of(positions int, key func(position int) float64) Tree {
	t := New(positions)
	leaves := len(t) / 2
	for position := range positions {
		t[leaves+position] = key(position)
	}
	for node := leaves - 1; node >= Root; node-- {
		t[node] = min(t[2*node], t[2*node+1])
	}
	return t
}

// Key returns a position's key, or infinity if it is clear.
func (t Tree) Key(position int) float64 { return t[len(t)/2+position] }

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
	if from >= leaves || t[Root] > limit {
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
	return t.FirstLeaf(node, limit) - leaves
}

// FirstLeaf returns the first leaf under a node whose key is at most limit. There must be one.
func (t Tree) FirstLeaf(node int, limit float64) int {
	for node < len(t)/2 {
		node *= 2
		if t[node] > limit {
			node++
		}
	}
	return node
}

// LastLeaf returns the last such leaf.
func (t Tree) LastLeaf(node int, limit float64) int {
	for node < len(t)/2 {
		node = 2*node + 1
		if t[node] > limit {
			node--
		}
	}
	return node
}
