package policy

import "github.com/gridsweep/gridsweep/internal/minheap"

// inOrder starts tasks from the head of the queue until one does not fit. It is
// the fcfs policy, and sjf when the shortest estimate comes first.
type inOrder struct {
	cores
	alwaysShortest bool
	// One of these is the queue, according to the order.
	arrivals fifo
	ranked   minheap.Heap[int32]
}

func (p *inOrder) Reset(site Site) {
	if p.alwaysShortest {
		site.Order = ShortestFirst
	}
	p.reset(site)
	p.arrivals.clear()
	p.ranked = p.ranked[:0]
}

func (p *inOrder) Add(now float64, task int32) {
	switch {
	case p.Order != ByArrival:
		p.ranked.Push(p.queued(task))
	case p.arrivals.size == 0 && p.task(task).Cores <= p.free:
		p.start(now, task) // nothing else in this instant can come before it
	default:
		p.arrivals.push(task)
	}
}

func (p *inOrder) Wake(now float64) { p.endDue(now) }

func (p *inOrder) Pass(now float64) float64 {
	for p.free > 0 && p.arrivals.size > 0 && p.task(p.arrivals.first()).Cores <= p.free {
		p.start(now, p.arrivals.pop())
	}
	if len(p.ranked) > 0 && p.awaitsEnd(now) {
		return p.running.Least()
	}
	for len(p.ranked) > 0 && p.task(p.ranked[0].Value).Cores <= p.free {
		p.start(now, p.ranked.Pop().Value)
	}
	return p.running.Least()
}

func (p *inOrder) Evict(now float64) {
	p.evictRunning(now)
	p.Floor.Ended = p.arrivals.drain(p.Floor.Ended)
	for len(p.ranked) > 0 {
		p.Floor.Ended = append(p.Floor.Ended, p.ranked.Pop().Value)
	}
	p.Reset(p.Site)
}

func (p *inOrder) Load() (busyCores, queued int) {
	return p.busy(), p.arrivals.size + len(p.ranked)
}
