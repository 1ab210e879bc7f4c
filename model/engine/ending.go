package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/cluster"
	"github.com/gridsweep/gridsweep/model/network"
)

// hasTransitions reports whether clusters have stopped or started attempts that the engine has yet to deal with.
func (e *Engine) hasTransitions() bool {
	return len(e.common.Attempts.Stopped)+len(e.common.Started) > 0
}

// collectStopped deals with the attempts that have left their clusters. Starts are
// reported after those, so that no listener sees a core in use twice.
func (e *Engine) collectStopped() {
	pool := &e.common.Attempts
	for i := 0; i < len(pool.Stopped); i++ { // cancelling a copy may stop more
		id := pool.Stopped[i]
		a := pool.At(id)
		if e.deferring { // a cluster may have run past several ends
			e.now = a.End
		}
		if len(e.common.Started) > 0 && e.ranAtOnce(id) {
			e.notify(model.OnStart, id)
		}
		switch {
		case a.Phase != attempt.Stopped: // it has been cancelled since
		case !a.Reason.EndsJob():
			e.end(id, a.Reason)
		case a.IsLocal():
			e.notify(model.OnStop, id)
			e.end(id, a.Reason)
		case a.Reason != model.Completed && e.hasLiveCopy(id):
			e.cancelCopy(id)
		default:
			e.listeners.billing.addToTotals(a, 1) // every run needs it, and a listener's call costs more
			e.notify(model.OnStop, id)
			if a.HasExtras() {
				e.releaseFollower(a)
			}
			if a.Reason != model.Completed || !e.hasNetwork || !e.sendOutput(id, a) {
				e.end(id, a.Reason)
			}
		}
	}
	pool.Stopped = pool.Stopped[:0]
	if len(e.common.Started) > 0 {
		e.reportStarts()
	}
}

// sendOutput starts an attempt's output on its way, and reports whether that takes time.
func (e *Engine) sendOutput(id attempt.ID, a *attempt.Attempt) bool {
	_, bytes := e.sizes(a)
	var alone float64
	if e.deferring {
		alone = e.deferral.network.SendBack(e.now, a.Resource, bytes, id)
	} else {
		to := network.Endpoint{Place: model.AtBroker}
		if e.relay != nil {
			to = e.relay.returnTo[id]
		}
		a.Transfer, alone = e.network.SendBack(e.now, int(a.Resource), to, bytes, id)
	}
	if alone == 0 {
		return false
	}
	a.Phase = attempt.Returning
	e.resources[a.Resource].receiveTime += alone
	return true
}

// end is the only way in which an attempt ends, wherever it has got to.
func (e *Engine) end(id attempt.ID, reason model.Reason) {
	a := e.attempt(id)
	if !reason.EndsJob() {
		e.cutShort(id, reason)
	}
	a.Phase = attempt.Ended
	e.notify(model.OnEnd, id)
	switch {
	case reason == model.Preempted:
		e.requeue(id)
	case a.IsLocal():
		e.endLocal(id)
	case reason == model.ResourceDown:
		e.awaitNotice(id)
	case reason == model.Cancelled:
		e.returnToBroker(id)
		e.released = append(e.released, id)
	case reason == model.Refused:
		e.rejectJobs(id)
	default:
		e.finishJobs(id, a)
	}
}

// cutShort takes an attempt out of whatever it is doing.
func (e *Engine) cutShort(id attempt.ID, reason model.Reason) {
	a := e.attempt(id)
	switch a.Phase {
	case attempt.Staging:
		e.abandonStaging(id)
	case attempt.Queued, attempt.Running:
		e.resources[a.Resource].cluster.Cancel(e.now, id)
		e.markDirty(a.Resource)
	case attempt.Returning:
		e.network.Cancel(e.now, a.Transfer, id)
	}
	if reason != model.Preempted {
		e.releaseFollower(a)
	}
	a.Reason = reason
	e.notify(onCutShort, id)
}

// cancel ends an attempt and has the broker know at once.
func (e *Engine) cancel(id attempt.ID) {
	if e.attempt(id).Phase != attempt.Ended {
		e.end(id, model.Cancelled)
		return
	}
	e.returnToBroker(id) // it is lost, and keeps its number until that would have been noticed
}

// cancelCopy cancels one of a job's attempts although the scheduler has not asked, and tells it.
func (e *Engine) cancelCopy(id attempt.ID) {
	e.leaveChain(id)
	e.cancel(id)
	a := e.attempt(id)
	e.emit(model.CopyEnded, a.Job(), int(a.Resource))
}

