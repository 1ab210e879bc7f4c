package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// The shortcuts here change no start. A reservation matters only if it keeps some job from
// starting now, or moves it to other nodes, so most need never be made.

// mayStartAny is false if backfill would surely start nothing.
func (b *backfill) mayStartAny() bool { return b.cluster.FreeCores() > 0 || b.preemption.firm != nil }

// hopeless remembers that, in one round, jobs of a shape cannot start now with a limit, or any longer one.
type hopeless struct {
	round int
	limit float64
}

// planAllThatMatters makes the reservations that could affect a job's start now. It stops,
// and reports false, as soon as the job surely cannot start.
func (b *backfill) planAllThatMatters(o *option) (mayStart bool) {
	room := b.free
	if o.mayPreempt {
		room = b.preemption.firm
	}
	isUsual := !o.mayPreempt && o.job.reservation == nil
	if isUsual && o.hopeless.round == b.round && o.limit >= o.hopeless.limit {
		return false
	}
	if !room.MayFit(o.shape, nil) {
		o.hopeless = hopeless{round: b.round}
		return false
	}
	for {
		_, barred, _ := b.barredFrom(o, b.now)
		if !room.MayFit(o.shape, barred) {
			if isUsual {
				o.hopeless = hopeless{b.round, o.limit}
			}
			return false
		}
		rival := b.planned // a preemption changes what the jobs before it would have seen
		if !o.mayPreempt {
			rival = b.firstRival(o, barred)
		}
		if rival == len(b.tested) {
			return true
		}
		b.planUntil(rival + 1)
	}
}

// firstRival returns the position of the first unplanned job that might reserve a node which
// a job could use now, before that job would end. If there is none, it returns the number tested.
func (b *backfill) firstRival(o *option, barred nodes.Set) int {
	if b.planned == len(b.tested) {
		return b.planned
	}
	clear(b.wanted)
	if o.shape.With == nil {
		b.free.AddUsable(b.wanted, o.shape)
	} else {
		b.wanted.AddAll(o.shape.Hosts())
	}
	b.wanted.RemoveAll(barred)
	latest, tooLong := b.now+o.limit+b.resolution, math.Inf(1)
	var harmless *option
	for position := b.planned; position < len(b.tested); position++ {
		rival := b.tested[position]
		if rival == nil || rival.limit >= tooLong || !b.reserves(rival) ||
			harmless != nil && rival.shape == harmless.shape && rival.limit >= harmless.limit {
			continue
		}
		// What is reserved from before its soonest end, until after the latest start that matters, is in its way.
		inTheWay := b.plan.during(latest, b.roundDown(b.now+rival.limit-b.resolution)).nodes
		switch {
		case inTheWay.Covers(b.wanted):
			tooLong = rival.limit
		case rival.shape.Hosts().Overlaps(b.wanted) && b.mayFitBy(rival.shape, inTheWay, latest):
			return position
		default:
			harmless = rival
		}
	}
	return len(b.tested)
}

// mayFitBy is false if the running jobs surely leave no room by a time.
func (b *backfill) mayFitBy(shape *nodes.Shape, without nodes.Set, time float64) bool {
	if !b.idle.MayFit(shape, without) {
		return false
	}
	b.prepareForecast()
	f := &b.forecast
	preview, all := f.begin(shape, without, math.Inf(-1)), f.running.endingBy(time)
	for !preview.MayFit() {
		if f.ended == all {
			return false
		}
		f.after(min(all, f.ended+f.ended/2+8))
	}
	return true
}

// narrow tells a search what is of no interest, and what is known. It reports false if it would surely fail.
func (b *backfill) narrow(s *search, reserved *planned, later float64) bool {
	if s.latest = later; b.calendar.isEmpty() && s.shape.With == nil {
		s.known = &reserved.firstEnd
	}
	if len(b.machine.Nodes)-reserved.count < int(s.shape.LeastNodes) {
		return false
	}
	return !math.IsInf(later, 1) || b.idle.MayFit(s.shape, s.barred)
}
