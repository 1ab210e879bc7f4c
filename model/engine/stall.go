package engine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
)

// A run is looked at every so many rounds, and is stuck after so many quiet looks.
const (
	roundsPerLook = 1024
	quietLooks    = 1000
)

// A queued job is starved once this many local jobs have run on its resource, while
// none of the broker's has moved.
const (
	starvingJobs        = 500_000
	starvingJobsPerCore = 100
)

// stallWatch notices a run that keeps having events but gets nowhere.
type stallWatch struct {
	moves, looks int
	// time and decided are the engine's and the scheduler's clocks at the last look.
	time, decided float64
	// movesAtCount is moves when the count of local jobs last began.
	movesAtCount int
}

func (w *stallWatch) look(e *Engine) {
	last := *w
	w.moves = e.submissions.taken + e.result.Dispatches + e.result.LostAttempts - e.unended
	w.time, w.decided = e.now, e.broker.Time()
	if e.changes.mostLocalEnds > starvingJobs+starvingJobsPerCore*e.widest {
		if w.moves == w.movesAtCount {
			e.failIfStarved()
		}
		w.movesAtCount, e.changes.mostLocalEnds = w.moves, 0
		for r := range e.sites {
			e.sites[r].localEnds = 0
		}
	}
	switch timePassed := w.time > last.time; {
	case w.moves != last.moves, timePassed && (!math.IsInf(e.submissions.next, 1) || e.isAnyJobUnderWay()):
		w.looks = 0 // time may well pass without a move while a job runs or is yet to come
	case w.looks == 0:
		w.looks++
		e.failWaiting(e.isStranded)
	case timePassed && w.decided == last.decided && e.willWakeScheduler(): // only local users' jobs have come and gone
	default:
		w.looks++
		if w.looks == quietLooks {
			e.giveUp("a million events have passed and no job has moved")
		}
	}
}

// failIfStarved fails the run if no job is computing, and one is in a queue whose
// order lets local users' jobs pass it.
func (e *Engine) failIfStarved() {
	starved := none
	for job, task := range e.tasks.ofJob {
		switch id := task - 1; {
		case id == none || e.tasks.trips[id].awaits > 0:
		case !math.IsNaN(e.tasks.Tasks[id].Start):
			return
		case starved == none && e.sites[e.tasks.trips[id].resource].localEnds > starvingJobs/2:
			starved = job
		}
	}
	if starved != none {
		r := e.broker.Places()[starved]
		e.fail(fmt.Errorf("stall at %v s with %d jobs left; job %s is starved on %s: %d local jobs have run there, "+
			"and the queue's order still keeps it waiting for %d cores",
			e.simulatorTime(), e.unended, e.jobs.ID(starved), e.setup.Platform.Resources[r].Name,
			e.sites[r].localEnds, e.jobs.Width(starved)))
	}
}

// isAnyJobUnderWay leaves out jobs that were sent ahead of their parents, which
// may be back at the broker for good.
func (e *Engine) isAnyJobUnderWay() bool {
	if e.jobs.Graph == nil || e.network.Busy(math.MaxFloat64) {
		return e.away > 0
	}
	for job, state := range e.state {
		if id := e.tasks.ofJob[job] - 1; state == model.Sent && (id == none || e.tasks.trips[id].awaits == 0) {
			return true
		}
	}
	return false
}

// willWakeScheduler reports whether a timer is set or a resource will come back.
func (e *Engine) willWakeScheduler() bool {
	for r := range e.sites {
		if e.wants&model.Up != 0 && e.isDown(r) && !e.isGone(r) {
			return true
		}
	}
	return len(e.timers) > 0
}

// giveUp acts on a run that cannot go on. If resources are gone for good, the
// jobs that only they fit fail; if there are none of those, the scheduler is
// holding out for them, and all that wait fail. Otherwise the run does.
func (e *Engine) giveUp(why string) {
	if !e.failWaiting(e.isStranded) && !e.failWaiting(func(int) bool { return true }) {
		e.fail(e.stallError(why))
	}
}

func (e *Engine) isDown(r int) bool { return !e.sites[r].up && e.setup.Platform.Resources[r].Cores > 0 }

func (e *Engine) isGone(r int) bool {
	if !e.isDown(r) {
		return false
	}
	next := e.changes.next
	joinsNext := next.Kind == Join && next.Resource == r && !math.IsInf(next.Time, 1)
	return !joinsNext && !e.setup.Changes.MayJoin(r)
}

func (e *Engine) isStranded(job int) bool {
	for r := range e.sites {
		if e.broker.Grid.Fits(job, r) && !e.isGone(r) {
			return false
		}
	}
	return true
}

// failWaiting fails the chosen jobs among those at the broker, provided that
// some resource is gone, and reports whether there were any.
func (e *Engine) failWaiting(chosen func(job int) bool) (found bool) {
	var gone []string
	for r := range e.sites {
		if e.isGone(r) {
			gone = append(gone, e.setup.Platform.Resources[r].Name)
		}
	}
	if len(gone) == 0 {
		return false
	}
	for job := range e.state {
		if e.state[job] == model.Waiting && chosen(job) {
			e.emit(model.Done, job, model.AtBroker)
			e.endAtBroker(job, model.Failed)
			found = true
		}
	}
	const named = 3
	if len(gone) > named {
		gone = append(gone[:named], fmt.Sprintf("%d more", len(gone)-named))
	}
	if found {
		e.result.EndReason = "jobs were given up because resources never came back: " + strings.Join(gone, ", ")
	}
	return found
}

func (e *Engine) stallError(why string) error {
	for _, stuck := range []struct {
		state model.State
		cause string
	}{
		{model.Waiting, "the scheduler has neither sent nor rejected it"},
		{model.Sent, "it was sent but cannot end: it waits for a job planned after it, or its times are too large"},
		{model.Blocked, "it waits for its parents"},
		{model.Unsubmitted, "the scheduler keeps the clock from reaching its submit time"},
	} {
		if job := slices.Index(e.state, stuck.state); job >= 0 {
			return fmt.Errorf("stall at %v s with %d jobs left, as %s; job %s: %s", e.simulatorTime(), e.unended, why, e.jobs.ID(job), stuck.cause)
		}
	}
	return fmt.Errorf("stall at %v s, as %s", e.simulatorTime(), why)
}
