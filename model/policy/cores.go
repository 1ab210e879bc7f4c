package policy

import "github.com/gridsweep/gridsweep/model/minheap"

// cores is what the space-sharing policies have in common: a task that starts
// has its cores to itself until it finishes or reaches its limit.
type cores struct {
	Site
	free int32
	// running is ordered by true end.
	running minheap.Heap
}

func (c *cores) reset(site Site) {
	*c = cores{Site: site, free: int32(site.Cores), running: c.running[:0]}
}

func (c *cores) task(id int32) *Task { return &c.Floor.Tasks[id] }

func (c *cores) start(now float64, id int32) {
	t := c.task(id)
	t.Start, t.Used = now, t.Work/c.Speed
	end := c.Week.After(now, t.Used)
	if end > now+t.Limit {
		end = now + t.Limit
		t.Used = t.Limit
		if c.Week != nil {
			t.Used = c.Week.Usable(now, end)
		}
	}
	c.free -= t.Cores
	c.running.Push(minheap.Item{Key: end, Tie: c.Floor.ticket(), ID: id})
}

// endDue ends the tasks that are due, and returns them.
func (c *cores) endDue(now float64) []int32 {
	f, first := c.Floor, len(c.Floor.Ended)
	for len(c.running) > 0 && c.running[0].Key <= now {
		id := c.running.Pop().ID
		c.free += c.task(id).Cores
		f.Ended = append(f.Ended, id)
	}
	return f.Ended[first:]
}

func (c *cores) evictRunning(now float64) {
	for len(c.running) > 0 {
		id := c.running.Pop().ID
		c.task(id).Used = c.Week.Usable(c.task(id).Start, now)
		c.Floor.Ended = append(c.Floor.Ended, id)
	}
}

func (c *cores) busy() int { return c.Cores - int(c.free) }

// queued returns a task's entry in a queue kept in the site's order.
func (c *cores) queued(id int32) minheap.Item {
	t := c.task(id)
	t.ticket = c.Floor.ticket()
	return minheap.Item{Key: c.Order.rank(t), Tie: t.ticket, ID: id}
}
