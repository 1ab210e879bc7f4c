package workload_test

import "testing"

func TestRandomDAGsHaveTheShapeAskedFor(t *testing.T) {
	w := settings{"kind": "dag", "jobs": 40_000, "width": 100, "parents": 2, "jump": 3, "ccr": 0.5}.jobs(t)
	level := make([]int, w.Jobs())
	data := []float64{}
	longestJump := 0
	for job := range level {
		for _, e := range w.Graph.Parents(job) {
			level[job] = max(level[job], level[e.Parent]+1)
			data = append(data, e.Data)
		}
		for _, e := range w.Graph.Parents(job) {
			longestJump = max(longestJump, level[job]-level[e.Parent])
		}
	}
	within(t, "width", float64(w.Jobs())/float64(level[w.Jobs()-1]+1), 100, 8)
	within(t, "parents", float64(len(data))/float64(w.Jobs()), 2, 0.05)
	within(t, "ratio", total(data)/float64(len(data))/(total(w.Length)/float64(w.Jobs())), 0.5, 0.01)
	same(t, "jump and unit", []any{longestJump, w.Graph.InSeconds}, []any{3, true})
}

func TestWorkflowsArriveWholeAndApart(t *testing.T) {
	w := settings{
		"kind": "dag", "jobs": 10, "workflows": 3, "gap": 60, "arrivals": "fixed", "machines": 4, "edge_bytes": 1000,
	}.jobs(t)
	same(t, "matrix and unit", []any{len(w.ETC.Seconds), w.Graph.InSeconds}, []any{120, false})
	for job := range w.Jobs() {
		same(t, "submit", w.Submit[job], float64(job/10*60))
		for _, e := range w.Graph.Parents(job) {
			same(t, "the parent's workflow", int(e.Parent)/10, job/10)
		}
	}
}

func TestImpossibleDAGsAreRefused(t *testing.T) {
	settings{"kind": "dag", "ccr": 1, "edge_bytes": 1}.refused(t, "only one")
	settings{"kind": "dag", "jobs": 1_000_000, "workflows": 1000}.refused(t, "than the limit")
}
