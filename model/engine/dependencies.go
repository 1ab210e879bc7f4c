package engine

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// ancestorFailed marks a job of which some ancestor did not finish.
const ancestorFailed = -1

type dependencies struct {
	// unfinished counts each job's unfinished parents, or is ancestorFailed. It is
	// empty for a workload without a graph.
	unfinished []int32
	stack      []int32
}

func (d *dependencies) reset(jobs *model.Workload) {
	d.unfinished = d.unfinished[:0]
	if jobs.Graph != nil {
		for job := range jobs.Jobs() {
			d.unfinished = append(d.unfinished, int32(len(jobs.Graph.Parents(job))))
		}
	}
}

func (d *dependencies) waitsFor(job int) int32 {
	if len(d.unfinished) == 0 {
		return 0
	}
	return d.unfinished[job]
}

// awaitParents fetches the data of finished parents, and has the attempt wait for the rest.
func (e *Engine) awaitParents(id attempt.ID) {
	a := e.attempt(id)
	for _, job := range e.jobsOf(a) {
		for _, edge := range e.jobs.Graph.Parents(int(job)) {
			if e.state[edge.Parent] == model.Finished {
				e.fetch(edge, id)
			} else {
				a.Awaits++
			}
		}
	}
}

// fetch starts a finished parent's data on its way to an attempt, unless that is lost.
func (e *Engine) fetch(edge model.Edge, id attempt.ID) {
	a, from := e.attempt(id), int(e.place[edge.Parent])
	seconds := e.routes.EdgeTime(e.jobs.Graph, edge, from, int(a.Resource))
	if a.Phase == attempt.Ended || seconds == 0 {
		return
	}
	var number int32
	if e.jobs.Graph.InSeconds {
		number = e.network.SendTimed(e.now+seconds, id)
	} else {
		number, _ = e.network.Send(e.now, from, int(a.Resource), edge.Data, id)
	}
	extras := e.common.Attempts.OwnExtras(a)
	extras.ParentTransfers = append(extras.ParentTransfers, number)
	e.awaitTransfer(id, a)
}

func (e *Engine) releaseChildren(job int) {
	unfinished := e.dependencies.unfinished
	for _, edge := range e.jobs.Graph.Children(job) {
		child := int(edge.Child)
		if unfinished[child] == ancestorFailed {
			continue
		}
		unfinished[child]--
		if e.state[child] == model.Blocked && unfinished[child] == 0 {
			e.state[child] = model.Waiting
			e.emit(model.Ready, child, -1)
		}
		for id := e.oldestAttemptAt(child); id != attempt.None; id = e.nextCopy(id) {
			e.fetch(edge, id)
			e.satisfyNeed(id)
		}
	}
}

// failDescendants fails all that depends on a job that will never finish. Those
// not yet submitted fail when they are.
func (e *Engine) failDescendants(job int) {
	d := &e.dependencies
	d.stack = append(d.stack[:0], int32(job))
	for len(d.stack) > 0 {
		parent := d.stack[len(d.stack)-1]
		d.stack = d.stack[:len(d.stack)-1]
		for _, edge := range e.jobs.Graph.Children(int(parent)) {
			if d.unfinished[edge.Child] != ancestorFailed {
				d.unfinished[edge.Child] = ancestorFailed
				d.stack = append(d.stack, edge.Child)
				e.failOrphan(int(edge.Child))
			}
		}
	}
}

func (e *Engine) failOrphan(job int) {
	if e.state[job] != model.Blocked && e.state[job] != model.Sent {
		return
	}
	e.cancelAll(job)
	e.state[job] = model.Failed
	e.unended--
	e.emit(model.Done, job, model.AtBroker)
}
