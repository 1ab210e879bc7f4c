// Package basic holds the simple schedulers that the papers compare with.
package basic

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// RoundRobin deals jobs to the resources in turn. The rules paper compares
// with it, and it is the tree paper's FCFS without grouping.
func RoundRobin() model.SchedulerType {
	return model.SchedulerType{
		Name: "round-robin",
		Help: "Deals jobs to the resources in turn, in order of arrival, " +
			"skipping those that cannot run the job.",
		Wants:        model.ReadyEvents,
		RelativeTime: true, Ignores: model.Incidentals | model.Estimates,
		New: func(param.Values) model.Scheduler { return model.Immediate(new(cycle).take) },
	}
}

// cycle visits the resources in turn. The zero value starts at the first.
type cycle struct{ next int }

// take returns the next resource that can run a job. There must be one.
func (c *cycle) take(g *model.Grid, job int) int {
	for {
		r := c.next
		c.next++
		if c.next == g.Resources() {
			c.next = 0
		}
		if g.CanRun(job, r) {
			return r
		}
	}
}
