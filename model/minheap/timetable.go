package minheap

import (
	"math"
	"math/bits"
	"slices"
)

// Timetable holds one key, 0 or more, for each of a fixed set of owners, and
// knows the least. It is a tournament tree: an update takes the same few steps
// every time, with no branch to mispredict.
type Timetable struct {
	// nodes[1] is the root, and the second half are the leaves.
	nodes []entry
}

// entry holds a key's bits, which order as non-negative floats do.
type entry struct {
	key   uint64
	owner int32
}

const infinityBits = 0x7FF << 52

// Reset gives each of a number of owners an infinite key.
func (t *Timetable) Reset(owners int) {
	size := 2 << bits.Len(uint(max(owners, 1)-1))
	t.nodes = slices.Grow(t.nodes[:0], size)[:size]
	for i := range t.nodes {
		t.nodes[i] = entry{key: infinityBits}
	}
}

// Set changes an owner's key.
func (t *Timetable) Set(owner int32, key float64) {
	nodes := t.nodes
	at := uint(len(nodes)/2) + uint(owner)
	least := math.Float64bits(key) &^ (1 << 63) // -0 counts as 0
	if nodes[at].key == least {
		return
	}
	for ; at > 1; at /= 2 {
		nodes[at] = entry{least, owner}
		// The left sibling wins a tie.
		if sibling := nodes[at^1]; sibling.key < least+uint64(at&1) {
			least, owner = sibling.key, sibling.owner
		}
	}
	nodes[1] = entry{least, owner}
}

// Clear gives an owner an infinite key.
func (t *Timetable) Clear(owner int32) { t.Set(owner, math.Inf(1)) }

// Least returns the least key.
func (t *Timetable) Least() float64 { return math.Float64frombits(t.nodes[1].key) }

// First returns the lowest owner of the least key, which must be finite.
func (t *Timetable) First() int32 { return t.nodes[1].owner }

// AppendFirst appends every owner of the least key, which must be finite, in rising order.
func (t *Timetable) AppendFirst(owners []int32) []int32 {
	root := t.nodes[1]
	owners = append(owners, root.owner)
	for at := len(t.nodes)/2 + int(root.owner); at > 1; at /= 2 {
		if t.nodes[at^1].key == root.key {
			owners = t.appendBelow(owners, at^1)
		}
	}
	return owners
}

func (t *Timetable) appendBelow(owners []int32, at int) []int32 {
	switch {
	case t.nodes[at].key != t.nodes[1].key:
		return owners
	case at >= len(t.nodes)/2:
		return append(owners, t.nodes[at].owner)
	}
	return t.appendBelow(t.appendBelow(owners, 2*at), 2*at+1)
}
