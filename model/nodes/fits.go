package nodes

import (
	"math/bits"
	"slices"
)

// Fits reports whether a shape has room now, in its own partition, without some nodes.
func (s *State) Fits(shape *Shape, without Set) bool {
	if !s.MayFit(shape, without) {
		return false
	}
	if shape.With == nil {
		return true
	}
	_, fits := s.Place(shape, without, nil)
	return fits
}

// MayFit is Fits for each part of a job by itself. Unlike Fits, it never turns
// true as nodes are taken or left out.
func (s *State) MayFit(shape *Shape, without Set) bool {
	for part := shape; part != nil; part = part.With {
		if !s.partFits(part, without) {
			return false
		}
	}
	return true
}

// FirstFit returns the shape in the first of its partitions in which it has room, or nil.
func (s *State) FirstFit(shape *Shape, without Set) *Shape {
	for shape != nil && !s.Fits(shape, without) {
		shape = shape.Or
	}
	return shape
}

// AddUsable adds to a set the nodes on which some of a shape could start now.
func (s *State) AddUsable(set Set, shape *Shape) {
	for part := shape; part != nil; part = part.With {
		if found := s.supplyFor(part.need); found.nodes > 0 {
			set.AddAll(found.usable)
		}
	}
}

func (s *State) partFits(part *Shape, without Set) bool {
	found, r := s.supplyFor(part.need), &part.Request
	switch {
	case found.nodes < r.Nodes || found.cores < r.Cores:
		return false
	case part.even != nil:
		return s.largest(part, without) != nil
	case without == nil:
		return true
	case r.Nodes == 0:
		return s.offersAtLeast(r.Cores, found, without)
	}
	lacking := int(r.Nodes)
	for i, usable := range found.usable {
		if lacking -= bits.OnesCount64(usable &^ without[i]); lacking <= 0 {
			return true
		}
	}
	return false
}

func (s *State) offersAtLeast(cores int32, found *supply, without Set) bool {
	n := found.need
	for i, usable := range found.usable {
		usable &^= without[i]
		if n.idleOffer > 0 {
			cores -= n.idleOffer * int32(bits.OnesCount64(usable&s.idle[i]))
			usable &= s.partial[i]
		}
		for ; usable != 0 && cores > 0; usable &= usable - 1 {
			cores -= s.offer(n, lowest(i, usable))
		}
		if cores <= 0 {
			return true
		}
	}
	return false
}

// largest returns the nodes that offer the most, as many as the part needs, or nil if those are not enough.
func (s *State) largest(part *Shape, without Set) []offered {
	offers := s.chooser.offers[:0]
	for node := range s.supplyFor(part.need).usable.All {
		if !without.Has(node) {
			offers = append(offers, offered{node, s.offer(part.need, node)})
		}
	}
	s.chooser.offers = offers
	if len(offers) < int(part.Request.Nodes) {
		return nil
	}
	slices.SortStableFunc(offers, func(a, b offered) int { return int(b.cores - a.cores) })
	cores := int32(0)
	for _, o := range offers[:part.Request.Nodes] {
		cores += o.cores
	}
	if cores < part.Request.Cores {
		return nil
	}
	return offers[:part.Request.Nodes]
}
