package autogrouping

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// mostRechecks limits how many resources are looked at again to place one bundle.
const mostRechecks = 8

// goal is what a plan is judged by.
type goal struct {
	// overhead is the cost of a dispatch, and longest the most seconds that a
	// bundle of several jobs may compute.
	overhead, longest float64
	// rough says that much more work or more failures are to come, so a quick plan will do.
	rough bool
	// skipsLimits says that a limit on the bundles' size did not help a like batch, and is not worth trying.
	skipsLimits bool
}

// plan is bundles for all the jobs of a batch. Its times count from now.
type plan struct {
	batch   *batch
	bundles []bundle
	// total is the makespan plus the overhead, or never if jobs were left over.
	makespan, total float64
	// isLimited says that it was made with a limit on the bundles' size.
	isLimited bool
}

type bundle struct {
	selection
	size
	resource         *resource
	sent, start, end float64
	// after is the bundle before it on its core, or -1.
	after int
}

// planner makes plans for one state of the platform.
type planner struct {
	*platform
	goal
	// booked and free hold each resource's cores by when they are free, before and during a plan.
	booked, free []minheap.Heap[coreGroup]
	// outgoing is when each hop is free. returning is how long it carries the
	// results of the bundles that end at the deadline.
	outgoing, returning hopTimes
	// queue holds the resources by their rank when last looked at.
	queue minheap.Heap[int32]

	batch             *batch
	largest, deadline float64
	// typical is the bundle by which resources are ranked.
	typical size
	bundles []bundle
	// returns holds the bundles by when their results are ready.
	returns minheap.Heap[int32]
}

// coreGroup is cores that are free together, after a bundle of the plan or -1.
type coreGroup struct{ cores, after int32 }

func newPlanner(platform *platform, jobs int, goal goal) *planner {
	p := &planner{
		platform: platform, goal: goal,
		booked:   make([]minheap.Heap[coreGroup], len(platform.resources)),
		free:     make([]minheap.Heap[coreGroup], len(platform.resources)),
		outgoing: make(hopTimes, len(platform.busy)), returning: make(hopTimes, len(platform.busy)),
	}
	for i, r := range p.resources {
		for free, cores := range p.grid.Ledger().FreeTimes(r.number, jobs) {
			p.booked[i].Push(minheap.Item[coreGroup]{Key: free - p.grid.Now(), Value: coreGroup{int32(cores), -1}})
		}
	}
	return p
}

// try cuts a batch into bundles of at most largest MI that return by a deadline.
// The plan's bundles are valid until the next call.
func (p *planner) try(b *batch, largest, deadline float64) plan {
	p.reset(b, largest, deadline)
	for rest := (span{0, len(b.jobs)}); rest.length() > 0; {
		if len(p.queue) == 0 {
			return plan{total: never}
		}
		rest = p.fill(p.nextResource(), rest)
	}
	makespan := p.lastReturn()
	return plan{b, p.bundles, makespan, makespan + float64(p.overhead*float64(len(p.bundles))), largest < never}
}

func (p *planner) reset(b *batch, largest, deadline float64) {
	p.batch = b
	p.largest = largest
	p.deadline = deadline
	p.bundles = p.bundles[:0]
	p.queue = p.queue[:0]
	p.typical = b.total()
	if most := max(min(largest, p.longest*p.fastest), p.typical.mi/float64(len(b.jobs))); most < p.typical.mi {
		p.typical = p.typical.times(most / p.typical.mi)
	}
	p.typical = p.typical.onWire(b.bundleBytes)
	for hop, busy := range p.busy {
		p.outgoing[hop] = max(busy-p.grid.Now(), 0)
	}
	clear(p.returning)
	for i := range p.resources {
		p.free[i] = append(p.free[i][:0], p.booked[i]...)
		p.queue.Push(p.rank(i))
	}
}

// rank orders resources by when the typical bundle would return from them. Those that
// would miss the deadline follow, by how much of the bundle they have time for.
func (p *planner) rank(i int) minheap.Item[int32] {
	r, core := p.resources[i], p.free[i][0].Key
	sent := p.outgoing.departure(r.down, p.typical.in)
	_, end := r.run(p.typical, sent, core)
	back := end + r.up.Time(p.typical.out) + p.returning.latest(r.up)
	if begin := min(max(sent, core), p.deadline); back > p.deadline {
		back = p.deadline * (2 - (p.deadline-begin)/(back-begin))
	}
	return minheap.Item[int32]{Key: back, Tie: uint32(i), Value: int32(i)}
}

