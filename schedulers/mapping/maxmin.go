package mapping

import "github.com/gridsweep/gridsweep/model"

// MaxMin declares Max-Min (Braun et al.). In each round, find every unplaced
// task's earliest completion over all machines, and place the task for which that
// is greatest.
func MaxMin() model.SchedulerType {
	const help = "Max-Min: of all unmapped jobs, the one whose earliest completion is latest goes to the resource " +
		"where it completes first; and so on."
	return batchHeuristic("max-min", help, solveMaxMin)
}

func maxMin(_ *Problem, plan *Plan) {
	for !plan.done() {
		best := none(falling)
		for task := range plan.unplaced {
			if c := plan.earliest(task); c.beats(best, falling) {
				best = c
			}
		}
		plan.take(best)
	}
}

func solveMaxMin(p *Problem, plan *Plan) { bySize(p, maxMin, maxMinFast)(p, plan) }
