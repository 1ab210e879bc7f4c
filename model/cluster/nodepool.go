package cluster

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// onNodes is what is known of an attempt on a resource that has nodes.
type onNodes struct {
	shape     *nodes.Shape
	placement nodes.Placement
	// askedCores is its Demand while it waits. Once it runs, that counts the cores that it holds.
	askedCores int32
	// isExclusive is for time sharing, where any other attempt shares its cores.
	isExclusive bool
}

// Placement returns what a started attempt holds, on a resource that has nodes.
func (s *Common) Placement(id attempt.ID) nodes.Placement { return s.onNodes[id].placement }

// findShape works out what an attempt that arrives needs of the resource's nodes.
func (c *Config) findShape(id attempt.ID) {
	a, own, r := c.Attempts.At(id), buffer.Entry(&c.onNodes, int(id)), c.Resource
	if c.Attempts.Extras(a).Preemptions > 0 {
		a.Demand.Cores = own.askedCores
		return
	}
	own.askedCores = a.Demand.Cores
	switch jobs := c.Attempts.Jobs(a); {
	case a.IsLocal():
		own.shape = r.Shapes.OfLocalJob(a.Demand.Cores)
	case len(jobs) == 1:
		own.shape = r.Shape(c.View.Jobs, a.Job())
	default:
		shapes := make([]*nodes.Shape, len(jobs))
		for i, job := range jobs {
			shapes[i] = r.Shape(c.View.Jobs, int(job))
		}
		own.shape = r.Shapes.OfBundle(slices.Compact(shapes))
	}
}

func (c *spaceShared) fitsNodes(id attempt.ID) bool {
	return c.nodes.FirstFit(c.onNodes[id].shape, nil) != nil
}

// choosePlacement places an attempt that fits.
func (c *spaceShared) choosePlacement(id attempt.ID) {
	own := &c.onNodes[id]
	own.placement, _ = c.nodes.Place(c.nodes.FirstFit(own.shape, nil), nil, own.placement[:0])
}

// takeNodes gives an attempt its placement.
func (c *spaceShared) takeNodes(id attempt.ID, a *attempt.Attempt) {
	placement := c.onNodes[id].placement
	c.nodes.Take(placement)
	a.Demand.Cores = placement.Cores()
	c.cores.free -= a.Demand.Cores
	if !c.RecordsCores {
		return
	}
	allocation := c.newAllocation(id)
	for _, share := range placement {
		c.cores.takeRanges(allocation, c.Resource.Nodes.FirstCore(share.Node), share.Cores)
	}
	*allocation = sortedAndJoined(*allocation)
}

// sortedAndJoined sorts ranges of cores, and makes one of those that are adjacent.
func sortedAndJoined(ranges model.Allocation) model.Allocation {
	slices.SortFunc(ranges, func(a, b model.CoreRange) int { return cmp.Compare(a.First, b.First) })
	kept := ranges[:1]
	for _, r := range ranges[1:] {
		if last := &kept[len(kept)-1]; r.First <= last.End {
			last.End = max(last.End, r.End)
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}
