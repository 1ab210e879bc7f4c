package cluster

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// The two clusters here repeat GridSim 5's arithmetic operation for operation,
// because the papers' printed digits include its rounding. Every event touches
// every running attempt, as it does there.

// gridSim is what the two have in common.
type gridSim struct {
	Config
	// running is in order of start.
	running []progress
	updated float64
	// wakeUps are never cancelled.
	wakeUps minheap.Heap[struct{}]
	// cores is nil if they are shared.
	cores *corePool
}

type progress struct {
	length, done float64
	id           attempt.ID
}

func (g *gridSim) Reset(config *Config) {
	g.Config = *config
	g.running = g.running[:0]
	g.updated = 0
	g.wakeUps = g.wakeUps[:0]
}

// start begins an attempt. GridSim has no limits, so one caps the attempt's work.
func (g *gridSim) start(now float64, id attempt.ID) (length float64) {
	a := g.Attempts.At(id)
	length = a.Work
	a.Reason = model.Completed
	if a.ExceedsLimit(g.Speed) {
		length = a.Limit * g.Speed
		a.Reason = model.OverLimit
	}
	a.Used = length / g.Speed
	if g.cores == nil {
		g.shareAllCores(id)
	} else {
		g.cores.take(g.Common, id, model.Demand{Cores: 1})
	}
	g.markStarted(now, id, a)
	g.running = append(g.running, progress{length: length, id: id})
	return length
}

func (g *gridSim) stop(id attempt.ID, reason model.Reason) {
	if g.cores != nil {
		g.cores.release(g.Common, id, model.Demand{Cores: 1})
	}
	g.markStopped(g.updated, id, g.Attempts.At(id), reason)
}

// workSinceUpdate returns what one core has done since the last event.
func (g *gridSim) workSinceUpdate(now float64) float64 {
	work := float64(g.Speed * g.Week.Usable(g.updated, now))
	g.updated = now
	return work
}

func (g *gridSim) stopFinished() {
	kept := g.running[:0]
	for _, p := range g.running {
		if p.length-p.done <= 0 {
			g.stop(p.id, g.Attempts.At(p.id).Reason)
		} else {
			kept = append(kept, p)
		}
	}
	g.running = kept
}

func (g *gridSim) stopEarly(p progress, reason model.Reason) {
	g.Attempts.At(p.id).Used = min(p.done, p.length) / g.Speed
	g.stop(p.id, reason)
}

func (g *gridSim) cancelRunning(id attempt.ID) {
	at := slices.IndexFunc(g.running, func(p progress) bool { return p.id == id })
	g.stopEarly(g.running[at], model.Cancelled)
	g.running = slices.Delete(g.running, at, at+1)
}

func (g *gridSim) evictRunning() {
	for _, p := range g.running {
		g.stopEarly(p, model.ResourceDown)
	}
}

func (g *gridSim) wakeAt(now, time float64) {
	// On a clock too large to count a second, waking now would never end.
	g.wakeUps.Push(minheap.Item[struct{}]{Key: max(time, math.Nextafter(now, math.Inf(1)))})
}

func (g *gridSim) dropWakeUpsUntil(now float64) {
	for g.wakeUps.Least() <= now {
		g.wakeUps.Pop()
	}
}

func (g *gridSim) Pass(float64) float64 { return g.wakeUps.Least() }

// timeOfProgress divides the time by length, since GridSim knows only the whole bundle.
func (g *gridSim) timeOfProgress(a *attempt.Attempt, seconds float64) float64 {
	return a.Start + float64((a.End-a.Start)*(seconds/a.Used))
}

// gridSimTime is GridSim's TimeShared: older attempts get the larger shares, and no
// forecast is under a second.
type gridSimTime struct{ gridSim }

func (c *gridSimTime) Add(now float64, id attempt.ID) {
	c.advance(now)
	c.start(now, id)
	c.forecast(now)
}

func (c *gridSimTime) Wake(now float64) {
	c.dropWakeUpsUntil(now)
	if now != c.updated {
		c.advance(now)
		c.forecast(now)
	}
}

