package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// While nothing outside a resource can tell when its jobs end, it need not keep
// step with the others. It then stays off the timetable and catches up when work
// next arrives, which saves a quarter of such a run and changes no result.

// mayDefer reports whether only the scheduler's questions could tell.
func (e *Engine) mayDefer() bool {
	s := e.setup
	return e.wants&model.Done == 0 && !e.hasNetwork && e.jobs.Graph == nil && s.Changes == nil && s.Refresh == 0
}

// catchUp brings a resource to the present. What ends just now leaves its pass
// to this round, as it would have.
func (e *Engine) catchUp(r int32) {
	s, now := &e.sites[r], e.now
	for s.wakeUp <= now {
		e.now, s.wakeUp = s.wakeUp, math.Inf(1)
		s.policy.Wake(e.now)
		e.collectEnded()
		if e.now == now {
			e.touch(r)
		} else {
			s.wakeUp = s.policy.Pass(e.now)
		}
	}
	e.now = now
}

// keepStep ends the deferring, for the rest of the run.
func (e *Engine) keepStep() {
	if !e.deferring {
		return
	}
	for r := range int32(len(e.sites)) {
		e.catchUp(r)
		e.wakeUps.Set(r, e.sites[r].wakeUp)
	}
	e.deferring = false
}
