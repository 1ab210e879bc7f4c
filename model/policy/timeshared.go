package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// timeShared runs all tasks at once, each at the same share of a core. One
// virtual clock counts the service that each has had, so an event costs a heap
// operation however many tasks share.
type timeShared struct {
	Site
	// demand is the cores that the tasks would use if they could.
	demand int
	// served is the virtual clock, as of the time updated.
	served, updated float64
	// ends holds the value of served at which each task is complete, and kills
	// the time of each limit. Entries of tasks that have left are skipped.
	ends, kills minheap.Heap[int32]
	nextEnd     float64
	// nextMarks holds the value of served at which each timed task reaches its next mark.
	nextMarks minheap.Heap[int32]
	marks     map[int32]*Marks
}

func (p *timeShared) Reset(site Site) {
	*p = timeShared{Site: site, ends: p.ends[:0], kills: p.kills[:0], nextMarks: p.nextMarks[:0], marks: p.marks}
}

func (p *timeShared) advance(now float64) {
	seconds, before := p.Week.Usable(p.updated, now), p.served
	switch {
	case p.demand == 0:
		p.served, p.nextMarks = 0, p.nextMarks[:0] // keeps the clock small, and so precise
	case p.demand <= p.Cores:
		p.served += seconds
	default:
		p.served += seconds * float64(p.Cores) / float64(p.demand)
	}
	if len(p.nextMarks) > 0 {
		p.passMarks(before, now)
	}
	p.updated = now
}

// timeOf returns when the clock will have advanced this far since it was updated.
func (p *timeShared) timeOf(service float64) float64 {
	if p.demand > p.Cores {
		service = service * float64(p.demand) / float64(p.Cores)
	}
	return p.Week.After(p.updated, service)
}

func (p *timeShared) Add(now float64, id int32) {
	p.advance(now)
	t := &p.Floor.Tasks[id]
	// Until the task leaves, Used holds the clock at its start.
	t.Start = now
	t.Used = p.served
	t.ticket = p.Floor.ticket()
	p.demand += int(t.Cores)
	complete := p.served + t.Work/p.Speed
	if t.Limit <= largestTime {
		p.kills.Push(minheap.Item[int32]{Key: now + t.Limit, Tie: t.ticket, Value: id})
		if t.exceedsLimit(p.Speed) {
			complete = math.Inf(1)
		}
	}
	p.ends.Push(minheap.Item[int32]{Key: complete, Tie: t.ticket, Value: id})
}

const largestTime = 1e300

func (p *timeShared) Wake(now float64) {
	p.advance(now)
	if now >= p.nextEnd {
		p.served = p.ends[0].Key // the same but for rounding
	}
	for len(p.ends) > 0 && p.ends[0].Key <= p.served {
		if item := p.ends.Pop(); p.holds(item) {
			p.release(item.Value, p.Floor.Tasks[item.Value].Work/p.Speed)
		}
	}
	for len(p.kills) > 0 && p.kills[0].Key <= now {
		p.cutShort(p.kills.Pop())
	}
}

func (p *timeShared) holds(item minheap.Item[int32]) bool {
	return p.Floor.Tasks[item.Value].ticket == item.Tie
}

func (p *timeShared) release(id int32, used float64) {
	t := &p.Floor.Tasks[id]
	t.Used, t.ticket = used, 0
	p.demand -= int(t.Cores)
	p.Floor.Ended = append(p.Floor.Ended, id)
}

func (p *timeShared) cutShort(item minheap.Item[int32]) {
	if !p.holds(item) {
		return
	}
	t := &p.Floor.Tasks[item.Value]
	used, needed := min(p.served-t.Used, t.Limit), t.Work/p.Speed
	// A task that needs exactly its limit must not be killed by either clock's rounding.
	const lastBit = 0x1p-52
	if !t.exceedsLimit(p.Speed) && needed-used <= float64(lastBit*p.updated)+float64(model.Rounding*p.served) {
		used = needed
	}
	p.release(item.Value, used)
}

func (p *timeShared) Pass(now float64) float64 {
	for len(p.ends) > 0 && !p.holds(p.ends[0]) {
		p.ends.Pop()
	}
	for len(p.kills) > 0 && !p.holds(p.kills[0]) {
		p.kills.Pop()
	}
	p.nextEnd = p.timeOf(p.ends.Least() - p.served)
	if p.nextEnd < now {
		p.nextEnd = now
	}
	if len(p.kills) > 0 {
		return min(p.nextEnd, p.kills[0].Key)
	}
	return p.nextEnd
}

func (p *timeShared) Evict(now float64) {
	p.advance(now)
	for len(p.ends) > 0 {
		p.cutShort(p.ends.Pop())
	}
	p.Reset(p.Site)
}

func (p *timeShared) Load() (busyCores, queued int) { return min(p.demand, p.Cores), 0 }
