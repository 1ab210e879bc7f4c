package nodes

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Nodes are chosen as Slurm's select/cons_tres does without a topology:
//
//  1. The usable nodes are split into runs that are adjacent and equal in weight.
//  2. Of the runs of lowest weight, the one with the fewest cores on offer that holds the
//     rest of the job is taken, or else the one with the most.
//  3. If one more node would do, that is the run's tightest fit. Otherwise its nodes are
//     taken in order, and if they are not enough, the next run is chosen.

// chooser is the memory for choosing nodes.
type chooser struct {
	runs  []run
	nodes []offered
	// most caps what a node counts for.
	most int32
}

type run struct {
	first, end, cores int32
	weight            int64
}

type offered struct{ node, cores int32 }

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
	r := &part.Request
	s.chooser.most = math.MaxInt32
	if part.even != nil {
		return s.placeUnevenly(part, without, p)
	}
	if s.machine.CapsOffers && r.Nodes > 1 && r.GPUs == 0 && !r.Exclusive {
		s.chooser.most = part.need.least
	}
	left := r.Cores
	for _, o := range s.choose(part.need, r.Nodes, r.Cores, without) {
		if r.Nodes > 0 {
			o.cores = part.need.least
		}
		p = append(p, part.need.share(s, o.node, min(o.cores, left)))
		left -= o.cores
	}
	return p
}

// placeUnevenly fills the nodes in order if the request is Uneven, and otherwise as equally as it can.
// Where the usual choice of nodes has too few cores, it takes the largest.
func (s *State) placeUnevenly(part *Shape, without Set, p Placement) Placement {
	r := part.Request
	var chosen []offered
	if r.Uneven {
		chosen = s.choose(part.need, r.Nodes, r.Cores, without)
	} else if r.Cores = r.Nodes * part.even.least; s.partFits(&Shape{Request: r, need: part.even}, without) {
		chosen = s.choose(part.even, r.Nodes, r.Cores, without)
	}
	if chosen == nil {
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

// choose returns so many nodes, or if that is 0 any number, that offer enough cores. It returns nil if
// the first nodes leave more for the last than any has.
func (s *State) choose(n *need, nodes, cores int32, without Set) []offered {
	runs, chosen := s.findRuns(n, without), s.chooser.nodes[:0]
	holds := func(r *run) bool { return r.cores >= cores && r.end-r.first >= nodes }
	for turn := 0; cores > 0; turn++ {
		if len(runs) == 0 {
			return nil
		}
		if turn == 1 { // a job that one run did not hold may need many
			slices.SortFunc(runs, func(a, b run) int {
				return cmp.Or(cmp.Compare(a.weight, b.weight), int(b.cores-a.cores), int(a.first-b.first))
			})
		}
		at := bestRun(runs, holds, turn > 0, cores)
		best := runs[at]
		copy(runs[1:at+1], runs[:at])
		runs = runs[1:]
		if nodes <= 1 {
			if tightest := s.tightest(n, best, cores); tightest.cores > 0 {
				chosen = append(chosen, tightest)
				break
			}
		}
		for node := best.first; node < best.end && cores > 0; node++ {
			o := offered{node, s.counted(n, node)}
			if nodes == 1 && o.cores < cores {
				continue
			}
			chosen = append(chosen, o)
			nodes = max(nodes-1, 0)
			cores = max(cores-o.cores, nodes*n.least)
		}
	}
	s.chooser.nodes = chosen
	return chosen
}

// counted returns what a node counts for in the choice.
func (s *State) counted(n *need, node int32) int32 { return min(s.offer(n, node), s.chooser.most) }

func bestRun(runs []run, holds func(*run) bool, isSorted bool, cores int32) (best int) {
	bestHolds := holds(&runs[0])
	for i := 1; i < len(runs); i++ {
		r, b := &runs[i], &runs[best]
		if isSorted && (r.weight > b.weight || r.cores < cores) {
			break
		}
		switch rHolds := holds(r); {
		case r.weight > b.weight:
		case r.weight < b.weight, rHolds && (!bestHolds || r.cores < b.cores), !bestHolds && r.cores > b.cores:
			best, bestHolds = i, rHolds
		}
	}
	return best
}

// tightest returns the first of a run's nodes with the least offer that is enough, or none.
func (s *State) tightest(n *need, r run, cores int32) (best offered) {
	for node := r.first; node < r.end && best.cores != cores; node++ {
		if offer := s.counted(n, node); offer >= cores && (best.cores == 0 || offer < best.cores) {
			best = offered{node, offer}
		}
		if s.idle.Has(node) {
			node = s.endOfLikeIdle(node, r.end) - 1
		}
	}
	return best
}

// endOfLikeIdle returns the node after those that follow an idle one and are just like it, at most up to a limit.
func (s *State) endOfLikeIdle(node, limit int32) int32 {
	for node++; node < limit; {
		word, shift := uint32(node)/wordSize, uint32(node)%wordSize
		if unlike := (^s.idle[word] | s.machine.kindChanges[word]) >> shift; unlike != 0 {
			return min(node+int32(bits.TrailingZeros64(unlike)), limit)
		}
		node += int32(wordSize - shift)
	}
	return limit
}

func (s *State) findRuns(n *need, without Set) []run {
	runs, m := s.chooser.runs[:0], s.machine
	for i, usable := range s.supplyFor(n).usable {
		for usable &^= without.word(i); usable != 0; {
			// Idle nodes of one kind are added at once.
			first, shift := lowest(i, usable), uint(bits.TrailingZeros64(usable))
			count := 1
			if like := (usable & s.idle[i]) >> shift; like&1 != 0 {
				count = bits.TrailingZeros64(^like | m.kindChanges[i]>>shift&^1)
			}
			usable &^= (1<<count - 1) << shift
			cores := s.counted(n, first) * int32(count)
			if last := len(runs) - 1; last >= 0 && runs[last].end == first && !m.weightChanges.Has(first) {
				runs[last].end += int32(count)
				runs[last].cores += cores
			} else {
				runs = append(runs, run{first, first + int32(count), cores, m.Nodes[first].Weight})
			}
		}
	}
	s.chooser.runs = runs
	return runs
}
