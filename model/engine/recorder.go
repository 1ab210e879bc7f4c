package engine

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/cluster"
)

// recorder is the listener that fills in what the tables of jobs and of lost attempts need.
type recorder struct {
	engine *Engine
	// pending is by attempt. Which of a job's copies ends it is known only at that end.
	pending []attemptRecord
	// bundles counts those dispatched, and loneJobs the jobs that are listed among them.
	bundles, loneJobs int32
}

type attemptRecord struct {
	dispatch, arrival float64
	// bundle numbers the bundles from 0, and is -1 for a job sent alone.
	bundle int32
}

func (r *recorder) reset(e *Engine) { *r = recorder{engine: e, pending: r.pending[:0]} }

func (r *recorder) listen(kind model.Transition, id attempt.ID) {
	e := r.engine
	switch a := e.attempt(id); {
	case a.IsLocal():
	case kind == model.OnDispatch:
		r.recordDispatch(id)
	case kind == model.OnQueue:
		if e.extras(a).Preemptions == 0 {
			r.pending[id].arrival = e.now
		}
	case a.Reason.EndsJob():
		r.recordResult(id)
	case a.Reason == model.ResourceDown || a.HasStarted():
		r.recordLoss(id)
	}
}

func (r *recorder) recordDispatch(id attempt.ID) {
	e := r.engine
	*buffer.Entry(&r.pending, int(id)) = attemptRecord{dispatch: e.now, bundle: -1}
	if e.extras(e.attempt(id)).Bundle != nil {
		r.pending[id].bundle = r.bundles
		r.bundles++
	} else if e.setup.ListsLoneJobs {
		r.loneJobs++
	}
}

func (r *recorder) recordResult(id attempt.ID) {
	e := r.engine
	s, record, jobs := &e.result.Schedule, &r.pending[id], e.jobsOf(e.attempt(id))
	for _, job := range jobs {
		s.Dispatch[job] = record.dispatch
		s.Arrival[job] = record.arrival
		s.Bundle[job] = record.bundle
	}
	if e.setup.RecordCores {
		s.Allocations.Add(jobs, e.common.Allocation(id))
	}
}

// recordLoss gives each job the part of the attempt's time that was its own.
func (r *recorder) recordLoss(id attempt.ID) {
	e := r.engine
	a := e.attempt(id)
	lost := model.LostAttempt{
		Job: a.Job(), Resource: int(a.Resource), Reason: a.Reason,
		Dispatch: r.pending[id].dispatch, Start: a.Start, Loss: e.now, CoreSeconds: a.CoreSeconds(),
	}
	if e.setup.RecordCores && a.HasStarted() {
		lost.Cores = slices.Clone(e.common.Allocation(id))
	}
	bundle := e.extras(a).Bundle
	if bundle == nil {
		r.addLoss(lost)
		return
	}
	before := 0.0
	for position, job := range bundle.Jobs {
		reached := min(bundle.Seconds[position], a.Used)
		lost.Job = int(job)
		lost.CoreSeconds = reached - before
		r.addLoss(lost)
		before = reached
		lost.Start = math.NaN()
		if reached < a.Used {
			lost.Start = cluster.EndOfBundled(e.resources[a.Resource].cluster, a, bundle, position)
		}
	}
}

func (r *recorder) addLoss(lost model.LostAttempt) {
	s := &r.engine.result.Schedule
	s.Lost = append(s.Lost, lost)
	if len(s.Lost)%growthPerInspection == 0 {
		_ = r.engine.checkMemory() // the loop tests e.err
	}
}
