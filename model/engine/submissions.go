package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
)

// submissions walks the jobs in order of submit time; they never enter a heap.
type submissions struct {
	jobs *model.Workload
	// order is empty if the workload is sorted already.
	order []int32
	taken int
	// next is the time of the next job, or infinity.
	next float64
	// nextInspection is the number taken at which memory is next checked.
	nextInspection int
}

func (s *submissions) reset(jobs *model.Workload) {
	s.jobs = jobs
	s.order = s.order[:0]
	s.taken = 0
	s.nextInspection = growthPerInspection
	if !slices.IsSorted(jobs.Submit) {
		s.order = buffer.Zeroed(s.order, jobs.Jobs())
		for job := range s.order {
			s.order[job] = int32(job)
		}
		slices.SortFunc(s.order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(jobs.Submit[a], jobs.Submit[b]), cmp.Compare(a, b))
		})
	}
	s.next = s.timeAt(0)
}

func (s *submissions) jobAt(position int) int {
	if len(s.order) == 0 {
		return position
	}
	return int(s.order[position])
}

func (s *submissions) timeAt(position int) float64 {
	if position == s.jobs.Jobs() {
		return math.Inf(1)
	}
	return s.jobs.SubmitTime(s.jobAt(position))
}

func (e *Engine) submitDue() {
	s := &e.submissions
	first := s.taken
	for s.next <= e.now {
		s.taken++
		s.next = s.timeAt(s.taken)
	}
	if s.taken == len(e.state) {
		e.stopDeferring()
	}
	if s.taken >= s.nextInspection {
		s.nextInspection = s.taken + growthPerInspection - s.taken%growthPerInspection
		if e.checkMemory() != nil {
			return
		}
		e.broker.events = slices.Grow(e.broker.events, s.taken-first)
	}
	for position := first; position < s.taken; position++ {
		e.submit(s.jobAt(position))
	}
	if s.taken == len(e.state) {
		e.setup.HidesJobs = false
	}
}

func (e *Engine) submit(job int) {
	waitsFor := e.dependencies.waitsFor(job)
	e.state[job] = model.Waiting
	switch {
	case waitsFor == ancestorFailed:
		e.endAtBroker(job, model.Failed)
	case !e.fitsSomewhere(job):
		e.endAtBroker(job, model.Rejected)
	case waitsFor > 0:
		e.state[job] = model.Blocked
		e.emit(model.Submitted, job, -1)
	default:
		e.emit(model.Submitted, job, -1)
		e.emit(model.Ready, job, -1)
	}
}

func (e *Engine) fitsSomewhere(job int) bool {
	if e.setup.Features&model.Requirements == 0 {
		return e.jobs.Width(job) <= e.widest
	}
	for r := range e.resources {
		if e.fits(job, r) {
			return true
		}
	}
	return false
}

func (e *Engine) fits(job, r int) bool {
	if e.setup.Features&(model.ParallelJobs|model.Requirements) == 0 {
		return e.speed[r] > 0
	}
	return e.setup.Platform.Resources[r].Fits(e.jobs, job)
}

// endAtBroker ends a job that is not sent, without telling the scheduler.
func (e *Engine) endAtBroker(job int, state model.State) {
	e.state[job] = state
	e.unended--
	e.failDescendants(job)
}
