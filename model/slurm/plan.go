package slurm

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// plan holds the nodes that one pass of backfill has reserved. Its jobs ask about few distinct
// periods, so it keeps each answer, and adds to it only what has been reserved since.
type plan struct {
	machine      *nodes.Machine
	reservations []reservation
	words        []nodes.Word
	// moments are the times at which reservations begin or end, in order.
	moments []moment
	periods map[[2]uint64]*planned
	// These are memory, of which so many are in use.
	sets     []nodes.Set
	setsUsed int
	spare    []*planned
}

// reservation is one job's nodes, from one time until just before another.
type reservation struct {
	from, to float64
	words    []nodes.Word
}

type moment struct {
	time              float64
	beginning, ending nodes.Set
	// released counts the nodes that are ending and not beginning, and hint is the word in which some were last found.
	released, hint int
}

// planned is the nodes that are reserved at any moment of one period.
type planned struct {
	nodes nodes.Set
	count int
	// known counts the reservations that it has taken in.
	known int
	// findings are the forecast's, for a start at the beginning of the period.
	findings findings
}

func (p *plan) reset() {
	p.reservations, p.words, p.moments, p.setsUsed = p.reservations[:0], p.words[:0], p.moments[:0], 0
	clear(p.periods)
}

func (p *plan) newSet() nodes.Set {
	if p.setsUsed == len(p.sets) {
		p.sets = append(p.sets, p.machine.NewSet())
	}
	p.setsUsed++
	clear(p.sets[p.setsUsed-1])
	return p.sets[p.setsUsed-1]
}

func (p *plan) reserve(words []nodes.Word, from, to float64) {
	p.words = append(p.words, words...)
	p.reservations = append(p.reservations, reservation{from, to, p.words[len(p.words)-len(words):]})
	first := p.momentAt(from)
	for _, w := range words {
		first.released -= bits.OnesCount64(w.Bits & first.releasedIn(int(w.Index)))
		first.beginning[w.Index] |= w.Bits
	}
	last := p.momentAt(to)
	for _, w := range words {
		last.released += bits.OnesCount64(w.Bits &^ last.ending[w.Index] &^ last.beginning[w.Index])
		last.ending[w.Index] |= w.Bits
	}
}

func (m *moment) releasedIn(word int) uint64 { return m.ending[word] &^ m.beginning[word] }

// momentsBy counts the moments up to a time.
func (p *plan) momentsBy(time float64) (count int) {
	for most := len(p.moments); count < most; {
		if middle := (count + most) / 2; p.moments[middle].time <= time {
			count = middle + 1
		} else {
			most = middle
		}
	}
	return count
}

func (p *plan) momentAt(time float64) *moment {
	count := p.momentsBy(time)
	if count > 0 && p.moments[count-1].time == time {
		return &p.moments[count-1]
	}
	p.moments = slices.Insert(p.moments, count, moment{time: time, beginning: p.newSet(), ending: p.newSet()})
	return &p.moments[count]
}

// during returns what is reserved at any moment between two times, both included.
func (p *plan) during(from, to float64) *planned {
	key := [2]uint64{math.Float64bits(from), math.Float64bits(to)}
	found := p.periods[key]
	if found == nil {
		if len(p.periods) == len(p.spare) {
			p.spare = append(p.spare, new(planned))
		}
		found = p.spare[len(p.periods)]
		*found = planned{nodes: p.newSet()}
		p.periods[key] = found
	}
	for _, r := range p.reservations[found.known:] {
		if r.to > from && r.from <= to {
			found.count += found.nodes.AddWords(r.words)
		}
	}
	found.known = len(p.reservations)
	return found
}

// nextRelease returns when, after a time, one of some nodes next stops being reserved, or infinity.
func (p *plan) nextRelease(among nodes.Set, after float64) float64 {
	for at := p.momentsBy(after); at < len(p.moments); at++ {
		m := &p.moments[at]
		if m.released == 0 {
			continue
		}
		if m.releasedIn(m.hint)&among[m.hint] != 0 {
			return m.time
		}
		for word := range among {
			if m.releasedIn(word)&among[word] != 0 {
				m.hint = word
				return m.time
			}
		}
	}
	return math.Inf(1)
}
