package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// easy is EASY backfilling (Lifka, 1995). Tasks start from the head of the queue
// until one does not fit. That one gets a reservation, worked out afresh on each
// pass, and later tasks start if by their estimates they do not delay it.
//
// The queue is also kept by width, so a pass costs the number of widths that fit
// and not the length of the queue.
type easy struct {
	cores
	// queue keeps the entries of backfilled tasks until they reach its head.
	queue   minheap.Heap[int32]
	waiting int
	// fresh tasks have arrived since the last pass and are not in widths yet.
	fresh        []minheap.Item[int32]
	widths       []sameWidth
	trees        forest
	expectedEnds releases
}

// sameWidth is a tree of waiting tasks in queue order, valued by their estimates.
type sameWidth struct{ cores, tree int32 }

func (p *easy) Reset(site Site) {
	p.reset(site)
	p.trees.reset()
	p.queue = p.queue[:0]
	p.fresh = p.fresh[:0]
	p.widths = p.widths[:0]
	p.waiting = 0
	p.expectedEnds.clear()
}

func (p *easy) Add(_ float64, task int32) {
	item := p.queued(task)
	p.queue.Push(item)
	p.fresh = append(p.fresh, item)
	p.waiting++
}

func (p *easy) Wake(now float64) {
	for _, id := range p.endDue(now) {
		p.expectedEnds.remove(p.expectedEnd(id))
	}
}

func (p *easy) expectedEnd(id int32) minheap.Item[int32] {
	t := p.task(id)
	return minheap.Item[int32]{Key: t.Start + t.Expected, Tie: t.ticket, Value: t.Cores}
}

func (p *easy) isWaiting(item minheap.Item[int32]) bool { return p.task(item.Value).ticket == item.Tie }

func (p *easy) Pass(now float64) float64 {
	if p.awaitsEnd(now) {
		return p.running.Least()
	}
	for len(p.queue) > 0 {
		head := p.queue[0]
		if p.isWaiting(head) {
			if p.task(head.Value).Cores > p.free {
				break
			}
			p.launch(now, head)
		}
		p.queue.Pop()
	}
	for _, item := range p.fresh {
		if p.isWaiting(item) {
			p.index(item)
		}
	}
	p.fresh = p.fresh[:0]
	if p.waiting > 1 && p.widths[0].cores <= p.free {
		p.backfill(now)
	}
	return p.running.Least()
}

func (p *easy) backfill(now float64) {
	shadow, spare := p.expectedEnds.shadow(now, p.task(p.queue[0].Value).Cores-p.free)
	shadow = model.Padded(shadow)
	for {
		item, found := p.firstHarmless(now, shadow, spare)
		if !found {
			return
		}
		if t := p.task(item.Value); now+t.Expected > shadow {
			spare -= t.Cores
		}
		p.launch(now, item)
	}
}

// firstHarmless finds the first task that fits now and either ends by the shadow
// time or needs only spare cores.
func (p *easy) firstHarmless(now, shadow float64, spare int32) (first minheap.Item[int32], found bool) {
	for _, w := range p.widths {
		if w.cores > p.free {
			break
		}
		limit := shadow
		if w.cores <= spare {
			limit = math.Inf(1)
		}
		if item, ok := p.trees.firstWithin(w.tree, now, limit); ok && (!found || item.Before(first)) {
			first, found = item, true
		}
	}
	return first, found
}

func (p *easy) findWidth(cores int32) (at int, found bool) {
	for at < len(p.widths) && p.widths[at].cores < cores { // a pass scans them anyway
		at++
	}
	return at, at < len(p.widths) && p.widths[at].cores == cores
}

func (p *easy) index(item minheap.Item[int32]) {
	t := p.task(item.Value)
	at, found := p.findWidth(t.Cores)
	if !found {
		p.widths = slices.Insert(p.widths, at, sameWidth{cores: t.Cores})
	}
	p.widths[at].tree = p.trees.insert(p.widths[at].tree, item, t.Expected)
}

func (p *easy) launch(now float64, item minheap.Item[int32]) {
	t := p.task(item.Value)
	if indexed := len(p.fresh) == 0 || item.Tie < p.fresh[0].Tie; indexed {
		at, _ := p.findWidth(t.Cores)
		p.widths[at].tree = p.trees.remove(p.widths[at].tree, item)
		if p.widths[at].tree == 0 {
			p.widths = slices.Delete(p.widths, at, at+1)
		}
	}
	p.waiting--
	p.start(now, item.Value)
	t.ticket = p.Floor.ticket()
	p.expectedEnds.add(p.expectedEnd(item.Value))
}

func (p *easy) Evict(now float64) {
	p.evictRunning(now)
	for len(p.queue) > 0 {
		if item := p.queue.Pop(); p.isWaiting(item) {
			p.Floor.Ended = append(p.Floor.Ended, item.Value)
		}
	}
	p.Reset(p.Site)
}

func (p *easy) Load() (busyCores, queued int) { return p.busy(), p.waiting }