func (e *Engine) freeReleased() {
	for _, id := range e.released {
		e.common.Attempts.Remove(id)
	}
	e.released = e.released[:0]
}

// cancelAll cancels every attempt at a job.
func (e *Engine) cancelAll(job int) {
	for e.oldestAttemptAt(job) != attempt.None {
		e.cancel(e.oldestAttemptAt(job))
	}
}

// requeue follows a preempted attempt with a new one, which keeps its number and terms.
func (e *Engine) requeue(id attempt.ID) {
	a := e.attempt(id)
	a.Start = math.NaN()
	a.Used = 0
	a.Phase = attempt.Staging
	e.enqueue(id, a.Resource)
}

// returnToBroker tells the broker of an attempt that gave no result. It reports
// whether the attempt's jobs are now at the broker, as they are if they have no copy.
func (e *Engine) returnToBroker(id attempt.ID) (areBack bool) {
	e.notify(model.OnReturn, id)
	for _, job := range e.jobsOf(e.attempt(id)) {
		if e.unlist(id, int(job)) {
			e.copies--
			return false
		}
		e.sent--
		e.place[job] = model.AtBroker
		e.state[job] = model.Waiting
		if e.dependencies.waitsFor(int(job)) > 0 {
			e.state[job] = model.Blocked
		}
	}
	return true
}

// rejectJobs ends the jobs of an attempt that a policy has refused, unless they have a copy elsewhere.
func (e *Engine) rejectJobs(id attempt.ID) {
	a := e.attempt(id)
	a.Reason = model.Cancelled // to a broker's ledger, it is time that was booked in vain
	if e.returnToBroker(id) {
		for _, job := range e.jobsOf(a) {
			e.emit(model.Done, int(job), int(a.Resource))
			e.endAtBroker(int(job), model.Rejected)
		}
	} else {
		e.emit(model.CopyEnded, a.Job(), int(a.Resource))
	}
	e.released = append(e.released, id)
}

// finishJobs gives an attempt's jobs their results, now that it is back at the broker.
func (e *Engine) finishJobs(id attempt.ID, a *attempt.Attempt) {
	e.notify(model.OnReturn, id)
	var bundle *attempt.Bundle
	if a.HasExtras() {
		e.cancelOtherCopies(id)
		bundle = e.extras(a).Bundle
	}
	if bundle != nil {
		e.finishBundle(a, bundle)
	} else {
		e.finishJob(a.Job(), a.Resource, stateAfter(a.Reason), a.Start, a.End)
	}
	e.common.Attempts.Remove(id)
	e.result.LastFinish = minheap.Later(e.result.LastFinish, e.now)
}

func stateAfter(reason model.Reason) model.State {
	if reason != model.Completed {
		return model.Killed
	}
	return model.Finished
}

func (e *Engine) cancelOtherCopies(id attempt.ID) {
	for other := e.oldestAttemptAt(e.attempt(id).Job()); other != attempt.None; {
		next := e.nextCopy(other)
		if other != id {
			e.cancelCopy(other)
		}
		other = next
	}
}

func (e *Engine) finishBundle(a *attempt.Attempt, bundle *attempt.Bundle) {
	start := a.Start
	for position, job := range bundle.Jobs {
		end := max(start, cluster.EndOfBundled(e.resources[a.Resource].cluster, a, bundle, position))
		_, state := e.bundledWork(int(job), int(a.Resource))
		e.finishJob(int(job), a.Resource, state, start, end)
		start = end
	}
}

func (e *Engine) finishJob(job int, r int32, state model.State, start, end float64) {
	s := &e.result.Schedule
	if end != e.now && &s.Finish[0] == &s.End[0] {
		e.separateFinishes()
	}
	s.Start[job] = start
	s.End[job] = end
	s.Finish[job] = e.now
	e.state[job] = state
	e.oldestAttempt[job] = 0
	e.sent--
	e.unended--
	e.emit(model.Done, job, int(r))
	switch {
	case e.jobs.Graph == nil:
	case state == model.Finished:
		e.releaseChildren(job)
	default:
		e.failDescendants(job)
	}
}

// separateFinishes gives Finish memory of its own, before it first differs from End.
func (e *Engine) separateFinishes() {
	s := &e.result.Schedule
	e.finishTimes = buffer.Zeroed(e.finishTimes, len(s.End))
	copy(e.finishTimes, s.End)
	s.Finish = e.finishTimes
}
