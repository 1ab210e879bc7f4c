package engine

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
)

// bundledWork returns a job's part of a bundle: its limit counts its own time on the core.
func (e *Engine) bundledWork(job, r int) (work float64, state model.State) {
	speed := e.sites[r].speed
	if limit := e.jobs.TimeLimit(job, speed); e.jobs.Work(job, r)/speed > model.Padded(limit) {
		return float64(limit * speed), model.Killed
	}
	return e.jobs.Work(job, r), model.Finished
}

// markBundle notes where each job of a bundle ends, once its resource has it.
func (e *Engine) markBundle(id int32) {
	t := e.tasks.trips[id]
	own, site := &e.tasks.terms[t.terms], &e.sites[t.resource]
	if own.ends == nil {
		own.ends = new(policy.Marks)
	}
	own.ends.Seconds = slices.Grow(own.ends.Seconds[:0], len(own.bundle))
	own.ends.Times = own.ends.Times[:0]
	workDone := 0.0
	for _, job := range own.bundle {
		work, _ := e.bundledWork(int(job), int(t.resource))
		workDone += work
		own.ends.Seconds = append(own.ends.Seconds, workDone/site.speed)
	}
	if timer, ok := site.policy.(policy.MarkTimer); ok {
		own.ends.Times = slices.Grow(own.ends.Times, len(own.bundle))
		timer.TimeMarks(id, own.ends)
	}
}

// endOfBundled returns when the job at a position in a bundle stopped computing,
// given that the bundle has.
func (e *Engine) endOfBundled(t trip, task *policy.Task, position int) float64 {
	site, ends := &e.sites[t.resource], e.tasks.terms[t.terms].ends
	switch seconds := ends.Seconds[position]; {
	case position == len(ends.Seconds)-1 || seconds >= task.Used:
	case position < len(ends.Times):
		return ends.Times[position]
	case site.billsResidence: // GridSim knows only the whole bundle
		return min(e.now, task.Start+float64((e.now-task.Start)*(seconds/task.Used)))
	case site.policyName != model.TimeShared:
		return min(e.now, e.result.Resources[t.resource].Week.After(task.Start, seconds))
	}
	return e.now
}

// bookBundle gives each job of a bundle its own times, and its share of the cost by its work.
func (e *Engine) bookBundle(t trip, task *policy.Task, coreSeconds, cost float64) {
	e.separateFinishes()
	bundle := e.tasks.terms[t.terms].bundle
	e.result.Resources[t.resource].Jobs += len(bundle)
	start := task.Start
	for i, job := range bundle {
		share := 1 / float64(len(bundle))
		if work, _ := e.bundledWork(int(job), int(t.resource)); task.Work > 0 {
			share = work / task.Work
		}
		end := max(start, e.endOfBundled(t, task, i))
		e.book(job, start, end, coreSeconds*share, cost*share)
		start = end
	}
}

// recordLostBundle gives each job the part of a started bundle's time that was its own.
func (e *Engine) recordLostBundle(t trip, task *policy.Task) {
	own := &e.tasks.terms[t.terms]
	start, before := task.Start, 0.0
	for i, job := range own.bundle {
		reached := min(own.ends.Seconds[i], task.Used)
		e.recordLoss(job, t.resource, start, reached-before)
		start, before = e.endOfBundled(t, task, i), reached
		if reached == task.Used {
			start = math.NaN()
		}
	}
}

func (e *Engine) endBundle(t trip) {
	for _, job := range e.tasks.terms[t.terms].bundle {
		_, state := e.bundledWork(int(job), int(t.resource))
		e.endRun(int(job), int(t.resource), state)
	}
}
