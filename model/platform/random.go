package platform

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// span is a quantity drawn for each resource between platform.min_NAME and
// platform.max_NAME.
type span struct {
	minKey, maxKey string
	set            func(r *model.Resource, low, high float64, s *random.Stream)
}

var (
	coresSpan = span{"platform.min_cores", "platform.max_cores", func(r *model.Resource, low, high float64, s *random.Stream) {
		r.Cores = int(low) + s.Int(int(high-low)+1)
	}}
	mipsSpan = span{"platform.min_mips", "platform.max_mips", func(r *model.Resource, low, high float64, s *random.Stream) {
		r.MIPS = low + math.Floor(s.Uniform(0, high-low))
	}}
	priceSpan = span{"platform.min_price", "platform.max_price", func(r *model.Resource, low, high float64, s *random.Stream) {
		r.Price = s.Uniform(low, high)
	}}
	bandwidthSpan = span{"platform.min_bandwidth", "platform.max_bandwidth", func(r *model.Resource, low, high float64, s *random.Stream) {
		r.Bandwidth = s.Uniform(low, high)
	}}
	latencySpan = span{"platform.min_latency", "platform.max_latency", func(r *model.Resource, low, high float64, s *random.Stream) {
		r.Latency = s.Uniform(low, high)
	}}
)

func spans() []span { return []span{coresSpan, mipsSpan, priceSpan, bandwidthSpan, latencySpan} }

// declare returns the span's two parameters, which are like the one given.
func (s span) declare(like param.Param, low, high any) []param.Param {
	least, most := like, like
	least.Key = s.minKey
	least.Default = low
	least.Help = "Least " + like.Help
	most.Key = s.maxKey
	most.Default = high
	most.Help = "Greatest " + like.Help
	return []param.Param{least, most}
}

func (s span) bounds(v param.Values) (low, high float64) {
	if !v.Has(s.minKey) || !v.Has(s.maxKey) { // as in a run on which the span has no effect
		return 0, 0
	}
	if _, whole := v.Get(s.minKey).(int64); whole {
		return float64(v.Int(s.minKey)), float64(v.Int(s.maxKey))
	}
	return v.Float(s.minKey), v.Float(s.maxKey)
}

// draw sets the quantity on every resource but the routers.
func (s span) draw(p *model.Platform, v param.Values, seed random.Seed) error {
	low, high := s.bounds(v)
	if low > high {
		return param.ErrorIn(s.minKey, "%v is above %s, which is %v", low, s.maxKey, high)
	}
	stream := seed.Stream(s.minKey)
	for i := range p.Resources {
		if r := &p.Resources[i]; r.Cores > 0 {
			s.set(r, low, high, stream)
		}
	}
	return nil
}

func mipsParam(help string) param.Param {
	return param.Param{Type: param.Float, Unit: "MIPS", Min: param.Bound(model.MinMIPS), Max: param.Bound(model.MaxMIPS), Help: help}
}

func randomParams() []param.Param {
	zero := param.Bound(0)
	one := param.Bound(1)
	most := param.Bound(model.MaxAmount)
	params := []param.Param{{Key: "platform.resources", Type: param.Int, Default: int64(10), Min: one, Max: param.Bound(model.MaxResources), Help: "Number of resources."}}
	params = append(params, coresSpan.declare(param.Param{Type: param.Int, Min: one, Max: param.Bound(model.MaxCores), Help: "number of cores of a resource."}, int64(1), int64(8))...)
	params = append(params, mipsSpan.declare(mipsParam("speed of a core. Speeds go up from the least in whole steps, short of the greatest."), 500.0, 2000.0)...)
	params = append(params, priceSpan.declare(param.Param{Type: param.Float, Unit: "per core-second", Min: zero, Max: most, Help: "price of a resource."}, 1.0, 2.0)...)
	params = append(params, bandwidthSpan.declare(param.Param{Type: param.Float, Unit: param.BytesPerSecond, Min: param.Bound(model.MinBandwidth), Help: "bandwidth of a link."}, 12.5e6, 125e6)...)
	return append(params, latencySpan.declare(param.Param{Type: param.Float, Unit: param.Seconds, Min: zero, Max: most, Help: "latency of a link."}, 0.0, 0.0)...)
}

func treeParams() []param.Param {
	return []param.Param{
		{Key: "platform.max_children", Type: param.Int, Default: int64(3), Min: param.Bound(1), Help: "Most children of a node. Each node joins a random earlier one that has room."},
		{
			Key: "platform.egress", Type: param.Float, Unit: param.BytesPerSecond, Min: param.Bound(model.MinBandwidth),
			Help: "Cap on all that each node sends. Without it, only the links limit.",
		},
	}
}

func randomDraws(v param.Values) bool {
	for _, s := range spans() {
		if low, high := s.bounds(v); low < high {
			return true
		}
	}
	return v.Int("platform.max_children") > 1
}

func buildRandom(v param.Values, seed random.Seed) (*model.Platform, error) {
	p := &model.Platform{Resources: make([]model.Resource, v.Int("platform.resources")), Tree: v.String(kindKey) == treeKind}
	for i := range p.Resources {
		p.Resources[i] = newResource(i)
	}
	for _, s := range spans() {
		if err := s.draw(p, v, seed); err != nil {
			return nil, err
		}
	}
	if p.Tree {
		growTree(p.Resources, v.Int("platform.max_children"), v.Float("platform.egress"), seed.Stream("platform.tree"))
		if _, err := checkDepths(p.Resources); err != nil {
			return nil, param.ErrorIn("platform.max_children", "%v", err)
		}
	}
	return p, overridesOf(v).apply(p)
}

// growTree makes the first node the root, which has no link of its own.
func growTree(nodes []model.Resource, maxChildren int, egress float64, stream *random.Stream) {
	nodes[0].Bandwidth = 0
	nodes[0].Latency = 0
	nodes[0].Egress = egress
	children, withRoom := make([]int, len(nodes)), []int{0}
	for node := 1; node < len(nodes); node++ {
		pick := stream.Int(len(withRoom))
		parent := withRoom[pick]
		nodes[node].Parent, nodes[node].Egress = parent, egress
		children[parent]++
		if children[parent] == maxChildren {
			withRoom[pick] = node
		} else {
			withRoom = append(withRoom, node)
		}
	}
}
