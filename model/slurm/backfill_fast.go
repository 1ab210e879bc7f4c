package slurm

import (
	"cmp"
	"math"
	"slices"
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
		b.barFrom(o, b.now)
		if !room.MayFit(o.shape, b.barred) {
			if isUsual {
				o.hopeless = hopeless{b.round, o.limit}
			}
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
	longest, latest := b.allReservedBy()-b.now+resolution, b.now+o.limit+resolution
	var harmless *option
	for position := b.planned; position < len(b.tested); position++ {
		rival := b.tested[position]
		switch {
		case rival == nil || rival.limit > longest || !b.reserves(rival):
		case harmless != nil && rival.shape == harmless.shape && rival.limit >= harmless.limit:
		case rival.shape.Hosts().Overlaps(b.wanted) && b.mayStartBy(rival, latest):
			return position
		default:
			harmless = rival
		}
	}
	return len(b.tested)
}

// mayStartBy is false if a job surely gets no reservation that starts by a time.
func (b *backfill) mayStartBy(o *option, latest float64) bool {
	clear(b.chosen)
	soonestEnd := b.now + o.limit - max(b.Resolution, 1)
	b.plan.addReserved(b.chosen, latest, soonestEnd, b.chosen) // those are in the way of any such start
	b.prepareForecast()
	return b.idle.MayFit(o.shape, b.chosen) && b.forecast.begin(o.shape, b.chosen, latest).MayFit()
}

// allReservedBy returns when the last of the wanted nodes is first reserved, or infinity.
func (b *backfill) allReservedBy() (last float64) {
	b.firstReserved = b.firstReserved[:0]
	copy(b.chosen, b.wanted)
	for _, r := range b.plan {
		if r.Bits&b.wanted[r.Index] != 0 {
			b.firstReserved = append(b.firstReserved, r)
			b.chosen[r.Index] &^= r.Bits
		}
	}
	if b.chosen.Count() > 0 {
		return math.Inf(1)
	}
	slices.SortFunc(b.firstReserved, func(a, b reserved) int { return cmp.Compare(a.from, b.from) })
	copy(b.chosen, b.wanted)
	for _, r := range b.firstReserved {
		if b.chosen[r.Index]&r.Bits != 0 {
			b.chosen[r.Index] &^= r.Bits
			last = r.from
		}
	}
	return last
}
