// Package basic holds the simple schedulers that the papers compare with.
package basic

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// RoundRobin deals jobs to the resources in turn. It is the rules paper's
// baseline, and the tree paper's FCFS without grouping.
func RoundRobin() model.SchedulerType {
	return model.SchedulerType{
		Name:  "round-robin",
		Help:  "Deals jobs to the resources in turn, in order of arrival, skipping those that cannot run the job.",
		Wants: model.ReadyEvents,
		New: func(param.Values) model.Scheduler {
			var turn Turn
			return model.Batch(0, func(g *model.Grid, jobs []int) error {
				for _, job := range jobs {
					g.Send(job, turn.Next(g, job))
				}
				return nil
			})
		},
	}
}

// Turn visits the resources in a cycle. The zero value starts at the first.
type Turn struct{ next int }

// Next returns the next resource that can run a job. There must be one.
func (t *Turn) Next(g *model.Grid, job int) int {
	for {
		r := t.next
		if t.next++; t.next == g.Resources() {
			t.next = 0
		}
		if g.CanRun(job, r) {
			return r
		}
	}
}
