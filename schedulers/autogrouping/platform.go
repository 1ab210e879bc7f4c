package autogrouping

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

var never = math.Inf(1)

// platform is the grid as the planner sees it.
type platform struct {
	grid *model.Grid
	// example is one of the jobs to be planned, or anyJob.
	example int
	// all has every resource that they fit, and resources those that are up, fastest first.
	all, resources []*resource
	// mips and cores are their sums.
	mips, cores, fastest float64
	// rounding is the time that a policy adds to a bundle, shared among all cores.
	rounding float64
	// busy covers the messages that have been sent.
	busy hopTimes
}

// resource is a resource of the grid that has cores, with its routes.
type resource struct {
	number int
	mips   float64
	policy string
	// down is the way from the broker, and up the way back.
	down, up route
}

// route is a path with those of its hops that messages compete for.
type route struct {
	model.Path
	hops []model.Hop
}

// hopTimes holds a time for each hop. The planner has the messages on a hop take
// turns, which ends the last of them when fair sharing would, and the rest sooner.
type hopTimes []float64

// anyJob is the example of jobs that fit every resource.
const anyJob = -1

func newPlatform(g *model.Grid, example int, busy hopTimes) *platform {
	p := &platform{grid: g, example: example, busy: busy}
	for r := range g.Resources() {
		if spec := g.Resource(r); spec.Cores > 0 && (example == anyJob || g.Fits(example, r)) {
			down, up := newRoute(g, model.AtBroker, r), newRoute(g, r, model.AtBroker)
			p.all = append(p.all, &resource{r, spec.MIPS, spec.Policy, down, up})
		}
	}
	slices.SortStableFunc(p.all, func(a, b *resource) int { return cmp.Compare(b.mips, a.mips) })
	p.refresh()
	return p
}

func newRoute(g *model.Grid, from, to int) route {
	r := route{Path: g.Path(from, to)}
	switch g.Network().Model {
	case model.Fair:
		r.hops = g.Routes().AppendHops(nil, from, to)
	case model.Serial: // one channel each way, which a message holds at the speed of its path
		r.hops = []model.Hop{{Bandwidth: r.Bandwidth}}
		if to == model.AtBroker {
			r.hops[0].ID = 1
		}
	}
	r.hops = slices.DeleteFunc(r.hops, func(h model.Hop) bool { return h.Bandwidth == never })
	return r
}

func (p *platform) isUp(r *resource) bool {
	return p.grid.Up(r.number) && (p.example == anyJob || p.grid.CanRun(p.example, r.number))
}

// refresh finds the resources that are up.
func (p *platform) refresh() {
	p.resources = p.resources[:0]
	p.mips = 0
	p.cores = 0
	p.fastest = 0
	p.rounding = 0
	for _, r := range p.all {
		if cores := float64(p.grid.Resource(r.number).Cores); p.isUp(r) {
			p.resources = append(p.resources, r)
			p.mips += float64(cores * r.mips)
			p.cores += cores
			p.fastest = max(p.fastest, r.mips)
		}
	}
	for _, r := range p.resources {
		p.rounding = max(p.rounding, r.typicalRounding()/p.cores)
	}
}

// quickest returns the resource from which a bundle sent now would return first.
func (p *platform) quickest(bundle size) (best *resource) {
	ledger := p.grid.Ledger()
	now := p.grid.Now()
	first := never
	for _, r := range p.resources {
		seconds := bundle.mi / r.mips
		if now+seconds >= first {
			break
		}
		if free := ledger.Free(r.number, 1); free+seconds < first {
			_, end := r.run(bundle, max(now, p.busy.departure(r.down, bundle.in)), free)
			if back := end + r.up.Time(bundle.out); back < first {
				best, first = r, back
			}
		}
	}
	return best
}

// gatherUntil returns until when jobs can wait at no cost: no resource could take them
// yet. It counts half of a core's backlog, to leave time for the transfer.
func (p *platform) gatherUntil() float64 {
	ledger := p.grid.Ledger()
	now := p.grid.Now()
	until := never
	for _, r := range slices.Backward(p.resources) { // slow resources are the likeliest to be idle
		if link := p.busy.latest(r.down); link < until {
			until = min(until, max(link, float64((now+ledger.Free(r.number, 1))*0.5)))
		}
		if until <= now {
			break
		}
	}
	return until
}

// run returns when a bundle starts and stops computing.
func (r *resource) run(bundle size, sent, coreFree float64) (start, end float64) {
	start = max(sent+r.down.Time(bundle.in), coreFree)
	seconds := bundle.mi / r.mips
	switch { // GridSim looks at a job after a second or more, and may find it a rounding error short
	case r.policy == model.GridSimSpace:
		seconds = math.Floor(max(seconds, 1)) + 1
	case r.policy == model.GridSimTime && seconds < 1:
		seconds = 1
	case r.policy == model.GridSimTime:
		seconds++
	}
	return start, start + seconds
}

// typicalRounding returns about how many seconds the policy adds to a bundle.
func (r *resource) typicalRounding() float64 {
	switch r.policy {
	case model.GridSimSpace:
		return 1
	case model.GridSimTime:
		return 0.1
	}
	return 0
}

// latest returns the latest time of a route's hops.
func (t hopTimes) latest(r route) (latest float64) {
	for _, h := range r.hops {
		if t[h.ID] > latest {
			latest = t[h.ID]
		}
	}
	return latest
}

// departure returns when to send a message, so that it ends as its turn on each
// hop does. It shares a hop wider than its path with the messages before it.
func (t hopTimes) departure(r route, bytes float64) (at float64) {
	for _, h := range r.hops {
		if start := t[h.ID] + (bytes/h.Bandwidth - bytes/r.Bandwidth); start > at {
			at = start
		}
	}
	return at
}

// book adds a message that is sent at a time, or as soon after as each hop is free.
func (t hopTimes) book(r route, at, bytes float64) {
	for _, h := range r.hops {
		t[h.ID] = max(t[h.ID], at) + bytes/h.Bandwidth
	}
}

// bookAhead adds a message that is planned for a later time. Only the narrowest
// hops are taken until it ends; the wider ones can fit other messages before it.
func (t hopTimes) bookAhead(r route, at, bytes float64) {
	for _, h := range r.hops {
		if h.Bandwidth == r.Bandwidth {
			t[h.ID] = max(t[h.ID], at)
		}
		t[h.ID] += bytes / h.Bandwidth
	}
}
