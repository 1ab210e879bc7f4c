// Package availability tracks when the cores of a resource will be free.
package availability

import (
	"iter"

	"github.com/gridsweep/gridsweep/internal/minheap"
)

// Cores knows when each of a resource's cores is free. It keeps cores that
// are free together as one group, so its size follows the jobs, not the cores.
type Cores struct {
	// groups have the time as Key and the number of cores as ID.
	groups, scratch minheap.Heap[int32]
}

// Clear removes every core.
func (p *Cores) Clear() { p.groups = p.groups[:0] }

// Add adds cores that are free from a time.
func (p *Cores) Add(cores int, free float64) {
	p.groups.Push(minheap.Item[int32]{Key: free, Value: int32(cores)})
}

// Take removes the cores that are free first and returns when the last of them is.
func (p *Cores) Take(cores int) (free float64) {
	for cores > 0 {
		first := &p.groups[0]
		free = first.Key
		if int(first.Value) > cores {
			first.Value -= int32(cores)
			break
		}
		cores -= int(p.groups.Pop().Value)
	}
	return free
}

// Free returns when this many cores are free, or all of them if there are fewer.
func (p *Cores) Free(cores int) float64 {
	if first := &p.groups[0]; cores <= int(first.Value) {
		return first.Key
	}
	return p.freeAcrossGroups(cores)
}

func (p *Cores) freeAcrossGroups(cores int) (free float64) {
	for time, count := range p.Groups() {
		free = time
		cores -= count
		if cores <= 0 {
			break
		}
	}
	return free
}

// Groups yields when each group is free and how many cores it has, earliest
// first. The loop must not use the pool.
func (p *Cores) Groups() iter.Seq2[float64, int] {
	return func(yield func(float64, int) bool) {
		p.scratch = append(p.scratch[:0], minheap.Item[int32]{Key: p.groups[0].Key})
		for len(p.scratch) > 0 {
			at := int(p.scratch.Pop().Value)
			if !yield(p.groups[at].Key, int(p.groups[at].Value)) {
				return
			}
			for child := 2*at + 1; child <= 2*at+2 && child < len(p.groups); child++ {
				p.scratch.Push(minheap.Item[int32]{Key: p.groups[child].Key, Value: int32(child)})
			}
		}
	}
}
