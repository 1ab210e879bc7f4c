package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// On nodes, EASY's shadow time is when the head of the queue would fit them. A later
// attempt is harmless if it fits now and ends by then. It is also harmless if the head
// would still fit beside it, where it would usually go or else off the head's nodes.

// headRoom is what easy knows of nodes.
type headRoom struct {
	// ends has the running attempts by their expected ends. The first so many have
	// ended by the shadow time, and then holds the others.
	ends   []nodeRelease
	ended  int
	then   *nodes.State
	shadow float64
	// reserved is where the attempt with this sequence would go. Parts that start together
	// are placed one by one, so Place may miss room for them that was found before.
	reserved nodes.Placement
	sequence uint32
	allNodes nodes.Set
	// These are memory.
	trial, other nodes.Placement
	headNodes    nodes.Set
}

type nodeRelease struct {
	ranked
	placement nodes.Placement
}

func (p *easy) scheduleOnNodes(c model.Cluster) {
	h := p.room
	if h.then == nil {
		machine := c.Resource().Nodes
		h.then, h.headNodes, h.allNodes = machine.NewState(), machine.NewSet(), machine.AllNodes()
	}
	head := p.queue.head(c)
	for ; head != model.NoAttempt; head = p.queue.head(c) {
		if c.Fits(head) {
			p.startOn(c, head, h.placeNow(c, c.Shape(head), nil))
		} else if h.hasReservedRoom(c, head) {
			p.startOn(c, head, h.reserved)
		} else {
			break
		}
	}
	p.indexArrivals(c)
	if head == model.NoAttempt {
		return
	}
	// Parts that start together need their reservation even if nothing can pass them.
	if c.Shape(head).With != nil || slices.ContainsFunc(p.widths, func(w sameWidth) bool { return w.fits(c) }) {
		p.backfillOnNodes(c, head)
	}
}

func (w sameWidth) fits(c model.Cluster) bool {
	return w.cores <= c.FreeCores() && c.Nodes().FirstFit(w.shape, nil) != nil
}

func (p *easy) backfillOnNodes(c model.Cluster, head model.AttemptID) {
	h, headShape := p.room, c.Shape(head)
	h.findShadow(c, head)
	if p.isOverdue != nil && p.isOverdue(head, c.Now()) && isDue(h.shadow, c.Now()) {
		return
	}
	for id := p.firstHarmlessOnNodes(c, head); id != model.NoAttempt; id = p.firstHarmlessOnNodes(c, head) {
		if !p.confirms(c, id) {
			continue
		}
		if c.Now()+c.Attempt(id).Estimate <= h.shadow {
			p.startOn(c, id, h.placeNow(c, c.Shape(id), nil))
			continue
		}
		p.startOn(c, id, h.placeBeside(c, c.Shape(id), headShape))
		if !h.then.Holds(h.reserved) {
			h.reserve(headShape)
		}
	}
}

func (p *easy) firstHarmlessOnNodes(c model.Cluster, head model.AttemptID) model.AttemptID {
	h, first := p.room, ranked{Key: math.Inf(1), Tie: math.MaxUint32, Value: model.NoAttempt}
	spare := h.then.FreeCores(h.allNodes) - c.Attempt(head).Demand.Cores
	for _, w := range p.widths {
		if w.cores > c.FreeCores() {
			break
		}
		// The nodes are asked last, since that is slow.
		if item, ok := p.treaps.firstWithin(w.root, c.Now(), h.shadow); ok && item.Before(first) && w.fits(c) {
			first = item
		}
		if w.cores > spare {
			continue
		}
		item, _ := p.treaps.firstWithin(w.root, c.Now(), math.Inf(1))
		if item.Before(first) && w.fits(c) && h.placeBeside(c, w.shape, c.Shape(head)) != nil {
			first = item
		}
	}
	return first.Value
}

func (p *easy) startOn(c model.Cluster, id model.AttemptID, placement nodes.Placement) {
	p.forget(c, id, c.Attempt(id))
	c.StartOn(id, placement)
	p.room.add(c, id)
}

