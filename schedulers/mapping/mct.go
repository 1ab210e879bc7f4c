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

func earliestCompletion(g *model.Grid, job int) int {
	ledger := g.Ledger()
	cores := g.Cores(job)
	first := never
	return least(g, job, func(_, resource int) float64 {
		// Transfers can only add time, so they are worked out only for a resource that could win.
		end := ledger.Free(resource, cores) + g.RunTime(job, resource)
		if end < first {
			end = ledger.Completion(job, resource)
			first = min(first, end)
		}
		return end
	})
}
