// Package dualbeam holds a near-optimal scheduler for independent tasks. The method
// is this project's own; docs/schedulers.md measures it.
//
// The problem: give each task i a machine j, here one core, on which it takes
// t[i,j]. Machine j is free at r[j], and its load L[j] is that plus its tasks'
// times. Minimise the makespan C = max L[j].
//
//  1. Start from Min-Min or longest-first, and move and swap tasks off the machine
//     that ends last (exchange.go).
//  2. Price the machines' time by the dual of the linear relaxation. That gives a
//     lower bound, and leaves each task a few cheap machines, its options (prices.go).
//  3. With few tasks, try branch and bound (branchbound.go).
//  4. Until the work is spent or the bound is reached (search.go):
//     adjust the prices so that the expected loads are level (newton.go),
//     build a schedule by beam search over the options (beam.go, forecast.go),
//     and improve it by tabu search (tabu.go).
//  5. If other batches follow, move tasks to faster machines within C (descent.go).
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
		Help: "Searches for the mapping of each batch with the least makespan, " +
			"by machine prices, beam search and tabu search. Its plan is never longer than Min-Min's.",
		Params: []param.Param{
			{
				Key: "effort", Type: param.Float, Default: 1.0, Min: param.Bound(0), Max: param.Bound(10_000),
				Help: "Multiplies the work of the search. " +
					"1 is under a second for 512 jobs on 16 machines; 0 is no search.",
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

// budget returns the work for a batch. That grows with the square of the tasks from
// 64 to 512, then with their root up to 8,192. The batches of a run share what one
// batch of all its jobs would get.
func budget(effort float64, tasks, jobsInRun int) int {
	const usualTasks, usualWork, leastSize, mostSize = 512, 800e6, 0.125, 16
	whole := func(tasks int) float64 {
		size := float64(tasks) / usualTasks
		return usualWork * min(size*max(size, leastSize), math.Sqrt(min(size, mostSize)))
	}
	return int(effort * min(whole(tasks), whole(jobsInRun)*float64(tasks)/float64(jobsInRun)))
}

// solve takes the best of Min-Min's plan, the longest-first plan and the search's.
func solve(p *mapping.Problem, plan *mapping.Plan, work int) {
	const rounding = 1 + 1e-12
	best := longestFirst(p)
	minMin := p.NewPlan()
	mapping.SolveMinMin(p, minMin)
	if minMin.Makespan <= best.Makespan {
		best = minMin
	}
	if cores := splitIntoCores(p, best); cores != nil {
		s := cores.improve(cores.start, work)
		if p.IsMatrix() && p.Tasks() < p.JobsInRun() {
			s = cores.descend(s)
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
	size := func(task int) float64 { return p.LeastRunTime(task) * float64(p.Width(task)) }
	plan := p.NewPlan()
	for task := range p.TasksByFalling(size) {
		plan.PlaceEarliest(task)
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
