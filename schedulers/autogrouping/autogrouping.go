// Package autogrouping holds a scheduler that bundles fine-grained jobs, with no
// parameter to tune. The method is this project's own; docs/schedulers.md measures
// it. With an overhead h for each dispatch, it minimises
//
//		total = makespan + h·bundles.
//
//	 1. Hold ready jobs while more are arriving and waiting costs little (stream.go).
//	 2. For a deadline and a limit on a bundle's work, make a plan: take the core from
//	    which a bundle would return first, give it as many jobs as the limit and the
//	    deadline allow, and repeat (planner.go).
//	 3. Search for the deadline and the limit with the least total (search.go).
//	 4. Send each bundle when its turn on the links comes. Plan the unsent ones again
//	    when resources come or go, or the last jobs arrive.
//
// Jobs that fit different resources are planned apart (kinds.go).
package autogrouping

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// replanShare is how much of a plan's span must pass before it is replaced.
const replanShare = 0.1

// AutoGrouping declares the scheduler.
func AutoGrouping() model.SchedulerType {
	return model.SchedulerType{
		Name: "auto-grouping",
		Help: "Chooses the number, sizes, targets and order of bundles for the least total time, " +
			"from the overhead, the links and the cores' speeds.",
		Params:      []param.Param{kit.BundleBytesParam()},
		OwnTerms:    kit.BundleTerms,
		Bundles:     func(param.Values) bool { return true },
		Wants:       model.ReadyEvents | model.Submitted | model.Down,
		Cannot:      model.ParallelJobs | model.ETCMatrices,
		BytesPerJob: 280, RelativeTime: true, Ignores: model.Incidentals,
		New: func(v param.Values) model.Scheduler { return &byKind{run: run{bundleBytes: kit.BundleBytes(v)}} },
	}
}

// scheduler decides when to plan, and sends each planned bundle when it is due.
// Its jobs all fit the same resources.
type scheduler struct {
	*run
	platform *platform

	// held jobs are ready and in no plan.
	held   []int
	heldMI float64
	// unsent is the rest of the plan, in order of sending.
	unsent []dispatch
	// stale says that resources have come or gone since it was made.
	stale bool
	// replanAt and gatherUntil are the earliest times for a plan that replaces
	// one, and for one made while jobs are still arriving.
	replanAt, gatherUntil float64
	timerAt               float64
	// unlimitedMI is the work of the last batch whose search found no use for a limit on the
	// bundles' size. So many more batches like it are planned without trying one.
	unlimitedMI      float64
	unlimitedBatches int
}

// dispatch is a planned bundle.
type dispatch struct {
	at       float64
	resource *resource
	jobs     []int
	// after is a job of the bundle before it on its core, or -1.
	after int
}

func (s *scheduler) decide() {
	g := s.grid
	s.sendDue()
	for s.planTime() <= g.Now() {
		s.plan()
		s.sendDue()
	}
	next := s.planTime()
	if len(s.unsent) > 0 {
		next = min(next, s.unsent[0].at)
	}
	if next != s.timerAt && next != never {
		s.timerAt = next
		g.WakeAt(next)
	}
}

func (s *scheduler) hold(jobs ...int) {
	s.held = append(s.held, jobs...)
	for _, job := range jobs {
		s.heldMI += s.grid.MI(job)
	}
}

// planTime returns when to plan next, unless something happens first.
func (s *scheduler) planTime() float64 {
	lastJobs := len(s.held) > 0 && !s.mayGather()
	switch {
	case len(s.platform.resources) == 0:
	case len(s.unsent) > 0:
		if s.stale || lastJobs {
			return s.replanAt
		}
	case lastJobs:
		return s.grid.Now()
	case len(s.held) > 0 && s.hasGathered():
		return s.gatherUntil
	}
	return never
}

