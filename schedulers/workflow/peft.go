package workflow

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// PEFT declares Predict Earliest Finish Time, of Arabnejad and Barbosa (IEEE TPDS
// 25(3), 2014). The optimistic cost of task i on resource r is
//
//	OCT(i,r) = max over children k of min over resources s of (OCT(k,s) + w(k,s) + c(i,k)),
//
// with run times w, and mean transfer times c that are 0 if s is r. A task's priority
// is its mean OCT, and it goes where its finish plus its OCT is least.
func PEFT() model.SchedulerType {
	const help = "PEFT: as HEFT, but it ranks and places each task by the least time " +
		"that the rest of its workflow would need from each resource."
	return listScheduler("peft", help, func(p *planner) penalties {
		table := optimisticCosts{planner: p, rows: map[int][]float64{}}
		for _, job := range slices.Backward(p.batch) {
			p.task(job).priority = 0
			if row := table.fill(job); row != nil {
				p.task(job).priority = p.mean(job, func(_, r int) float64 { return row[table.kindOf[r]] })
			}
		}
		return table.byResource
	})
}

// optimisticCosts is the paper's table: how long a task's descendants need if it
// runs on a given resource and each of them gets the best one, with no waiting.
// An exit task has no row, and resources of one kind share a column.
type optimisticCosts struct {
	*planner
	rows map[int][]float64
	// representatives has one resource of each kind.
	representatives, kindOf []int
	costs                   []float64
}

func (o *optimisticCosts) findKinds() {
	type kind struct {
		mips          float64
		cores, column int
		arch, os      string
		nodes         *nodes.Machine
		up            bool
	}
	g, known := o.grid, map[kind]int{}
	o.kindOf, o.costs = make([]int, g.Resources()), make([]float64, g.Resources())
	for r := range o.kindOf {
		resource := g.Resource(r)
		k := kind{mips: resource.MIPS, cores: resource.Cores, arch: resource.Arch, os: resource.OS, up: g.Up(r)}
		k.nodes = resource.Nodes
		if g.Has(model.ETCMatrices) {
			k.column = r
		}
		if _, ok := known[k]; !ok {
			known[k] = len(o.representatives)
			o.representatives = append(o.representatives, r)
		}
		o.kindOf[r] = known[k]
	}
}

// fill returns a job's row, given those of its children.
func (o *optimisticCosts) fill(job int) (row []float64) {
	for _, e := range o.grid.Children(job) {
		if !o.inBatch(e.Child) {
			continue
		}
		if o.kindOf == nil {
			o.findKinds()
			o.grid.NeedMemory(float64(8 * len(o.batch) * len(o.representatives)))
		}
		if row == nil {
			row = make([]float64, len(o.representatives))
			o.rows[job] = row
		}
		costs := o.fromStartOf(int(e.Child))
		elsewhere := slices.Min(costs) + o.meanEdgeTime(e)
		for kind, here := range costs {
			row[kind] = max(row[kind], min(here, elsewhere))
		}
	}
	return row
}

// fromStartOf returns a job's row with its own run times added.
func (o *optimisticCosts) fromStartOf(job int) []float64 {
	costs, row := o.costs[:len(o.representatives)], o.rows[job]
	for kind, r := range o.representatives {
		costs[kind] = never
		if o.grid.CanRun(job, r) {
			costs[kind] = model.Optional(row, kind) + o.grid.RunTime(job, r)
		}
	}
	return costs
}

func (o *optimisticCosts) byResource(job int) []float64 {
	row := o.rows[job]
	if row == nil {
		return nil
	}
	for r, kind := range o.kindOf {
		o.costs[r] = row[kind]
	}
	return o.costs
}
