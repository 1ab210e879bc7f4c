package nodes

import (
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
	runs []run
	// bySize has the runs of one weight, the largest first. Only a job that needs several sorts them.
	bySize []*run
	chosen []span
	offers []offered
	// most caps what a node counts for.
	most int32
}

// span is the nodes from first up to, but not including, end.
type span struct{ first, end int32 }

type run struct {
	span
	// cores is 0 once it has been taken. The weight is its place among the machine's.
	cores, weight int32
}

type offered struct{ node, cores int32 }

// lack is what a job has yet to be given. Its nodes are 0 if any number will do.
type lack struct{ nodes, cores int32 }

// choose returns nodes for a job, or nil if the first leave more cores for the last than any has.
func (s *State) choose(n *need, left lack, without Set) []span {
	c := &s.chooser
	s.findRuns(n, without)
	c.chosen = c.chosen[:0]
	for left.cores > 0 {
		best, longest := c.best(left)
		if best == nil {
			return nil
		}
		if left = s.takeFrom(n, best, left); left.cores == 0 {
			break
		}
		// While no run can hold the rest, the rule takes them by size.
		for _, r := range c.sortBySize(best.weight, max(n.idleOffer, n.least)) {
			if r.cores >= left.cores && longest >= left.nodes {
				if r, longest = c.best(left); r.cores >= left.cores && r.end-r.first >= left.nodes {
					break
				}
			}
			if left = s.takeFrom(n, r, left); left.cores == 0 {
				break
			}
		}
	}
	return c.chosen
}

// best applies the rule to every run that is left. It also returns the most nodes of one of the same weight.
func (c *chooser) best(left lack) (best *run, longest int32) {
	bestHolds := false
	for i := range c.runs {
		r := &c.runs[i]
		if r.cores == 0 || best != nil && r.weight > best.weight {
			continue
		}
		holds := r.cores >= left.cores && r.end-r.first >= left.nodes
		if best == nil || r.weight < best.weight {
			best, bestHolds, longest = r, holds, 0
		} else if holds && (!bestHolds || r.cores < best.cores) || !bestHolds && r.cores > best.cores {
			best, bestHolds = r, holds
		}
		longest = max(longest, r.end-r.first)
	}
	return best, longest
}

// sortBySize returns the runs that are left of a weight, largest first. Most are a few nodes of
// about so many cores, so it counts them into place.
func (c *chooser) sortBySize(weight, cores int32) []*run {
	const buckets = 64
	var next [buckets + 1]int32
	shift := bits.Len32(uint32(cores)) - 1
	bucketOf := func(r *run) int32 { return buckets - 1 - min(r.cores>>shift, buckets-1) }
	for i := range c.runs {
		if r := &c.runs[i]; r.cores > 0 && r.weight == weight {
			next[bucketOf(r)+1]++
		}
	}
	for bucket := range buckets {
		next[bucket+1] += next[bucket]
	}
	c.bySize = slices.Grow(c.bySize[:0], len(c.runs))[:next[buckets]]
	for i := range c.runs {
		if r := &c.runs[i]; r.cores > 0 && r.weight == weight {
			c.bySize[next[bucketOf(r)]] = r
			next[bucketOf(r)]++
		}
	}
	for i := 1; i < len(c.bySize); i++ {
		if r := c.bySize[i]; r.cores > c.bySize[i-1].cores {
			first, end := int32(0), next[bucketOf(r)]
			if bucketOf(r) > 0 {
				first = next[bucketOf(r)-1]
			}
			slices.SortStableFunc(c.bySize[first:end], func(a, b *run) int { return int(b.cores - a.cores) })
		}
	}
	return c.bySize
}

// takeFrom chooses nodes of one run, and returns what is then lacking.
func (s *State) takeFrom(n *need, from *run, left lack) lack {
	c, r := &s.chooser, *from
	from.cores = 0
	if left.nodes <= 1 && r.cores >= left.cores && left.cores <= n.widestOffer {
		if tightest := s.tightest(n, r, left.cores); tightest.cores > 0 {
			c.chosen = append(c.chosen, span{tightest.node, tightest.node + 1})
			return lack{}
		}
	}
	switch {
	case left.cores == left.nodes*n.least: // any node gives its share
		count := min(r.end-r.first, left.nodes)
		c.chosen = append(c.chosen, span{r.first, r.first + count})
		return lack{left.nodes - count, (left.nodes - count) * n.least}
	case left.nodes == 0 && r.cores <= left.cores:
		c.chosen = append(c.chosen, r.span)
		return lack{cores: left.cores - r.cores}
	}
	taken := span{r.first, r.first}
	for node := r.first; node < r.end && left.cores > 0; node++ {
		offer := s.counted(n, node)
		if left.nodes == 1 && offer < left.cores {
			c.chosen, taken = append(c.chosen, taken), span{node + 1, node + 1}
			continue
		}
		if left.nodes == 0 && s.idle.Has(node) { // all but the last of the like nodes that it needs
			like := min(s.endOfLikeIdle(node, r.end)-node-1, (left.cores-1)/offer)
			node, taken.end, left.cores = node+like, taken.end+like, left.cores-like*offer
		}
		taken.end++
		left.nodes = max(left.nodes-1, 0)
		left.cores = max(left.cores-offer, left.nodes*n.least)
	}
	c.chosen = append(c.chosen, taken)
	return left
}

// counted returns what a node counts for in the choice.
func (s *State) counted(n *need, node int32) int32 {
	if n.idleOffer > 0 && s.idle.Has(node) {
		return min(n.idleOffer, s.chooser.most)
	}
	return min(s.offer(n, node), s.chooser.most)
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

func (s *State) findRuns(n *need, without Set) {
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
			last := len(runs) - 1
			if last >= 0 && runs[last].end == first && runs[last].weight == m.weightOrder[first] {
				runs[last].end += int32(count)
				runs[last].cores += cores
			} else {
				runs = append(runs, run{span{first, first + int32(count)}, cores, m.weightOrder[first]})
			}
		}
	}
	s.chooser.runs = runs
}
