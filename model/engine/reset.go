package engine

import (
	"context"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/calendar"
	"github.com/gridsweep/gridsweep/model/cluster"
)

// Start begins a run. The engine completes the setup's View, and keeps it current.
func (e *Engine) Start(ctx context.Context, s *Setup) {
	e.ctx = ctx
	e.setup = s
	e.now = 0
	e.rounds = 0
	e.idleWakeUps = 0
	e.released = e.released[:0]
	e.err = nil
	e.relay = nil
	e.stalls = stallWatch{}
	e.deliveries = e.deliveries[:0]
	e.resetJobs()
	e.resetNetwork()
	e.hasNodes = s.Platform.HasNodes()
	e.resetResult()
	e.resetResources()
	if s.Platform.HasWatts {
		e.listeners.power.reset(e)
	}
	e.resetChanges()
	e.resetInformation()
	e.nextControlEvent = e.changes.next.Time
	e.completeView()
	e.broker.reset(e)
	e.resetDeferral()
	e.resetListeners()
}

func (e *Engine) resetJobs() {
	e.jobs = e.setup.Truth
	count := e.jobs.Jobs()
	e.state = buffer.Zeroed(e.state, count)
	e.place = buffer.Zeroed(e.place, count)
	for job := range e.place {
		e.place[job] = model.AtBroker
	}
	e.oldestAttempt = buffer.Zeroed(e.oldestAttempt, count)
	e.unended = count
	e.sent = 0
	e.copies = 0
	e.submissions.reset(e.jobs)
	e.dependencies.reset(e.jobs)
}

func (e *Engine) resetNetwork() {
	s, graph := e.setup, e.jobs.Graph
	e.routes.Reset(s.Platform, s.Network)
	e.hasNetwork = e.routes.HasLinks()
	e.network.Reset(s.Network.Model, s.Platform, &e.routes, graph != nil && !graph.InSeconds)
}

func (e *Engine) resetResources() {
	resources := e.setup.Platform.Resources
	e.resources = slices.Grow(e.resources[:0], len(resources))[:len(resources)]
	e.speed = buffer.Zeroed(e.speed, len(resources))
	e.wakeUps.Reset(len(resources))
	e.dirty = e.dirty[:0]
	e.widest = 0
	e.needsEstimates = false
	e.mayPreempt = false
	e.arePoliciesIsolated = true
	e.common.Attempts.Reset()
	e.common.Epoch = e.setup.Epoch
	e.common.View = &e.setup.View
	e.common.RecordsCores = e.setup.RecordCores
	e.common.Explanation = &e.result.Schedule.Explanation
	config := cluster.Config{Common: &e.common}
	for r := range resources {
		resource, s := &resources[r], &e.resources[r]
		sharing := model.SharingOf(resource.Policy)
		onNodes := resource.Nodes != nil
		if s.cluster == nil || s.sharing != sharing || s.onNodes != onNodes {
			s.cluster = cluster.New(sharing, onNodes)
		}
		*s = resourceState{cluster: s.cluster, sharing: sharing, price: resource.Price, up: resource.Cores > 0}
		s.onNodes = onNodes
		s.wakeUp = math.Inf(1)
		s.downtime.since = e.result.FirstSubmit
		config.Resource = resource
		config.Row = r
		config.Speed = e.jobs.Speed(resource)
		config.Week = calendar.NewWeek(&e.setup.Calendar, resource)
		if sharing == model.SpaceSharing {
			config.Policy, config.Traits = e.setup.Policies.NewPolicy(resource)
			s.mayStarve = !config.Traits.NeverStarves
			e.mayPreempt = e.mayPreempt || !config.Traits.NeverPreempts
			e.arePoliciesIsolated = e.arePoliciesIsolated && config.Traits.Isolated
			e.needsEstimates = e.needsEstimates || !config.Traits.IgnoresEstimates
		}
		s.cluster.Reset(&config)
		if resource.Cores > 0 {
			e.speed[r] = config.Speed
		}
		e.widest = max(e.widest, resource.Cores)
		totals := &e.result.Resources[r]
		totals.Speed = config.Speed
		totals.Week = config.Week
		totals.Dedicated = config.Week == nil && sharing == model.SpaceSharing
	}
}

func (e *Engine) completeView() {
	v := &e.setup.View
	v.Routes = &e.routes
	v.Speed = e.speed
	v.Start = e.result.FirstSubmit
	v.Now = 0
	v.Refusal = nil
	v.State = e.state
	v.Place = e.place
	v.Up = e.information.up
	v.HidesJobs = !e.setup.Clairvoyant
}

func (e *Engine) resetResult() {
	old, jobs := e.result.Schedule, e.jobs.Jobs()
	s := model.Schedule{State: e.state, Resource: e.place, Lost: old.Lost[:0]}
	s.Start = buffer.Zeroed(old.Start, jobs)
	s.End = buffer.Zeroed(old.End, jobs)
	s.Finish = s.End // until some output takes time to return
	if e.hasNodes {
		s.HeldCores = buffer.Zeroed(old.HeldCores, jobs)
	}
	if e.setup.Itemise || e.setup.RecordJobs {
		s.Cost = buffer.Zeroed(old.Cost, jobs)
		s.CoreSeconds = buffer.Zeroed(old.CoreSeconds, jobs)
	}
	if e.setup.RecordJobs {
		s.Dispatch = buffer.Zeroed(old.Dispatch, jobs)
		s.Arrival = buffer.Zeroed(old.Arrival, jobs)
		s.Bundle = buffer.Zeroed(old.Bundle, jobs)
	}
	if e.setup.RecordCores {
		s.Allocations = old.Allocations
		s.Allocations.Reset(jobs)
	}
	resources := buffer.Zeroed(e.result.Resources, len(e.setup.Platform.Resources))
	e.result = Result{Schedule: s, Notes: &e.broker.notes, Resources: resources, Outages: e.result.Outages[:0]}
	if jobs > 0 {
		e.result.FirstSubmit = e.submissions.next
		e.result.LastFinish = e.submissions.next
	}
}

func (e *Engine) closeResult() {
	r := &e.result
	makespan := r.LastFinish - r.FirstSubmit
	allCores, absent := 0.0, 0.0
	for i := range r.Resources {
		cores, down := float64(e.setup.Platform.Resources[i].Cores), e.downInMakespan(i)
		r.Resources[i].Available = cores * max(makespan-down, 0)
		r.ReceiveTime += e.resources[i].receiveTime
		allCores += cores
		absent += float64(cores * down)
	}
	r.Available = float64(allCores*makespan) - absent
	if e.setup.Platform.HasWatts {
		e.listeners.power.close()
	}
}
