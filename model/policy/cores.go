package policy

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// cores is what the space-sharing policies have in common: a task that starts
// has its cores to itself until it finishes or reaches its limit.
type cores struct {
	Site
	free int32
	// running is ordered by true end.
	running minheap.Heap[int32]
}

func (c *cores) reset(site Site) {
	*c = cores{Site: site, free: int32(site.Cores), running: c.running[:0]}
}

func (c *cores) task(id int32) *Task { return &c.Floor.Tasks[id] }

func (c *cores) start(now float64, id int32) { c.runUntil(c.begin(now, id), id) }

// begin marks a task as started, and returns when it will finish or be killed.
func (c *cores) begin(now float64, id int32) (end float64) {
	t := c.task(id)
	t.Start, t.Used = now, t.Work/c.Speed
	end = c.Week.After(now, t.Used)
	switch {
	case t.Limit > largestTime:
	case c.Week == nil && t.exceedsLimit(c.Speed):
		end, t.Used = now+t.Limit, t.Limit
	case c.Week != nil && (t.exceedsLimit(c.Speed) || c.Week.After(now, t.Used/model.Padded(1)) > now+t.Limit):
		end = now + t.Limit
		t.Used = min(c.Week.Usable(now, end), t.Limit)
	}
	return end
}

func (c *cores) runUntil(end float64, id int32) {
	c.free -= c.task(id).Cores
	if c.free < 0 {
		panic("self-check: a task was started on cores that are in use")
	}
	c.running.Push(minheap.Item[int32]{Key: end, Tie: c.Floor.ticket(), Value: id})
}

// awaitsEnd reports whether a task ends now but for rounding. A pass that chooses
// among tasks waits for it, as it would for any other end of the instant.
func (c *cores) awaitsEnd(now float64) bool {
	next := c.running.Least()
	return next > now && next <= model.Padded(now)
}

// endDue ends the tasks that are due, and returns them.
func (c *cores) endDue(now float64) []int32 {
	f, first := c.Floor, len(c.Floor.Ended)
	for len(c.running) > 0 && c.running[0].Key <= now {
		id := c.running.Pop().Value
		c.free += c.task(id).Cores
		f.Ended = append(f.Ended, id)
	}
	return f.Ended[first:]
}

func (c *cores) evictRunning(now float64) {
	for len(c.running) > 0 {
		id := c.running.Pop().Value
		c.task(id).Used = c.Week.Usable(c.task(id).Start, now)
		c.Floor.Ended = append(c.Floor.Ended, id)
	}
}

func (c *cores) busy() int { return c.Cores - int(c.free) }

// queued returns a task's entry in a queue kept in the site's order.
func (c *cores) queued(id int32) minheap.Item[int32] {
	t := c.task(id)
	t.ticket = c.Floor.ticket()
	return minheap.Item[int32]{Key: c.Order.rank(t), Tie: t.ticket, Value: id}
}
