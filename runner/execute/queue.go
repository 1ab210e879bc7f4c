package execute

import (
	"sync"
	"sync/atomic"
)

// queue hands out the numbers 0..n-1. Each worker has a stretch of them, as
// neighbouring runs are the cheapest to expand. One that runs out takes half of
// the longest stretch left, so none idles while any run has yet to start.
type queue struct {
	stretches []stretch
	stealing  sync.Mutex
}

// stretch holds its next number and its end in one word, alone in a cache line.
type stretch struct {
	bounds atomic.Uint64
	_      [120]byte
}

func join(next, end uint32) uint64           { return uint64(end)<<32 | uint64(next) }
func split(bounds uint64) (next, end uint32) { return uint32(bounds), uint32(bounds >> 32) }

func newQueue(n, workers int) *queue {
	q := &queue{stretches: make([]stretch, workers)}
	for w := range workers {
		q.stretches[w].bounds.Store(join(uint32(n*w/workers), uint32(n*(w+1)/workers)))
	}
	return q
}

// take returns a worker's next number, or false if none is left.
func (q *queue) take(worker int) (int, bool) {
	own := &q.stretches[worker].bounds
	for {
		bounds := own.Load()
		next, end := split(bounds)
		if next == end {
			return q.steal(worker)
		}
		if own.CompareAndSwap(bounds, join(next+1, end)) {
			return int(next), true
		}
	}
}

func (q *queue) steal(thief int) (int, bool) {
	q.stealing.Lock()
	defer q.stealing.Unlock()
	for {
		var victim *stretch
		var next, end uint32
		for w := range q.stretches {
			if n, e := split(q.stretches[w].bounds.Load()); e-n > end-next {
				victim = &q.stretches[w]
				next = n
				end = e
			}
		}
		if victim == nil {
			return 0, false
		}
		middle := next + (end-next)/2
		if victim.bounds.CompareAndSwap(join(next, end), join(next, middle)) {
			q.stretches[thief].bounds.Store(join(middle+1, end))
			return int(middle), true
		}
	}
}
