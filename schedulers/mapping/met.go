package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// MET declares Minimum Execution Time.
func MET() model.SchedulerType {
	const help = "Minimum Execution Time: each job in turn goes to the resource that runs it fastest, however busy that is."
	return heuristic("met", help, func(v param.Values) model.Scheduler { return inOrder(v, fastest) })
}

func fastest(g *model.Grid, job int) int { return least(g, job, g.RunTime) }
