package engine

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// These methods check a scheduler's decisions, and carry out those that are legal.

func (b *broker) Send(job, r int) {
	if e := b.engine; b.markSent(job, r) {
		e.launch(e.newAttempt(job, r))
	}
}

func (b *broker) Dispatch(d model.Dispatch) {
	if !b.HasJobs(&d) {
		return
	}
	e := b.engine
	ownIn, ownOut := 0.0, 0.0
	for _, job := range d.Jobs {
		if len(d.Jobs) > 1 && !b.mayBundle(job) || !b.markSent(job, d.Resource) {
			return
		}
		ownIn += model.Optional(e.jobs.InBytes, job)
		ownOut += model.Optional(e.jobs.OutBytes, job)
	}
	inBytes := b.Term("input size", d.InBytes, ownIn)
	outBytes := b.Term("output size", d.OutBytes, ownOut)
	price := b.Term("price", d.Price, e.resources[d.Resource].price)
	ask := b.Term("ask", d.Ask, e.resources[d.Resource].price)
	leader := b.findLeader(&d)
	if b.engine.setup.Refusal != nil {
		return
	}
	e.allowTerms(&d, inBytes)
	id := e.newDispatch(&d)
	e.attempt(id).OwnTerms = true
	extras := e.common.Attempts.OwnExtras(e.attempt(id))
	extras.InBytes = inBytes
	extras.OutBytes = outBytes
	extras.Price = price
	extras.Ask = ask
	if e.hasNetwork {
		e.result.UnsentBytes += shortfall(inBytes, ownIn) + shortfall(outBytes, ownOut)
	}
	if leader != attempt.None {
		e.follow(leader, id)
	}
	e.launch(id)
}

func (b *broker) mayBundle(job int) bool {
	if !b.IsJob(job) {
		return false
	}
	e := b.engine
	if state := e.state[job]; state == model.Blocked || state == model.Waiting && e.jobs.Width(job) > 1 {
		b.Refuse("it bundled job %s, which is not a ready one-core job", e.jobs.ID(job))
	}
	return b.engine.setup.Refusal == nil
}

// shortfall ignores the rounding of a scheduler that adds up the same sizes in another order.
func shortfall(given, usual float64) float64 {
	if given >= usual*(1-1e-12) {
		return 0
	}
	return usual - given
}

// findLeader returns the attempt that a dispatch must wait for, or none.
func (b *broker) findLeader(d *model.Dispatch) attempt.ID {
	if d.After == nil || !b.IsJob(*d.After) || b.Grid.State(*d.After).Ended() {
		return attempt.None
	}
	e, after := b.engine, *d.After
	leader := e.attemptOn(after, d.Resource)
	switch {
	case leader == attempt.None && slices.Contains(d.Jobs[1:], after): // it is in this very bundle
	case leader == attempt.None:
		b.Refuse("it put job %s after job %s, which was not sent to %s before",
			e.jobs.ID(d.Jobs[0]), e.jobs.ID(after), e.resourceName(d.Resource))
	case e.attempt(leader).Phase >= attempt.Returning:
	case e.extras(e.attempt(leader)).Follower != attempt.None:
		b.Refuse("it put two jobs after job %s", e.jobs.ID(after))
	default:
		return leader
	}
	return attempt.None
}

func (b *broker) Copy(job, r int) {
	e := b.engine
	if !b.IsSent(job, "copied") || !b.Fits(job, r) {
		return
	}
	switch {
	case e.extras(e.attempt(e.oldestAttemptAt(job))).Bundle != nil:
		b.Refuse("it copied job %s, which is in a bundle", e.jobs.ID(job))
	case e.attemptOn(job, r) != attempt.None:
		b.RefuseRepeat(job, r)
	default:
		e.launch(e.newCopy(job, r))
	}
}

func (b *broker) Cancel(job, r int) {
	e := b.engine
	if !b.IsSent(job, "cancelled") {
		return
	}
	if id := e.attemptOn(job, r); id != attempt.None {
		e.leaveChain(id)
		e.cancel(id)
	} else {
		b.RefuseCancel(job, r)
	}
}

func (b *broker) Reject(job int) {
	if b.IsAtBroker(job, "rejected") {
		b.engine.endAtBroker(job, model.Rejected)
	}
}

func (b *broker) WakeAt(time float64) {
	e := b.engine
	if !(time >= e.now) || math.IsInf(time, 1) {
		b.Refuse("it asked to be woken at %v", time+e.setup.ClockOffset)
		return
	}
	e.stopDeferring() // the run must end with its last job, whatever timers remain
	b.timers.Push(minheap.Item[struct{}]{Key: time})
	e.nextControlEvent = min(e.nextControlEvent, time)
}

// markSent marks a job as sent, if that is legal.
func (b *broker) markSent(job, r int) bool {
	const sendsPerCheck = 64
	b.sends++
	if b.sends%sendsPerCheck == 0 {
		b.StopIfInterrupted()
	}
	e := b.engine
	isLegal := uint(job) < uint(len(e.state)) && isAtBroker(e.state[job]) &&
		uint(r) < uint(len(e.resources)) && e.fits(job, r)
	if !isLegal {
		return b.IsAtBroker(job, "sent") && b.Fits(job, r) // to say why
	}
	e.state[job] = model.Sent
	e.place[job] = int32(r)
	e.sent++
	return true
}
