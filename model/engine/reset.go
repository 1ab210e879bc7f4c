package engine

import (
	"context"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
)

func (e *Engine) reset(ctx context.Context, s *Setup) {
	e.setup = s
	e.jobs = s.Truth
	e.now = 0
	e.err = nil
	e.events = e.events[:0]
	e.timers = e.timers[:0]
	e.deliveries = e.deliveries[:0]
	e.touched = e.touched[:0]
	e.unended = e.jobs.Jobs()
	e.away = 0
	e.schedulerBytes = 0
	e.wants = s.Wants
	if e.wants == 0 {
		e.wants = math.MaxUint8
	}
	e.scheduler = s.Scheduler
	if s.Clock != nil {
		e.scheduler = timedScheduler{s.Scheduler, s.Clock, &e.result.SchedulerTime}
	}
	e.routes.Reset(s.Platform, s.Network)
	e.hasNetwork = e.routes.HasLinks()
	graph := e.jobs.Graph
	e.network.Reset(s.Network.Model, s.Platform, &e.routes, graph != nil && !graph.InSeconds)
	e.submissions.reset(e.jobs)
	e.dependencies.reset(e.jobs)
	e.tasks.reset(e.jobs.Jobs())
	e.resetResult()
	e.resetSites()
	e.resetChanges()
	e.resetInformation()
	e.nextRare, e.deferring = e.changes.next.Time, e.mayDefer()

	s.Routes = &e.routes
	s.Up = e.information.up
	s.Start = e.result.FirstSubmit
	e.broker.Reset(ctx, &s.View, (*launcher)(e))
	e.state = e.broker.States()
}

func (e *Engine) resetSites() {
	resources := e.setup.Platform.Resources
	e.sites = slices.Grow(e.sites[:0], len(resources))[:len(resources)]
	e.wakeUps.Reset(len(resources))
	e.widest, e.plansAhead = 0, false
	for r := range resources {
		resource, s := &resources[r], &e.sites[r]
		if s.policy == nil || s.policyName != resource.Policy {
			s.policy = policy.New(resource.Policy)
		}
		*s = site{
			policy: s.policy, policyName: resource.Policy, speed: e.jobs.Speed(resource), price: resource.Price,
			billsResidence: policy.ImitatesGridSim(resource.Policy), up: resource.Cores > 0, wakeUp: math.Inf(1),
			mayStarve: policy.MayStarve(resource.Policy, e.setup.QueueOrder), downtime: downtime{since: e.result.FirstSubmit},
		}
		week := policy.NewWeek(&e.setup.Calendar, resource)
		e.result.Resources[r] = ResourceTotals{
			Speed: s.speed, Week: week, Dedicated: week == nil && !s.billsResidence && !policy.SharesCores(resource.Policy),
		}
		s.policy.Reset(policy.Site{
			Floor: &e.tasks.Floor, Cores: resource.Cores, Speed: s.speed, Week: week,
			Order: e.setup.QueueOrder, Reservations: e.setup.Reservations,
		})
		e.widest = max(e.widest, resource.Cores)
		e.plansAhead = e.plansAhead || policy.ReadsEstimates(resource.Policy, e.setup.QueueOrder)
	}
}

func (e *Engine) resetResult() {
	old, jobs := e.result.Schedule, e.jobs.Jobs()
	s := model.Schedule{Start: buffer.Zeroed(old.Start, jobs), End: buffer.Zeroed(old.End, jobs), Lost: old.Lost[:0]}
	s.Finish = s.End // until some output takes time to return
	if e.setup.Itemise || e.setup.RecordJobs {
		s.Cost = buffer.Zeroed(old.Cost, jobs)
		s.CoreSeconds = buffer.Zeroed(old.CoreSeconds, jobs)
	}
	if e.setup.RecordJobs {
		s.Dispatch = buffer.Zeroed(old.Dispatch, jobs)
		s.Arrival = buffer.Zeroed(old.Arrival, jobs)
		s.Bundle = buffer.Zeroed(old.Bundle, jobs)
	}
	resources := buffer.Zeroed(e.result.Resources, len(e.setup.Platform.Resources))
	e.result = Result{Schedule: s, Resources: resources, Outages: e.result.Outages[:0]}
	if jobs > 0 {
		e.result.FirstSubmit, e.result.LastFinish = e.submissions.next, e.submissions.next
	}
}

func (e *Engine) closeResult() {
	r := &e.result
	r.Schedule.State = e.state
	r.Schedule.Resource = e.broker.Places()
	r.Notes = e.broker.Notes()
	makespan := r.LastFinish - r.FirstSubmit
	allCores := 0.0
	absent := 0.0
	for i := range r.Resources {
		cores, down := float64(e.setup.Platform.Resources[i].Cores), e.downInMakespan(i)
		r.Resources[i].Available = cores * max(makespan-down, 0)
		allCores += cores
		absent += float64(cores * down)
	}
	r.Available = float64(allCores*makespan) - absent
}
