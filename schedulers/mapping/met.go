package mapping

import "github.com/gridsweep/gridsweep/model"

// MET declares Minimum Execution Time (Braun et al.): each job in turn goes to the
// resource with the least run time.
func MET() model.SchedulerType {
	const help = "Minimum Execution Time: each job in turn goes to the resource that runs it fastest, " +
		"however busy that is."
	return heuristic("met", help, inOrder(fastest))
}

func fastest(g *model.Grid, job int) int { return least(g, job, g.RunTime) }
