package network

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// links shares a flat platform whose broker has an unlimited link, so that each
// direction of each resource's link stands alone.
type links struct {
	// routes has those to the resources, then those from them.
	routes []ownLink
	ends   minheap.Indexed
}

// limitedRoute is a route with a link to itself.
type limitedRoute struct {
	route
	bandwidth float64
}

// ownLink is one direction of a resource's own link.
type ownLink struct {
	limitedRoute
	// nextEnd holds while it has flows.
	nextEnd float64
}

func (l *ownLink) add(now float64, _ int32, f flow) (key float64) {
	l.advance(now)
	key = l.route.add(now, f)
	l.nextEnd = l.share(now)
	return key
}

func (l *ownLink) finish(now float64, arrived []int32) []int32 {
	for l.next(now) <= now {
		arrived = l.finishFirst(now, arrived)
		l.reshare(now)
	}
	return arrived
}

func (l *ownLink) reshare(now float64) {
	if l.flows.Len() > 0 {
		l.nextEnd = l.share(now)
	}
}

func (l *ownLink) next(float64) float64 {
	if l.flows.Len() == 0 {
		return math.Inf(1)
	}
	return l.nextEnd
}

func (l *links) reset(routes *model.Routes, resources int) *links {
	l.routes = buffer.Zeroed(l.routes, 2*resources)
	for r := range resources {
		l.routes[r].bandwidth = routes.Path(model.AtBroker, r).Bandwidth
		l.routes[resources+r].bandwidth = routes.Path(r, model.AtBroker).Bandwidth
	}
	l.ends.Reset(len(l.routes))
	return l
}

func (l *links) find(from, to int32) int32 {
	if to == model.AtBroker {
		return int32(len(l.routes)/2) + from
	}
	return to
}

func (l *links) add(now float64, from, to int32, f flow) (key float64) {
	at := l.find(from, to)
	key = l.routes[at].add(now, at, f)
	l.ends.Set(at, l.routes[at].nextEnd)
	return key
}

func (l *links) remove(now float64, from, to int32, f flow) {
	at := l.find(from, to)
	l.routes[at].advance(now)
	l.routes[at].flows.Remove(f)
	l.reschedule(now, at)
}

func (l *links) reschedule(now float64, at int32) {
	l.routes[at].reshare(now)
	l.ends.Set(at, l.routes[at].next(now))
}

// share divides the bandwidth among the flows, and returns when the first will end.
func (r *limitedRoute) share(now float64) float64 {
	flows := float64(r.flows.Len())
	r.rate = r.bandwidth / flows
	return now + r.left()*flows/r.bandwidth // need not wait for the division above
}

func (l *links) next(float64) float64 { return l.ends.Least() }

func (l *links) finish(now float64, arrived []int32) []int32 {
	for l.ends.Least() <= now {
		at := l.ends.First()
		arrived = l.routes[at].finishFirst(now, arrived)
		l.reschedule(now, at)
	}
	return arrived
}
