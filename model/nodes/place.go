package nodes

import (
	"cmp"
	"math"
	"slices"
)

// Place appends to a placement the nodes that a shape would get now, in its own
// partition and without some nodes. It leaves the state as it was.
func (s *State) Place(shape *Shape, without Set, p Placement) (_ Placement, fits bool) {
	if !s.partFits(shape, without) {
		return p, false
	}
	start := len(p)
	p = s.placePart(shape, without, p)
	if shape.With == nil {
		return p, true
	}
	end := len(p)
	if shape.apart {
		taken := s.machine.NewSet()
		taken.AddAll(without)
		taken.AddNodesOf(p[start:end])
		without = taken
	}
	s.Take(p[start:end])
	p, fits = s.Place(shape.With, without, p)
	s.Release(p[start:end])
	if !fits {
		p = p[:start]
	}
	return p, fits
}

func (s *State) placePart(part *Shape, without Set, p Placement) Placement {
	if part.even != nil {
		return s.placeUnevenly(part, without, p)
	}
	left := part.Request.Cores
	for _, nodes := range s.chooseFor(part, without) {
		for node := nodes.first; node < nodes.end; node++ {
			cores := part.need.least
			if part.Request.Nodes == 0 {
				cores = min(s.offer(part.need, node), left)
			}
			p = append(p, part.need.share(s, node, cores))
			left -= cores
		}
	}
	return p
}

// chooseFor is for a part whose shares are equal, or that takes any number of nodes.
func (s *State) chooseFor(part *Shape, without Set) []span {
	r := &part.Request
	if s.chooser.most = math.MaxInt32; s.machine.CapsOffers && r.Nodes > 1 && r.GPUs == 0 && !r.Exclusive {
		s.chooser.most = part.need.least
	}
	return s.choose(part.need, lack{r.Nodes, r.Cores}, without)
}

// placeUnevenly fills the nodes in order if the request is Uneven, and otherwise as equally as it can.
// Where the usual choice of nodes has too few cores, it takes the largest.
func (s *State) placeUnevenly(part *Shape, without Set, p Placement) Placement {
	r := part.Request
	var spans []span
	if s.chooser.most = math.MaxInt32; r.Uneven {
		spans = s.choose(part.need, lack{r.Nodes, r.Cores}, without)
	} else if r.Cores = r.Nodes * part.even.least; s.partFits(&Shape{Request: r, need: part.even}, without) {
		spans = s.choose(part.even, lack{r.Nodes, r.Cores}, without)
	}
	chosen := s.chooser.offers[:0]
	for _, nodes := range spans {
		for node := nodes.first; node < nodes.end; node++ {
			chosen = append(chosen, offered{node, s.offer(part.need, node)})
		}
	}
	if s.chooser.offers = chosen; spans == nil {
		chosen = s.largest(part, without)
	}
	if !r.Uneven {
		slices.SortStableFunc(chosen, func(a, b offered) int { return cmp.Compare(a.cores, b.cores) })
	}
	tasks := part.Request.Cores / r.CoresPerTask
	for i, o := range chosen {
		nodesLeft := int32(len(chosen) - i)
		most := tasks / nodesLeft
		if r.Uneven {
			most = tasks - (nodesLeft - 1)
		}
		own := min(o.cores/r.CoresPerTask, most)
		p = append(p, part.need.share(s, o.node, own*r.CoresPerTask))
		tasks -= own
	}
	return p
}
