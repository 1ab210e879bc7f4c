package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// backfill is Slurm's second pass. It starts from an empty plan, and takes the waiting jobs in
// order. One that can run now, beside all that is reserved so far, starts. Any other reserves
// whole nodes, from the time at which they should be free.
type backfill struct {
	*controller
	*site.Backfill
	plan     plan
	forecast forecast
	// hasForecast is false until this pass first needs one.
	hasForecast bool
	// tested lists the jobs of this pass so far. The plan has those before planned.
	tested  []*option
	planned int
	// counts holds how many jobs of each user, partition and so on have been tested.
	counts map[group]int
	passes int
	// round rises whenever nodes may have come free.
	round int
	// These are memory.
	barred, chosen, wanted nodes.Set
	words                  []nodes.Word
	firstReserved          plan
	reservation            nodes.Placement
}

// group is one whose jobs a parameter limits. The fields that do not matter to that are -1.
type group struct{ user, partition, association int }

func newBackfill(p *controller) backfill {
	m := p.machine
	return backfill{
		controller: p, Backfill: &p.site.Scheduler.Backfill, counts: map[group]int{},
		barred: m.NewSet(), chosen: m.NewSet(), wanted: m.NewSet(),
	}
}

func (b *backfill) run() {
	if b.queue.jobs == 0 || !b.plain && !b.mayStartAny() {
		return
	}
	b.plan, b.tested, b.planned, b.hasForecast = b.plan[:0], b.tested[:0], 0, false
	clear(b.counts)
	b.passes++
	b.round++
	position, starts := 0, 0
	for ; position < len(b.queue.options); position++ {
		if isPast(len(b.tested)+1, b.MaxJobs) || isPast(starts+1, b.MaxStarts) {
			break
		}
		if o := b.queue.options[position]; b.isEligible(o) && !b.isOverLimit(o) && b.count(o) && b.test(o) {
			starts++
			if o.job.array != nil {
				o.job.array.tested--
			}
		}
	}
	b.queue.tidy(position)
}

// count counts a job towards the limits on how many of one kind are tested, unless it would pass one.
func (b *backfill) count(o *option) bool {
	if a := o.job.array; a != nil {
		if a.pass != b.passes {
			a.pass, a.tested = b.passes, 0
		}
		if a.tested++; isPast(a.tested, b.MaxPerArray) {
			return false
		}
	}
	user, partition := o.terms.User, o.shape.Partition+1
	limits := [...]struct {
		group
		most int
	}{
		{group{user, -1, -1}, b.MaxPerUser},
		{group{-1, partition, -1}, b.MaxPerPartition},
		{group{user, partition, -1}, b.MaxPerUserAndPartition},
		{group{-1, -1, o.terms.Association}, b.MaxPerAssociation},
	}
	for _, l := range limits {
		if l.most > 0 && b.counts[l.group] >= l.most {
			return false
		}
	}
	for _, l := range limits {
		if l.most > 0 {
			b.counts[l.group]++
		}
	}
	return true
}

// test gives a job its turn, and reports whether it has started. Its reservation is made only once
// a later job depends on it.
func (b *backfill) test(o *option) (hasStarted bool) {
	if b.plain {
		b.planUntil(len(b.tested))
	} else if !b.planAllThatMatters(o) {
		b.tested = append(b.tested, o)
		return false
	}
	b.barFrom(o, b.now)
	running := len(b.running)
	switch b.startIfRoom(o, b.barred) {
	case noRoom:
		b.tested = append(b.tested, o)
	case overLimit, vanished:
		b.tested = append(b.tested, nil)
	case started:
		b.tested = append(b.tested, o)
		if len(b.running) <= running { // it has preempted others
			b.hasForecast = false
			b.round++
		}
		return true
	}
	return false
}

// planUntil brings the plan up to a position among the tested jobs.
func (b *backfill) planUntil(position int) {
	for ; b.planned < position; b.planned++ {
		switch o := b.tested[b.planned]; {
		case o == nil:
		case o.hasStarted() && b.hasForecast:
			b.forecast.add(o.job)
		case b.reserves(o):
			b.prepareForecast()
			b.reserve(o)
		}
	}
}

func (o *option) hasStarted() bool { return o.job.chosen == o }

// reserves reports whether a job that could not start in its turn gets a reservation.
func (b *backfill) reserves(o *option) bool {
	return o != nil && !o.hasStarted() && b.mayReserve(o) && (o.terms.QOS == nil || !o.terms.QOS.NoReserve)
}

// prepareForecast leaves out the jobs that have started, but whose turn the plan has yet to reach.
func (b *backfill) prepareForecast() {
	if !b.hasForecast {
		b.forecast.reset(b.free, b.running)
		for _, o := range b.tested[b.planned:] {
			if o != nil && o.hasStarted() {
				b.forecast.remove(o.job)
			}
		}
		b.hasForecast = true
	}
}

// barFrom finds the nodes that a job cannot have if it starts at a time. It returns the next start worth trying.
func (b *backfill) barFrom(o *option, start float64) (later float64) {
	clear(b.barred)
	later = b.plan.addReserved(b.barred, start, start+o.limit, o.shape.Hosts())
	return min(later, b.calendar.addBarred(b.barred, o, start))
}

// reserve tries one start after another, from now on, until it finds nodes for the job's whole limit.
func (b *backfill) reserve(o *option) {
	resolution := max(b.Resolution, 1)
	for tried := b.now; tried <= b.now+b.Window; {
		later := b.barFrom(o, tried)
		// A job that has outrun its limit is expected to end at any moment.
		start := max(b.earliest(o, tried, later), tried, math.Floor(b.now)+1)
		if start > later || math.IsInf(start, 1) {
			tried = later
			continue
		}
		if start > b.now+b.Window {
			return
		}
		b.reservation, _ = b.forecast.preview.Place(b.reservation[:0])
		b.words = nodes.AppendWords(b.words[:0], b.reservation)
		from, to := roundDown(start, resolution, b.unixTime), roundDown(start+o.limit, resolution, b.unixTime)
		if b.site.IsRecent() && to < start+o.limit {
			to += resolution
		}
		if start > tried && b.collides(from, to) {
			tried = start
			continue
		}
		from = max(from, b.now)
		b.plan.reserve(b.words, from, max(to, from+resolution))
		return
	}
}

func (b *backfill) collides(from, to float64) bool {
	clear(b.chosen)
	for _, w := range b.words {
		b.chosen[w.Index] |= w.Bits
	}
	return b.plan.collides(b.chosen, from, to)
}

// earliest asks the forecast. A recent Slurm leaves out the jobs that end before the start that
// it tries, or after the next.
func (b *backfill) earliest(o *option, tried, later float64) float64 {
	s := search{
		shape: o.shape, partition: b.main.members[o.shape.Partition+1], barred: b.barred,
		ended: math.Inf(-1), leftOut: math.Inf(1), latest: later, unixTime: b.unixTime,
	}
	if b.site.IsRecent() {
		if s.leftOut = later; tried > b.now {
			s.ended = math.Nextafter(tried, s.ended)
		}
	}
	if b.plain {
		s.latest = math.Inf(1)
	} else if !b.idle.MayFit(o.shape, b.barred) {
		return math.Inf(1)
	}
	return b.forecast.earliest(&s)
}
