package mapping

import "github.com/gridsweep/gridsweep/model"

// MinMin declares Min-Min (Braun et al.). In each round, find every unplaced
// task's earliest completion over all machines, and place the task for which that
// is least.
func MinMin() model.SchedulerType {
	const help = "Min-Min: of all unmapped jobs, the one that can complete first goes to the resource " +
		"where it does; and so on."
	return batchHeuristic("min-min", help, SolveMinMin)
}

func minMin(_ *Problem, plan *Plan) {
	for !plan.done() {
		best := none(rising)
		for task := range plan.unplaced {
			if c := plan.earliest(task); c.beats(best, rising) {
				best = c
			}
		}
		plan.take(best)
	}
}

// SolveMinMin is the Solver of Min-Min.
func SolveMinMin(p *Problem, plan *Plan) { bySize(p, minMin, minMinFast)(p, plan) }
