package network

import (
	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// links shares a flat platform whose broker has an unlimited link, so that each
// direction of each resource's link stands alone.
type links struct {
	// routes has those to the resources, then those from them.
	routes []limitedRoute
	ends   minheap.Indexed
}

// limitedRoute is a route with a link to itself.
type limitedRoute struct {
	route
	bandwidth float64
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

func (l *links) add(now float64, from, to int32, flow minheap.Item[int32]) {
	at := to
	if to == model.AtBroker {
		at = int32(len(l.routes)/2) + from
	}
	r := &l.routes[at]
	r.advance(now)
	r.add(now, flow)
	l.ends.Set(at, r.share(now))
}

// share divides the bandwidth among the flows, and returns when the first will end.
func (r *limitedRoute) share(now float64) float64 {
	flows := float64(len(r.flows))
	r.rate = r.bandwidth / flows
	return now + r.left()*flows/r.bandwidth // need not wait for the division above
}

func (l *links) next(float64) float64 { return l.ends.Least() }

func (l *links) finish(now float64, arrived []int32) []int32 {
	for l.ends.Least() <= now {
		at := l.ends.First()
		r := &l.routes[at]
		arrived = r.finishFirst(now, arrived)
		if len(r.flows) == 0 {
			l.ends.Clear(at)
		} else {
			l.ends.Set(at, r.share(now))
		}
	}
	return arrived
}
