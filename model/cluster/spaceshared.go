package cluster

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// spaceShared carries out the choices of any policy. An attempt that starts has
// its cores to itself until it stops.
type spaceShared struct {
	Config
	// tracker is the policy, if it is one.
	tracker model.Tracker
	cores   corePool
	// nodes is nil for a pool.
	nodes *nodes.State
	queue attempt.List
	// running is ordered by true end, and then by start.
	running minheap.Removable[attempt.ID]
	// now is the time of the current call, and wakeUp what the policy last asked for.
	now, wakeUp float64
	// scheduling holds during the policy's Schedule.
	scheduling bool
	// wakeUpsAtOnce counts the requests for the present since the last start.
	wakeUpsAtOnce int
	// waited has what the policy has said of the waits of the attempts that are here.
	waited map[attempt.ID]model.ByCause
}

func (c *spaceShared) Reset(config *Config) {
	c.Config = *config
	c.tracker, _ = c.Policy.(model.Tracker)
	c.cores.reset(config)
	c.nodes = nil
	if machine := c.Resource.Nodes; machine != nil {
		c.nodes = machine.NewState()
	}
	c.queue = attempt.List{}
	c.running.Clear()
	c.now = 0
	c.wakeUp = math.Inf(1)
	c.scheduling = false
	c.wakeUpsAtOnce = 0
	c.waited = nil
}

func (c *spaceShared) Add(now float64, id attempt.ID) {
	c.now = now
	a := c.Attempts.At(id)
	if c.nodes != nil {
		c.findShape(id)
	}
	if c.Traits.StartsOnArrival && c.queue.Len() == 0 && c.fits(id, a) {
		c.planEnd(a)
		c.start(id, a)
		return
	}
	a.Phase = attempt.Queued
	a.Sequence = c.Attempts.NextSequence()
	c.queue.Push(&c.Attempts, id)
	if c.tracker != nil {
		c.tracker.Queued((*policyView)(c), id)
	}
}

// planEnd works out when, why and after how much work an attempt that starts now will stop.
func (c *spaceShared) planEnd(a *attempt.Attempt) {
	a.Used = a.Work / c.Speed
	a.End = c.Week.After(c.now, a.Used)
	a.Reason = model.Completed
	if a.HasLimit() {
		c.applyLimit(a)
	}
}

func (c *spaceShared) applyLimit(a *attempt.Attempt) {
	needed, killTime := a.Used, c.now+a.Limit
	slowedPastLimit := c.Week != nil && c.Week.After(c.now, needed/model.Padded(1)) > killTime
	if !a.ExceedsLimit(c.Speed) && !slowedPastLimit {
		return
	}
	a.End = killTime
	a.Used = a.Limit
	if c.Week != nil {
		a.Used = min(c.Week.Usable(c.now, killTime), a.Limit)
	}
	if a.Used < needed { // or else only the calendar's rounding said so
		a.Reason = model.OverLimit
	}
}

func (c *spaceShared) fits(id attempt.ID, a *attempt.Attempt) bool {
	return c.cores.fits(a.Demand) && (c.nodes == nil || c.fitsNodes(id))
}

func (c *spaceShared) start(id attempt.ID, a *attempt.Attempt) {
	if c.nodes == nil {
		c.cores.take(c.Common, id, a.Demand)
	} else {
		c.choosePlacement(id)
		c.takeNodes(id, a)
	}
	c.run(id, a)
}

// startInOrder starts attempts from the head of the queue until one does not fit.
func (c *spaceShared) startInOrder() {
	for c.cores.free > 0 && c.queue.Len() > 0 {
		id := c.queue.First()
		a := c.Attempts.At(id)
		if !c.fits(id, a) {
			return
		}
		c.queue.Remove(&c.Attempts, id)
		c.planEnd(a)
		c.start(id, a)
	}
}

func (c *spaceShared) release(id attempt.ID, a *attempt.Attempt) {
	c.cores.release(c.Common, id, a.Demand)
	if c.nodes != nil {
		c.nodes.Release(c.onNodes[id].placement)
	}
}

// run starts an attempt that has its cores.
func (c *spaceShared) run(id attempt.ID, a *attempt.Attempt) {
	c.wakeUpsAtOnce = 0
	c.markStarted(c.now, id, a)
	c.running.Push(runningItem(id, a))
}

func runningItem(id attempt.ID, a *attempt.Attempt) minheap.Item[attempt.ID] {
	return minheap.Item[attempt.ID]{Key: a.End, Tie: a.Sequence, Value: id}
}

func (c *spaceShared) Wake(now float64) {
	c.now = now
	for c.running.Least() <= now {
		id := c.running.Pop().Value
		a := c.Attempts.At(id)
		c.release(id, a)
		c.leave(id, a, a.Reason)
	}
}

func (c *spaceShared) Pass(now float64) float64 {
	hasChoice := c.queue.Len() > 0 && (c.cores.free > 0 || !c.Traits.NeverPreempts)
	if !hasChoice && c.tracker == nil {
		return c.running.Least()
	}
	c.now = now
	c.scheduling = true
	c.Policy.Schedule((*policyView)(c))
	c.scheduling = false
	next := minheap.Earlier(c.wakeUp, c.running.Least())
	c.wakeUp = math.Inf(1)
	return next
}

func (c *spaceShared) Cancel(now float64, id attempt.ID) {
	c.now = now
	c.leave(id, c.takeOut(id), model.Cancelled)
}

// takeOut takes an attempt out of the queue, or off its cores before its end.
func (c *spaceShared) takeOut(id attempt.ID) *attempt.Attempt {
	a := c.Attempts.At(id)
	if a.Phase == attempt.Queued {
		c.queue.Remove(&c.Attempts, id)
		return a
	}
	c.running.Remove(runningItem(id, a))
	c.release(id, a)
	a.Used = c.Week.Usable(a.Start, c.now)
	return a
}

func (c *spaceShared) leave(id attempt.ID, a *attempt.Attempt, reason model.Reason) {
	if c.tracker != nil {
		a.Phase, a.Reason = attempt.Stopped, reason
		wasScheduling := c.scheduling
		c.scheduling = false
		c.tracker.Left((*policyView)(c), id)
		c.scheduling = wasScheduling
	}
	if c.waited != nil {
		c.reportWait(id, a, reason)
	}
	c.markStopped(c.now, id, a, reason)
}

func (c *spaceShared) Evict(now float64) {
	c.now = now
	var waiting []attempt.ID
	if c.tracker != nil {
		waiting = c.tracker.Down((*policyView)(c))
	}
	clear(c.waited)
	evict := func(id attempt.ID) { c.markStopped(now, id, c.takeOut(id), model.ResourceDown) }
	for c.running.Len() > 0 {
		evict(c.running.First().Value)
	}
	for _, id := range waiting {
		if c.holds(id, attempt.Queued) {
			evict(id)
		}
	}
	for c.queue.Len() > 0 {
		evict(c.queue.First())
	}
}

// holds reports whether an attempt is at this resource, in a phase.
func (c *spaceShared) holds(id attempt.ID, phase attempt.Phase) bool {
	if !c.Attempts.Holds(id) {
		return false
	}
	a := c.Attempts.At(id)
	return a.Phase == phase && int(a.Resource) == c.Row
}

func (c *spaceShared) Load() (busyCores, queued int) {
	return c.Resource.Cores - int(c.cores.free), c.queue.Len()
}

func (c *spaceShared) timeOfProgress(a *attempt.Attempt, seconds float64) float64 {
	return c.Week.After(a.Start, seconds)
}
