package rules

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/segtree"
	"github.com/gridsweep/gridsweep/model"
)

// index answers the rules' questions from the broker's ledger without a scan of the
// resources. It orders them from slowest to fastest.
type index struct {
	grid            *model.Grid
	ledger          *model.Ledger
	order, position []int32
	// changes counts the changes to accounts, and recent has the resources of the last ones.
	changes int
	recent  []int32
	byWidth map[int]*freeTimes
	job     int // the one whose completion times are being compared
}

// freeTimes has, for each resource that is up, a time before which it does not
// have some number of cores free. It dates from that number of changes.
type freeTimes struct {
	segtree.Tree
	changes int
}

func newIndex(g *model.Grid) *index {
	s := &index{grid: g, ledger: g.Ledger(), byWidth: map[int]*freeTimes{}}
	s.order, s.position = segtree.Order(g.Resources(), func(r int) float64 {
		if g.Resource(r).Cores == 0 {
			return 0
		}
		return g.Resource(r).MIPS
	})
	return s
}

// update must follow every change to a resource's account.
func (s *index) update(r int) {
	if len(s.recent) > 2*len(s.order) {
		s.recent = s.recent[:0]
	}
	s.recent = append(s.recent, int32(r))
	s.changes++
}

// earliest brings the free times for a job's width up to date.
func (s *index) earliest(job int) segtree.Tree {
	g, cores := s.grid, s.grid.Cores(job)
	times, outdated := s.byWidth[cores], s.order
	if times == nil {
		times = &freeTimes{Tree: segtree.New(g.Resources())}
		s.byWidth[cores] = times
	} else if missed := s.changes - times.changes; missed <= min(len(s.recent), len(s.order)) {
		outdated = s.recent[len(s.recent)-missed:]
	}
	times.changes = s.changes
	for _, r := range outdated {
		switch r, at := int(r), int(s.position[r]); {
		case !g.Up(r) || g.Resource(r).Cores < cores:
			times.Clear(at)
		case g.Load(r).LocalWork > 0: // which shrinks without an event
			times.Set(at, g.Now())
		default:
			times.Set(at, s.ledger.Free(r, cores))
		}
	}
	return times.Tree
}

// available is the paper's Expt_avail.
func (s *index) available(job, r int) float64 { return s.ledger.Free(r, s.grid.Cores(job)) }

// fastest returns the fastest resource for a job, and whether no other is as fast.
func (s *index) fastest(job int) (fastest int, alone bool) {
	g, fastest := s.grid, segtree.None
	for _, r := range slices.Backward(s.order) {
		switch r := int(r); {
		case !g.CanRun(job, r):
		case fastest == segtree.None:
			fastest = r
		default:
			return fastest, g.Resource(r).MIPS < g.Resource(fastest).MIPS
		}
	}
	return fastest, true
}

func (s *index) anotherAvailableBy(time float64, job, except int) bool {
	earliest, time := s.earliest(job), min(time, math.MaxFloat64)
	for at := earliest.Next(0, time); at != segtree.None; at = earliest.Next(at+1, time) {
		if r := int(s.order[at]); r != except && s.grid.CanRun(job, r) && s.available(job, r) <= time {
			return true
		}
	}
	return false
}

// soonestThenSlowest returns the slowest of the resources that would complete a
// job soonest, and whether there are several.
func (s *index) soonestThenSlowest(job int) (r int, tied bool) {
	s.job = job
	at, tied := s.earliest(job).Cheapest(s)
	if at == segtree.None {
		return segtree.None, false
	}
	return int(s.order[at]), tied
}

// Cost is the paper's Expt_comp.
func (s *index) Cost(position int) float64 {
	r := int(s.order[position])
	if !s.grid.CanRun(s.job, r) {
		return math.Inf(1)
	}
	return s.available(s.job, r) + s.grid.RunTime(s.job, r)
}

// Floor is the completion if the first free of a range of resources were also its fastest.
func (s *index) Floor(earliest float64, last int) float64 {
	fastest := s.order[min(last, len(s.order)-1)]
	return max(earliest, s.grid.Now()) + s.grid.RunTime(s.job, int(fastest))
}
