package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// doomed marks a job of which some ancestor did not finish.
const doomed = -1

type dependencies struct {
	// unfinished counts each job's unfinished parents, or is doomed. It is empty
	// for a workload without a graph.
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

// awaitParents fetches the data of finished parents, and has the task wait for the rest.
func (e *Engine) awaitParents(id int32) {
	for _, job := range e.tasks.jobsOf(e.tasks.trips[id], new([1]int32)) {
		for _, edge := range e.jobs.Graph.Parents(int(job)) {
			if e.state[edge.Parent] == model.Finished {
				e.fetch(edge, id)
			} else {
				e.tasks.trips[id].awaits++
			}
		}
	}
}

func (e *Engine) fetch(edge model.Edge, id int32) {
	from, t := e.broker.Grid.Place(int(edge.Parent)), &e.tasks.trips[id]
	if !e.jobs.Graph.InSeconds {
		e.sendTo(id, from, edge.Data)
	} else if seconds := e.broker.Grid.EdgeTime(edge, from, int(t.resource)); seconds > 0 {
		t.awaits++
		e.network.DeliverAt(e.now+seconds, 2*id+towardResource)
	}
}

func (e *Engine) releaseChildren(job int) {
	unfinished := e.dependencies.unfinished
	for _, edge := range e.jobs.Graph.Children(job) {
		child := int(edge.Child)
		if unfinished[child] == doomed {
			continue
		}
		unfinished[child]--
		switch {
		case e.state[child] == model.Sent:
			id := e.tasks.ofJob[child] - 1
			e.fetch(edge, id)
			e.supply(id)
		case e.state[child] == model.Blocked && unfinished[child] == 0:
			e.state[child] = model.Waiting
			e.emit(model.Ready, child, -1)
		}
	}
}

// failDescendants fails all that depends on a job that will never finish. Those
// not yet submitted fail when they are.
func (e *Engine) failDescendants(job int) {
	d := &e.dependencies
	for d.stack = append(d.stack[:0], int32(job)); len(d.stack) > 0; {
		parent := d.stack[len(d.stack)-1]
		d.stack = d.stack[:len(d.stack)-1]
		for _, edge := range e.jobs.Graph.Children(int(parent)) {
			if d.unfinished[edge.Child] != doomed {
				d.unfinished[edge.Child] = doomed
				d.stack = append(d.stack, edge.Child)
				e.failOrphan(int(edge.Child))
			}
		}
	}
}

func (e *Engine) failOrphan(job int) {
	switch e.state[job] {
	case model.Blocked:
		e.state[job] = model.Failed
	case model.Sent:
		// The task stays in the pool, undeliverable, as messages may be on their way to it.
		t := &e.tasks.trips[e.tasks.ofJob[job]-1]
		t.awaits = math.MaxInt32
		e.vacate(*t)
		e.takeBack(job, model.Failed)
	default:
		return
	}
	e.unended--
	e.emit(model.Done, job, model.AtBroker)
}
