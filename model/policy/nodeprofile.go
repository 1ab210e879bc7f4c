package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// nodeProfile is what is free on one node, as steps in order of time. The last
// step lasts for ever, and neighbours differ.
type nodeProfile []nodeStep

type nodeStep struct {
	from float64
	free nodes.Amount
}

// find returns the step that holds a time, or else the first.
func (p nodeProfile) find(time float64) (at int) {
	for high := len(p); high-at > 1; {
		if middle := (at + high) / 2; p[middle].from <= time {
			at = middle
		} else {
			high = middle
		}
	}
	return at
}

// change adds an amount, or with the sign -1 takes it, between two times that are not past.
func (p *nodeProfile) change(now, from, to float64, by nodes.Amount, sign int32) {
	if from >= to {
		return
	}
	*p = slices.Delete(*p, 0, p.find(now))
	first, end := p.cut(from), p.cut(to)
	for i := first; i < end; i++ {
		free := &(*p)[i].free
		free.Cores += sign * by.Cores
		free.GPUs += sign * by.GPUs
		free.Memory += int64(sign) * by.Memory
	}
	p.merge(end)
	p.merge(first)
}

// cut makes a step begin at a time, and returns it.
func (p *nodeProfile) cut(time float64) int {
	at := p.find(time)
	if (*p)[at].from >= time {
		return at
	}
	*p = slices.Insert(*p, at+1, nodeStep{time, (*p)[at].free})
	return at + 1
}

// merge removes a step that is like the one before it.
func (p *nodeProfile) merge(at int) {
	if at > 0 && (*p)[at-1].free == (*p)[at].free {
		*p = slices.Delete(*p, at, at+1)
	}
}

// earliest returns the first time, from one on, when an amount is free for the seconds given, but for
// rounding. It is taken to be free from the time held. The search stops with the first that is not before a limit.
func (p nodeProfile) earliest(need nodes.Amount, seconds, from, limit, held float64) float64 {
	start, end := from, endOf(from, seconds)
	for at := p.find(from); at < len(p)-1 && start < limit; at++ {
		switch s := &p[at]; {
		case s.from >= held || s.from > start && model.Padded(s.from) >= end:
			return start
		case !s.free.Holds(need):
			start = p[at+1].from
			end = endOf(start, seconds)
		}
	}
	return start
}

// least returns what is free throughout some seconds, and when the step that holds their start is over.
func (p nodeProfile) least(start, seconds float64) (least nodes.Amount, next float64) {
	at, end := p.find(start), endOf(start, seconds)
	least, next = p[at].free, math.Inf(1)
	for _, s := range p[at+1:] {
		if next = min(next, s.from); model.Padded(s.from) >= end {
			break
		}
		least = leastOfEach(least, s.free)
	}
	return least, next
}

func leastOfEach(a, b nodes.Amount) nodes.Amount {
	return nodes.Amount{Cores: min(a.Cores, b.Cores), GPUs: min(a.GPUs, b.GPUs), Memory: min(a.Memory, b.Memory)}
}

// stepNear returns the first beginning of a step, after a start, that only rounding parts from an end; or infinity.
func (p nodeProfile) stepNear(start, end float64) float64 {
	near := math.Inf(1)
	for at := p.find(model.Padded(end)); p[at].from > start && model.Padded(p[at].from) >= end; at-- {
		near = p[at].from
	}
	return near
}
