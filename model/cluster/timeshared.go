package cluster

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// timeShared runs all attempts at once, each at the same share of a core. One
// virtual clock counts the service that each has had, so an event costs a heap
// operation however many attempts share.
type timeShared struct {
	Config
	cores int
	// demand is the cores that the attempts would use if they could.
	demand int
	// served is the virtual clock, as of the time updated.
	served, updated float64
	// ends holds the value of served at which each attempt is complete, bundledEnds
	// that at which each bundle's next job is, and kills the time of each limit.
	// Entries of attempts that have left are skipped.
	ends, bundledEnds, kills minheap.Heap[attempt.ID]
	nextEnd                  float64
}

type timedAttempt = minheap.Item[attempt.ID]

func (c *timeShared) Reset(config *Config) {
	c.Config = *config
	c.cores = config.Resource.Cores
	c.demand = 0
	c.served = 0
	c.updated = 0
	c.nextEnd = 0
	c.ends = c.ends[:0]
	c.bundledEnds = c.bundledEnds[:0]
	c.kills = c.kills[:0]
}

func (c *timeShared) advance(now float64) {
	seconds, before := c.Week.Usable(c.updated, now), c.served
	switch {
	case c.demand == 0:
		c.served = 0 // keeps the clock small, and so precise
		c.bundledEnds = c.bundledEnds[:0]
	case c.demand <= c.cores:
		c.served += seconds
	default:
		c.served += seconds * float64(c.cores) / float64(c.demand)
	}
	if len(c.bundledEnds) > 0 {
		c.timeBundledEnds(before, now)
	}
	c.updated = now
}

// timeOf returns when the clock will have advanced this far since it was updated.
func (c *timeShared) timeOf(service float64) float64 {
	if c.demand > c.cores {
		service = service * float64(c.demand) / float64(c.cores)
	}
	return c.Week.After(c.updated, service)
}

func (c *timeShared) Add(now float64, id attempt.ID) {
	c.advance(now)
	a := c.Attempts.At(id)
	a.ServedAtStart = c.served
	c.shareAllCores(id)
	c.markStarted(now, id, a)
	c.demand += int(a.Demand.Cores)
	complete := c.served + a.Work/c.Speed
	if a.HasLimit() {
		c.kills.Push(timedAttempt{Key: now + a.Limit, Tie: a.Sequence, Value: id})
		if a.ExceedsLimit(c.Speed) {
			complete = math.Inf(1)
		}
	}
	c.ends.Push(timedAttempt{Key: complete, Tie: a.Sequence, Value: id})
	if a.HasExtras() && c.Attempts.Extras(a).Bundle != nil {
		c.awaitBundledEnd(id, c.Attempts.Extras(a).Bundle)
	}
}

func (c *timeShared) awaitBundledEnd(id attempt.ID, bundle *attempt.Bundle) {
	if a, next := c.Attempts.At(id), len(bundle.Times); next < len(bundle.Seconds) {
		c.bundledEnds.Push(timedAttempt{Key: a.ServedAtStart + bundle.Seconds[next], Tie: a.Sequence, Value: id})
	}
}

// timeBundledEnds times those between the clock's last reading and its present one.
func (c *timeShared) timeBundledEnds(before, now float64) {
	for c.bundledEnds.Least() <= c.served {
		if item := c.bundledEnds.Pop(); c.holds(item) {
			bundle := c.Attempts.Extras(c.Attempts.At(item.Value)).Bundle
			bundle.Times = append(bundle.Times, min(c.timeOf(max(item.Key-before, 0)), now))
			c.awaitBundledEnd(item.Value, bundle)
		}
	}
}

func (c *timeShared) Wake(now float64) {
	c.advance(now)
	if now >= c.nextEnd {
		c.served = c.ends[0].Key // the same but for rounding
	}
	for len(c.ends) > 0 && c.ends[0].Key <= c.served {
		if item := c.ends.Pop(); c.holds(item) {
			c.stop(item.Value, c.Attempts.At(item.Value).Work/c.Speed, model.Completed)
		}
	}
	for len(c.kills) > 0 && c.kills[0].Key <= now {
		if item := c.kills.Pop(); c.holds(item) {
			c.kill(item.Value)
		}
	}
}

func (c *timeShared) holds(item timedAttempt) bool {
	return c.Attempts.At(item.Value).Sequence == item.Tie
}

func (c *timeShared) stop(id attempt.ID, used float64, reason model.Reason) {
	a := c.Attempts.At(id)
	a.Used = used
	c.demand -= int(a.Demand.Cores)
	c.markStopped(c.updated, id, a, reason)
}

func (c *timeShared) kill(id attempt.ID) {
	if used, isAll := c.usedSoFar(id); isAll {
		c.stop(id, used, model.Completed)
	} else {
		c.stop(id, used, model.OverLimit)
	}
}

// usedSoFar returns the service that an attempt has had, and whether that is all it
// needs. One that needs exactly its limit must not be killed by either clock's rounding.
func (c *timeShared) usedSoFar(id attempt.ID) (seconds float64, isAll bool) {
	const lastBit = 0x1p-52
	a := c.Attempts.At(id)
	used, needed := min(c.served-a.ServedAtStart, a.Limit), a.Work/c.Speed
	rounding := float64(lastBit*c.updated) + float64(model.Rounding*c.served)
	if !a.ExceedsLimit(c.Speed) && needed-used <= rounding {
		return needed, true
	}
	return used, false
}

func (c *timeShared) Pass(now float64) float64 {
	for len(c.ends) > 0 && !c.holds(c.ends[0]) {
		c.ends.Pop()
	}
	for len(c.kills) > 0 && !c.holds(c.kills[0]) {
		c.kills.Pop()
	}
	c.nextEnd = c.timeOf(c.ends.Least() - c.served)
	if c.nextEnd < now {
		c.nextEnd = now
	}
	if len(c.kills) > 0 {
		return min(c.nextEnd, c.kills[0].Key)
	}
	return c.nextEnd
}

func (c *timeShared) Cancel(now float64, id attempt.ID) {
	c.advance(now)
	used, _ := c.usedSoFar(id)
	c.stop(id, used, model.Cancelled)
}

func (c *timeShared) Evict(now float64) {
	c.advance(now)
	for len(c.ends) > 0 {
		if item := c.ends.Pop(); c.holds(item) {
			used, _ := c.usedSoFar(item.Value)
			c.stop(item.Value, used, model.ResourceDown)
		}
	}
	c.Reset(&c.Config)
}

func (c *timeShared) Load() (busyCores, queued int) { return min(c.demand, c.cores), 0 }

// timeOfProgress is asked only for an end that the bundle's own hid by rounding.
func (c *timeShared) timeOfProgress(a *attempt.Attempt, _ float64) float64 { return a.End }
