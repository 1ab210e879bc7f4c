package engine

import (
	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
)

func (e *Engine) wakePolicies() {
	e.woken = e.wakeUps.AppendFirst(e.woken[:0])
	for _, r := range e.woken {
		e.sites[r].policy.Wake(e.now)
		e.touch(r)
	}
	e.collectEnded()
}

// collectEnded books the tasks that have stopped computing and sends their output back.
func (e *Engine) collectEnded() {
	for _, id := range e.tasks.Ended {
		t, task := e.tasks.trips[id], &e.tasks.Tasks[id]
		if t.job == none {
			e.endLocal(id)
			continue
		}
		e.bill(t, task, e.priceOf(t))
		e.vacate(t)
		if task.Used < task.Work/e.sites[t.resource].speed {
			e.finish(id, model.Killed)
		} else if !e.hasNetwork || !e.sendBack(id) {
			e.finish(id, model.Finished)
		}
	}
	e.tasks.Ended = e.tasks.Ended[:0]
}

// bill records the times and cost of a task's jobs.
func (e *Engine) bill(t trip, task *policy.Task, price float64) {
	coreSeconds := float64(task.Used * float64(task.Cores))
	site, billed := &e.sites[t.resource], coreSeconds
	if site.billsResidence {
		billed = e.now - task.Start
	}
	cost := float64(billed * price)
	if price < site.price {
		e.result.UnpaidCost += float64(billed * (site.price - price))
	}
	totals := &e.result.Resources[t.resource]
	totals.CoreSeconds += coreSeconds
	totals.Cost += cost

	if e.tasks.isBundle(t) {
		e.bookBundle(t, task, coreSeconds, cost)
	} else {
		totals.Jobs++
		e.book(t.job, task.Start, e.now, coreSeconds, cost)
	}
}

func (e *Engine) book(job int32, start, end, coreSeconds, cost float64) {
	s := &e.result.Schedule
	s.Start[job], s.End[job] = start, end
	if s.Cost != nil {
		s.CoreSeconds[job], s.Cost[job] = coreSeconds, cost
	}
}

// vacate records that a task will compute no more, which lets its follower go.
func (e *Engine) vacate(t trip) {
	if t.terms == 0 {
		e.tasks.ofJob[t.job] = 0
		return
	}
	for _, job := range e.tasks.jobsOf(t, new([1]int32)) {
		e.tasks.ofJob[job] = 0
	}
	if follower := e.tasks.terms[t.terms].follower; follower != none {
		e.supply(follower)
	}
}

// sendBack starts a task's output on its way, and reports whether that takes time.
func (e *Engine) sendBack(id int32) bool {
	t := e.tasks.trips[id]
	seconds := e.network.Send(e.now, int(t.resource), model.AtBroker, e.outBytesOf(t), 2*id+towardBroker)
	if seconds > 0 {
		e.separateFinishes()
	}
	e.result.ReceiveTime += seconds
	return seconds > 0
}

// separateFinishes gives Finish memory of its own, before it first differs from End.
func (e *Engine) separateFinishes() {
	if s := &e.result.Schedule; &s.Finish[0] == &s.End[0] {
		e.finishTimes = buffer.Zeroed(e.finishTimes, len(s.End))
		copy(e.finishTimes, s.End)
		s.Finish = e.finishTimes
	}
}

// finish ends a task's jobs, now that they are back at the broker.
func (e *Engine) finish(id int32, state model.State) {
	t := e.tasks.trips[id]
	if e.tasks.isBundle(t) {
		e.endBundle(t)
	} else {
		e.endRun(int(t.job), int(t.resource), state)
	}
	e.tasks.remove(id)
	e.result.LastFinish = minheap.Later(e.result.LastFinish, e.now)
}

func (e *Engine) endRun(job, r int, state model.State) {
	e.result.Schedule.Finish[job] = e.now
	e.unended--
	e.takeBack(job, state)
	e.emit(model.Done, job, r)
	switch {
	case e.jobs.Graph == nil:
	case state == model.Finished:
		e.releaseChildren(job)
	default:
		e.failDescendants(job)
	}
}

func (e *Engine) takeBack(job int, state model.State) {
	e.away--
	e.broker.Return(job, state, e.now)
}
