package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// Solver places every task of a problem on an empty plan.
type Solver func(p *Problem, plan *Plan)

// NewScheduler returns a scheduler that has solve map each batch of ready jobs,
// at the run's scheduler.interval. A batch of one job needs no solver: it goes
// where it completes first.
func NewScheduler(v param.Values, solve Solver) model.Scheduler {
	var problem Problem
	var plan Plan
	return model.Batch(kit.Interval(v), func(g *model.Grid, jobs []int) error {
		if len(jobs) == 1 {
			g.Send(jobs[0], earliestCompletion(g, jobs[0]))
			return nil
		}
		problem.Reset(g, jobs)
		plan.reset(&problem)
		solve(&problem, &plan)
		for _, placement := range plan.Placements {
			g.Send(jobs[placement.Task], int(placement.Machine))
		}
		return nil
	})
}

// smallBatch is the most tasks for which a plain rule is as quick as its fast version.
const smallBatch = 4

func bySize(p *Problem, plain, fast Solver) Solver {
	if p.Tasks() <= smallBatch {
		return plain
	}
	return fast
}

// inOrder builds a scheduler that sends each batch's jobs, in the order in which
// they became ready, to the resource that choose returns.
func inOrder(choose func(g *model.Grid, job int) int) func(param.Values) model.Scheduler {
	return func(v param.Values) model.Scheduler {
		return model.Batch(kit.Interval(v), func(g *model.Grid, jobs []int) error {
			for _, job := range jobs {
				g.Send(job, choose(g, job))
			}
			return nil
		})
	}
}

// least returns the first resource with the least cost among those that CanRun a job.
func least(g *model.Grid, job int, cost func(job, resource int) float64) int {
	best, lowest := -1, never
	for r := range g.Resources() {
		if g.CanRun(job, r) {
			if c := cost(job, r); c < lowest || best < 0 {
				best, lowest = r, c
			}
		}
	}
	return best
}

// batchHeuristic declares a scheduler that considers all of a batch's jobs at once.
func batchHeuristic(name, help string, solve Solver, params ...param.Param) model.SchedulerType {
	t := heuristic(name, help, func(v param.Values) model.Scheduler { return NewScheduler(v, solve) })
	t.Params = append(params, t.Params...)
	t.BytesPerJob = 100
	return t
}

// heuristic declares a scheduler of this package.
func heuristic(name, help string, build func(v param.Values) model.Scheduler) model.SchedulerType {
	return model.SchedulerType{
		Name: name, Help: help, Params: []param.Param{kit.IntervalParam()}, Wants: model.ReadyEvents, New: build,
		RelativeTime: true, Ignores: model.Incidentals,
	}
}
