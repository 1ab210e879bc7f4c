package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func easyType() model.PolicyType {
	return model.PolicyType{
		Name: model.EASY,
		Help: "EASY backfilling: the first job that does not fit gets a reservation, " +
			"and later jobs start if by their estimates they do not delay it.",
		Params: []param.Param{orderParam()},
		Traits: backfillingTraits,
		New:    func(p param.Values) model.Policy { return &easy{order: orderOf(p)} },
	}
}

func backfillingTraits(p param.Values) model.PolicyTraits {
	return model.PolicyTraits{NeverPreempts: true, NeverStarves: orderOf(p) == byArrival, BytesPerJob: 230}
}

// easy is EASY backfilling (Lifka, 1995). Attempts start from the head of the queue
// until one does not fit. That one gets a reservation, worked out afresh on each
// pass, and later attempts start if by their estimates they do not delay it.
//
// The queue is also indexed by width, so a pass costs the number of widths that fit
// and not the length of the queue.
type easy struct {
	order order
	// queue keeps the entries of backfilled attempts until they reach its head.
	queue   minheap.Heap[model.AttemptID]
	waiting int
	// arrivals have come since the last pass, and are not in widths yet.
	arrivals     []ranked
	widths       []sameWidth
	treaps       treaps
	expectedEnds releases
}

// sameWidth is a treap of waiting attempts in queue order, valued by their estimates.
type sameWidth struct{ cores, root int32 }

func (p *easy) Schedule(c model.Cluster) {
	if p.waiting == 0 && len(p.arrivals) == 0 || c.AwaitsEnd() {
		return
	}
	for len(p.queue) > 0 {
		if head := p.queue[0]; isCurrent(c, head) {
			if !c.Fits(head.Value) {
				break
			}
			p.start(c, head)
		}
		p.queue.Pop()
	}
	p.indexArrivals(c)
	if p.waiting > 1 && p.widths[0].cores <= c.FreeCores() {
		p.backfill(c)
	}
}

// backfill starts what does not delay the head of the queue. The shadow time is when
// that should start, and the spare cores are those that it will not need then.
func (p *easy) backfill(c model.Cluster) {
	now := c.Now()
	lacking := c.Attempt(p.queue[0].Value).Demand.Cores - c.FreeCores()
	shadow, spare := p.expectedEnds.shadow(now, lacking)
	shadow = model.Padded(shadow)
	for {
		item, found := p.firstHarmless(now, shadow, c.FreeCores(), spare)
		if !found {
			return
		}
		if a := c.Attempt(item.Value); now+a.Estimate > shadow {
			spare -= a.Demand.Cores
		}
		p.start(c, item)
	}
}

// firstHarmless finds the first attempt that fits now and either ends by the shadow
// time or needs only spare cores.
func (p *easy) firstHarmless(now, shadow float64, free, spare int32) (first ranked, found bool) {
	for _, w := range p.widths {
		if w.cores > free {
			break
		}
		limit := shadow
		if w.cores <= spare {
			limit = math.Inf(1)
		}
		if item, ok := p.treaps.firstWithin(w.root, now, limit); ok && (!found || item.Before(first)) {
			first, found = item, true
		}
	}
	return first, found
}

func (p *easy) start(c model.Cluster, item ranked) {
	c.Start(item.Value)
	a := c.Attempt(item.Value)
	p.forget(item, a.Demand.Cores)
	p.expectedEnds.add(expectedEnd(a))
}

func expectedEnd(a model.Attempt) release {
	return release{Key: a.Start + a.Estimate, Tie: a.Sequence, Value: a.Demand}
}

func (p *easy) Queued(c model.Cluster, id model.AttemptID) {
	item := p.order.place(id, c.Attempt(id))
	p.queue.Push(item)
	p.arrivals = append(p.arrivals, item)
	p.waiting++
}

func (p *easy) Left(c model.Cluster, id model.AttemptID) {
	if a := c.Attempt(id); math.IsNaN(a.Start) {
		p.forget(p.order.place(id, a), a.Demand.Cores)
	} else {
		p.expectedEnds.remove(expectedEnd(a))
	}
}

func (p *easy) Down(c model.Cluster) []model.AttemptID {
	waiting := drain(c, &p.queue, nil)
	*p = easy{order: p.order}
	return waiting
}

func (p *easy) findWidth(cores int32) (at int, found bool) {
	for at < len(p.widths) && p.widths[at].cores < cores { // a pass scans them anyway
		at++
	}
	return at, at < len(p.widths) && p.widths[at].cores == cores
}

func (p *easy) indexArrivals(c model.Cluster) {
	for _, item := range p.arrivals {
		a := c.Attempt(item.Value)
		if a.Sequence != item.Tie {
			continue
		}
		at, found := p.findWidth(a.Demand.Cores)
		if !found {
			p.widths = slices.Insert(p.widths, at, sameWidth{cores: a.Demand.Cores})
		}
		p.widths[at].root = p.treaps.insert(p.widths[at].root, item, a.Estimate)
	}
	p.arrivals = p.arrivals[:0]
}

// forget takes an attempt that waits no more out of the count and the index.
func (p *easy) forget(item ranked, cores int32) {
	p.waiting--
	if len(p.arrivals) > 0 && item.Tie >= p.arrivals[0].Tie {
		return // it was not indexed yet
	}
	at, _ := p.findWidth(cores)
	p.widths[at].root = p.treaps.remove(p.widths[at].root, item)
	if p.widths[at].root == 0 {
		p.widths = slices.Delete(p.widths, at, at+1)
	}
}
