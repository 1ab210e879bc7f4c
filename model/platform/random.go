package platform

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// drawnRange is a quantity that is drawn for each resource between two parameters.
type drawnRange struct{ minKey, maxKey string }

var (
	coresRange     = drawnRange{"platform.min_cores", "platform.max_cores"}
	mipsRange      = drawnRange{"platform.min_mips", "platform.max_mips"}
	priceRange     = drawnRange{"platform.min_price", "platform.max_price"}
	bandwidthRange = drawnRange{"platform.min_bandwidth", "platform.max_bandwidth"}
	latencyRange   = drawnRange{"platform.min_latency", "platform.max_latency"}
	drawnRanges    = []drawnRange{coresRange, mipsRange, priceRange, bandwidthRange, latencyRange}
)

// declare returns the range's two parameters, which are like the one given.
func (d drawnRange) declare(like param.Param, low, high any) []param.Param {
	least, most := like, like
	least.Key = d.minKey
	least.Default = low
	least.Help = "Least " + like.Help
	most.Key = d.maxKey
	most.Default = high
	most.Help = "Greatest " + like.Help
	return []param.Param{least, most}
}

func (d drawnRange) bounds(v param.Values) (low, high float64) {
	if !v.Has(d.minKey) || !v.Has(d.maxKey) { // as in a run on which the range has no effect
		return 0, 0
	}
	if _, whole := v.Get(d.minKey).(int64); whole {
		return float64(v.Int(d.minKey)), float64(v.Int(d.maxKey))
	}
	return v.Float(d.minKey), v.Float(d.maxKey)
}

// draw sets the quantity on every resource but the routers.
func (d drawnRange) draw(p *model.Platform, v param.Values, seed random.Seed) error {
	low, high := d.bounds(v)
	if low > high {
		return param.ErrorIn(d.minKey, "%v is above %s, which is %v", low, d.maxKey, high)
	}
	stream := seed.Stream(d.minKey)
	for i := range p.Resources {
		switch r := &p.Resources[i]; {
		case r.Cores == 0:
		case d == coresRange:
			r.Cores = int(low) + stream.Int(int(high-low)+1)
		case d == mipsRange:
			r.MIPS = low + math.Floor(stream.Uniform(0, high-low))
		case d == priceRange:
			r.Price = stream.Uniform(low, high)
		case d == bandwidthRange:
			r.Bandwidth = stream.Uniform(low, high)
		case d == latencyRange:
			r.Latency = stream.Uniform(low, high)
		}
	}
	return nil
}

// mipsParam describes the speeds in mipsRange, given the start of a sentence.
func mipsParam(help string) param.Param {
	return param.Param{
		Type: param.Float, Unit: "MIPS", Min: param.Bound(model.MinMIPS), Max: param.Bound(model.MaxMIPS),
		Help: help + " Speeds go up from the least in whole steps, short of the greatest.",
	}
}

func randomParams() []param.Param {
	zero := param.Bound(0)
	one := param.Bound(1)
	most := param.Bound(model.MaxAmount)
	resources := param.Param{
		Key: "platform.resources", Type: param.Int, Default: int64(10), Min: one, Max: param.Bound(model.MaxResources),
		Help: "Number of resources.",
	}
	cores := param.Param{
		Type: param.Int, Min: one, Max: param.Bound(model.MaxCores), Help: "number of cores of a resource.",
	}
	price := param.Param{Type: param.Float, Unit: "per core-second", Min: zero, Max: most, Help: "price of a resource."}
	bandwidth := param.Param{
		Type: param.Float, Unit: param.BytesPerSecond, Min: param.Bound(model.MinBandwidth),
		Help: "bandwidth of a link.",
	}
	latency := param.Param{Type: param.Float, Unit: param.Seconds, Min: zero, Max: most, Help: "latency of a link."}
	return slices.Concat(
		[]param.Param{resources},
		coresRange.declare(cores, int64(1), int64(8)),
		mipsRange.declare(mipsParam("speed of a core."), 500.0, 2000.0),
		priceRange.declare(price, 1.0, 2.0),
		bandwidthRange.declare(bandwidth, 12.5e6, 125e6),
		latencyRange.declare(latency, 0.0, 0.0),
	)
}

func buildRandom(v param.Values, seed random.Seed) (*model.Platform, error) {
	p := &model.Platform{Tree: v.String(kindKey) == treeKind}
	p.Resources = make([]model.Resource, v.Int("platform.resources"))
	for i := range p.Resources {
		p.Resources[i] = newResource(i)
	}
	for _, d := range drawnRanges {
		if err := d.draw(p, v, seed); err != nil {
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
