package network

import "github.com/gridsweep/gridsweep/internal/minheap"

// route holds the flows between two places. They all get the same rate, so one
// virtual clock counts the bytes that each has been served.
type route struct {
	// flows is keyed by the value of served at which each ends.
	flows minheap.Removable[int32]
	// served holds at the time updated, and grows at rate.
	served, updated, rate float64
}

func (r *route) advance(now float64) {
	r.served += float64((now - r.updated) * r.rate)
	r.updated = now
}

func (r *route) add(now float64, f flow) (key float64) {
	if r.flows.Len() == 0 {
		r.served = 0 // keeps the clock small, and so precise
		r.updated = now
	}
	f.Key += r.served
	r.flows.Push(f)
	return f.Key
}

// left returns the bytes that the first flow still has to move.
func (r *route) left() float64 {
	if left := r.flows.First().Key - r.served; left > 0 {
		return left
	}
	return 0
}

// finishFirst ends the first flow and those that end with it.
func (r *route) finishFirst(now float64, arrived []int32) []int32 {
	r.served = r.flows.First().Key
	r.updated = now
	for r.flows.Len() > 0 && r.flows.First().Key <= r.served {
		arrived = append(arrived, r.flows.Pop().Value)
	}
	return arrived
}
