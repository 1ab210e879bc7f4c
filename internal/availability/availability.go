// Package availability tracks when the cores of a resource will be free.
package availability

import (
	"iter"

	"github.com/gridsweep/gridsweep/internal/minheap"
)

// Cores knows when each of a resource's cores is free. It keeps cores that
// are free together as one group, so its size follows the jobs, not the cores.
type Cores struct {
	// groups are keyed by when they are free.
	groups minheap.Heap[coreCount]
	// frontier holds the groups that Groups may yield next.
	frontier minheap.Heap[groupIndex]
}

type (
	coreCount  int32
	groupIndex int32
)

// Clear removes every core.
func (c *Cores) Clear() { c.groups = c.groups[:0] }

// Add adds cores that are free from a time.
func (c *Cores) Add(cores int, free float64) {
	c.groups.Push(minheap.Item[coreCount]{Key: free, Value: coreCount(cores)})
}

// Take removes the cores that are free first and returns when the last of them is.
func (c *Cores) Take(cores int) (free float64) {
	for cores > 0 {
		first := &c.groups[0]
		free = first.Key
		if int(first.Value) > cores {
			first.Value -= coreCount(cores)
			break
		}
		cores -= int(c.groups.Pop().Value)
	}
	return free
}

// Advance has some cores of a group free earlier, by so many seconds. It takes a group
// of exactly that size whose time passes a test, and reports whether there was one.
func (c *Cores) Advance(cores int, seconds float64, matches func(free float64) bool) bool {
	for at, group := range c.groups {
		if int(group.Value) == cores && matches(group.Key) {
			group.Key -= seconds
			before := c.groups[:at] // a heap too, so Push moves the group up from its place
			before.Push(group)
			return true
		}
	}
	return false
}

// Free returns when this many cores are free, or all of them if there are fewer.
func (c *Cores) Free(cores int) float64 {
	if first := &c.groups[0]; cores <= int(first.Value) {
		return first.Key
	}
	return c.freeAcrossGroups(cores)
}

func (c *Cores) freeAcrossGroups(cores int) (free float64) {
	for time, count := range c.Groups() {
		free = time
		cores -= count
		if cores <= 0 {
			break
		}
	}
	return free
}

// Groups yields when each group is free and how many cores it has, earliest
// first. The loop must not call other methods.
func (c *Cores) Groups() iter.Seq2[float64, int] {
	return func(yield func(float64, int) bool) {
		c.frontier = append(c.frontier[:0], minheap.Item[groupIndex]{Key: c.groups[0].Key})
		for len(c.frontier) > 0 {
			at := int(c.frontier.Pop().Value)
			if !yield(c.groups[at].Key, int(c.groups[at].Value)) {
				return
			}
			for child := 2*at + 1; child <= 2*at+2 && child < len(c.groups); child++ {
				c.frontier.Push(minheap.Item[groupIndex]{Key: c.groups[child].Key, Value: groupIndex(child)})
			}
		}
	}
}
