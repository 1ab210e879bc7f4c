package analysis

import (
	"iter"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/stats"
)

// An entryRange is consecutive indexes into Groups.Rows: those of a cell, or of one scenario
// of it. A scenario's entries differ only in their replication.
type entryRange struct{ from, to int }

func (s entryRange) length() int { return s.to - s.from }

// pair is two runs' values in one scenario and replication.
type pair struct {
	ours, theirs          float64
	scenario, replication int32
	// ourEntry and theirEntry are the same where a value is paired with a constant.
	ourEntry, theirEntry int32
}

// paired is what two cells have in common.
type paired struct {
	// pairs is valid until the next pairing.
	pairs []pair
	// partial says that some run had no counterpart or no value.
	partial bool
	// obstacles says why the runs of some pair cannot be compared.
	obstacles Obstacle
}

func (a *Analysis) pooled() []*frame.Level { return a.Groups.Inner[:len(a.Groups.Inner)-1] }

func (a *Analysis) replication(entry int) int32 {
	return max(0, a.Groups.Inner[len(a.Groups.Inner)-1].Codes[entry])
}

// isDeterministic reports whether an entry's run is the same in every replication, and so was made once.
func (a *Analysis) isDeterministic(entry int) bool {
	return math.IsNaN(a.Results.Runs.Numbers("seed")[a.run(entry)])
}

// scenarioAt returns the scenario that starts at an entry and ends no later than end.
func (a *Analysis) scenarioAt(entry, end int) entryRange {
	s, pooled := entryRange{entry, min(entry+1, end)}, a.pooled()
	for s.to < end && frame.Compare(pooled, entry, s.to) == 0 {
		s.to++
	}
	return s
}

func (a *Analysis) scenarios(cell int32) iter.Seq[entryRange] {
	return func(yield func(entryRange) bool) {
		from, to := a.Groups.Entries(cell)
		for s := a.scenarioAt(from, to); s.from < to && yield(s); {
			s = a.scenarioAt(s.to, to)
		}
	}
}

// pairWithConstant pairs each of a cell's values with a constant.
func (a *Analysis) pairWithConstant(cell int32, m *metric, constant float64) paired {
	from, to := a.Groups.Entries(cell)
	p := paired{pairs: slices.Grow(a.pairs[:0], to-from)}
	for s := range a.scenarios(cell) {
		for entry := s.from; entry < s.to; entry++ {
			value := m.values[a.Groups.Rows[entry]]
			p.add(pair{value, constant, int32(s.from), a.replication(entry), int32(entry), int32(entry)})
		}
	}
	a.pairs = p.pairs
	return p
}

func (p *paired) add(both pair) {
	if math.IsNaN(both.ours) || math.IsNaN(both.theirs) {
		p.partial = true
	} else {
		p.pairs = append(p.pairs, both)
	}
}

// pair matches two cells' runs by scenario and replication.
func (a *Analysis) pair(cell, other int32, m *metric) paired {
	from, end := a.Groups.Entries(cell)
	p := paired{pairs: slices.Grow(a.pairs[:0], end-from)}
	otherFrom, otherEnd := a.Groups.Entries(other)
	ours, theirs := a.scenarioAt(from, end), a.scenarioAt(otherFrom, otherEnd)
	for ours.from < end && theirs.from < otherEnd {
		order := frame.Compare(a.pooled(), ours.from, theirs.from)
		if order == 0 {
			a.pairReplications(&p, ours, theirs, m)
		}
		if order <= 0 {
			ours = a.scenarioAt(ours.to, end)
		}
		if order >= 0 {
			theirs = a.scenarioAt(theirs.to, otherEnd)
		}
		p.partial = p.partial || order != 0
	}
	p.partial = p.partial || ours.from < end || theirs.from < otherEnd
	a.pairs = p.pairs
	return p
}

// pairReplications matches replications. A run with no random numbers meets all of the other side's.
func (a *Analysis) pairReplications(p *paired, ours, theirs entryRange, m *metric) {
	match := func(i, j int) {
		rows, replication := a.Groups.Rows, max(a.replication(i), a.replication(j))
		p.add(pair{m.values[rows[i]], m.values[rows[j]], int32(ours.from), replication, int32(i), int32(j)})
		// A run may lack a value because it dropped jobs, so such a pair counts here too.
		p.obstacles |= m.rule.between(a.run(i), a.run(j))
	}
	i, j := ours.from, theirs.from
	switch {
	case ours.length() == 1 && theirs.length() == 1 && a.replication(i) == a.replication(j):
		match(i, j)
	case ours.length() == 1 && a.isDeterministic(i):
		for ; j < theirs.to; j++ {
			match(i, j)
		}
	case theirs.length() == 1 && a.isDeterministic(j):
		for ; i < ours.to; i++ {
			match(i, j)
		}
	default:
		for i < ours.to && j < theirs.to {
			order := a.replication(i) - a.replication(j)
			p.partial = p.partial || order != 0
			if order == 0 {
				match(i, j)
			}
			if order <= 0 {
				i++
			}
			if order >= 0 {
				j++
			}
		}
		p.partial = p.partial || i < ours.to || j < theirs.to
	}
}

func (p pair) own() float64        { return p.ours }
func (p pair) reference() float64  { return p.theirs }
func (p pair) difference() float64 { return stats.Difference(p.ours, p.theirs) }
func (p pair) ratio() float64      { return p.ours / p.theirs }
func (p pair) logRatio() float64   { return math.Log1p(p.difference() / p.theirs) }

// change is the difference in percent of the reference's size.
func (p pair) change() float64 { return 100 * p.difference() / math.Abs(p.theirs) }

func positive(pairs []pair) bool {
	return !slices.ContainsFunc(pairs, func(p pair) bool { return p.ours <= 0 || p.theirs <= 0 })
}

// contrast returns what a test of the pairs rests on: their difference, or
// their ratio on request or if they span scenarios, whose scales may be far apart.
func contrast(pairs []pair, asRatio bool) func(pair) float64 {
	if len(pairs) > 0 && (asRatio || pairs[0].scenario != pairs[len(pairs)-1].scenario) && positive(pairs) {
		return pair.logRatio
	}
	return pair.difference
}
