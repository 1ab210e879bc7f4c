package slurm

import "math"

// The shortcuts here change no start. A reservation matters only if it keeps some job from
// starting now, or moves it to other nodes, so most need never be made.

// mayStartAny is false if backfill would surely start nothing.
func (b *backfill) mayStartAny() bool { return b.cluster.FreeCores() > 0 || b.preemption.firm != nil }

// mayFitBy is false if the barred nodes surely leave a job no room by a time.
func (b *backfill) mayFitBy(o *option, time float64) bool {
	return b.idle.MayFit(o.shape, b.barred) && (math.IsInf(time, 1) || b.forecast.at(time).MayFit(o.shape, b.barred))
}

// planAllThatMatters makes the reservations that could affect a job's start now. It stops,
// and reports false, as soon as the job surely cannot start.
func (b *backfill) planAllThatMatters(o *option) (mayStart bool) {
	room := b.free
	if o.mayPreempt {
		room = b.preemption.firm
	}
	if !room.MayFit(o.shape, nil) {
		return false
	}
	for {
		b.barFrom(o, b.now)
		if !room.MayFit(o.shape, b.barred) {
			return false
		}
		rival := b.planned // a preemption changes what the jobs before it would have seen
		if !o.mayPreempt {
			rival = b.firstRival(o)
		}
		if rival == len(b.tested) {
			return true
		}
		b.planUntil(rival + 1)
	}
}

// firstRival returns the position of the first unplanned job that might reserve a node which
// a job could use now, before that job would end. If there is none, it returns the number tested.
func (b *backfill) firstRival(o *option) int {
	if b.planned == len(b.tested) {
		return b.planned
	}
	clear(b.wanted)
	if o.shape.With == nil {
		b.free.AddUsable(b.wanted, o.shape)
	} else {
		b.wanted.AddAll(o.shape.Hosts())
	}
	b.wanted.RemoveAll(b.barred)
	resolution := max(b.Resolution, 1)
	// A rival must fit on one of those nodes before it is next reserved.
	longest := b.allReservedBy() - b.now + resolution
	for position := b.planned; position < len(b.tested); position++ {
		rival := b.tested[position]
		if rival == nil || rival.limit > longest || !b.reserves(rival) || !rival.shape.Hosts().Overlaps(b.wanted) {
			continue
		}
		b.prepareForecast()
		if b.forecast.at(b.now+o.limit+resolution).MayFit(rival.shape, nil) {
			return position
		}
	}
	return len(b.tested)
}

// allReservedBy returns when the last of the wanted nodes is first reserved, or infinity.
func (b *backfill) allReservedBy() float64 {
	clear(b.chosen)
	for _, s := range b.plan.steps {
		if b.chosen.AddAll(s.reserved); b.chosen.Covers(b.wanted) {
			return s.from
		}
	}
	return math.Inf(1)
}
