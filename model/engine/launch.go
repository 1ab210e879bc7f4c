package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// launcher is the engine as a Grid sees it.
type launcher Engine

func (l *launcher) Reject(job int) { (*Engine)(l).endAtBroker(job, model.Rejected) }

func (l *launcher) Observe() { (*Engine)(l).keepStep() }

func (l *launcher) WakeAt(time float64) {
	l.Observe() // the run must end with its last job, whatever timers remain
	l.timers.Push(minheap.Item[int32]{Key: time})
	l.nextRare = min(l.nextRare, time)
}

func (l *launcher) NeedMemory(bytes float64) error {
	if bytes <= l.schedulerBytes {
		return nil
	}
	l.schedulerBytes = bytes
	return (*Engine)(l).checkMemory()
}

func (l *launcher) Load(r int) model.Load {
	l.Observe()
	return (*Engine)(l).reportedLoad(r)
}

// A message's ID is twice its task, plus its direction.
const (
	towardResource = 0
	towardBroker   = 1
)

func (l *launcher) Send(job, r int) {
	e := (*Engine)(l)
	id := e.loadJob(job, r)
	e.launch(id, model.Optional(e.jobs.InBytes, job))
}

func (l *launcher) Dispatch(o *model.Order) {
	e := (*Engine)(l)
	var id int32
	if len(o.Jobs) > 1 {
		id = e.loadBundle(o)
	} else {
		id = e.loadJob(o.Jobs[0], o.Resource)
	}
	// The scheduler's sum differs from ours by rounding, or else it is an estimate.
	task, given := &e.tasks.Tasks[id], o.MI/e.jobs.MIPerLength()
	if math.Abs(given-task.Work) <= 1e-12*task.Work && math.IsInf(task.Limit, 1) {
		task.Work = given
	}
	own := e.ownTerms(id)
	own.outBytes, own.price = o.OutBytes, o.Price
	if e.hasNetwork {
		e.result.UnsentBytes += o.UnsentBytes
	}
	if o.After != none {
		e.follow(o.After, id)
	}
	e.launch(id, o.InBytes)
}

func (e *Engine) launch(id int32, inBytes float64) {
	e.result.Dispatches++
	if e.setup.RecordJobs {
		e.recordDispatch(id)
	}
	if inBytes > 0 && e.hasNetwork {
		e.result.SendTime += e.sendTo(id, model.AtBroker, inBytes)
	}
	if e.jobs.Graph != nil {
		e.awaitParents(id)
	}
	if e.tasks.trips[id].awaits == 0 {
		e.deliveries = append(e.deliveries, id)
	}
}

func (e *Engine) loadJob(job, r int) (id int32) {
	id, task := e.tasks.add(job, r)
	task.Work, task.Cores = e.jobs.Work(job, r), int32(e.jobs.Width(job))
	if e.jobs.Limit != nil {
		task.Limit = e.jobs.TimeLimit(job, e.sites[r].speed)
	}
	if e.plansAhead {
		task.Expected = e.broker.Grid.RunTime(job, r)
	}
	e.tasks.ofJob[job] = id + 1
	e.away++
	return id
}

func (e *Engine) loadBundle(o *model.Order) (id int32) {
	id, task := e.tasks.add(o.Jobs[0], o.Resource)
	e.away += len(o.Jobs)
	own := e.ownTerms(id)
	own.bundle = slices.Grow(own.bundle, len(o.Jobs))
	for _, job := range o.Jobs {
		own.bundle = append(own.bundle, int32(job))
		work, _ := e.bundledWork(job, o.Resource)
		task.Work += work
		task.Expected += e.broker.Grid.RunTime(job, o.Resource)
		e.tasks.ofJob[job] = id + 1
	}
	return id
}

func (e *Engine) recordDispatch(id int32) {
	jobs, bundle := e.tasks.jobsOf(e.tasks.trips[id], new([1]int32)), int32(none)
	if len(jobs) > 1 {
		bundle = e.tasks.bundles
		e.tasks.bundles++
	}
	for _, job := range jobs {
		e.result.Schedule.Dispatch[job], e.result.Schedule.Bundle[job] = e.now, bundle
	}
}

// sendTo starts moving data to a task's resource, and returns how long that
// would take by itself.
func (e *Engine) sendTo(id int32, from int, bytes float64) (seconds float64) {
	t := &e.tasks.trips[id]
	seconds = e.network.Send(e.now, from, int(t.resource), bytes, 2*id+towardResource)
	if seconds > 0 {
		t.awaits++
	}
	return seconds
}

func (e *Engine) follow(job int, id int32) {
	leader := e.tasks.ofJob[job] - 1
	if leader == none || leader == id {
		return
	}
	own := e.ownTerms(leader)
	if own.follower != none {
		e.heed(fmt.Errorf("illegal decision: it put two jobs after job %s", e.jobs.ID(job)))
	}
	own.follower = id
	e.tasks.trips[id].awaits++
}

// supply gives a task one of the things that it awaits.
func (e *Engine) supply(id int32) {
	t := &e.tasks.trips[id]
	t.awaits--
	if t.awaits == 0 {
		e.deliveries = append(e.deliveries, id)
	}
}

func (e *Engine) receive(message int32) {
	if id := message >> 1; message&1 == towardBroker {
		e.finish(id, model.Finished)
	} else {
		e.supply(id)
	}
}

func (e *Engine) deliverAll() {
	for i := 0; i < len(e.deliveries); i++ { // a loss may release more
		id := e.deliveries[i]
		t := e.tasks.trips[id]
		if !e.sites[t.resource].up {
			e.lose(id)
			continue
		}
		if e.setup.RecordJobs {
			for _, job := range e.tasks.jobsOf(t, new([1]int32)) {
				e.result.Schedule.Arrival[job] = e.now
			}
		}
		if e.deferring {
			e.catchUp(t.resource)
		}
		e.sites[t.resource].policy.Add(e.now, id)
		if e.tasks.isBundle(t) {
			e.markBundle(id)
		}
		e.touch(t.resource)
		if len(e.tasks.Ended) > 0 { // the GridSim policies end tasks on any event
			e.collectEnded()
		}
	}
	e.deliveries = e.deliveries[:0]
}
