package network

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// star shares a flat platform whose broker has a limited link, in logarithmic time
// per event. The two directions are independent.
type star struct{ inbound, outbound direction }

func (s *star) reset(routes *model.Routes, resources int) *star {
	trunk := routes.BrokerLink().Bandwidth
	s.inbound.reset(trunk, resources)
	s.outbound.reset(trunk, resources)
	for r := range resources {
		s.inbound.branches[r].bandwidth = routes.Path(model.AtBroker, r).Bandwidth
		s.outbound.branches[r].bandwidth = routes.Path(r, model.AtBroker).Bandwidth
	}
	return s
}

// find returns the direction of a flow, and its resource.
func (s *star) find(from, to int32) (*direction, int32) {
	if from == model.AtBroker {
		return &s.inbound, to
	}
	return &s.outbound, from
}

func (s *star) add(now float64, from, to int32, added flow) (key float64) {
	d, at := s.find(from, to)
	return d.add(now, at, added)
}

func (s *star) remove(now float64, from, to int32, removed flow) {
	d, at := s.find(from, to)
	d.withdraw(now, &d.branches[at])
	d.branches[at].flows.Remove(removed)
	d.enter(now, at)
}

func (s *star) next(now float64) float64 {
	return minheap.Earlier(s.inbound.next(now), s.outbound.next(now))
}

func (s *star) finish(now float64, arrived []int32) []int32 {
	if s.inbound.nextEnd <= now {
		arrived = s.inbound.finish(now, arrived)
	}
	if s.outbound.nextEnd <= now {
		arrived = s.outbound.finish(now, arrived)
	}
	return arrived
}

// direction shares one direction of the broker's link, the trunk, by water-filling.
// Each resource's own link is a branch. A branch that gives each of its flows less
// than the fair share of the trunk is capped, and keeps its own virtual clock. All
// other flows get the fair share and follow one pooled clock, so a change of that
// share moves no branch unless it crosses that branch's cap.
type direction struct {
	trunk    float64
	branches []branch

	// cappedRate is what the capped branches take of the trunk.
	cappedRate     float64
	cappedBranches int
	// cappedEnds has the time of each capped branch's next end, and loosest its
	// flows over its bandwidth.
	cappedEnds, loosest minheap.Indexed

	// pool is the pooled clock; its own list of flows is unused.
	pool        route
	pooledFlows int
	// pooledEnds has the pooled clock at each pooled branch's next end, and
	// tightest its bandwidth over its flows.
	pooledEnds, tightest minheap.Indexed

	nextPooled, nextEnd float64
	changed             bool
}

type branch struct {
	limitedRoute
	pooled bool
	// joined is the pooled clock when served was last brought up to date.
	joined float64
}

func (d *direction) reset(trunk float64, branches int) {
	d.trunk = trunk
	d.branches = buffer.Zeroed(d.branches, branches)
	d.cappedRate = 0
	d.cappedBranches = 0
	d.pool = route{}
	d.pooledFlows = 0
	d.nextPooled = math.Inf(1)
	d.nextEnd = math.Inf(1)
	d.changed = false
	for _, heap := range []*minheap.Indexed{&d.cappedEnds, &d.loosest, &d.pooledEnds, &d.tightest} {
		heap.Reset(branches)
	}
}

func (d *direction) add(now float64, at int32, added flow) (key float64) {
	b := &d.branches[at]
	if b.flows.Len() > 0 {
		d.withdraw(now, b)
	} else {
		d.pool.advance(now)
		// Only a guess, which saves a move when it is right.
		b.pooled = d.cappedRate+b.bandwidth > d.trunk || d.pooledFlows > 0 && b.bandwidth > d.pool.rate
	}
	key = b.add(now, added)
	d.enter(now, at)
	return key
}

// withdraw brings a busy branch up to date and takes it out of the totals.
func (d *direction) withdraw(now float64, b *branch) {
	d.pool.advance(now)
	if b.pooled {
		b.served += d.pool.served - b.joined
		b.updated = now
		d.pooledFlows -= b.flows.Len()
		return
	}
	b.advance(now)
	d.cappedRate -= b.bandwidth
	d.cappedBranches--
	if d.cappedBranches == 0 {
		d.cappedRate = 0 // sheds rounding errors
	}
}

// enter puts a branch into the totals and heaps of its side.
func (d *direction) enter(now float64, at int32) {
	d.changed = true
	b := &d.branches[at]
	flows := float64(b.flows.Len())
	switch {
	case flows == 0:
		d.unlist(at)
	case b.pooled:
		if d.pooledFlows == 0 {
			d.pool.served = 0
		}
		d.pooledFlows += b.flows.Len()
		b.joined = d.pool.served
		d.pooledEnds.Set(at, b.joined+b.left())
		d.tightest.Set(at, b.bandwidth/flows)
	default:
		d.cappedRate += b.bandwidth
		d.cappedBranches++
		d.cappedEnds.Set(at, b.share(now))
		d.loosest.Set(at, flows/b.bandwidth)
	}
}

func (d *direction) unlist(at int32) {
	if d.branches[at].pooled {
		d.pooledEnds.Clear(at)
		d.tightest.Clear(at)
		return
	}
	d.cappedEnds.Clear(at)
	d.loosest.Clear(at)
}

func (d *direction) changeSide(now float64, at int32) {
	b := &d.branches[at]
	d.withdraw(now, b)
	d.unlist(at)
	b.pooled = !b.pooled
	d.enter(now, at)
}

func (d *direction) next(now float64) float64 {
	if d.changed {
		d.nextEnd = d.findFairShare(now)
		d.changed = false
	}
	return d.nextEnd
}

// findFairShare finds that share. Both kinds of move raise it, so one round of each is enough.
func (d *direction) findFairShare(now float64) (nextEnd float64) {
	for d.cappedBranches > 0 && float64(d.pooledFlows) > d.loosest.Least()*(d.trunk-d.cappedRate) {
		d.changeSide(now, d.loosest.First())
	}
	for d.pooledFlows > 0 && d.tightest.Least()*float64(d.pooledFlows) < d.trunk-d.cappedRate {
		d.changeSide(now, d.tightest.First())
	}
	d.pool.rate, d.nextPooled = 0, math.Inf(1)
	if d.pooledFlows > 0 {
		d.pool.rate = (d.trunk - d.cappedRate) / float64(d.pooledFlows)
		d.nextPooled = now + max(d.pooledEnds.Least()-d.pool.served, 0)/d.pool.rate
	}
	return minheap.Earlier(d.cappedEnds.Least(), d.nextPooled)
}

func (d *direction) finish(now float64, arrived []int32) []int32 {
	if d.nextPooled <= now {
		reached := d.pooledEnds.Least()
		d.pool.served, d.pool.updated = reached, now
		// The pooled clock restarts when a lone branch enters again.
		for d.pool.served == reached && d.pooledEnds.Least() <= reached {
			arrived = d.finishBranch(now, d.pooledEnds.First(), arrived)
		}
	}
	for d.cappedEnds.Least() <= now {
		arrived = d.finishBranch(now, d.cappedEnds.First(), arrived)
	}
	return arrived
}

func (d *direction) finishBranch(now float64, at int32, arrived []int32) []int32 {
	b := &d.branches[at]
	d.withdraw(now, b)
	arrived = b.finishFirst(now, arrived)
	d.enter(now, at)
	return arrived
}
