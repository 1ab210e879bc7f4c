package nodes

import (
	"math/bits"
	"slices"
)

const wordSize = 64

// Set is some of a machine's nodes, with a bit for each. Where a set is only read, nil is the empty one.
type Set []uint64

// Has reports whether the set has a node.
func (s Set) Has(node int32) bool { return s != nil && s[uint32(node)/wordSize]&bit(node) != 0 }

// Add puts a node into the set.
func (s Set) Add(node int32) { s[uint32(node)/wordSize] |= bit(node) }

// Remove takes a node out of the set.
func (s Set) Remove(node int32) { s[uint32(node)/wordSize] &^= bit(node) }

func bit(node int32) uint64 { return 1 << (uint32(node) % wordSize) }

// AddAll adds the nodes of another set.
func (s Set) AddAll(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// AddNodesOf adds the nodes of a placement.
func (s Set) AddNodesOf(p Placement) {
	for i := range p {
		s.Add(p[i].Node)
	}
}

// AddWords adds some nodes, and returns how many of them are new.
func (s Set) AddWords(words []Word) (added int) {
	for _, w := range words {
		added += bits.OnesCount64(w.Bits &^ s[w.Index])
		s[w.Index] |= w.Bits
	}
	return added
}

// HasAny reports whether the set has any of some nodes.
func (s Set) HasAny(words []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return s[w.Index]&w.Bits != 0 })
}

// RemoveAll removes the nodes of another set.
func (s Set) RemoveAll(other Set) {
	for i, word := range other {
		s[i] &^= word
	}
}

// Keep removes the nodes that another set, which is not nil, lacks.
func (s Set) Keep(other Set) {
	for i, word := range other {
		s[i] &= word
	}
}

// Count returns the number of nodes.
func (s Set) Count() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// Overlaps reports whether two sets have a node in common.
func (s Set) Overlaps(other Set) bool {
	for i, word := range other[:min(len(s), len(other))] {
		if s[i]&word != 0 {
			return true
		}
	}
	return false
}

// Covers reports whether the set has every node of another.
func (s Set) Covers(other Set) bool {
	for i, word := range other {
		if word&^s.word(i) != 0 {
			return false
		}
	}
	return true
}

// All yields the nodes in order.
func (s Set) All(yield func(node int32) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(lowest(i, word)) {
				return
			}
		}
	}
}

func (s Set) word(i int) uint64 {
	if s == nil {
		return 0
	}
	return s[i]
}

// lowest returns the first node among some bits of a set's word.
func lowest(index int, word uint64) int32 { return int32(index*wordSize + bits.TrailingZeros64(word)) }
