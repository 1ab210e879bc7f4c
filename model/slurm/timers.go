package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/site"
)

// timers say when the two passes run and priorities are worked out. Passes run on the
// controller's ticks, which are the whole seconds. One that nothing has changed for is left out.
type timers struct {
	*site.Scheduler
	// priorityPeriod is infinite if priorities never change.
	priorityPeriod float64
	// fullPeriod is sched_interval, of which 0 means every tick.
	fullPeriod float64
	// origin is when the controller started, from which the periods count.
	origin float64

	lastMain, lastBackfill, lastPriorities float64
	// These are infinite while no pass is asked for. A full pass looks at the whole queue.
	mainDue, fullDue, backfillDue float64
	// hasBacklog says that backfill has left jobs waiting. Planning them counts as a change in Slurm,
	// so its passes then keep their rhythm.
	hasBacklog bool
}

func newTimers(s *site.Site, now, unixTime float64) timers {
	never := math.Inf(1)
	t := timers{Scheduler: &s.Scheduler, priorityPeriod: never, mainDue: never, fullDue: never, backfillDue: never}
	t.fullPeriod = max(t.Interval, 1)
	t.origin, t.lastMain, t.lastBackfill = math.Floor(now), -never, -never
	if s.Started != 0 {
		t.origin = math.Floor(s.Started - unixTime)
	}
	if t.origin < math.Floor(now) {
		t.lastBackfill = t.origin
	}
	t.lastPriorities = t.origin
	// The size and TRES of an exclusive job change at its first period.
	if p := &s.Priority; p.Multifactor && (p.Age != 0 || p.FairShare != 0 || p.JobSize != 0 || p.TRES != site.TRES{}) {
		t.priorityPeriod = max(s.Priority.CalcPeriod, 1)
		t.lastPriorities = t.lastMultiple(t.priorityPeriod, now)
	}
	return t
}

// lastMultiple returns the latest time, up to now, that is whole periods from the origin.
func (t *timers) lastMultiple(period, now float64) float64 {
	return t.origin + float64(math.Floor((now-t.origin)/period)*period)
}

// request asks for a pass of the main scheduler, as a submission or an end does.
func (t *timers) request(now float64) {
	lastMain := max(t.lastMain, t.lastMultiple(t.fullPeriod, math.Ceil(now)-1))
	t.mainDue = min(t.mainDue, max(math.Ceil(now), lastMain+max(t.BatchDelay, 1)))
	t.noteChange(now)
}

// noteChange lets the periodic passes run again.
func (t *timers) noteChange(now float64) {
	tick := math.Ceil(now)
	if math.IsInf(t.fullDue, 1) {
		t.fullDue = t.lastMultiple(t.fullPeriod, max(tick-1, t.lastMain)) + t.fullPeriod
	}
	if t.Backfill.Enabled {
		interval := max(t.Backfill.Interval, 1)
		if t.hasBacklog {
			tick = t.lastBackfill + float64(math.Ceil((tick-t.lastBackfill)/interval)*interval)
		}
		t.backfillDue = min(t.backfillDue, max(tick, t.lastBackfill+interval))
	}
}

// skipEmptyPasses accounts for the passes that found no job waiting, for which the controller was not woken.
func (t *timers) skipEmptyPasses(now float64) {
	for min(t.mainDue, t.fullDue) < now {
		t.takeMainPass(min(t.mainDue, t.fullDue))
	}
	if t.backfillDue < now {
		t.takeBackfill(t.backfillDue)
	}
}

func (t *timers) takeMainPass(now float64) (isFull, isDue bool) {
	isFull = t.fullDue <= now
	if isFull {
		t.fullDue = math.Inf(1)
	}
	if isDue = isFull || t.mainDue <= now; isDue {
		t.mainDue, t.lastMain = math.Inf(1), now
	}
	return isFull, isDue
}

func (t *timers) takeBackfill(now float64) (isDue bool) {
	if isDue = t.backfillDue <= now; isDue {
		t.backfillDue, t.lastBackfill, t.hasBacklog = math.Inf(1), now, false
	}
	return isDue
}

// takePriorityPeriods returns how many periods have ended since it was last called, and when the first did.
func (t *timers) takePriorityPeriods(now float64) (first, periods float64) {
	if first = t.nextPriorities(); first > now {
		return 0, 0
	}
	t.lastPriorities = t.lastMultiple(t.priorityPeriod, now)
	return first, math.Round((t.lastPriorities-first)/t.priorityPeriod) + 1
}

func (t *timers) nextPass() float64 { return min(t.mainDue, t.fullDue, t.backfillDue) }

func (t *timers) nextPriorities() float64 { return t.lastPriorities + t.priorityPeriod }
