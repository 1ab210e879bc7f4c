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
	resolution float64
	plan       plan
	forecast   forecast
	// findings are for a search that builds on no other.
	findings findings
	// hasForecast is false until this pass first needs one.
	hasForecast bool
	// tested lists the jobs of this pass so far. The plan has those before planned.
	tested  []*option
	planned int
	quotas  quotas
	// round rises whenever nodes may have come free.
	round int
	// These are memory.
	barred, wanted nodes.Set
	words          []nodes.Word
}

func newBackfill(p *controller) backfill {
	m, s := p.machine, &p.site.Scheduler.Backfill
	return backfill{
		controller: p, Backfill: s, resolution: max(s.Resolution, 1), quotas: newQuotas(s),
		plan:   plan{machine: m, periods: map[[2]uint64]*planned{}},
		barred: m.NewSet(), wanted: m.NewSet(),
	}
}

func (b *backfill) run() {
	if b.queue.jobs == 0 || !b.plain && !b.mayStartAny() {
		return
	}
	b.plan.reset()
	b.tested, b.planned, b.hasForecast = b.tested[:0], 0, false
	b.quotas.pass++
	b.round++
	position, starts := 0, 0
	for ; position < len(b.queue.options) && !b.isRestInVain(position); position++ {
		if isPast(len(b.tested)+1, b.MaxJobs) || isPast(starts+1, b.MaxStarts) {
			break
		}
		if o := b.queue.options[position]; b.isEligible(o) && !b.isOverLimit(o) && b.quotas.admit(o) && b.test(o) {
			starts++
			b.quotas.started(o)
		}
	}
	b.queue.tidy(position)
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
	_, barred, _ := b.barredFrom(o, b.now)
	running := len(b.running)
	switch b.startIfRoom(o, barred) {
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

func (b *backfill) roundDown(time float64) float64 { return roundDown(time, b.resolution, b.unixTime) }

// barredFrom returns the nodes that a job cannot have if it starts at a time: those that the plan has
// reserved, and all. It also returns when the calendar next frees some.
func (b *backfill) barredFrom(o *option, start float64) (reserved *planned, barred nodes.Set, later float64) {
	reserved = b.plan.during(start, max(b.roundDown(start+o.limit), b.now))
	if b.calendar.isEmpty() {
		return reserved, reserved.nodes, math.Inf(1)
	}
	copy(b.barred, reserved.nodes)
	return reserved, b.barred, b.calendar.addBarred(b.barred, o, start)
}

// reserve tries one start after another, from now on, until it finds nodes for the job's whole limit.
func (b *backfill) reserve(o *option) {
	for tried := b.now; tried <= b.now+b.Window; {
		start, later := b.earliest(o, tried)
		// A job that has outrun its limit is expected to end at any moment.
		if start = max(start, tried, math.Floor(b.now)+1); start > later || math.IsInf(start, 1) {
			tried = later
			continue
		}
		if start > b.now+b.Window {
			return
		}
		b.words = b.forecast.preview.AppendChoice(b.words[:0])
		from, to := max(b.roundDown(start), b.now), b.roundDown(start+o.limit)
		if b.site.IsRecent() && to < start+o.limit {
			to += b.resolution
		}
		if start > tried && to > from && b.plan.during(from, max(to-b.resolution, b.now)).nodes.HasAny(b.words) {
			tried = start
			continue
		}
		b.plan.reserve(b.words, from, max(to, from+b.resolution))
		return
	}
}

// earliest returns when a job fits the nodes that it could have from a start on, and the next start worth
// trying. A recent Slurm leaves out the running jobs that end before the one, or after the other.
func (b *backfill) earliest(o *option, tried float64) (fits, later float64) {
	reserved, barred, later := b.barredFrom(o, tried)
	later = min(later, b.plan.nextRelease(o.shape.Hosts(), tried))
	b.findings = findings{}
	s := search{
		shape: o.shape, partition: b.main.members[o.shape.Partition+1], barred: barred,
		ended: math.Inf(-1), leftOut: math.Inf(1), latest: math.Inf(1), unixTime: b.unixTime, found: &b.findings,
	}
	if b.site.IsRecent() {
		s.ended, s.leftOut = math.Nextafter(tried, s.ended), later
	}
	if !b.plain && !b.narrow(&s, reserved, later) {
		return math.Inf(1), later
	}
	return b.forecast.earliest(&s), later
}
