package slurm

import (
	"math"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// plan holds the nodes that one pass of backfill has reserved, as steps in order of time.
// The last step reserves nothing, and lasts for ever.
type plan struct {
	steps []step
	// sets is the memory for the steps, of which so many are in use.
	sets []nodes.Set
	used int
}

type step struct {
	from     float64
	reserved nodes.Set
}

func (p *plan) reset(now float64, none nodes.Set) {
	p.used = 0
	p.steps = append(p.steps[:0], step{now, p.copyOf(none)})
}

func (p *plan) copyOf(set nodes.Set) nodes.Set {
	if p.used == len(p.sets) {
		p.sets = append(p.sets, make(nodes.Set, len(set)))
	}
	p.used++
	copy(p.sets[p.used-1], set)
	return p.sets[p.used-1]
}

// find returns the step that holds a time, or else the first.
func (p *plan) find(time float64) int {
	return sort.Search(len(p.steps)-1, func(i int) bool { return p.steps[i+1].from > time })
}

// cut makes a step begin at a time that is not past, and returns it.
func (p *plan) cut(time float64) int {
	at := p.find(time)
	if p.steps[at].from >= time {
		return at
	}
	p.steps = slices.Insert(p.steps, at+1, step{time, p.copyOf(p.steps[at].reserved)})
	return at + 1
}

func (p *plan) reserve(set nodes.Set, from, to float64) {
	for first, end := p.cut(from), p.cut(to); first < end; first++ {
		p.steps[first].reserved.AddAll(set)
	}
}

// addReserved adds to a set the nodes that are reserved at any moment between two times, both included.
func (p *plan) addReserved(set nodes.Set, from, to float64) {
	for at := p.find(from); at < len(p.steps)-1 && p.steps[at].from <= to; at++ {
		set.AddAll(p.steps[at].reserved)
	}
}

// collides reports whether any of some nodes is reserved from one time until just before another.
func (p *plan) collides(set nodes.Set, from, to float64) bool {
	for at := p.find(from); at < len(p.steps) && p.steps[at].from < to; at++ {
		if p.steps[at].reserved.Overlaps(set) {
			return true
		}
	}
	return false
}

// nextRelease returns when, after a time, one of some nodes next stops being reserved, or infinity.
func (p *plan) nextRelease(among nodes.Set, after float64) float64 {
	for at := p.find(after) + 1; at < len(p.steps); at++ {
		before, then := p.steps[at-1].reserved, p.steps[at].reserved
		for i, word := range among {
			if word&before[i]&^then[i] != 0 {
				return p.steps[at].from
			}
		}
	}
	return math.Inf(1)
}
