package network

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// star shares a flat platform whose broker has a limited link, in logarithmic time
// per event. Each direction is a funnel of the resources' own links into that one.
type star struct{ inbound, outbound funnel }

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

func (s *star) add(now float64, from, to int32, flow minheap.Item[int32]) {
	if from == model.AtBroker {
		s.inbound.add(now, to, flow)
	} else {
		s.outbound.add(now, from, flow)
	}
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

// funnel fills a trunk with water. A branch whose own link gives each flow less
// than the water level is capped, and keeps its own clock. All other flows get
// the level and follow one pooled clock, so a change of level moves no branch
// unless it crosses that branch's cap.
type funnel struct {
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

func (f *funnel) reset(trunk float64, branches int) {
	f.trunk = trunk
	f.branches = buffer.Zeroed(f.branches, branches)
	f.cappedRate = 0
	f.cappedBranches = 0
	f.pool = route{}
	f.pooledFlows = 0
	f.nextPooled = math.Inf(1)
	f.nextEnd = math.Inf(1)
	f.changed = false
	for _, table := range []*minheap.Indexed{&f.cappedEnds, &f.loosest, &f.pooledEnds, &f.tightest} {
		table.Reset(branches)
	}
}

func (f *funnel) add(now float64, at int32, flow minheap.Item[int32]) {
	b := &f.branches[at]
	if len(b.flows) > 0 {
		f.withdraw(now, b)
	} else {
		f.pool.advance(now)
		// Only a guess, which saves a move when it is right.
		b.pooled = f.cappedRate+b.bandwidth > f.trunk || f.pooledFlows > 0 && b.bandwidth > f.pool.rate
	}
	b.add(now, flow)
	f.enter(now, at)
}

// withdraw brings a busy branch up to date and takes it out of the totals.
func (f *funnel) withdraw(now float64, b *branch) {
	f.pool.advance(now)
	if b.pooled {
		b.served, b.updated = b.served+(f.pool.served-b.joined), now
		f.pooledFlows -= len(b.flows)
		return
	}
	b.advance(now)
	f.cappedRate -= b.bandwidth
	f.cappedBranches--
	if f.cappedBranches == 0 {
		f.cappedRate = 0 // sheds rounding errors
	}
}

// enter puts a branch into the totals and timetables of its side.
func (f *funnel) enter(now float64, at int32) {
	f.changed = true
	b := &f.branches[at]
	flows := float64(len(b.flows))
	switch {
	case flows == 0:
		f.unlist(at)
	case b.pooled:
		if f.pooledFlows == 0 {
			f.pool.served = 0
		}
		f.pooledFlows += len(b.flows)
		b.joined = f.pool.served
		f.pooledEnds.Set(at, b.joined+b.left())
		f.tightest.Set(at, b.bandwidth/flows)
	default:
		f.cappedRate += b.bandwidth
		f.cappedBranches++
		f.cappedEnds.Set(at, b.share(now))
		f.loosest.Set(at, flows/b.bandwidth)
	}
}

func (f *funnel) unlist(at int32) {
	if f.branches[at].pooled {
		f.pooledEnds.Clear(at)
		f.tightest.Clear(at)
		return
	}
	f.cappedEnds.Clear(at)
	f.loosest.Clear(at)
}

func (f *funnel) changeSide(now float64, at int32) {
	b := &f.branches[at]
	f.withdraw(now, b)
	f.unlist(at)
	b.pooled = !b.pooled
	f.enter(now, at)
}

func (f *funnel) next(now float64) float64 {
	if f.changed {
		f.nextEnd = f.settle(now)
		f.changed = false
	}
	return f.nextEnd
}

// settle finds the water level. Both kinds of move raise it, so one round of each is enough.
func (f *funnel) settle(now float64) (nextEnd float64) {
	for f.cappedBranches > 0 && float64(f.pooledFlows) > f.loosest.Least()*(f.trunk-f.cappedRate) {
		f.changeSide(now, f.loosest.First())
	}
	for f.pooledFlows > 0 && f.tightest.Least()*float64(f.pooledFlows) < f.trunk-f.cappedRate {
		f.changeSide(now, f.tightest.First())
	}
	f.pool.rate, f.nextPooled = 0, math.Inf(1)
	if f.pooledFlows > 0 {
		f.pool.rate = (f.trunk - f.cappedRate) / float64(f.pooledFlows)
		f.nextPooled = now + max(f.pooledEnds.Least()-f.pool.served, 0)/f.pool.rate
	}
	return minheap.Earlier(f.cappedEnds.Least(), f.nextPooled)
}

func (f *funnel) finish(now float64, arrived []int32) []int32 {
	if f.nextPooled <= now {
		reached := f.pooledEnds.Least()
		f.pool.served, f.pool.updated = reached, now
		// The pooled clock restarts when a lone branch enters again.
		for f.pool.served == reached && f.pooledEnds.Least() <= reached {
			arrived = f.finishBranch(now, f.pooledEnds.First(), arrived)
		}
	}
	for f.cappedEnds.Least() <= now {
		arrived = f.finishBranch(now, f.cappedEnds.First(), arrived)
	}
	return arrived
}

func (f *funnel) finishBranch(now float64, at int32, arrived []int32) []int32 {
	b := &f.branches[at]
	f.withdraw(now, b)
	arrived = b.finishFirst(now, arrived)
	f.enter(now, at)
	return arrived
}