// nextResource takes the best resource off the queue. Ranks only get worse, so one that
// is first when looked at again is the best.
func (p *planner) nextResource() int {
	best := p.rank(int(p.queue.Pop().Value))
	for n := 0; n < mostRechecks && len(p.queue) > 0 && p.queue[0].Key < best.Key; n++ {
		other := p.rank(int(p.queue[0].Value))
		if other.Key < best.Key {
			best, other = other, best
		}
		p.queue.ReplaceLeast(other)
	}
	return int(best.Value)
}

// fill gives a resource's first free core a bundle, and returns the jobs that remain.
// A resource with no time for any job leaves the queue.
func (p *planner) fill(i int, rest span) span {
	r, core := p.resources[i], p.free[i][0]
	b := bundle{resource: r, after: int(core.Value.after)}
	deadline := p.deadline - p.returning.latest(r.up)
	largest := min(p.largest, p.longest*r.mips)
	full := false // whether the deadline ended the bundle, so that its core can take no other
	b.selection = p.batch.take(rest, func(c selection) bool {
		size := p.batch.sizeOf(c)
		if size.mi > largest && c.front.length()+c.back.length() > 1 {
			full = false
			return false
		}
		_, end := r.run(size, p.outgoing.departure(r.down, size.in), core.Key)
		if end+r.up.Time(size.out) > deadline {
			full = true
			return false
		}
		return true
	})
	if b.front.length()+b.back.length() == 0 {
		return rest
	}
	b.size = p.batch.sizeOf(b.selection)
	b.sent = p.outgoing.departure(r.down, b.in)
	b.start, b.end = r.run(b.size, b.sent, core.Key)
	p.outgoing.bookAhead(r.down, b.sent, b.in)
	p.bundles = append(p.bundles, b)
	p.free[i][0].Value.cores--
	if core.Value.cores == 1 {
		p.free[i].Pop()
	}
	if full {
		p.returning.book(r.up, 0, b.out)
	} else {
		freed := coreGroup{cores: 1, after: int32(len(p.bundles) - 1)}
		p.free[i].Push(minheap.Item[coreGroup]{Key: b.end, Tie: uint32(len(p.bundles)), Value: freed})
	}
	if len(p.free[i]) > 0 {
		p.queue.Push(p.rank(i))
	}
	return span{b.front.to, b.back.from}
}

// lastReturn sends the results back in the order in which they are ready.
func (p *planner) lastReturn() (last float64) {
	for i := range p.bundles {
		b := &p.bundles[i]
		last = max(last, b.end+b.resource.up.Time(b.out))
		if b.out > 0 && len(b.resource.up.hops) > 0 {
			p.returns.Push(minheap.Item[int32]{Key: b.end, Value: int32(i)})
		}
	}
	clear(p.returning)
	for len(p.returns) > 0 {
		b := &p.bundles[p.returns.Pop().Value]
		p.returning.book(b.resource.up, b.end, b.out)
		last = max(last, p.returning.latest(b.resource.up)+b.resource.up.Latency)
	}
	return last
}

// dispatches returns the bundles in order of sending. Where resources come and go,
// they stay at the broker as long as they can, so that they can still be replanned.
func (p plan) dispatches(g *model.Grid) []dispatch {
	dispatches := make([]dispatch, len(p.bundles))
	for i, b := range p.bundles {
		if g.Has(model.ChangingGrids) {
			b.sent = max(b.sent, b.start-float64(2*b.resource.down.Time(b.in)))
		}
		jobs := p.batch.jobsOf(b.selection)
		dispatches[i] = dispatch{at: g.Now() + b.sent, resource: b.resource, jobs: jobs, after: -1}
		if b.after >= 0 {
			dispatches[i].after = dispatches[b.after].jobs[0]
		}
	}
	slices.SortStableFunc(dispatches, func(a, b dispatch) int { return cmp.Compare(a.at, b.at) })
	return dispatches
}
