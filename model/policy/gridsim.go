package policy

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
)

// The two policies here repeat GridSim 5's arithmetic operation for operation,
// because the papers' printed digits include its rounding. Every event touches
// every running task, as it does there.

// gridSim is what the two have in common.
type gridSim struct {
	Site
	// running is in order of start.
	running []progress
	updated float64
	// wakeUps are never cancelled.
	wakeUps minheap.Heap[int32]
}

type progress struct {
	length, done float64
	task         int32
}

func (g *gridSim) reset(site Site) {
	*g = gridSim{Site: site, running: g.running[:0], wakeUps: g.wakeUps[:0]}
}

// start begins a task. GridSim has no limits, so one caps the task's work.
func (g *gridSim) start(now float64, id int32) (length float64) {
	t := &g.Floor.Tasks[id]
	length = t.Work
	if t.exceedsLimit(g.Speed) {
		length = t.Limit * g.Speed
	}
	t.Start, t.Used = now, length/g.Speed
	g.running = append(g.running, progress{length: length, task: id})
	return length
}

// workSinceUpdate returns what one core has done since the last event.
func (g *gridSim) workSinceUpdate(now float64) float64 {
	work := float64(g.Speed * g.Week.Usable(g.updated, now))
	g.updated = now
	return work
}

func (g *gridSim) endFinished() {
	kept := g.running[:0]
	for _, p := range g.running {
		if p.length-p.done <= 0 {
			g.Floor.Ended = append(g.Floor.Ended, p.task)
		} else {
			kept = append(kept, p)
		}
	}
	g.running = kept
}

func (g *gridSim) wakeAt(now, time float64) {
	// On a clock too large to count a second, waking now would never end.
	g.wakeUps.Push(minheap.Item[int32]{Key: max(time, math.Nextafter(now, math.Inf(1)))})
}

func (g *gridSim) Pass(float64) float64 { return g.wakeUps.Least() }

func (g *gridSim) evictRunning() {
	for _, p := range g.running {
		g.Floor.Tasks[p.task].Used = min(p.done, p.length) / g.Speed
		g.Floor.Ended = append(g.Floor.Ended, p.task)
	}
}

// gridSimTime is GridSim's TimeShared: older tasks get the larger shares, and no
// forecast is under a second.
type gridSimTime struct{ gridSim }

func (p *gridSimTime) Reset(site Site) { p.reset(site) }

func (p *gridSimTime) Add(now float64, task int32) {
	p.advance(now)
	p.start(now, task)
	p.forecast(now)
}

func (p *gridSimTime) Wake(now float64) {
	for p.wakeUps.Least() <= now {
		p.wakeUps.Pop()
	}
	if now != p.updated {
		p.advance(now)
		p.forecast(now)
	}
}

// shares splits one core's work: the first tasks get the larger share.
func (p *gridSimTime) shares(work float64) (first int, larger, smaller float64) {
	perCore, extra := len(p.running)/p.Cores, len(p.running)%p.Cores
	if perCore == 0 {
		return len(p.running), work, work
	}
	return (p.Cores - extra) * perCore, work / float64(perCore), work / float64(perCore+1)
}

func (p *gridSimTime) advance(now float64) {
	work := p.workSinceUpdate(now)
	if work == 0 {
		return
	}
	first, larger, smaller := p.shares(work)
	for i := range p.running[:first] {
		p.running[i].done += larger
	}
	for i := first; i < len(p.running); i++ {
		p.running[i].done += smaller
	}
}

func (p *gridSimTime) forecast(now float64) {
	p.endFinished()
	if len(p.running) == 0 {
		return
	}
	first, larger, smaller := p.shares(p.Speed)
	seconds := min(leastLeft(p.running[:first])/larger, leastLeft(p.running[first:])/smaller)
	p.wakeAt(now, p.Week.After(now, max(seconds, 1)))
}

func leastLeft(running []progress) float64 {
	least := math.Inf(1)
	for _, p := range running {
		if left := p.length - p.done; left < least {
			least = left
		}
	}
	return least
}

func (p *gridSimTime) Evict(now float64) {
	p.advance(now)
	p.evictRunning()
	p.Reset(p.Site)
}

func (p *gridSimTime) Load() (busyCores, queued int) { return min(len(p.running), p.Cores), 0 }

// gridSimSpace is GridSim's SpaceShared: first come, first served, with each
// wake-up rounded up to the next whole second.
type gridSimSpace struct {
	gridSim
	queue fifo
}

func (p *gridSimSpace) Reset(site Site) {
	p.reset(site)
	p.queue.clear()
}

func (p *gridSimSpace) Add(now float64, task int32) {
	p.advance(now)
	p.queue.push(task)
	p.startQueued(now)
}

func (p *gridSimSpace) Wake(now float64) {
	for p.wakeUps.Least() <= now {
		p.wakeUps.Pop()
	}
	p.advance(now)
	p.endFinished()
	p.startQueued(now)
	// GridSim looks again every hour. For a task of centuries that would never end.
	const longestWatched = 1e9
	if seconds := leastLeft(p.running) / p.Speed; seconds <= longestWatched {
		p.wakeAt(now, now+hour)
	} else if len(p.running) > 0 {
		p.wakeAt(now, p.Week.After(now, seconds))
	}
}

func (p *gridSimSpace) advance(now float64) {
	if work := p.workSinceUpdate(now); work > 0 {
		for i := range p.running {
			p.running[i].done += work
		}
	}
}

func (p *gridSimSpace) startQueued(now float64) {
	for len(p.running) < p.Cores && p.queue.size > 0 {
		length := p.start(now, p.queue.pop())
		p.wakeAt(now, p.Week.After(now, math.Floor(max(length/p.Speed, 1)+1)))
	}
}

func (p *gridSimSpace) Evict(now float64) {
	p.advance(now)
	p.evictRunning()
	p.Floor.Ended = p.queue.drain(p.Floor.Ended)
	p.Reset(p.Site)
}

func (p *gridSimSpace) Load() (busyCores, queued int) { return len(p.running), p.queue.size }
