package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/network"
)

// These events are for a scheduler that has a Relay, and Wants them.
const (
	// Arrived: the message whose number is Job has reached its broker.
	Arrived model.EventKind = 1 << (30 + iota)
	// Changed: Resource has really gone up or down, whatever is reported.
	Changed
)

// Relay lets one scheduler stand for several brokers. It sends from their places,
// moves jobs between them, and tells what only some of them may know. To the
// engine, a job is at the broker until one of them sends it to a resource.
type Relay struct {
	// Broker takes the decisions, on the engine's clock.
	model.Broker
	// Setup has the engine's View.
	Setup *Setup
	// From is where the input of the next dispatch starts, and Back where its output goes.
	From, Back network.Endpoint

	engine *Engine
	// returnTo is by attempt.
	returnTo []network.Endpoint
}

// Relay turns a run that has just been started into one of several brokers. They sit at
// nodes, or else each has a link of its own.
func (e *Engine) Relay(brokers int, atNodes bool) *Relay {
	e.stopDeferring()
	e.relay = &Relay{Broker: &e.broker, Setup: e.setup, engine: e}
	e.network.SetBrokers(brokers, atNodes || e.setup.Network.Bandwidth > 0)
	return e.relay
}

func (r *Relay) noteSender(id attempt.ID) network.Endpoint {
	*buffer.Entry(&r.returnTo, int(id)) = r.Back
	return r.From
}

// Transfers of messages have negative owners, which sets them apart from attempts'.
func ownerOf(message int32) attempt.ID { return attempt.None - 1 - attempt.ID(message) }

func messageOwnedBy(owner attempt.ID) int32 { return int32(attempt.None - 1 - owner) }

// SendMessage dispatches jobs to the broker at a node, in a message of bytes where their own sizes add
// up to ownBytes. If that takes time it returns the transfer's number, and an Arrived event follows.
func (r *Relay) SendMessage(message int32, node int, bytes, ownBytes float64) (transfer int32, takesTime bool) {
	e := r.engine
	e.result.Dispatches++
	if !e.hasNetwork {
		return 0, false
	}
	transfer, alone := e.network.SendOut(e.now, r.From, node, bytes, ownerOf(message))
	e.result.SendTime += alone
	e.result.UnsentBytes += shortfall(bytes, ownBytes)
	return transfer, alone > 0
}

// CancelMessage stops a message that is on its way.
func (r *Relay) CancelMessage(message, transfer int32) {
	r.engine.network.Cancel(r.engine.now, transfer, ownerOf(message))
}

// CountForward adds a dispatch to Result.Forwards.
func (r *Relay) CountForward() { r.engine.result.Forwards++ }

// Deliver queues what has been sent and needs no transfer, so that the next broker to act finds it there.
func (r *Relay) Deliver() { r.engine.deliverAll() }

// Listen tells a listener of some transitions of every attempt.
func (r *Relay) Listen(l model.Listener, kinds ...model.Transition) { r.engine.listen(l, kinds...) }

// SentWith returns the jobs of the attempt at a job on a resource, or nil if there is none.
func (r *Relay) SentWith(job, resource int) []int32 {
	e := r.engine
	if id := e.attemptOn(job, resource); id != attempt.None {
		return e.jobsOf(e.attempt(id))
	}
	return nil
}

// IsBlocked reports whether a job waits for its parents.
func (r *Relay) IsBlocked(job int) bool { return r.engine.dependencies.waitsFor(job) > 0 }

// PresentLoad returns what a resource would report now.
func (r *Relay) PresentLoad(resource int) model.Load { return r.engine.trueLoad(resource) }

// Outage reports whether a node is really down or cut off, and when a job that it lost now would be missed.
func (r *Relay) Outage(node int) (isDown bool, noticed float64) {
	e := r.engine
	if out := e.outAbove(node); out != model.AtBroker {
		return true, e.noticeTime(out)
	}
	return false, 0
}

// CountLoss is for a job that was lost with a broker, and so without an attempt. It was sent to that
// broker's node and lost at the times given. If that has happened too often, the job fails.
func (r *Relay) CountLoss(job, node int, sent, lost float64) {
	e := r.engine
	e.result.LostAttempts++
	if e.setup.RecordJobs {
		e.listeners.recorder.addLoss(model.LostAttempt{
			Job: job, Resource: node, Reason: model.ResourceDown, Dispatch: sent, Start: math.NaN(), Loss: lost,
		})
	}
	if isAtBroker(e.state[job]) {
		e.failIfLostTooOften(job, node)
	}
}

// Report says now whether a resource is up, as the loss of a job there does.
func (r *Relay) Report(resource int) { r.engine.report(resource, false) }
