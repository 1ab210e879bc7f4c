package segtree

import "math"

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
	s.visit(Root, 0, len(t)/2, s.floor(Root, len(t)/2-1))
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
			s.best = min(s.best, first)
			s.tied = true
		}
		return
	}
	half := size / 2
	left := s.floor(2*node, first+half-1)
	right := s.floor(2*node+1, first+size-1)
	if left <= right {
		s.visit(2*node, first, half, left)
		s.visit(2*node+1, first+half, half, right)
	} else {
		s.visit(2*node+1, first+half, half, right)
		s.visit(2*node, first, half, left)
	}
}
