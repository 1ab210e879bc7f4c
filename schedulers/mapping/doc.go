// Package mapping holds the heuristics that map independent tasks onto
// heterogeneous machines, as compared by Braun et al. (JPDC 61(6), 2001).
//
// A [Problem] is one batch of ready jobs, its tasks, with the grid's resources as
// its machines. A [Solver] places the tasks on a [Plan], which predicts completion
// times, and [NewScheduler] sends them in that order. This solver is MCT:
//
//	func solve(p *mapping.Problem, plan *mapping.Plan) {
//		for task := range p.Tasks() {
//			plan.PlaceEarliest(task)
//		}
//	}
//
// Each heuristic's file has its plain rule. Ties go to the first task, then the
// lowest machine. Where a rule compares every task with every machine in each
// round, it serves only small batches; the *_fast.go files make the same choices
// with fewer comparisons, and are tested against it.
package mapping