// hasReservedRoom reports whether the nodes that were last reserved are for an attempt, and are free.
func (h *headRoom) hasReservedRoom(c model.Cluster, id model.AttemptID) bool {
	a := c.Attempt(id)
	return a.Sequence == h.sequence && a.Demand.Cores <= c.FreeCores() && c.Nodes().Holds(h.reserved)
}

// find returns a running attempt's entry in ends, and where that is or belongs.
func (h *headRoom) find(c model.Cluster, id model.AttemptID) (nodeRelease, int) {
	a := c.Attempt(id)
	own := nodeRelease{ranked{Key: a.Start + a.Estimate, Tie: a.Sequence, Value: id}, c.Placement(id)}
	at, _ := slices.BinarySearchFunc(h.ends, own.ranked, func(r nodeRelease, item ranked) int {
		return compareRanked(r.ranked, item)
	})
	return own, at
}

func (h *headRoom) add(c model.Cluster, id model.AttemptID) {
	own, at := h.find(c, id)
	h.ends = slices.Insert(h.ends, at, own)
	if at < h.ended || at == h.ended && own.Key <= h.shadow {
		h.ended++
	} else {
		h.then.Take(own.placement)
	}
}

func (h *headRoom) remove(c model.Cluster, id model.AttemptID) {
	own, at := h.find(c, id)
	h.ends = slices.Delete(h.ends, at, at+1)
	if at < h.ended {
		h.ended--
	} else {
		h.then.Release(own.placement)
	}
}

// findShadow moves the shadow time from where it last was, which is seldom far. An
// attempt that has outrun its estimate is expected to end at any moment.
func (h *headRoom) findShadow(c model.Cluster, head model.AttemptID) {
	shape, sequence := c.Shape(head), c.Attempt(head).Sequence
	for h.ended > 0 && mayFit(h.then, shape) {
		h.ended--
		h.then.Take(h.ends[h.ended].placement)
	}
	for h.ended < len(h.ends) {
		h.shadow = model.Padded(max(c.Now(), h.ends[h.ended].Key))
		if h.endNext(); !mayFit(h.then, shape) {
			continue
		}
		for h.ended < len(h.ends) && h.ends[h.ended].Key <= h.shadow {
			h.endNext()
		}
		if h.reserve(shape) || sequence == h.sequence && h.then.Holds(h.reserved) {
			break
		}
	}
	h.sequence = sequence
}

func (h *headRoom) endNext() {
	h.then.Release(h.ends[h.ended].placement)
	h.ended++
}

func mayFit(s *nodes.State, shape *nodes.Shape) bool {
	for shape != nil && !s.MayFit(shape, nil) {
		shape = shape.Or
	}
	return shape != nil
}

// reserve places the head at the shadow time, if it fits.
func (h *headRoom) reserve(head *nodes.Shape) (fits bool) {
	if h.other, fits = place(h.then, head, nil, h.other); fits {
		h.reserved, h.other = h.other, h.reserved
	}
	return fits
}

// placeNow returns nil if a shape has no room. Its result is valid until the next call.
func (h *headRoom) placeNow(c model.Cluster, shape *nodes.Shape, without nodes.Set) nodes.Placement {
	var fits bool
	if h.trial, fits = place(c.Nodes(), shape, without, h.trial); !fits {
		return nil
	}
	return h.trial
}

// placeBeside is placeNow for an attempt that fits, and must leave the head room at the shadow time.
func (h *headRoom) placeBeside(c model.Cluster, shape, head *nodes.Shape) nodes.Placement {
	usual := h.placeNow(c, shape, nil)
	h.then.Take(usual)
	leavesRoom := h.then.FirstFit(head, nil) != nil || head.With != nil && h.then.Holds(h.reserved)
	h.then.Release(usual)
	if leavesRoom {
		return usual
	}
	clear(h.headNodes)
	h.headNodes.AddNodesOf(h.reserved)
	return h.placeNow(c, shape, h.headNodes)
}

// place puts a shape in the first of its partitions that has room, reusing memory.
func place(s *nodes.State, shape *nodes.Shape, without nodes.Set, memory nodes.Placement) (nodes.Placement, bool) {
	if shape = s.FirstFit(shape, without); shape == nil {
		return memory, false
	}
	return s.Place(shape, without, memory[:0])
}
