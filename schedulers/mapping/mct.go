package mapping

import "github.com/gridsweep/gridsweep/model"

// MCT declares Minimum Completion Time (Braun et al.): each job in turn goes to
// the resource with the least completion time, which is when both its cores and
// its data are there, plus its run time.
func MCT() model.SchedulerType {
	const help = "Minimum Completion Time: each job in turn goes to the resource where it would complete first."
	return heuristic("mct", help, inOrder(earliestCompletion))
}

func earliestCompletion(g *model.Grid, job int) int {
	const fewResources = 4
	if g.Resources() > fewResources {
		return earliestCompletionFast(g, job)
	}
	return least(g, job, g.Ledger().Completion)
}
