package analysis

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// span is the entries of one cell in one scenario, that is, one combination of
// the pooled axes. They differ only in their replication.
type span struct{ from, to int }

// pair is two runs' values in one scenario and replication.
type pair struct {
	ours, theirs          float64
	scenario, replication int32
}

// paired is what two cells have in common.
type paired struct {
	// pairs is valid until the next pairing.
	pairs []pair
	// partial says that some run had no counterpart or no value, and unlike that
	// the runs of some pair finished different jobs.
	partial, unlike bool
}

func (a *Analysis) pooled() []*frame.Level { return a.Groups.Inner[:len(a.Groups.Inner)-1] }

func (a *Analysis) replication(entry int) int32 {
	return max(0, a.Groups.Inner[len(a.Groups.Inner)-1].Codes[entry])
}

// spanAt returns the span that starts at an entry and ends no later than end.
func (a *Analysis) spanAt(entry, end int) span {
	s, pooled := span{entry, min(entry+1, end)}, a.pooled()
	for s.to < end && frame.Compare(pooled, entry, s.to) == 0 {
		s.to++
	}
	return s
}

func (a *Analysis) spans(cell int32) iter.Seq[span] {
	return func(yield func(span) bool) {
		from, to := a.Groups.Entries(cell)
		for s := a.spanAt(from, to); s.from < to && yield(s); {
			s = a.spanAt(s.to, to)
		}
	}
}

// alone pairs each of a cell's values with a constant.
func (a *Analysis) alone(cell int32, values []float64, constant float64) paired {
	from, to := a.Groups.Entries(cell)
	p := paired{pairs: slices.Grow(a.pairs[:0], to-from)}
	for s := range a.spans(cell) {
		for entry := s.from; entry < s.to; entry++ {
			p.add(pair{values[a.Groups.Rows[entry]], constant, int32(s.from), a.replication(entry)})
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
func (a *Analysis) pair(cell, other int32, values []float64) paired {
	from, end := a.Groups.Entries(cell)
	p := paired{pairs: slices.Grow(a.pairs[:0], end-from)}
	otherFrom, otherEnd := a.Groups.Entries(other)
	ours, theirs := a.spanAt(from, end), a.spanAt(otherFrom, otherEnd)
	for ours.from < end && theirs.from < otherEnd {
		order := frame.Compare(a.pooled(), ours.from, theirs.from)
		if order == 0 {
			a.pairSpans(&p, ours, theirs, values)
		}
		if order <= 0 {
			ours = a.spanAt(ours.to, end)
		}
		if order >= 0 {
			theirs = a.spanAt(theirs.to, otherEnd)
		}
		p.partial = p.partial || order != 0
	}
	p.partial = p.partial || ours.from < end || theirs.from < otherEnd
	a.pairs = p.pairs
	return p
}

// pairSpans matches replications. A run that is not replicated meets all of the other side's.
func (a *Analysis) pairSpans(p *paired, ours, theirs span, values []float64) {
	oursSingle, theirsSingle := ours.to-ours.from == 1, theirs.to-theirs.from == 1
	n := max(ours.to-ours.from, theirs.to-theirs.from)
	if !oursSingle && !theirsSingle { // replications count from 0 on both sides
		n = min(ours.to-ours.from, theirs.to-theirs.from)
	}
	for k := range n {
		i, j := min(ours.from+k, ours.to-1), min(theirs.from+k, theirs.to-1)
		both := pair{values[a.Groups.Rows[i]], values[a.Groups.Rows[j]], int32(ours.from), max(a.replication(i), a.replication(j))}
		p.add(both)
		if a.digests != nil && isNumber(both.ours+both.theirs) && cmp.Compare(a.digests[a.run(i)], a.digests[a.run(j)]) != 0 {
			p.unlike = true
		}
	}
}

// countsJobs reports whether a metric is itself about which jobs finished, so
// that runs which finished different ones can be compared on it.
func countsJobs(metric string) bool {
	return slices.Contains([]string{"jobs", "finished", "rejected", "failed", "killed", "dropped"}, metric)
}

// estimate returns the mean of a function of the pairs.
func (a *Analysis) estimate(pairs []pair, of func(pair) float64) stats.Estimate {
	a.sample = slices.Grow(a.sample[:0], len(pairs))
	for _, p := range pairs {
		a.sample = append(a.sample, stats.Observation{Value: of(p), Scenario: p.scenario, Replication: p.replication})
	}
	return a.estimator.Mean(a.sample)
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
