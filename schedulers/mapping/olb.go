package mapping

import "github.com/gridsweep/gridsweep/model"

// OLB declares Opportunistic Load Balancing (Braun et al.): each job in turn goes
// to the resource that first has its cores free.
func OLB() model.SchedulerType {
	const help = "Opportunistic Load Balancing: each job in turn goes to the resource that is free first, " +
		"however long it runs there."
	return heuristic("olb", help, inOrder(firstFree))
}

func firstFree(g *model.Grid, job int) int {
	ledger, cores := g.Ledger(), g.Cores(job)
	return least(g, job, func(_, resource int) float64 { return ledger.Free(resource, cores) })
}
