package autogrouping

import (
	"cmp"
	"math"
	"slices"
)

const (
	// A search ends when it cannot gain this share of the total time.
	fineTolerance, roughTolerance = 1e-4, 3e-2
	// shrink is the ratio of one limit on the bundles' size to the next.
	shrink = 1.5
	// mostMisses is how many limits in a row may fail to help.
	mostMisses = 3
	// A limit is tried with at most mostTries deadlines, and mostBundles in all their plans.
	mostTries, mostBundles = 40, 20_000
	// Past this many bundles in a plan, the tolerance grows with their number.
	manyBundles = 500
)

// searcher looks for the best limit on the bundles' size and the best deadline.
// An earlier deadline needs more cores and so more dispatches. Smaller bundles
// need more too, but let transfers overlap computing.
type searcher struct {
	*planner
	tolerance float64
	best      plan
}

// search returns the plan with the least total time that it finds.
func search(p *platform, jobs []int, bundleBytes *float64, goal goal) plan {
	s := searcher{planner: newPlanner(p, len(jobs), goal), tolerance: fineTolerance, best: plan{total: never}}
	if goal.rough {
		s.tolerance = roughTolerance
	}
	asGiven := newBatch(p.grid, jobs, bundleBytes)
	s.tryLimits(asGiven)
	// Longest first packs better, and sets more cores to work with the first bytes sent.
	matters := !goal.rough || asGiven.longest/p.fastest > roughTolerance*s.best.total
	if matters && asGiven.longest > asGiven.shortest {
		s.tryLimits(newBatch(p.grid, longestFirst(p.grid, jobs), bundleBytes))
	}
	return s.best
}

// leastGain returns the share of the total time for which more search is worth its cost.
func (s *searcher) leastGain() float64 {
	return max(s.tolerance, fineTolerance*float64(len(s.bundles))/manyBundles)
}

// tryLimits starts with one bundle for each core, and shrinks them while that helps.
func (s *searcher) tryLimits(b *batch) {
	_, largest := s.tryDeadlines(b, never)
	if s.skipsLimits {
		return
	}
	least := never
	for misses := 0; misses < mostMisses && largest > b.shortest && s.transfersTakeTime(b); {
		limit := largest / shrink
		total, made := s.tryDeadlines(b, limit)
		if total < least*(1-s.leastGain()) {
			least, misses = total, 0
		} else {
			misses++
		}
		largest = min(limit, made)
	}
}

func (s *searcher) transfersTakeTime(b *batch) bool {
	all := b.total().onWire(b.bundleBytes)
	takesTime := func(r *resource) bool { return r.down.Time(all.in)+r.up.Time(all.out) > 0 }
	return slices.ContainsFunc(s.resources, takesTime)
}

// interval is deadlines not yet tried, with what the plan for the last of them gave.
type interval struct {
	from, to, total float64
	bundles         int
}

// lowerBound is the total if the earliest deadline needed no more bundles than the last.
func (i interval) lowerBound() float64 { return i.total - (i.to - i.from) }

// tryDeadlines returns the least total for a limit, and the largest bundle in that
// plan. As the deadline falls, the total falls with it but jumps by h at each bundle
// more. So this is a branch and bound, which splits the interval of deadlines that
// has the least lowerBound.
func (s *searcher) tryDeadlines(b *batch, limit float64) (least, largest float64) {
	least = never
	var open []interval
	try := func(from, deadline float64) plan {
		s.grid.StopIfInterrupted()
		p := s.try(b, limit, deadline)
		if p.total < least {
			least = p.total
			largest = slices.MaxFunc(p.bundles, func(a, b bundle) int { return cmp.Compare(a.mi, b.mi) }).mi
			s.keep(p)
		}
		if p.total < never {
			open = append(open, interval{from, min(deadline, p.makespan), p.total, len(p.bundles)})
		}
		return p
	}
	bundles := len(try(b.total().mi/s.mips, never).bundles)
	for tries := min(mostTries, mostBundles/max(bundles, 1)); tries > 0 && len(open) > 0; tries-- {
		slices.SortStableFunc(open, func(a, b interval) int { return cmp.Compare(a.lowerBound(), b.lowerBound()) })
		next := open[0]
		open = open[1:]
		if next.lowerBound() >= least*(1-s.tolerance) {
			break
		}
		middle := max(math.Sqrt(next.from*next.to), next.to/16)
		if p := try(next.from, middle); p.total == never || len(p.bundles) != next.bundles || p.total > next.total {
			next.from = middle
			open = append(open, next)
		}
	}
	return least, largest
}

func (s *searcher) keep(p plan) {
	if p.total < s.best.total {
		p.bundles = append(s.best.bundles[:0], p.bundles...)
		s.best = p
	}
}
