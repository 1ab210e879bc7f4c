package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/minheap"
)

// changes is the state of a grid whose resources come and go.
type changes struct {
	// next has an infinite time once the changes have run out.
	next Change
	// unnoticed holds lost tasks until the launcher notices them.
	unnoticed minheap.Heap
	losses    uint32
	attempts  map[int32]int

	// absent is the core-seconds that were down from the first submit until since.
	absent, since       float64
	coresDown           int
	absenceAtLastFinish float64
}

func (e *Engine) resetChanges() {
	e.changes = changes{next: Change{Time: math.Inf(1)}, unnoticed: e.changes.unnoticed[:0], since: e.result.FirstSubmit}
	if e.setup.Changes == nil {
		return
	}
	e.changes.attempts = map[int32]int{}
	for _, r := range e.setup.Absent {
		e.setUp(r, false)
		e.sites[r].announced = true
	}
	e.drawChange()
}

func (e *Engine) drawChange() {
	change, ok := e.setup.Changes.Next()
	if e.changes.next = change; !ok {
		e.changes.next.Time = math.Inf(1)
	}
}

func (e *Engine) applyChanges() {
	for ; e.changes.next.Time <= e.now; e.drawChange() {
		switch c := e.changes.next; {
		case c.Kind == Join:
			e.setUp(c.Resource, true)
			e.report(c.Resource, true)
		case !e.sites[c.Resource].up:
		case c.Kind == LocalJob:
			e.submitLocal(c)
		default:
			e.takeDown(c.Resource, c.Kind == Leave)
		}
	}
}

func (e *Engine) setUp(r int, up bool) {
	if e.sites[r].up == up {
		return
	}
	c := &e.changes
	c.absent, c.since = e.absence(), max(c.since, e.now)
	e.sites[r].up = up
	if cores := e.setup.Platform.Resources[r].Cores; up {
		c.coresDown -= cores
	} else {
		c.coresDown += cores
	}
}

// absence returns the core-seconds that have been down since the first submit.
func (e *Engine) absence() float64 {
	c := &e.changes
	return c.absent + float64(float64(c.coresDown)*max(e.now-c.since, 0))
}

func (e *Engine) takeDown(r int, announced bool) {
	e.setUp(r, false)
	s := &e.sites[r]
	s.announced = announced
	s.policy.Evict(e.now)
	e.touch(int32(r))
	for _, id := range e.tasks.Ended {
		if e.tasks.trips[id].job == none {
			e.endLocal(id)
		} else {
			e.lose(id)
		}
	}
	e.tasks.Ended = e.tasks.Ended[:0]
	e.report(r, !announced)
}

func (e *Engine) submitLocal(c Change) {
	s := &e.sites[c.Resource]
	id, task := e.tasks.add(none, c.Resource)
	task.Work, task.Expected, task.Cores = c.Seconds*s.speed, c.Seconds, int32(c.Cores)
	s.localWork += float64(c.Seconds * float64(c.Cores))
	s.policy.Add(e.now, id)
	e.touch(int32(c.Resource))
	e.collectEnded()
}

func (e *Engine) endLocal(id int32) {
	s, task := &e.sites[e.tasks.trips[id].resource], &e.tasks.Tasks[id]
	s.localWork = max(0, s.localWork-float64(task.Expected*float64(task.Cores)))
	e.tasks.remove(id)
}

// lose counts a task as lost; the launcher notices later.
func (e *Engine) lose(id int32) {
	t, task := e.tasks.trips[id], &e.tasks.Tasks[id]
	jobs, coreSeconds := e.tasks.jobsOf(t, new([1]int32)), float64(task.Used*float64(task.Cores))
	e.result.LostAttempts += len(jobs)
	e.result.LostWork += coreSeconds
	if s := &e.result.Schedule; e.setup.RecordJobs {
		for _, job := range jobs {
			s.Lost = append(s.Lost, model.LostAttempt{
				Job: int(job), Resource: int(t.resource), Dispatch: s.Dispatch[job], Start: task.Start, Loss: e.now,
				CoreSeconds: coreSeconds / float64(len(jobs)),
			})
		}
	}
	e.vacate(t)
	noticed := e.now
	if !e.sites[t.resource].announced {
		noticed += e.setup.Detection
	}
	e.changes.losses++
	e.changes.unnoticed.Push(minheap.Item{Key: noticed, Tie: e.changes.losses, ID: id})
	e.nextRare = min(e.nextRare, noticed)
}

func (e *Engine) noticeLosses() {
	for e.changes.unnoticed.Least() <= e.now {
		id := e.changes.unnoticed.Pop().ID
		t := e.tasks.trips[id]
		if !e.sites[t.resource].up {
			e.report(int(t.resource), false)
		}
		for _, job := range e.tasks.jobsOf(t, new([1]int32)) {
			e.resubmit(int(job), int(t.resource))
		}
		e.tasks.remove(id)
	}
}

// resubmit returns a lost job to the scheduler. It is ready, or it could not have been delivered.
func (e *Engine) resubmit(job, r int) {
	if e.changes.attempts[int32(job)]++; e.changes.attempts[int32(job)] < e.setup.MaxAttempts {
		e.takeBack(job, model.Waiting)
		e.emit(model.Lost, job, r)
		e.emit(model.Ready, job, -1)
		return
	}
	e.takeBack(job, model.Failed)
	e.unended--
	e.emit(model.Done, job, r)
	e.failDescendants(job)
}
