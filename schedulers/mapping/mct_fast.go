package mapping

import "github.com/gridsweep/gridsweep/model"

// earliestCompletionFast works out transfers only for a resource that could win,
// as they can only add time.
func earliestCompletionFast(g *model.Grid, job int) int {
	ledger := g.Ledger()
	cores := g.Cores(job)
	first := never
	return least(g, job, func(_, resource int) float64 {
		end := ledger.Free(resource, cores) + g.RunTime(job, resource)
		if end < first {
			end = ledger.Completion(job, resource)
			first = min(first, end)
		}
		return end
	})
}
