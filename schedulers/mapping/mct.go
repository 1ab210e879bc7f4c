package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// MCT declares Minimum Completion Time.
func MCT() model.SchedulerType {
	const help = "Minimum Completion Time: each job in turn goes to the resource where it would complete first."
	return heuristic("mct", help, func(v param.Values) model.Scheduler { return inOrder(v, earliestCompletion) })
}

func earliestCompletion(g *model.Grid, job int) int { return least(g, job, g.Ledger().Completion) }