// longestBundle returns the seconds beyond which a bundle risks more work to a
// failure than it saves in overhead. Young's rule for checkpoints gives
// √(2·cost·uptime), and the cost is h·cores, as every core waits out a dispatch.
// The mean uptime is the resource-seconds seen so far over the failures, counting
// one more failure after a few times the span that the work needs.
func (s *scheduler) longestBundle(mi float64) float64 {
	const mostRounds, presumedSpans = 32, 4
	g, p := s.grid, s.platform
	if !g.Has(model.ChangingGrids) {
		return never
	}
	span := max(mi/p.mips, math.Sqrt(g.Overhead()*mi/p.fastest))
	seen := float64((g.Now() - s.start) * float64(len(p.all)))
	uptime := (seen + float64(presumedSpans*span)) / float64(s.losses+1)
	return min(max(math.Sqrt(2*g.Overhead()*p.cores*uptime), span/mostRounds), uptime)
}

// plan takes back the unsent bundles and plans their jobs with those held.
func (s *scheduler) plan() {
	for _, d := range s.unsent {
		s.hold(d.jobs...)
	}
	g, streaming := s.grid, s.mayGather()
	s.unsent = nil
	if bundles := s.equalBundles(streaming); bundles > 0 {
		s.sendEqualBundles(bundles)
	} else {
		goal := s.goal(streaming)
		best := search(s.platform, s.held, s.bundleBytes, goal)
		s.noteLimit(goal, best)
		s.unsent = best.dispatches(g)
		s.replanAt = g.Now() + float64(replanShare*best.makespan)
	}
	s.held = s.held[:0]
	s.heldMI = 0
	s.stale = false
}

func (s *scheduler) goal(streaming bool) goal {
	const manyBatches = 20
	g := s.grid
	overhead, batches := g.Overhead(), float64(g.Jobs())/float64(len(s.held))
	if streaming { // every batch pays overhead, but only the last adds to the makespan
		overhead = (overhead + s.platform.rounding) * batches
	}
	oneOfMany := batches > manyBatches && (streaming || g.Has(model.Dependencies))
	isLike := s.heldMI < 2*s.unlimitedMI && s.unlimitedMI < 2*s.heldMI
	return goal{
		overhead: overhead, longest: s.longestBundle(s.heldMI), rough: oneOfMany || s.losses > 0,
		skipsLimits: oneOfMany && isLike && s.unlimitedBatches > 0,
	}
}

func (s *scheduler) noteLimit(goal goal, best plan) {
	const batchesPerSearch = 32
	switch {
	case goal.skipsLimits:
		s.unlimitedBatches--
	case best.isLimited:
		s.unlimitedBatches = 0
	default:
		s.unlimitedMI, s.unlimitedBatches = s.heldMI, batchesPerSearch
	}
}

func (s *scheduler) sendDue() {
	for len(s.unsent) > 0 && s.unsent[0].at <= s.grid.Now() {
		if d := s.unsent[0]; s.platform.isUp(d.resource) {
			s.send(d)
		} else {
			s.hold(d.jobs...)
		}
		s.unsent = s.unsent[1:]
		if len(s.unsent) == 0 {
			s.gatherUntil = s.platform.gatherUntil()
		}
	}
}

func (s *scheduler) send(d dispatch) {
	g, r := s.grid, d.resource.number
	message := model.Dispatch{Jobs: d.jobs, Resource: r, InBytes: s.bundleBytes, OutBytes: s.bundleBytes}
	// Other policies would share the core between two bundles, or swap them.
	keepsOrder := d.resource.policy == model.FCFS || d.resource.policy == model.GridSimSpace
	if !keepsOrder && d.after >= 0 && g.Place(d.after) == r {
		message.After = &d.after
	}
	s.platform.busy.book(d.resource.down, g.Now(), s.sizeOf(d.jobs).in)
	g.Dispatch(message)
}

func (s *scheduler) sizeOf(jobs []int) (total size) {
	for _, job := range jobs {
		total = total.plus(jobSize(s.grid, job))
	}
	return total.onWire(s.bundleBytes)
}
