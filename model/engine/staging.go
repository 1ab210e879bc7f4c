package engine

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/network"
)

// launch sends a new attempt on its way.
func (e *Engine) launch(id attempt.ID) {
	e.result.Dispatches++
	e.notify(model.OnDispatch, id)
	if e.deferring {
		e.deferral.launched = append(e.deferral.launched, id)
	} else {
		e.stage(id)
	}
}

// stage starts to gather what an attempt needs before it can be queued.
func (e *Engine) stage(id attempt.ID) {
	a := e.attempt(id)
	if e.hasNetwork {
		e.sendInput(id, a)
	}
	if e.jobs.Graph != nil {
		e.awaitParents(id)
	}
	if a.Awaits == 0 {
		e.deliveries = append(e.deliveries, id)
	}
}

func (e *Engine) sendInput(id attempt.ID, a *attempt.Attempt) {
	bytes, _ := e.sizes(a)
	from := network.Endpoint{Place: model.AtBroker}
	if e.relay != nil {
		from = e.relay.noteSender(id)
	}
	number, alone := e.network.SendOut(e.now, from, int(a.Resource), bytes, id)
	if alone > 0 {
		a.Transfer = number
		e.result.SendTime += alone
		e.awaitTransfer(id, a)
	}
}

// awaitTransfer has an attempt wait for data that has just set off. That data is lost,
// and the attempt with it, if the resource is down at any time before the attempt is queued.
func (e *Engine) awaitTransfer(id attempt.ID, a *attempt.Attempt) {
	a.Awaits++
	switch {
	case e.setup.Changes == nil || a.HoldsData:
	case e.resources[a.Resource].up:
		a.HoldsData = true
		e.resources[a.Resource].staging.Push(&e.common.Attempts, id)
	default:
		e.end(id, model.ResourceDown)
	}
}

// follow keeps an attempt from its queue until another has stopped computing.
func (e *Engine) follow(leader, follower attempt.ID) {
	e.common.Attempts.OwnExtras(e.attempt(leader)).Follower = follower
	e.common.Attempts.OwnExtras(e.attempt(follower)).Leader = leader
	e.attempt(follower).Awaits++
}

// releaseFollower is called when an attempt will compute no more.
func (e *Engine) releaseFollower(a *attempt.Attempt) {
	if follower := e.extras(a).Follower; follower != attempt.None {
		e.unfollow(follower)
		e.satisfyNeed(follower)
	}
}

func (e *Engine) unfollow(follower attempt.ID) {
	extras := e.common.Attempts.OwnExtras(e.attempt(follower))
	e.common.Attempts.OwnExtras(e.attempt(extras.Leader)).Follower = attempt.None
	extras.Leader = attempt.None
}

// leaveChain has an attempt's follower wait for its leader instead, if it has both.
func (e *Engine) leaveChain(id attempt.ID) {
	extras := e.extras(e.attempt(id))
	leader, follower := extras.Leader, extras.Follower
	if leader == attempt.None || follower == attempt.None {
		return
	}
	e.unfollow(id)
	e.unfollow(follower)
	e.attempt(follower).Awaits--
	e.follow(leader, follower)
}

// satisfyNeed gives an attempt one of the things that it awaits.
func (e *Engine) satisfyNeed(id attempt.ID) {
	a := e.attempt(id)
	a.Awaits--
	if a.Awaits == 0 {
		e.deliveries = append(e.deliveries, id)
	}
}

// abandonStaging stops all that is still being gathered for an attempt.
func (e *Engine) abandonStaging(id attempt.ID) {
	a := e.attempt(id)
	e.network.Cancel(e.now, a.Transfer, id)
	for _, number := range e.extras(a).ParentTransfers {
		e.network.Cancel(e.now, number, id)
	}
	if e.extras(a).Leader != attempt.None {
		e.unfollow(id)
	}
	e.leaveStaging(id, a)
}

func (e *Engine) leaveStaging(id attempt.ID, a *attempt.Attempt) {
	if a.HoldsData {
		a.HoldsData = false
		e.resources[a.Resource].staging.Remove(&e.common.Attempts, id)
	}
}

// receive takes an attempt's transfer that has arrived: input at a resource, or output
// at the broker. The attempt may have been cancelled earlier in this round.
func (e *Engine) receive(id attempt.ID) {
	switch e.attempt(id).Phase {
	case attempt.Staging:
		e.satisfyNeed(id)
	case attempt.Returning:
		e.end(id, model.Completed)
	}
}

func (e *Engine) deliverAll() {
	for i := 0; i < len(e.deliveries); i++ { // a loss may release more
		id := e.deliveries[i]
		switch a := e.attempt(id); {
		case a.Phase != attempt.Staging: // it has ended since
		case !e.resources[a.Resource].up:
			e.end(id, model.ResourceDown)
		default:
			e.leaveStaging(id, a)
			e.enqueue(id, a.Resource)
			if e.hasTransitions() {
				e.collectStopped()
			}
		}
	}
	e.deliveries = e.deliveries[:0]
}

func (e *Engine) enqueue(id attempt.ID, r int32) {
	e.notify(model.OnQueue, id)
	e.resources[r].cluster.Add(e.now, id)
	e.markDirty(r)
}
