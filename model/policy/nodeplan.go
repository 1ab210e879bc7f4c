package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// nodePlan is the plan of a machine's nodes. A reservation is a start and a placement,
// and keeps both until it can start earlier. The placement is the usual one, among
// what stays free on each node for as long as the attempt should run.
type nodePlan struct {
	machine *nodes.Machine
	now     float64
	nodes   []plannedNode
	// bookings has those of the running attempts too.
	bookings map[model.AttemptID]*booking
	// gains counts the times that the plan has gained room. gained has the nodes that have since
	// the last compression began, and gainedBefore those that had since the one before.
	gains                int64
	gained, gainedBefore nodes.Set

	// The rest is memory for a search. window has nothing free, but while a placement is tried.
	window       *nodes.State
	among        nodes.Set
	open, placed nodes.Placement
	closed       minheap.Heap[int32]
}

type plannedNode struct {
	free     nodeProfile
	lastGain int64
	// Until the next gain, nothing that needs so much for so many seconds can start here before notBefore.
	need               nodes.Amount
	seconds, notBefore float64
}

type booking struct {
	shape     *nodes.Shape
	placement nodes.Placement
	// asOf is the count of gains when it last could start no earlier.
	asOf int64
}

func newNodePlan(machine *nodes.Machine) *nodePlan {
	p := &nodePlan{
		machine: machine, nodes: make([]plannedNode, len(machine.Nodes)), bookings: map[model.AttemptID]*booking{},
		gained: machine.NewSet(), gainedBefore: machine.NewSet(), window: machine.NewState(), among: machine.NewSet(),
	}
	for node := range machine.Nodes {
		p.window.Take(nodes.Placement{{Node: int32(node), Amount: machine.Nodes[node].Amount}})
	}
	return p
}

func (p *nodePlan) reset(now float64) {
	p.now = now
	for node := range p.nodes {
		p.nodes[node] = plannedNode{free: append(p.nodes[node].free[:0], nodeStep{now, p.machine.Nodes[node].Amount})}
	}
}

func (p *nodePlan) forget(now float64) { p.now = now }

func (p *nodePlan) start(c model.Cluster, r *reservation) {
	c.StartOnAsPlanned(r.place.Value, p.bookings[r.place.Value].placement, r.end)
}

func (p *nodePlan) hold(id model.AttemptID, _ int32, from, to float64) {
	p.change(p.bookings[id].placement, from, to, -1)
}

func (p *nodePlan) giveBack(id model.AttemptID, _ int32, from, to float64) {
	if placement := p.bookings[id].placement; from < to {
		p.change(placement, from, to, 1)
		p.noteGain(placement)
	}
	delete(p.bookings, id)
}

func (p *nodePlan) change(placement nodes.Placement, from, to float64, sign int32) {
	for _, share := range placement {
		n := &p.nodes[share.Node]
		n.free.change(p.now, from, to, share.Amount, sign)
		if sign > 0 {
			n.notBefore = 0
		}
	}
}

func (p *nodePlan) noteGain(placement nodes.Placement) {
	p.gains++
	for _, share := range placement {
		p.nodes[share.Node].lastGain = p.gains
		p.gained.Add(share.Node)
	}
}

func (p *nodePlan) reserveEarliest(c model.Cluster, r *reservation) {
	b := &booking{shape: c.Shape(r.place.Value), asOf: p.gains}
	p.bookings[r.place.Value] = b
	p.listHosts(b.shape)
	p.reserve(r, b, p.search(b.shape, r.seconds, math.Inf(1)))
}

// reserve books what the last search has placed.
func (p *nodePlan) reserve(r *reservation, b *booking, start float64) {
	b.placement = append(b.placement[:0], p.placed...)
	exact, near := endOf(start, r.seconds), math.Inf(1)
	for _, share := range b.placement {
		near = min(near, p.nodes[share.Node].free.stepNear(start, exact))
	}
	r.start, r.end = start, exact
	if !math.IsInf(near, 1) {
		r.end = near
	}
	p.change(b.placement, r.start, r.end, -1)
}

func (p *nodePlan) compress(reservations []reservation) {
	p.gained, p.gainedBefore = p.gainedBefore, p.gained
	clear(p.gained)
	for i := range reservations {
		r := &reservations[i]
		b := p.bookings[r.place.Value]
		if p.mayAdvance(r, b) {
			p.advance(r, b)
		}
		b.asOf = p.gains
	}
}

