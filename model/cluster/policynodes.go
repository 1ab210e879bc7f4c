package cluster

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// This file has the methods of model.Cluster that concern nodes, and a site's rules.

func (v *policyView) Nodes() *nodes.State { return v.nodes }

func (v *policyView) Shape(id attempt.ID) *nodes.Shape {
	if v.at(id); v.nodes == nil {
		return nil
	}
	return v.onNodes[id].shape
}

func (v *policyView) Placement(id attempt.ID) nodes.Placement {
	if !v.at(id).HasStarted() || v.nodes == nil {
		return nil
	}
	return v.onNodes[id].placement
}

func (v *policyView) StartOn(id attempt.ID, p nodes.Placement) { v.StartOnAsPlanned(id, p, v.now) }

func (v *policyView) StartOnAsPlanned(id attempt.ID, p nodes.Placement, end float64) {
	c := (*spaceShared)(v)
	v.checkWaiting(id)
	if v.nodes == nil || !v.nodes.Holds(p) {
		panic(v.fault("it started a job on nodes that the resource does not have free"))
	}
	a := c.Attempts.At(id)
	c.onNodes[id].placement = append(c.onNodes[id].placement[:0], p...)
	c.queue.Remove(&c.Attempts, id)
	c.planEnd(a)
	v.endAsPlanned(a, end)
	c.takeNodes(id, a)
	c.run(id, a)
}

func (v *policyView) Kill(id attempt.ID) bool {
	c := (*spaceShared)(v)
	if v.checkPreemption(id); v.Attempts.Extras(v.at(id)).Bundle != nil {
		v.Preempt(id)
		return false
	}
	c.leave(id, c.takeOut(id), model.Terminated)
	return true
}

func (v *policyView) Reject(id attempt.ID, cause string) {
	c := (*spaceShared)(v)
	v.checkWaiting(id)
	if a := v.at(id); !a.IsLocal() {
		v.Explanation.AddRejection(cause, v.Attempts.Jobs(a))
	}
	c.leave(id, c.takeOut(id), model.Refused)
}

func (v *policyView) Submission(id attempt.ID) model.Submission {
	a, jobs := v.at(id), v.View.Jobs
	s := model.Submission{TimeLimit: a.Estimate}
	if a.IsLocal() {
		return s
	}
	job := a.Job()
	s.IsLogged = jobs.Trace != nil
	s.Held = model.Optional(jobs.Held, job)
	s.Account, s.QOS, s.Reservation = jobs.Account.Of(job), jobs.QOS.Of(job), jobs.Reservation.Of(job)
	if s.Array = jobs.Array.Of(job); jobs.Throttle != nil {
		s.Throttle = int(jobs.Throttle[job])
	}
	// A bundle cannot be killed, so it asks for its estimate and does not get a default.
	s.HasLimit = a.HasLimit() || v.Attempts.Extras(a).Bundle != nil
	if jobs.Trace == nil && !math.IsInf(a.Limit, 1) && (!jobs.HasExactEstimates || a.Limit < a.Estimate) {
		s.TimeLimit = a.Limit
	}
	return s
}

func (v *policyView) Withdrawn() (jobs []model.Withdrawn, origin float64) {
	if len(v.View.Platform.Resources) > 1 {
		return nil, 0
	}
	return v.View.Jobs.Withdrawn, v.View.Jobs.Origin
}

func (v *policyView) UnixTime() float64 { return v.View.Jobs.SiteTimeAtZero() }

func (v *policyView) NoteWait(id attempt.ID, seconds *model.ByCause) {
	if v.at(id).IsLocal() {
		return
	}
	if v.waited == nil {
		v.waited = map[attempt.ID]model.ByCause{}
	}
	waited := v.waited[id]
	for cause, part := range seconds {
		waited[cause] += part
	}
	v.waited[id] = waited
}

// reportWait gives its jobs the wait of an attempt that leaves for good, unless it is cancelled.
// Copies wait side by side, so their waits must not be added up.
func (c *spaceShared) reportWait(id attempt.ID, a *attempt.Attempt, reason model.Reason) {
	waited, isKnown := c.waited[id]
	if !isKnown || reason == model.Preempted {
		return
	}
	if delete(c.waited, id); reason != model.Cancelled {
		for _, job := range c.Attempts.Jobs(a) {
			c.Explanation.SetWait(len(c.View.State), int(job), &waited)
		}
	}
}

func (v *policyView) NoteIdle(cause model.Cause, coreSeconds float64) {
	v.Explanation.Idle[cause] += coreSeconds
}
