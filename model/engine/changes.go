package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// changes is the state of a grid whose resources come and go.
type changes struct {
	// next has an infinite time once the changes have run out.
	next Change
	// unnoticed holds lost tasks until the launcher notices them.
	unnoticed minheap.Heap[int32]
	losses    uint32
	attempts  map[int32]int
	coresDown int
	localJobs int
	// mostLocalEnds is the greatest of the sites' localEnds.
	mostLocalEnds int
}

// downtime adds up the seconds for which one resource is down, from the first submit.
type downtime struct {
	// total is up to the resource's last change, at the time since. inMakespan is
	// the part of it that lies before the last finish.
	total, inMakespan, since float64
}

func (e *Engine) resetChanges() {
	e.changes = changes{next: Change{Time: math.Inf(1)}, unnoticed: e.changes.unnoticed[:0]}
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
	e.changes.next = change
	if !ok {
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
	s := &e.sites[r]
	if s.up == up {
		return
	}
	d := &s.downtime
	d.inMakespan = e.downInMakespan(r)
	if up {
		d.total += max(e.now-d.since, 0)
	}
	d.since, s.up = max(d.since, e.now), up
	if cores := e.setup.Platform.Resources[r].Cores; up {
		e.changes.coresDown -= cores
	} else {
		e.changes.coresDown += cores
	}
	if e.setup.RecordOutages {
		e.result.Outages = append(e.result.Outages, Outage{From: e.now, Cores: e.changes.coresDown})
	}
}

// downInMakespan returns the seconds that a resource was down between the first
// submit and the last finish so far.
func (e *Engine) downInMakespan(r int) float64 {
	switch s := &e.sites[r]; {
	case s.downtime.since > e.result.LastFinish:
		return s.downtime.inMakespan
	case s.up:
		return s.downtime.total
	default:
		return s.downtime.total + (e.result.LastFinish - s.downtime.since)
	}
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
	e.changes.localJobs++
	task.Work = c.Seconds * s.speed
	task.Expected = c.Seconds
	task.Cores = int32(c.Cores)
	s.localWork += float64(c.Seconds * float64(c.Cores))
	s.policy.Add(e.now, id)
	e.touch(int32(c.Resource))
	e.collectEnded()
}

func (e *Engine) endLocal(id int32) {
	s, task := &e.sites[e.tasks.trips[id].resource], &e.tasks.Tasks[id]
	s.localWork = max(0, s.localWork-float64(task.Expected*float64(task.Cores)))
	e.changes.localJobs--
	if s.mayStarve {
		s.localEnds++
		e.changes.mostLocalEnds = max(e.changes.mostLocalEnds, s.localEnds)
	}
	e.tasks.remove(id)
}

// lose counts a task as lost; the launcher notices later.
func (e *Engine) lose(id int32) {
	t, task := e.tasks.trips[id], &e.tasks.Tasks[id]
	jobs := e.tasks.jobsOf(t, new([1]int32))
	coreSeconds := float64(task.Used * float64(task.Cores))
	e.result.LostAttempts += len(jobs)
	e.result.LostWork += coreSeconds
	switch {
	case !e.setup.RecordJobs:
	case len(jobs) > 1 && !math.IsNaN(task.Start):
		e.recordLostBundle(t, task)
	default:
		for _, job := range jobs {
			e.recordLoss(job, t.resource, task.Start, coreSeconds)
		}
	}
	e.vacate(t)
	noticed := e.now
	if !e.sites[t.resource].announced {
		noticed += e.setup.Detection
	}
	e.changes.losses++
	e.changes.unnoticed.Push(minheap.Item[int32]{Key: noticed, Tie: e.changes.losses, Value: id})
	e.nextRare = min(e.nextRare, noticed)
}

func (e *Engine) recordLoss(job, r int32, start, coreSeconds float64) {
	s := &e.result.Schedule
	s.Lost = append(s.Lost, model.LostAttempt{
		Job: int(job), Resource: int(r), Dispatch: s.Dispatch[job], Start: start, Loss: e.now, CoreSeconds: coreSeconds,
	})
	if len(s.Lost)%growthPerLook == 0 {
		_ = e.checkMemory() // the loop tests e.err
	}
}

func (e *Engine) noticeLosses() {
	for e.changes.unnoticed.Least() <= e.now {
		id := e.changes.unnoticed.Pop().Value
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
	e.changes.attempts[int32(job)]++
	if e.changes.attempts[int32(job)] < e.setup.MaxAttempts {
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
