package engine

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/cluster"
	"github.com/gridsweep/gridsweep/model/network"
)

// deferral lets the grid run behind the clock, while nothing can tell when jobs end. Attempts are
// only listed as they are sent. Every so often the grid catches up in three stages: the inputs,
// each resource in turn, and the outputs. That needs no queue of events. It changes no result, but
// for a last digit where jobs of no length tie on a limited broker's link.
//
// Deferring ends for good with the last submission, when a model.Listener is attached, or when the
// scheduler asks anything that could tell, or sets terms whose effect depends on the order of rounds.
type deferral struct {
	// launched has the attempts of this round.
	launched []attempt.ID
	// listed counts those of earlier rounds since the grid last caught up.
	listed int
	// arrivals has, by resource, the attempts that reach it, or whose outputs are back.
	arrivals [][]attempt.Arrival
	network  network.Deferred
	// leastInput is the fewest bytes, but for none, that an input may have.
	leastInput float64
}

func (e *Engine) resetDeferral() {
	s, d := e.setup, &e.deferral
	isWatched := e.broker.wants&(model.Done|model.Started) != 0 || s.Refresh > 0 || s.Platform.HasWatts
	areIndependent := e.jobs.Graph == nil && s.Changes == nil && e.arePoliciesIsolated
	lastSubmit := e.submissions.timeAt(max(e.jobs.Jobs()-1, 0))
	isStream := e.submissions.next < lastSubmit
	e.deferring = isStream && areIndependent && !isWatched && !e.mayPreempt && !e.hasNodes
	d.leastInput = 0
	if e.deferring && e.hasNetwork {
		d.leastInput = e.network.LeastDeferrable(lastSubmit)
		e.deferring = e.network.MayDefer() && !d.isAnyTooSmall(e.jobs.InBytes...)
	}
	if !e.deferring {
		return
	}
	d.launched, d.listed = d.launched[:0], 0
	d.arrivals = slices.Grow(d.arrivals[:0], len(e.resources))[:len(e.resources)]
	for r := range d.arrivals {
		d.arrivals[r] = d.arrivals[r][:0]
	}
	if e.hasNetwork {
		d.network.Reset(&e.network)
	}
}

func (d *deferral) isAnyTooSmall(inputs ...float64) bool {
	least := d.leastInput
	for _, bytes := range inputs {
		if bytes < least && bytes > 0 {
			return true
		}
	}
	return false
}

// allowTerms stops deferring for a dispatch that needs the order of the clock. What prices of
// its own save or earn is added up over all resources, and so rounds by that order.
func (e *Engine) allowTerms(d *model.Dispatch, inBytes float64) {
	if d.Price != nil || d.Ask != nil || e.deferral.isAnyTooSmall(inBytes) {
		e.stopDeferring()
	}
}

// listLaunched ends a deferred round.
func (e *Engine) listLaunched() {
	// So many attempts stay in the processor's cache, and pay for a visit to each resource.
	const leastListed, listedPerResource = 2048, 2
	d := &e.deferral
	if d.listed >= max(leastListed, listedPerResource*len(e.resources)) {
		e.catchUp()
	}
	for _, id := range d.launched {
		a := e.attempt(id)
		if e.hasNetwork {
			bytes, _ := e.sizes(a)
			e.result.SendTime += d.network.SendOut(e.now, a.Resource, bytes, id)
			a.Awaits = 1
		} else {
			d.arrivals[a.Resource] = append(d.arrivals[a.Resource], attempt.Arrival{Time: e.now, ID: id})
		}
	}
	d.listed += len(d.launched)
	d.launched = d.launched[:0]
}

// catchUp replays all that happens before the present, with the clock set back. It is for a round
// whose attempts are not listed yet.
func (e *Engine) catchUp() {
	d, present := &e.deferral, e.now
	d.listed = 0
	if e.hasNetwork {
		d.network.MoveInputs(present, d.arrivals)
	}
	for r := range d.arrivals {
		e.replay(&e.resources[r], d.arrivals[r], present)
		d.arrivals[r] = d.arrivals[r][:0]
	}
	if e.hasNetwork && e.err == nil {
		d.network.MoveOutputs(present, d.arrivals)
		for r, outputs := range d.arrivals {
			for _, output := range outputs {
				e.now = output.Time
				e.end(output.ID, model.Completed)
			}
			d.arrivals[r] = outputs[:0]
		}
	}
	e.now = present
}

// replay runs one resource's rounds before a time, by which all the arrivals have come.
func (e *Engine) replay(s *resourceState, arrivals []attempt.Arrival, before float64) {
	if queue, ok := cluster.AsFirstCome(s.cluster); ok && !e.listeners.any[model.OnQueue] {
		s.wakeUp = queue.RunUntil(before, arrivals)
		e.collectStopped()
		return
	}
	for previous, round := -1.0, int32(0); ; round++ {
		now := s.wakeUp
		if len(arrivals) > 0 {
			now = minheap.Earlier(now, arrivals[0].Time)
		}
		if now >= before {
			return
		}
		if now > previous {
			previous, round = now, 0
		}
		e.now = now
		if s.wakeUp != now {
			round = max(round, arrivals[0].Round)
		} else {
			s.cluster.Wake(now)
			if !e.hasTransitions() && !e.mayWakeAgain() {
				s.wakeUp = math.Inf(1)
				return
			}
			e.collectStopped()
		}
		for ; len(arrivals) > 0 && arrivals[0].Time == now && arrivals[0].Round <= round; arrivals = arrivals[1:] {
			e.notify(model.OnQueue, arrivals[0].ID)
			s.cluster.Add(now, arrivals[0].ID)
			if e.hasTransitions() {
				e.collectStopped()
			}
		}
		s.wakeUp = s.cluster.Pass(now)
		if e.hasTransitions() {
			e.collectStopped()
		}
	}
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
		e.resume()
	}
}

// resume brings the grid to where it would be in this round if nothing had been deferred.
func (e *Engine) resume() {
	d := &e.deferral
	e.catchUp()
	e.deferring = false
	for r := range e.resources {
		e.wakeUps.Set(int32(r), e.resources[r].wakeUp)
	}
	if e.hasNetwork {
		d.network.Resume(e.now, func(id attempt.ID, transfer int32) { e.attempt(id).Transfer = transfer })
	}
	e.advance(e.now)
	for _, id := range d.launched {
		e.stage(id)
	}
}
