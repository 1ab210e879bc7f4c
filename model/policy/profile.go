package policy

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// profile is the number of free cores from now on, as steps in order of time.
// The last step lasts for ever, and neighbours differ. The steps are cut into
// blocks, none empty, so that a change to a long plan moves little.
type profile [][]step

type step struct {
	from float64
	free int32
}

const mostSteps = 256 // in a block

func (p *profile) reset(now float64, cores int32) {
	*p = append((*p)[:0], []step{{from: now, free: cores}})
}

// isLong reports whether a search is worth shortening.
func (p profile) isLong() bool { return len(p) > 1 }

// find returns the step that holds a time, or else the first.
func (p profile) find(time float64) (block, at int) {
	for high := len(p); high-block > 1; {
		if middle := (block + high) / 2; p[middle][0].from <= time {
			block = middle
		} else {
			high = middle
		}
	}
	steps := p[block]
	for high := len(steps); high-at > 1; {
		if middle := (at + high) / 2; steps[middle].from <= time {
			at = middle
		} else {
			high = middle
		}
	}
	return block, at
}

// forget drops the past.
func (p *profile) forget(now float64) {
	block, at := p.find(now)
	*p = (*p)[block:]
	(*p)[0] = (*p)[0][at:]
	(*p)[0][0].from = now
}

// change adds cores between two times that are not past, and returns the most that are then free there.
func (p *profile) change(from, to float64, cores int32) (most int32) {
	if from >= to {
		return 0
	}
	p.cut(to)
	firstBlock, first := p.cut(from)
	block, at := firstBlock, first
	for (*p)[block][at].from < to {
		(*p)[block][at].free += cores
		most = max(most, (*p)[block][at].free)
		at++
		if at == len((*p)[block]) {
			block, at = block+1, 0
		}
	}
	p.merge(block, at)
	p.merge(firstBlock, first)
	return most
}

// cut makes a step begin at a time, and returns it.
func (p *profile) cut(time float64) (block, at int) {
	block, at = p.find(time)
	steps := (*p)[block]
	if steps[at].from >= time {
		return block, at
	}
	steps = slices.Insert(steps, at+1, step{from: time, free: steps[at].free})
	(*p)[block] = steps
	if len(steps) <= mostSteps {
		return block, at + 1
	}
	(*p)[block] = steps[:mostSteps/2]
	*p = slices.Insert(*p, block+1, slices.Clone(steps[mostSteps/2:]))
	return p.find(time)
}

// merge removes a step that is like the one before it.
func (p *profile) merge(block, at int) {
	before := (*p)[block][:at]
	if at == 0 && block > 0 {
		before = (*p)[block-1]
	}
	if len(before) == 0 || before[len(before)-1].free != (*p)[block][at].free {
		return
	}
	(*p)[block] = slices.Delete((*p)[block], at, at+1)
	if len((*p)[block]) == 0 {
		*p = slices.Delete(*p, block, block+1)
	}
}

// earliest returns the first time from which the cores are free for the seconds
// given, but for rounding. The search begins at the step that holds notBefore. An
// attempt that already holds the cores from the time held need only get that far,
// and never goes later.
func (p profile) earliest(cores int32, seconds, notBefore, held float64) float64 {
	start, _ := p.search(cores, seconds, notBefore, held)
	return start
}

// search is earliest, and also returns a length that is above those of the gaps which it passed.
func (p profile) search(cores int32, seconds, notBefore, held float64) (start, longestGap float64) {
	start, end := held, held // until a step has room
	block, at := 0, 0
	if notBefore > 0 {
		block, at = p.find(notBefore)
	}
	for ; block < len(p); block, at = block+1, 0 {
		for _, s := range p[block][at:] {
			switch {
			case s.from >= end:
				return start, longestGap
			case s.free >= cores && start == held:
				start, end = s.from, min(endOf(s.from, seconds), held)
			case s.free >= cores || start == held:
			case model.Padded(s.from) >= endOf(start, seconds):
				return start, longestGap
			default:
				longestGap = minheap.Later(longestGap, model.Padded(model.Padded(s.from))-start)
				start, end = held, held
			}
		}
	}
	return start, longestGap
}

// endOf returns an attempt's end, which is a step's beginning if only rounding parts them.
func (p profile) endOf(start, seconds float64) float64 {
	exact := endOf(start, seconds)
	for end, time := exact, model.Padded(exact); ; time = math.Nextafter(end, 0) {
		block, at := p.find(time)
		from := p[block][at].from
		if from <= start || model.Padded(from) < exact {
			return end
		}
		end = from
		if at > 0 && model.Padded(p[block][at-1].from) < exact {
			return end
		}
	}
}

// endOf gives even an attempt of no length an instant of its own.
func endOf(start, seconds float64) float64 {
	if end := start + seconds; end > start {
		return end
	}
	return math.Nextafter(start, math.Inf(1))
}
