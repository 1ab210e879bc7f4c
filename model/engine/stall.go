package engine

import (
	"fmt"
	"math"
	"strings"

	"github.com/gridsweep/gridsweep/model"
)

// stallWatch notices a run that keeps having events but gets nowhere. It is
// asked every 1024 rounds.
type stallWatch struct {
	moves, looks int
	time         float64
}

func (w *stallWatch) isStuck(e *Engine) bool {
	moves := e.submissions.taken + e.result.Dispatches + e.result.LostAttempts - e.unended
	// Time may well pass without a move while a job runs or is yet to come.
	waiting := e.now > w.time && (e.away > 0 || !math.IsInf(e.submissions.next, 1))
	if w.looks++; moves != w.moves || waiting {
		w.looks = 0
	}
	w.moves, w.time = moves, e.now
	return w.looks > 1000
}

// giveUp ends a run that cannot go on. If resources are down for good, the jobs
// that wait for them fail. Otherwise the scheduler is at fault, and the run fails.
func (e *Engine) giveUp(why string) {
	var down []string
	for r := range e.sites {
		if resource := &e.setup.Platform.Resources[r]; resource.Cores > 0 && e.isGone(r) {
			down = append(down, resource.Name)
		}
	}
	if len(down) == 0 || !e.failStranded() {
		e.fail(e.stallError(why))
		return
	}
	if len(down) > 3 {
		down = append(down[:3], fmt.Sprintf("%d more", len(down)-3))
	}
	e.result.EndReason = fmt.Sprintf("jobs were given up because resources never came back: %s", strings.Join(down, ", "))
}

func (e *Engine) isGone(r int) bool {
	next := e.changes.next
	joinsNext := next.Kind == Join && next.Resource == r && !math.IsInf(next.Time, 1)
	return !e.sites[r].up && !joinsNext && !e.setup.Changes.MayJoin(r)
}

// failStranded fails the waiting jobs that no live resource fits. If there are
// none, the scheduler is holding out for a resource that is gone, and all fail.
func (e *Engine) failStranded() (found bool) {
	for _, all := range []bool{false, true} {
		for job := range e.state {
			if e.state[job] == model.Waiting && (all || !e.broker.Grid.CanRunSomewhere(job)) {
				e.emit(model.Done, job, model.AtBroker)
				e.endAtBroker(job, model.Failed)
				found = true
			}
		}
		if found {
			break
		}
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
		for job, state := range e.state {
			if state == stuck.state {
				return fmt.Errorf("stall at %v s with %d jobs left, as %s; job %s: %s", e.now, e.unended, why, e.jobs.ID(job), stuck.cause)
			}
		}
	}
	return fmt.Errorf("stall at %v s, as %s", e.now, why)
}