// mayAdvance reports whether some node that has gained room could now take a part of an
// attempt earlier. No other placement can be new. It leaves those nodes in among.
func (p *nodePlan) mayAdvance(r *reservation, b *booking) (may bool) {
	p.listHosts(b.shape)
	for i := range p.among {
		p.among[i] &= p.gained[i] | p.gainedBefore[i]
	}
	for node := range p.among.All {
		n := &p.nodes[node]
		if n.lastGain > b.asOf {
			need := p.leastNeed(b.shape, node)
			isOwn := func(share nodes.Share) bool { return share.Node == node }
			if p.earliestOn(n, need, r.seconds, r.start) < r.start ||
				slices.ContainsFunc(b.placement, isOwn) &&
					n.free.earliest(need, r.seconds, p.now, r.start, r.start) < r.start {
				may = true
				continue
			}
		}
		p.among.Remove(node)
	}
	return may
}

func (p *nodePlan) advance(r *reservation, b *booking) {
	if s := b.shape; s.Request.Nodes != 1 || s.With != nil { // it may use other nodes too
		p.listHosts(s)
	}
	p.change(b.placement, r.start, r.end, 1)
	if start := p.search(b.shape, r.seconds, r.start); start < r.start {
		p.noteGain(b.placement)
		p.reserve(r, b, start)
	} else {
		p.change(b.placement, r.start, r.end, -1)
	}
}

func (p *nodePlan) listHosts(shape *nodes.Shape) {
	copy(p.among, shape.Hosts())
	for shape = shape.Or; shape != nil; shape = shape.Or {
		p.among.AddAll(shape.Hosts())
	}
}

// leastNeed returns what must be free on a node for any part of an attempt, in any of its partitions.
func (p *nodePlan) leastNeed(shape *nodes.Shape, node int32) nodes.Amount {
	described := &p.machine.Nodes[node]
	least := described.Amount
	for ; shape != nil; shape = shape.Or {
		for part := shape; part != nil; part = part.With {
			least = leastOfEach(least, part.Least(described))
		}
	}
	return least
}

// earliestOn is a node's earliest from now. Neighbours in a queue are often alike, so the answer is kept.
func (p *nodePlan) earliestOn(n *plannedNode, need nodes.Amount, seconds, limit float64) float64 {
	from := p.now
	if seconds >= n.seconds && need.Holds(n.need) {
		if from = max(from, n.notBefore); from >= limit {
			return from
		}
	}
	n.need, n.seconds, n.notBefore = need, seconds, n.free.earliest(need, seconds, from, limit, math.Inf(1))
	return n.notBefore
}

// search returns the first start before a limit at which a shape has room on the nodes in
// among, and leaves its placement in placed. It visits only the times at which enough nodes
// are open: each could take some of the attempt. The others wait in closed until they could.
func (p *nodePlan) search(shape *nodes.Shape, seconds, limit float64) float64 {
	p.open, p.closed = p.open[:0], p.closed[:0]
	for node := range p.among.All {
		p.closeUntil(node, p.earliestOn(&p.nodes[node], p.leastNeed(shape, node), seconds, limit), limit)
	}
	fewest := shape.LeastNodes
	for other := shape.Or; other != nil; other = other.Or {
		fewest = min(fewest, other.LeastNodes)
	}
	for start := p.closed.Least(); start < limit; {
		for p.closed.Least() <= start {
			p.open = append(p.open, nodes.Share{Node: p.closed.Pop().Value})
		}
		next := math.Inf(1)
		if len(p.open) >= int(fewest) {
			next = p.measureOpen(shape, start, seconds, limit)
		}
		if len(p.open) >= int(fewest) && p.placeOnOpen(shape) {
			return start
		}
		start = min(next, p.closed.Least())
	}
	return limit
}

func (p *nodePlan) closeUntil(node int32, time, limit float64) {
	if time < limit {
		p.closed.Push(minheap.Item[int32]{Key: time, Value: node})
	}
}

// measureOpen finds what stays free on each open node, closes those where that is
// too little, and returns when the first of the others may have more.
func (p *nodePlan) measureOpen(shape *nodes.Shape, start, seconds, limit float64) (next float64) {
	kept := p.open[:0]
	next = math.Inf(1)
	for _, o := range p.open {
		free, need := p.nodes[o.Node].free, p.leastNeed(shape, o.Node)
		if least, changes := free.least(start, seconds); least.Holds(need) {
			kept = append(kept, nodes.Share{Node: o.Node, Amount: least})
			next = min(next, changes)
		} else {
			p.closeUntil(o.Node, free.earliest(need, seconds, start, limit, math.Inf(1)), limit)
		}
	}
	p.open = kept
	return next
}

func (p *nodePlan) placeOnOpen(shape *nodes.Shape) (fits bool) {
	if p.open.Cores() < shape.Request.Cores {
		return false
	}
	p.window.Release(p.open)
	p.placed, fits = place(p.window, shape, nil, p.placed)
	p.window.Take(p.open)
	return fits
}
