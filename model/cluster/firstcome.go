package cluster

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// FirstCome is a space-shared cluster that starts attempts in order of arrival. An attempt's start then
// depends only on those before it, so it can be worked out without a round for each arrival and end.
type FirstCome spaceShared

// AsFirstCome reports whether a cluster is one. It is not if it records cores, whose numbers
// depend on freeing each at its own time.
func AsFirstCome(c Cluster) (*FirstCome, bool) {
	s, ok := c.(*spaceShared)
	ok = ok && s.Traits.StartsOnArrival && s.Traits.StartsInOrder
	return (*FirstCome)(s), ok && s.tracker == nil && s.nodes == nil && !s.RecordsCores
}

// RunUntil does all that Add, Wake and Pass would do before a time, and returns when to Wake next.
// The arrivals are in order, and before that time.
func (f *FirstCome) RunUntil(before float64, arrivals []attempt.Arrival) (next float64) {
	c := (*spaceShared)(f)
	for c.queue.Len() > 0 && f.waitForCores(c.Attempts.At(c.queue.First()), before) {
		c.startInOrder()
	}
	for _, arrival := range arrivals {
		if c.queue.Len() == 0 {
			c.now = minheap.Later(c.now, arrival.Time)
			f.waitForCores(c.Attempts.At(arrival.ID), before)
		}
		c.Add(c.now, arrival.ID)
	}
	for c.running.Least() < before {
		f.stopFirst()
	}
	return c.running.Least()
}

// waitForCores stops only as many running attempts as make room, and reports whether enough end before a time.
func (f *FirstCome) waitForCores(a *attempt.Attempt, before float64) bool {
	for !f.cores.fits(a.Demand) {
		if f.running.Least() >= before {
			return false
		}
		f.stopFirst()
	}
	return true
}

func (f *FirstCome) stopFirst() {
	id := f.running.Pop().Value
	a := f.Attempts.At(id)
	f.now = minheap.Later(f.now, a.End)
	f.cores.release(f.Common, id, a.Demand)
	f.markStopped(a.End, id, a, a.Reason)
}
