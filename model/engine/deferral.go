package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// While nothing outside a resource can tell when its attempts stop, its cluster is
// not woken for that. It runs behind the clock, and catches up when work next arrives.
// That saves a sixth of such a run and changes no result. Deferring ends for good once
// a model.Listener is attached, or the scheduler asks anything that could tell.

// mayDefer reports whether only listeners and the scheduler's questions could tell.
func (e *Engine) mayDefer() bool {
	isTold := e.broker.wants&(model.Done|model.Started) != 0
	return !isTold && !e.hasNetwork && e.jobs.Graph == nil && e.setup.Changes == nil && e.setup.Refresh == 0
}

// catchUp replays a cluster's wake-ups until the present, with the clock set back to
// each. The pass after one that is due just now waits for the end of this round, as usual.
func (e *Engine) catchUp(r int32) {
	s, now := &e.resources[r], e.now
	for s.wakeUp <= now {
		e.now = s.wakeUp
		s.wakeUp = math.Inf(1)
		s.cluster.Wake(e.now)
		if len(e.common.Attempts.Stopped) == 0 && !e.mayWakeAgain() {
			break
		}
		e.collectStopped()
		if e.now == now {
			e.markDirty(r)
		} else {
			s.wakeUp = s.cluster.Pass(e.now)
		}
	}
	e.now = now
}

// mayWakeAgain counts a wake-up that stopped nothing as an event, since a policy may ask for those without end.
func (e *Engine) mayWakeAgain() bool {
	e.idleWakeUps++
	if e.idleWakeUps%roundsPerInspection == 0 {
		e.fail(e.ctx.Err())
		e.checkEvents()
	}
	return e.err == nil
}

func (e *Engine) stopDeferring() {
	if e.deferring {
		e.catchUpAll()
	}
}

func (e *Engine) catchUpAll() {
	e.deferring = false
	for r := range int32(len(e.resources)) {
		e.catchUp(r)
		e.wakeUps.Set(r, e.resources[r].wakeUp)
	}
}
