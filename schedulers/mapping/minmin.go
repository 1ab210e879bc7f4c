package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// MinMin declares Min-Min.
func MinMin() model.SchedulerType {
	const help = "Min-Min: of all unmapped jobs, the one that can complete first goes to the resource where it does; and so on."
	return heuristic("min-min", help, func(v param.Values) model.Scheduler { return NewScheduler(v, SolveMinMin) })
}

// SolveMinMin is the Solver of Min-Min.
func SolveMinMin(p *Problem, plan *Plan) {
	for !plan.done() {
		task, machine, first := 0, 0, never
		for t, placed := range plan.placed {
			for m := 0; !placed && m < p.Machines(); m++ {
				if c := plan.Completion(t, m); c < first {
					task, machine, first = t, m, c
				}
			}
		}
		plan.Place(task, machine)
	}
}
