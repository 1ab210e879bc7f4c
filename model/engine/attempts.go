package engine

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// This file makes attempts, and finds those at a job. A job's attempts form a
// list, oldest first, in which each stays until the broker knows that it has ended.

func (e *Engine) oldestAttemptAt(job int) attempt.ID { return e.oldestAttempt[job] - 1 }

func (e *Engine) nextCopy(id attempt.ID) attempt.ID { return e.extras(e.attempt(id)).NextCopy }

// attemptOn returns the attempt at a job on a resource, or none.
func (e *Engine) attemptOn(job, r int) attempt.ID {
	id := e.oldestAttemptAt(job)
	for id != attempt.None && int(e.attempt(id).Resource) != r {
		id = e.nextCopy(id)
	}
	return id
}

// newAttempt returns the only attempt at a job.
func (e *Engine) newAttempt(job, r int) attempt.ID {
	id := e.addAttempt(job, r)
	e.oldestAttempt[job] = id + 1
	return id
}

// newCopy returns one more attempt at a job.
func (e *Engine) newCopy(job, r int) attempt.ID {
	youngest := e.oldestAttemptAt(job)
	for e.nextCopy(youngest) != attempt.None {
		youngest = e.nextCopy(youngest)
	}
	id := e.addAttempt(job, r)
	e.common.Attempts.OwnExtras(e.attempt(id)).IsCopy = true
	e.common.Attempts.OwnExtras(e.attempt(youngest)).NextCopy = id
	e.copies++
	if e.copies%growthPerInspection == 0 {
		_ = e.checkMemory() // the loop tests e.err
	}
	return id
}

func (e *Engine) addAttempt(job, r int) attempt.ID {
	id, a := e.common.Attempts.Add(job, r)
	a.Work = e.jobs.Work(job, r)
	a.Demand = e.jobs.Demand(job)
	if e.jobs.Limit != nil {
		a.Limit = e.jobs.TimeLimit(job, e.speed[r])
	}
	if e.needsEstimates {
		a.Estimate = e.setup.Jobs.RunTime(job, r, e.speed[r])
	}
	return id
}

// newDispatch returns the attempt for a dispatch's job or bundle.
func (e *Engine) newDispatch(d *model.Dispatch) (id attempt.ID) {
	if len(d.Jobs) > 1 {
		id = e.newBundle(d.Jobs, d.Resource)
	} else {
		id = e.newAttempt(d.Jobs[0], d.Resource)
	}
	// The scheduler's sum differs from ours by rounding, or else it is an estimate.
	a, given := e.attempt(id), d.MI/e.jobs.MIPerLength()
	if math.Abs(given-a.Work) <= 1e-12*a.Work && !a.HasLimit() {
		a.Work = given
	}
	return id
}

func (e *Engine) newBundle(jobs []int, r int) attempt.ID {
	id, a := e.common.Attempts.Add(jobs[0], r)
	bundle := e.common.Attempts.AddBundle(a, len(jobs))
	if e.needsEstimates {
		a.Estimate = 0
	}
	for _, job := range jobs {
		work, _ := e.bundledWork(job, r)
		a.Work += work
		if e.needsEstimates {
			a.Estimate += e.setup.Jobs.RunTime(job, r, e.speed[r])
		}
		bundle.Jobs = append(bundle.Jobs, int32(job))
		bundle.Seconds = append(bundle.Seconds, a.Work/e.speed[r])
		e.oldestAttempt[job] = id + 1
	}
	return id
}

// bundledWork returns a job's part of a bundle, and the state in which it ends. Its
// limit counts only its own time on the core.
func (e *Engine) bundledWork(job, r int) (work float64, state model.State) {
	speed := e.speed[r]
	if limit := e.jobs.TimeLimit(job, speed); e.jobs.Work(job, r)/speed > model.Padded(limit) {
		return float64(limit * speed), model.Killed
	}
	return e.jobs.Work(job, r), model.Finished
}

// unlist takes an attempt out of its job's list, and reports whether the job has another.
func (e *Engine) unlist(id attempt.ID, job int) (hasCopy bool) {
	next := e.nextCopy(id)
	if before := e.oldestAttemptAt(job); before != id {
		for e.nextCopy(before) != id {
			before = e.nextCopy(before)
		}
		e.common.Attempts.OwnExtras(e.attempt(before)).NextCopy = next
		return true
	}
	e.oldestAttempt[job] = next + 1
	if next != attempt.None {
		e.place[job] = e.attempt(next).Resource
	}
	return next != attempt.None
}

// hasLiveCopy reports whether another attempt at the same job may still end it.
func (e *Engine) hasLiveCopy(id attempt.ID) bool {
	for other := e.oldestAttemptAt(e.attempt(id).Job()); other != attempt.None; other = e.nextCopy(other) {
		if other != id && e.attempt(other).Phase != attempt.Ended {
			return true
		}
	}
	return false
}

// sizes returns the bytes of input and output of one of the broker's attempts.
func (e *Engine) sizes(a *attempt.Attempt) (in, out float64) {
	if a.OwnTerms {
		extras := e.extras(a)
		return extras.InBytes, extras.OutBytes
	}
	return model.Optional(e.jobs.InBytes, a.Job()), model.Optional(e.jobs.OutBytes, a.Job())
}

func (e *Engine) price(a *attempt.Attempt) float64 {
	if a.OwnTerms {
		return e.extras(a).Price
	}
	return e.resources[a.Resource].price
}