// shares splits one core's work: the first attempts get the larger share.
func (c *gridSimTime) shares(work float64) (first int, larger, smaller float64) {
	cores := c.Resource.Cores
	perCore, extra := len(c.running)/cores, len(c.running)%cores
	if perCore == 0 {
		return len(c.running), work, work
	}
	return (cores - extra) * perCore, work / float64(perCore), work / float64(perCore+1)
}

func (c *gridSimTime) advance(now float64) {
	work := c.workSinceUpdate(now)
	if work == 0 {
		return
	}
	first, larger, smaller := c.shares(work)
	for i := range c.running[:first] {
		c.running[i].done += larger
	}
	for i := first; i < len(c.running); i++ {
		c.running[i].done += smaller
	}
}

func (c *gridSimTime) forecast(now float64) {
	c.stopFinished()
	if len(c.running) == 0 {
		return
	}
	first, larger, smaller := c.shares(c.Speed)
	seconds := min(leastLeft(c.running[:first])/larger, leastLeft(c.running[first:])/smaller)
	c.wakeAt(now, c.Week.After(now, max(seconds, 1)))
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

func (c *gridSimTime) Cancel(now float64, id attempt.ID) {
	c.advance(now)
	c.cancelRunning(id)
	c.forecast(now)
}

func (c *gridSimTime) Evict(now float64) {
	c.advance(now)
	c.evictRunning()
	c.Reset(&c.Config)
}

func (c *gridSimTime) Load() (busyCores, queued int) { return min(len(c.running), c.Resource.Cores), 0 }

// gridSimSpace is GridSim's SpaceShared: first come, first served, with each
// wake-up rounded up to the next whole second.
type gridSimSpace struct {
	gridSim
	ownCores corePool
	queue    attempt.List
}

func (c *gridSimSpace) Reset(config *Config) {
	c.gridSim.Reset(config)
	c.ownCores.reset(config)
	c.cores = &c.ownCores
	c.queue = attempt.List{}
}

func (c *gridSimSpace) Add(now float64, id attempt.ID) {
	c.advance(now)
	c.Attempts.At(id).Phase = attempt.Queued
	c.queue.Push(&c.Attempts, id)
	c.startQueued(now)
}

func (c *gridSimSpace) Wake(now float64) {
	c.dropWakeUpsUntil(now)
	c.advance(now)
	c.stopFinished()
	c.startQueued(now)
	// GridSim looks again every hour. For an attempt of centuries that would never end.
	const hour, longestWatched = 3600, 1e9
	if seconds := leastLeft(c.running) / c.Speed; seconds <= longestWatched {
		c.wakeAt(now, now+hour)
	} else if len(c.running) > 0 {
		c.wakeAt(now, c.Week.After(now, seconds))
	}
}

func (c *gridSimSpace) advance(now float64) {
	if work := c.workSinceUpdate(now); work > 0 {
		for i := range c.running {
			c.running[i].done += work
		}
	}
}

func (c *gridSimSpace) startQueued(now float64) {
	for len(c.running) < c.Resource.Cores && c.queue.Len() > 0 {
		id := c.queue.First()
		c.queue.Remove(&c.Attempts, id)
		length := c.start(now, id)
		c.wakeAt(now, c.Week.After(now, math.Floor(max(length/c.Speed, 1)+1)))
	}
}

func (c *gridSimSpace) stopQueued(id attempt.ID, reason model.Reason) {
	c.queue.Remove(&c.Attempts, id)
	c.markStopped(c.updated, id, c.Attempts.At(id), reason)
}

func (c *gridSimSpace) Cancel(now float64, id attempt.ID) {
	c.advance(now)
	if c.Attempts.At(id).Phase == attempt.Queued {
		c.stopQueued(id, model.Cancelled)
		return
	}
	c.cancelRunning(id)
	c.startQueued(now)
}

func (c *gridSimSpace) Evict(now float64) {
	c.advance(now)
	c.evictRunning()
	for c.queue.Len() > 0 {
		c.stopQueued(c.queue.First(), model.ResourceDown)
	}
	c.Reset(&c.Config)
}

func (c *gridSimSpace) Load() (busyCores, queued int) { return len(c.running), c.queue.Len() }
