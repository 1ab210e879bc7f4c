package mapping

import "github.com/gridsweep/gridsweep/model"

// Duplex declares Duplex (Braun et al.): of the plans of Min-Min and Max-Min, the
// one with the lower makespan, or Min-Min's on a tie.
func Duplex() model.SchedulerType {
	const help = "Duplex: maps each batch by Min-Min and by Max-Min, and keeps Max-Min's mapping " +
		"if it completes sooner."
	return batchHeuristic("duplex", help, solveDuplex)
}

func solveDuplex(p *Problem, plan *Plan) {
	other := p.NewPlan()
	SolveMinMin(p, plan)
	solveMaxMin(p, other)
	if other.Makespan < plan.Makespan {
		*plan = *other
	}
}
