package cluster

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// policyView is a space-shared cluster as its policy sees it: a model.Cluster.
type policyView spaceShared

func (v *policyView) Now() float64              { return v.now }
func (v *policyView) Resource() *model.Resource { return v.Config.Resource }
func (v *policyView) FreeCores() int32          { return v.cores.free }
func (v *policyView) Head() attempt.ID          { return v.queue.First() }
func (v *policyView) Epoch() float64            { return v.Common.Epoch }
func (v *policyView) Carbon() model.Carbon      { return v.View.Carbon }

func (v *policyView) Fits(id attempt.ID) bool {
	return id != attempt.None && (*spaceShared)(v).fits(id, v.at(id))
}

// at returns an attempt that the policy names.
func (v *policyView) at(id attempt.ID) *attempt.Attempt {
	if !v.Attempts.Holds(id) {
		panic(v.fault("it asked about attempt %d, which does not exist", id))
	}
	return v.Attempts.At(id)
}

func (v *policyView) Queue() iter.Seq[attempt.ID] {
	return func(yield func(attempt.ID) bool) {
		for id := v.queue.First(); id != attempt.None; {
			next := v.Attempts.Next(id)
			if v.Attempts.At(id).Phase == attempt.Queued && !yield(id) {
				return
			}
			id = next
		}
	}
}

func (v *policyView) Running() []attempt.ID {
	running := make([]attempt.ID, 0, v.running.Len())
	for _, item := range v.running.Unordered() {
		if a := v.Attempts.At(item.Value); a.Sequence == item.Tie && a.Phase == attempt.Running {
			running = append(running, item.Value)
		}
	}
	slices.SortFunc(running, func(a, b attempt.ID) int {
		return cmp.Compare(v.Attempts.At(a).Sequence, v.Attempts.At(b).Sequence)
	})
	return running
}

func (v *policyView) Attempt(id attempt.ID) model.Attempt {
	a := v.at(id)
	return model.Attempt{Job: a.Job(), Demand: a.Demand, Sequence: a.Sequence, Estimate: a.Estimate, Start: a.Start}
}

func (v *policyView) HasFinished(id attempt.ID) bool {
	a := v.at(id)
	return a.Phase == attempt.Stopped && (a.Reason == model.Completed || a.Reason == model.OverLimit)
}

func (v *policyView) SubmitTime(id attempt.ID) float64 {
	if a := v.at(id); !a.IsLocal() {
		return v.View.Jobs.SubmitTime(a.Job())
	}
	return math.NaN()
}

func (v *policyView) User(id attempt.ID) string {
	if a := v.at(id); !a.IsLocal() {
		return v.View.Jobs.User.Of(a.Job())
	}
	return ""
}

func (v *policyView) Columns() []model.Column { return v.View.Columns }

func (v *policyView) Number(id attempt.ID, column string) (value float64, given bool) {
	if a := v.at(id); !a.IsLocal() {
		return v.View.Number(model.OfJobs, column, a.Job())
	}
	return 0, false
}

func (v *policyView) Text(id attempt.ID, column string) string {
	if a := v.at(id); !a.IsLocal() {
		return v.View.Text(model.OfJobs, column, a.Job())
	}
	return ""
}

func (v *policyView) ResourceNumber(column string) (value float64, given bool) {
	return v.View.Number(model.OfResources, column, v.Row)
}

func (v *policyView) ResourceText(column string) string {
	return v.View.Text(model.OfResources, column, v.Row)
}

func (v *policyView) Start(id attempt.ID) { (*spaceShared)(v).start(id, v.dequeue(id)) }

func (v *policyView) StartInOrder() {
	if !v.scheduling {
		panic(v.fault("it started attempts outside Schedule"))
	}
	(*spaceShared)(v).startInOrder()
}

func (v *policyView) StartAsPlanned(id attempt.ID, end float64) {
	a := v.dequeue(id)
	v.endAsPlanned(a, end)
	(*spaceShared)(v).start(id, a)
}

// endAsPlanned moves an attempt's end to a planned one that differs only by rounding.
func (v *policyView) endAsPlanned(a *attempt.Attempt, end float64) {
	if a.End > v.now && a.End <= model.Padded(end) && end <= model.Padded(a.End) && end > v.now {
		a.End = end
	}
}

// dequeue readies an attempt that the policy has chosen to start.
func (v *policyView) dequeue(id attempt.ID) *attempt.Attempt {
	c := (*spaceShared)(v)
	v.checkWaiting(id)
	a := c.Attempts.At(id)
	switch {
	case !c.cores.fits(a.Demand):
		panic(v.fault("it started a job of %d cores while %d were free", a.Demand.Cores, c.cores.free))
	case !c.fits(id, a):
		panic(v.fault("it started a job for which the nodes have no room"))
	}
	c.queue.Remove(&c.Attempts, id)
	c.planEnd(a)
	return a
}

func (v *policyView) checkWaiting(id attempt.ID) {
	if !(*spaceShared)(v).holds(id, attempt.Queued) || !v.scheduling {
		panic(v.fault("it started attempt %d, which is not waiting there, or did so outside Schedule", id))
	}
}

// mostRepeats bounds what a policy may do again and again without getting anywhere.
const mostRepeats = 10_000

func (v *policyView) checkPreemption(id attempt.ID) {
	switch c := (*spaceShared)(v); {
	case v.Traits.NeverPreempts:
		panic(v.fault("it preempted an attempt, but its traits say NeverPreempts"))
	case !c.holds(id, attempt.Running) || !v.scheduling:
		panic(v.fault("it preempted attempt %d, which is not running there, or did so outside Schedule", id))
	}
}

func (v *policyView) Preempt(id attempt.ID) {
	c := (*spaceShared)(v)
	v.checkPreemption(id)
	extras := v.Attempts.OwnExtras(v.Attempts.At(id))
	extras.Preemptions++
	if extras.Preemptions > mostRepeats {
		panic(v.fault("it has preempted one job %d times, and the job starts from nothing each time", mostRepeats))
	}
	c.leave(id, c.takeOut(id), model.Preempted)
}

func (v *policyView) WakeAt(time float64) {
	if !(time >= v.now) {
		panic(v.fault("it asked to be woken at %v", time))
	}
	if time == v.now { // most likely by rounding, which the next instant cures
		time = math.Nextafter(v.now, math.Inf(1))
		v.wakeUpsAtOnce++
		if v.wakeUpsAtOnce > mostRepeats {
			panic(v.fault("it has asked %d times to be woken at once, and has started nothing", mostRepeats))
		}
	}
	v.wakeUp = min(v.wakeUp, time)
}

func (v *policyView) AwaitsEnd() bool {
	next := v.running.Least()
	return next > v.now && next <= model.Padded(v.now)
}

// fault returns the panic that ends the run.
func (v *policyView) fault(format string, args ...any) abort.Signal {
	r, cause := v.Config.Resource, fmt.Sprintf(format, args...)
	return abort.Signal{Err: fmt.Errorf("policy %s on %s at %v s: %s", r.Policy, r.Name, v.Epoch()+v.now, cause)}
}
