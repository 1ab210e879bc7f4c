package tree

import (
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func withParents(p *model.Platform, parents ...int) *model.Platform {
	p.Tree = true
	for r, parent := range parents {
		p.Resources[r].Parent = parent
	}
	return p
}

// randomTree has its nodes in any order, and routers among them.
func randomTree(stream *random.Stream) *model.Platform {
	var resources, joined []int
	for node := range 1 + stream.Int(14) {
		resources = append(resources, stream.Int(4), 1+stream.Int(50))
		joined = slices.Insert(joined, stream.Int(node+1), node)
	}
	resources[0]++ // one node must compute
	p := withParents(fixture.Flat(resources...))
	for i, node := range joined[1:] {
		p.Resources[node].Parent = joined[stream.Int(i+1)]
		p.Resources[node].Bandwidth = stream.Uniform(10, 1000)
	}
	return p
}

// pullOrder returns the resources' positions in the order of their turns.
func pullOrder(o *scenario.Outcome) (order []int) {
	for _, d := range o.Details {
		if d.Metric == "pull_order" {
			order = append(order, int(d.Position))
		}
	}
	return order
}

func TestSection31PushesFigure2(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: PushPull(),
		Platform: withParents(fixture.Flat(1, 1, 1, 2, 1, 4, 1, 8, 1, 16, 1, 32, 1, 64),
			model.AtBroker, 0, 0, 1, 1, 4, 4),
	})
	_, masters := fixture.Details(o, param.PerStep, "master")
	_, children := fixture.Details(o, param.PerStep, "children")
	speeds, _ := fixture.Details(o, param.PerStep, "equivalent_mips")
	fixture.Equal(t, "masters", masters, []string{"R4", "R1", "R0"})
	fixture.Equal(t, "children", children, []string{"R5, R6", "R3, R4", "R1, R2"})
	fixture.Equal(t, "equivalent speeds", speeds, []float64{112, 122, 127})
	fixture.Equal(t, "pull order", pullOrder(o), []int{1, 2, 0, 3, 4, 5, 6})
	fixture.Equal(t, "first groups", o.Schedule.Resource[:7], []int32{1, 2, 0, 3, 4, 5, 6})
}

func TestAFlatPlatformIsPulledAsDeclared(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{Scheduler: PushPull(), Platform: fixture.Flat(1, 3, 1, 1, 1, 2)})
	fixture.Equal(t, "pull order", pullOrder(o), []int{0, 1, 2})
}

// naivePullOrder deletes leaves from the tree until only the root is left.
func naivePullOrder(p *model.Platform) (order []int) {
	gone := map[int]bool{}
	childrenOf := func(master int) (children []int) {
		for node, r := range p.Resources {
			if r.Parent == master && !gone[node] {
				children = append(children, node)
			}
		}
		return children
	}
	var records [][]int
	for len(gone) < len(p.Resources)-1 {
		deepest, most := 0, -1
		for node := range p.Resources {
			if childrenOf(node) != nil && depth(p, node) >= most {
				deepest, most = node, depth(p, node)
			}
		}
		records = append(records, append(childrenOf(deepest), deepest))
		for _, child := range childrenOf(deepest) {
			gone[child] = true
		}
	}
	slices.Reverse(records)
	for _, node := range slices.Concat(append(records, childrenOf(model.AtBroker))...) {
		if !slices.Contains(order, node) {
			order = append(order, node)
		}
	}
	return order
}

func depth(p *model.Platform, node int) int {
	if node == model.AtBroker {
		return 0
	}
	return 1 + depth(p, p.Resources[node].Parent)
}

func TestSection32AgreesWithTheNaiveVersion(t *testing.T) {
	stream := random.Seed{}.Stream("trees")
	for range 200 {
		p := randomTree(stream)
		outcome := fixture.Run(t, scenario.Trial{Scheduler: PushPull(), Platform: p})
		fixture.Equal(t, "pull order", pullOrder(outcome), naivePullOrder(p))
	}
}
