package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// Backfiller does what easy does, for a policy that orders the queue by itself. It keeps no
// index, so a pass costs the length of the queue. One serves one resource in one run.
type Backfiller struct{ room headRoom }

// Pass starts waiting attempts in the given order until one does not fit, and then those of
// the rest that by their estimates do not delay it.
func (b *Backfiller) Pass(c model.Cluster, order []model.AttemptID) {
	for len(order) > 0 && b.startHead(c, order[0]) {
		order = order[1:]
	}
	if len(order) == 0 {
		return
	}
	head, rest := order[0], slices.Clone(order[1:])
	rest = slices.DeleteFunc(rest, func(id model.AttemptID) bool { return c.Attempt(id).Demand.Cores > c.FreeCores() })
	switch {
	case c.Nodes() == nil && len(rest) > 0:
		passOnPool(c, head, rest)
	case c.Nodes() != nil && (c.Shape(head).With != nil || slices.ContainsFunc(rest, c.Fits)):
		b.passOnNodes(c, head, rest)
	}
}

func (b *Backfiller) startHead(c model.Cluster, id model.AttemptID) (started bool) {
	switch h := &b.room; {
	case c.Fits(id):
		c.Start(id)
	case c.Nodes() != nil && h.hasReservedRoom(c, id):
		c.StartOn(id, h.reserved)
	default:
		return false
	}
	return true
}

func passOnPool(c model.Cluster, head model.AttemptID, rest []model.AttemptID) {
	var ends releases
	for _, id := range c.Running() {
		ends.add(expectedEnd(c.Attempt(id)))
	}
	reserved := ends.promiseTo(c, head)
	for _, id := range rest {
		a := c.Attempt(id)
		if end := c.Now() + a.Estimate; c.Fits(id) && end <= reserved.deadline(a.Demand.Cores) {
			reserved.admit(a.Demand.Cores, end)
			c.Start(id)
		}
	}
}

func (b *Backfiller) passOnNodes(c model.Cluster, head model.AttemptID, rest []model.AttemptID) {
	h, machine, headShape := &b.room, c.Resource().Nodes, c.Shape(head)
	h.then, h.headNodes = machine.NewState(), machine.NewSet()
	h.ends, h.ended, h.shadow = h.ends[:0], 0, math.Inf(-1)
	for _, id := range c.Running() {
		h.add(c, id)
	}
	h.findShadow(c, head)
	for {
		at, placement := b.firstHarmless(c, headShape, rest)
		if placement == nil {
			return
		}
		c.StartOn(rest[at], placement)
		h.add(c, rest[at])
		if !h.then.Holds(h.reserved) {
			h.reserve(headShape)
		}
		rest = slices.Delete(rest, at, at+1)
	}
}

// firstHarmless looks from the beginning, since a start changes where those before it would go.
func (b *Backfiller) firstHarmless(c model.Cluster, head *nodes.Shape, rest []model.AttemptID) (int, nodes.Placement) {
	h, harmful := &b.room, map[*nodes.Shape]bool{}
	for at, id := range rest {
		switch shape := c.Shape(id); {
		case !c.Fits(id):
		case c.Now()+c.Attempt(id).Estimate <= h.shadow:
			return at, h.placeNow(c, shape, nil)
		case !harmful[shape]:
			if placement := h.placeBeside(c, shape, head); placement != nil {
				return at, placement
			}
			harmful[shape] = true
		}
	}
	return 0, nil
}
