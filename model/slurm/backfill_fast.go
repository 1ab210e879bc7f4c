package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// The shortcuts here change no start. A reservation matters only if it keeps some job from
// starting now, or moves it to other nodes, so most need never be made.

// mayStartAny is false if backfill would surely start nothing.
func (b *backfill) mayStartAny() bool {
	return b.cluster.FreeCores() > 0 || b.preemption.ifPreempted != nil
}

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
		room = b.preemption.ifPreempted
	}
	isUsual := !o.mayPreempt && o.job.reservation == nil
	if isUsual && o.hopeless.round == b.round && o.limit >= o.hopeless.limit {
		return false
	}
	if !room.MayFit(o.shape, nil) {
		o.hopeless = hopeless{round: b.round}
		return false
	}
	const longestStep = 16
	for needed, step := len(b.tested), 1; ; step = min(2*step, longestStep) {
		_, barred, _ := b.barredFrom(o, b.now)
		if !room.MayFit(o.shape, barred) {
			if isUsual {
				o.hopeless = hopeless{b.round, o.limit}
			}
			return false
		}
		if !o.mayPreempt { // which would change what the jobs before it see
			needed = b.afterLastRival(o, barred, needed)
		}
		if needed <= b.planned {
			return true
		}
		b.planUntil(min(needed, b.planned+step))
	}
}

// afterLastRival looks among the unplanned jobs before a position for those that might reserve a node
// which a job could use now, before that job would end. It returns the position after the last.
func (b *backfill) afterLastRival(o *option, barred nodes.Set, end int) int {
	if end <= b.planned {
		return end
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
	for ; end > b.planned; end-- {
		rival := b.tested[end-1]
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
			return end
		default:
			harmless = rival
		}
	}
	return end
}

// mayFitBy is false if the running jobs surely leave no room by a time.
func (b *backfill) mayFitBy(shape *nodes.Shape, without nodes.Set, time float64) bool {
	if !b.idle.MayFit(shape, without) {
		return false
	}
	b.prepareForecast()
	f := &b.forecast
	preview, all := f.begin(shape, without, 0), f.running.endingBy(time)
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
		s.found = &reserved.findings
	}
	if len(b.machine.Nodes)-reserved.count < int(s.shape.LeastNodes) {
		return false
	}
	return !math.IsInf(later, 1) || b.idle.MayFit(s.shape, s.barred)
}
