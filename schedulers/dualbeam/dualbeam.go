// Package dualbeam holds a near-optimal scheduler for independent tasks. It
// prices the machines by the dual of the linear relaxation, builds schedules by
// beam search and repairs them by tabu search. docs/baselines.md has the method.
package dualbeam

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/kit"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// DualBeam declares the scheduler.
func DualBeam() model.SchedulerType {
	return model.SchedulerType{
		Name: "dual-beam",
		Help: "Searches for the mapping of each batch with the least makespan, by machine prices, beam search and tabu search. " +
			"Its plan is never longer than Min-Min's.",
		Params: []param.Param{
			{
				Key: "effort", Type: param.Float, Default: 1.0, Min: param.Bound(0), Max: param.Bound(10_000),
				Help: "Multiplies the work of the search. 1 is under a second for 512 jobs on 16 machines; 0 is no search.",
			},
			kit.IntervalParam(),
		},
		Wants:       model.ReadyEvents,
		BytesPerJob: 130, RelativeTime: true, Ignores: model.Incidentals,
		New: func(v param.Values) model.Scheduler {
			effort := v.Float("scheduler.effort")
			return mapping.NewScheduler(v, func(p *mapping.Problem, plan *mapping.Plan) {
				solve(p, plan, budget(effort, p.Tasks(), p.JobsInRun()))
			})
		},
	}
}

// budget returns the work for a batch. Small batches are soon solved, and the
// batches of a run share what one batch of all its jobs would get.
func budget(effort float64, tasks, jobsInRun int) int {
	const usualTasks, usualWork, leastSize, mostSize = 512, 800e6, 0.125, 16
	whole := func(tasks int) float64 {
		size := float64(tasks) / usualTasks
		return usualWork * min(size*max(size, leastSize), math.Sqrt(min(size, mostSize)))
	}
	return int(effort * min(whole(tasks), whole(jobsInRun)*float64(tasks)/float64(jobsInRun)))
}

// solve follows the best of Min-Min's plan, the longest-first plan and the search's.
func solve(p *mapping.Problem, plan *mapping.Plan, work int) {
	const rounding = 1 + 1e-12
	minMin, best := p.NewPlan(), longestFirst(p)
	mapping.SolveMinMin(p, minMin)
	if minMin.Makespan <= best.Makespan {
		best = minMin
	}
	if cores := splitIntoCores(p, best); cores != nil {
		s := cores.improve(cores.start, work)
		if p.IsMatrix() && p.Tasks() < p.JobsInRun() {
			s = cores.economise(s)
		}
		// The search leaves out transfers, so its plan may turn out longer.
		if searched := cores.plan(s); searched.Makespan <= min(minMin.Makespan, best.Makespan*rounding) {
			best = searched
		}
	}
	for _, placement := range best.Placements {
		plan.Place(int(placement.Task), int(placement.Machine))
	}
}

// longestFirst places the tasks by falling size, each where it completes first.
func longestFirst(p *mapping.Problem) *mapping.Plan {
	size := make([]float64, p.Tasks())
	for task := range size {
		p.StopIfInterrupted()
		size[task] = never
		for machine := range p.Machines() {
			if p.Eligible(task, machine) {
				size[task] = min(size[task], p.RunTime(task, machine))
			}
		}
		size[task] *= -float64(p.Width(task))
	}
	plan := p.NewPlan()
	for _, task := range rising(size) {
		best, first := 0, never
		for machine := range p.Machines() {
			if completion := plan.Completion(task, machine); completion < first {
				best, first = machine, completion
			}
		}
		plan.Place(task, best)
	}
	return plan
}

// rising returns the positions of keys in their order. Equal keys keep theirs.
func rising(keys []float64) []int {
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	return order
}
