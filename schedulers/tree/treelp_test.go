package tree

import (
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func TestSection2FeedsTheCheapestLinkFirst(t *testing.T) {
	// Per second the master does 1 job. R2's 2 take half of its link, which leaves time for 1 to R1.
	p := withParents(fixture.Flat(1, 10, 1, 90, 2, 10), model.AtBroker, 0, 0)
	p.Resources[1].Bandwidth, p.Resources[2].Bandwidth = 200, 400
	o := fixture.Run(t, scenario.Trial{Scheduler: LinearProgramme(), Platform: p, Set: map[string]any{
		"workload.jobs": 8, "workload.mean_mi": 10, "workload.in_bytes": 100,
	}})
	fixture.Near(t, "planned makespan", o.Value("planned_makespan"), 2, 1e-12)
	fixture.Equal(t, "resources", o.Schedule.Resource, []int32{2, 0, 1, 2, 2, 0, 1, 2})
}

func TestLargestRemainder(t *testing.T) {
	fixture.Equal(t, "shares", apportion(10, []float64{1, 1, 1, 0}), []int{4, 3, 3, 0})
	fixture.Equal(t, "shares", apportion(7, []float64{53, 24, 23}), []int{4, 2, 1})
}

// simplexRate maximises the jobs per second of the whole tree at once. The
// columns are each node's rate and then the slacks; the rows are each node's
// processor and then its outgoing link.
func simplexRate(t *testing.T, p *model.Platform, mi, bytes float64) float64 {
	n := len(p.Resources)
	a := mat.NewDense(2*n, 3*n, nil)
	b := make([]float64, 2*n)
	objective := make([]float64, 3*n)
	slacks := []int{}
	for node, r := range p.Resources {
		objective[node], b[node], b[n+node] = -1, float64(r.Cores)*r.MIPS/mi, 1
		a.Set(node, node, 1)
		for hop := r; hop.Parent != model.AtBroker; hop = p.Resources[hop.Parent] {
			a.Set(n+hop.Parent, node, bytes/hop.Bandwidth)
		}
	}
	for row := range 2 * n {
		a.Set(row, n+row, 1)
		slacks = append(slacks, n+row)
	}
	optimum, _, err := lp.Simplex(objective, a, b, 1e-12, slacks)
	if err != nil {
		t.Fatal(err)
	}
	return -optimum
}

func TestSection2AgreesWithTheSimplexMethod(t *testing.T) {
	stream := random.Seed{}.Stream("trees")
	for range 300 {
		p := randomTree(stream)
		jobs := 1 + stream.Int(200)
		bytes := float64(stream.Int(300))
		o := fixture.Run(t, scenario.Trial{Scheduler: LinearProgramme(), Platform: p, Set: map[string]any{
			"workload.jobs": jobs, "workload.mean_mi": 20, "workload.in_bytes": bytes,
		}})
		want := float64(jobs) / simplexRate(t, p, 20, bytes)
		fixture.Near(t, "planned makespan", o.Value("planned_makespan"), want, 1e-9*want)

		ran := make([]float64, len(p.Resources))
		for _, r := range o.Schedule.Resource {
			ran[r]++
		}
		planned, _ := fixture.Details(o, param.PerResource, "planned_jobs")
		fixture.Equal(t, "jobs on each node", ran, planned)
	}
}
