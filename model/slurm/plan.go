package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// plan holds the nodes that one pass of backfill has reserved.
type plan []reserved

// reserved is some of one job's nodes, from one time until just before another.
type reserved struct {
	from, to float64
	nodes.Word
	// released has those of them that no other job gets from the end on.
	released uint64
}

func (p *plan) reserve(words []nodes.Word, from, to float64) {
	earlier := len(*p)
	for _, w := range words {
		*p = append(*p, reserved{from, to, w, w.Bits})
	}
	added := (*p)[earlier:]
	for i := range (*p)[:earlier] {
		other := &(*p)[i]
		if other.to != from && other.from != to {
			continue
		}
		for k := range added {
			switch own := &added[k]; {
			case own.Index != other.Index:
			case other.to == from:
				other.released &^= own.Bits
			default:
				own.released &^= other.Bits
			}
		}
	}
}

// addReserved adds to a set the nodes that are reserved at any moment between two times, both included.
// It returns when, after the first, one of some nodes next stops being reserved, or infinity.
func (p plan) addReserved(set nodes.Set, from, to float64, among nodes.Set) (nextRelease float64) {
	nextRelease = math.Inf(1)
	for i := range p {
		r := &p[i]
		if r.to <= from {
			continue
		}
		if r.from <= to {
			set[r.Index] |= r.Bits
		}
		if r.to < nextRelease && r.released&among[r.Index] != 0 {
			nextRelease = r.to
		}
	}
	return nextRelease
}

// collides reports whether any of some nodes is reserved from one time until just before another.
func (p plan) collides(set nodes.Set, from, to float64) bool {
	for i := range p {
		if r := &p[i]; r.Bits&set[r.Index] != 0 && r.to > from && r.from < to {
			return true
		}
	}
	return false
}
