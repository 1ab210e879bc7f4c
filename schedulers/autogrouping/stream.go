package autogrouping

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// The scheduler knows how many jobs the run has, as the grouping paper's does, but neither
// their lengths nor their times before they are submitted.

// mayGather reports whether more jobs will come while those held are kept waiting.
func (s *scheduler) mayGather() bool {
	g := s.grid
	for s.firstUnsubmitted < g.Jobs() && g.State(s.firstUnsubmitted) != model.Unsubmitted {
		s.firstUnsubmitted++
	}
	return s.firstUnsubmitted < g.Jobs() && !g.Has(model.Dependencies)
}

// streamBundleMI returns the best size b for the bundles of a stream. Say the run's
// work W, judged by the jobs seen so far, takes t seconds on the fastest resource,
// transfers included. Dispatches cost h·W/b, and the last bundle delays the end by
// t·b/W. The sum is least at b = W·√(h/t).
func (s *scheduler) streamBundleMI() float64 {
	run := s.seenSize.times(float64(s.grid.Jobs()) / float64(s.seen))
	fastest := s.platform.resources[0]
	if run.mi == 0 {
		return 0
	}
	seconds := run.mi / fastest.mips
	if s.bundleBytes == nil {
		seconds += run.in/fastest.down.Bandwidth + run.out/fastest.up.Bandwidth
	}
	overhead := s.grid.Overhead() + s.platform.rounding
	return min(run.mi*math.Sqrt(overhead/seconds), s.longestBundle(run.mi)*fastest.mips)
}

// hasGathered reports whether the held jobs make a bundle. The last but one waits
// for the last, so that the final plan can spread both.
func (s *scheduler) hasGathered() bool {
	bundleMI := s.streamBundleMI()
	toCome := s.seenSize.mi / float64(s.seen) * float64(s.grid.Jobs()-s.seen)
	return s.heldMI >= 2*bundleMI || s.heldMI >= bundleMI && toCome >= bundleMI
}

// equalBundles returns into how many equal bundles the held jobs can be cut
// without a search, or 0.
func (s *scheduler) equalBundles(streaming bool) int {
	const most, searchedBatches = 32, 1000
	if len(s.held) == 1 {
		return 1
	}
	bundles := len(s.held)
	if bundleMI := s.streamBundleMI(); s.heldMI < bundleMI*float64(bundles) {
		bundles = max(1, int(s.heldMI/bundleMI))
	}
	tooMany := s.grid.Jobs() > searchedBatches*len(s.held) // to search for each
	if streaming && (bundles == 1 || tooMany && bundles <= most && s.bundleBytes == nil) {
		return bundles
	}
	return 0
}

// sendEqualBundles sends each bundle at once to where it would return first.
func (s *scheduler) sendEqualBundles(bundles int) {
	for i := range bundles {
		jobs := s.held[i*len(s.held)/bundles : (i+1)*len(s.held)/bundles]
		s.send(dispatch{resource: s.platform.quickest(s.sizeOf(jobs)), jobs: jobs, after: -1})
	}
	s.gatherUntil = s.platform.gatherUntil()
}
