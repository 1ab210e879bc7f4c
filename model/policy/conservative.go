package policy

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// conservative is conservative backfilling (Mu'alem and Feitelson, 2001). Every
// task is promised the earliest start that delays no earlier promise. When a task
// ends early, each waiting one, in queue order, moves as early as it then can.
// Only a task that outruns its estimate can break a promise.
type conservative struct {
	cores
	plan profile
	// known spares most of the search for a start while the plan only fills up.
	known lowerBounds
	// promised keeps the promises of started tasks until it is tidied. starts has
	// the index of each other one, by its start. Unplanned tasks wait for a promise.
	promised          []promise
	starts, unplanned minheap.Heap[int32]
	due               []promise
	// plannedEnd is when the plan has each running task end, and plannedEnds the
	// same in order. Entries of tasks that have ended are skipped.
	plannedEnd  map[int32]float64
	plannedEnds minheap.Heap[int32]
	gainedTime  bool
}

type promise struct {
	minheap.Item[int32]
	start, end, seconds float64
	cores               int32
	started             bool
}

func (p *conservative) Reset(site Site) {
	p.reset(site)
	p.plan.reset(0, p.free)
	p.promised = p.promised[:0]
	p.unplanned = p.unplanned[:0]
	p.plannedEnds = p.plannedEnds[:0]
	p.plannedEnd = map[int32]float64{}
	p.gainedTime = false
	p.starts = p.starts[:0]
	p.known = lowerBounds{}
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
		for len(p.unplanned) > 0 && (p.Reservations == 0 || len(p.starts) < p.Reservations) {
			p.promise(p.unplanned.Pop())
		}
		if p.starts.Least() > now {
			return min(p.running.Least(), p.starts.Least())
		}
		p.startDue(now)
	}
}

func (p *conservative) promise(item minheap.Item[int32]) {
	t := p.task(item.Value)
	added := promise{Item: item, seconds: t.Expected, cores: t.Cores}
	p.reserveEarliest(&added)
	p.starts.Push(minheap.Item[int32]{Key: added.start, Value: int32(len(p.promised))})
	p.promised = append(p.promised, added)
}

func (p *conservative) reserveEarliest(waiting *promise) {
	if !p.plan.isLong() {
		p.reserve(waiting, p.plan.earliest(waiting.cores, waiting.seconds, 0, math.Inf(1)))
		return
	}
	notBefore := p.known.of(waiting.cores, waiting.seconds)
	p.reserve(waiting, p.plan.earliest(waiting.cores, waiting.seconds, notBefore, math.Inf(1)))
	p.known.add(waiting.cores, waiting.seconds, waiting.start)
}

func (p *conservative) reserve(waiting *promise, start float64) {
	waiting.start, waiting.end = start, p.plan.endOf(start, waiting.seconds)
	p.plan.change(start, waiting.end, -waiting.cores)
}

// tidy leaves the promises of the waiting tasks, in queue order.
func (p *conservative) tidy() {
	p.promised = slices.DeleteFunc(p.promised, func(made promise) bool { return made.started })
	if p.Order != ByArrival {
		slices.SortFunc(p.promised, byQueueOrder)
	}
}

func byQueueOrder(a, b promise) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Tie, b.Tie))
}

func (p *conservative) listStarts() {
	p.starts = p.starts[:0]
	for i := range p.promised {
		p.starts.Push(minheap.Item[int32]{Key: p.promised[i].start, Value: int32(i)})
	}
}

func (p *conservative) compress() {
	p.tidy()
	clear(p.known)
	for i := range p.promised {
		waiting := &p.promised[i]
		if start := p.plan.earliest(waiting.cores, waiting.seconds, 0, waiting.start); start < waiting.start {
			p.plan.change(waiting.start, waiting.end, waiting.cores)
			p.reserve(waiting, start)
		}
	}
	p.listStarts()
}

func (p *conservative) startDue(now float64) {
	for p.due = p.due[:0]; p.starts.Least() <= now; {
		waiting := &p.promised[p.starts.Pop().Value]
		waiting.started = true
		p.due = append(p.due, *waiting)
	}
	slices.SortFunc(p.due, byQueueOrder)
	for _, due := range p.due {
		end := p.begin(now, due.Value)
		if end > now && end <= model.Padded(due.end) && due.end <= model.Padded(end) {
			end = due.end // rounding makes it neither early nor late
		}
		p.runUntil(end, due.Value)
		p.planEnd(due.Value, due.end)
	}
	if len(p.promised) > 2*len(p.starts) {
		p.tidy()
		p.listStarts()
	}
}

func (p *conservative) planEnd(id int32, end float64) {
	p.plannedEnd[id] = end
	p.plannedEnds.Push(minheap.Item[int32]{Key: end, Tie: p.task(id).ticket, Value: id})
}

// extendOverdue expects each task that has outrun the plan to take as long again.
func (p *conservative) extendOverdue(now float64) (found bool) {
	for p.plannedEnds.Least() <= now {
		if item := p.plannedEnds.Pop(); p.task(item.Value).ticket == item.Tie {
			p.planEnd(item.Value, endOf(now, now-p.task(item.Value).Start))
			found = true
		}
	}
	return found
}

// replan makes every promise anew, in the order of the old ones.
func (p *conservative) replan(now float64) {
	p.tidy()
	clear(p.known)
	p.plan.reset(now, int32(p.Cores))
	for _, item := range p.running {
		p.plan.change(now, p.plannedEnd[item.Value], -p.task(item.Value).Cores)
	}
	byStart := make([]*promise, len(p.promised))
	for i := range byStart {
		byStart[i] = &p.promised[i]
	}
	slices.SortStableFunc(byStart, func(a, b *promise) int { return cmp.Compare(a.start, b.start) })
	for _, waiting := range byStart {
		p.reserveEarliest(waiting)
	}
	p.listStarts()
}

func (p *conservative) Evict(now float64) {
	p.evictRunning(now)
	p.tidy()
	for _, waiting := range p.promised {
		p.Floor.Ended = append(p.Floor.Ended, waiting.Value)
	}
	for len(p.unplanned) > 0 {
		p.Floor.Ended = append(p.Floor.Ended, p.unplanned.Pop().Value)
	}
	p.Reset(p.Site)
}

func (p *conservative) Load() (busyCores, queued int) {
	return p.busy(), len(p.starts) + len(p.unplanned)
}
