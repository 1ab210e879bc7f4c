package policy

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/minheap"
)

// conservative is conservative backfilling (Mu'alem and Feitelson, 2001). Every
// task is promised the earliest start that delays no earlier promise. When a task
// ends early, each waiting one, in queue order, moves as early as it then can.
// Only a task that outruns its estimate can break a promise.
type conservative struct {
	cores
	plan profile
	// promised is in queue order; unplanned tasks wait for a promise.
	promised  []promise
	unplanned minheap.Heap
	// plannedEnd is when the plan has each running task end, and plannedEnds the
	// same in order. Entries of tasks that have ended are skipped.
	plannedEnd  map[int32]float64
	plannedEnds minheap.Heap
	gainedTime  bool
	nextStart   float64
}

type promise struct {
	minheap.Item
	start, seconds float64
	cores          int32
}

func (p *conservative) Reset(site Site) {
	p.reset(site)
	p.plan = append(p.plan[:0], step{free: p.free})
	p.promised, p.unplanned, p.plannedEnds = p.promised[:0], p.unplanned[:0], p.plannedEnds[:0]
	p.plannedEnd, p.gainedTime, p.nextStart = map[int32]float64{}, false, math.Inf(1)
}

func (p *conservative) Add(_ float64, task int32) { p.unplanned.Push(p.queued(task)) }

func (p *conservative) Wake(now float64) {
	p.plan.forget(now)
	for _, id := range p.endDue(now) {
		if end := p.plannedEnd[id]; end > now {
			p.plan.change(now, end, p.task(id).Cores)
			p.gainedTime = true
		}
		delete(p.plannedEnd, id)
		p.task(id).ticket = 0
	}
}

func (p *conservative) Pass(now float64) float64 {
	p.plan.forget(now)
	if p.extendOverdue(now) {
		p.replan(now)
	} else if p.gainedTime {
		p.compress()
	}
	p.gainedTime = false
	for {
		for len(p.unplanned) > 0 && (p.Reservations == 0 || len(p.promised) < p.Reservations) {
			p.promise(p.unplanned.Pop())
		}
		if p.nextStart > now {
			return min(p.running.Least(), p.nextStart)
		}
		p.startDue(now)
	}
}

func (p *conservative) promise(item minheap.Item) {
	t := p.task(item.ID)
	added := promise{Item: item, seconds: t.Expected, cores: t.Cores}
	p.reserve(&added, p.plan.earliest(added.cores, added.seconds, math.Inf(1)))
	at := len(p.promised)
	for at > 0 && item.Before(p.promised[at-1].Item) {
		at--
	}
	p.promised = slices.Insert(p.promised, at, added)
}

func (p *conservative) reserve(waiting *promise, start float64) {
	waiting.start, p.nextStart = start, min(p.nextStart, start)
	p.plan.change(start, endOf(start, waiting.seconds), -waiting.cores)
}

func (p *conservative) compress() {
	for i := range p.promised {
		waiting := &p.promised[i]
		if start := p.plan.earliest(waiting.cores, waiting.seconds, waiting.start); start < waiting.start {
			p.plan.change(waiting.start, endOf(waiting.start, waiting.seconds), waiting.cores)
			p.reserve(waiting, start)
		}
	}
}

func (p *conservative) startDue(now float64) {
	p.nextStart = math.Inf(1)
	kept := p.promised[:0]
	for _, waiting := range p.promised {
		if waiting.start > now {
			kept, p.nextStart = append(kept, waiting), min(p.nextStart, waiting.start)
			continue
		}
		p.start(now, waiting.ID)
		p.planEnd(waiting.ID, endOf(now, waiting.seconds))
	}
	p.promised = kept
}

func (p *conservative) planEnd(id int32, end float64) {
	p.plannedEnd[id] = end
	p.plannedEnds.Push(minheap.Item{Key: end, Tie: p.task(id).ticket, ID: id})
}

// extendOverdue expects each task that has outrun the plan to take as long again.
func (p *conservative) extendOverdue(now float64) (found bool) {
	for p.plannedEnds.Least() <= now {
		if item := p.plannedEnds.Pop(); p.task(item.ID).ticket == item.Tie {
			p.planEnd(item.ID, endOf(now, now-p.task(item.ID).Start))
			found = true
		}
	}
	return found
}

// replan makes every promise anew, in the order of the old ones.
func (p *conservative) replan(now float64) {
	p.plan, p.nextStart = append(p.plan[:0], step{from: now, free: int32(p.Cores)}), math.Inf(1)
	for _, item := range p.running {
		p.plan.change(now, p.plannedEnd[item.ID], -p.task(item.ID).Cores)
	}
	byStart := make([]*promise, len(p.promised))
	for i := range byStart {
		byStart[i] = &p.promised[i]
	}
	slices.SortStableFunc(byStart, func(a, b *promise) int { return cmp.Compare(a.start, b.start) })
	for _, waiting := range byStart {
		p.reserve(waiting, p.plan.earliest(waiting.cores, waiting.seconds, math.Inf(1)))
	}
}

func (p *conservative) Evict(now float64) {
	p.evictRunning(now)
	for _, waiting := range p.promised {
		p.Floor.Ended = append(p.Floor.Ended, waiting.ID)
	}
	for len(p.unplanned) > 0 {
		p.Floor.Ended = append(p.Floor.Ended, p.unplanned.Pop().ID)
	}
	p.Reset(p.Site)
}

func (p *conservative) Load() (busyCores, queued int) {
	return p.busy(), len(p.promised) + len(p.unplanned)
}
