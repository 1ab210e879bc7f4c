package analysis

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/spec"
)

// Range is the least and the most of some counts. The zero value has none.
type Range struct{ Least, Most int }

func (r *Range) add(n int) {
	if n > 0 && (r.Least == 0 || n < r.Least) {
		r.Least = n
	}
	r.Most = max(r.Most, n)
}

// Sample says what some measurements rest on. It counts only runs that have a value.
type Sample struct {
	// Replications passes over runs with no random numbers.
	Replications Range
	// Pooled counts the values of each axis in Over.
	Pooled []Range
	// Instances names the parameters whose values were taken as a sample.
	Instances []string
	// Scenarios counts the pooled scenarios, where they were the sample of a comparison.
	Scenarios Range
	// Weeks counts the source weeks that were resampled. WeeksAssumed says that the results do not record them.
	Weeks        Range
	WeeksAssumed bool
}

// HasIntervals reports whether there is a sample at all.
func (s *Sample) HasIntervals() bool {
	return s.Replications.Most > 1 || s.Instances != nil || s.Scenarios.Most > 0
}

// Sample describes the measurements of some cells, or the comparisons whose subjects they are.
func (a *Analysis) Sample(cells []int32, metrics []string) Sample {
	s := Sample{Pooled: make([]Range, len(a.Item.Over))}
	if len(a.Item.Over) == 0 && len(a.Groups.Inner[0].Values) < 2 {
		return s
	}
	needsControl := func(show string) bool { return show != spec.Value && show != spec.Rank }
	compares := slices.ContainsFunc(a.Item.Show, needsControl)
	showsOwn := !compares || slices.Contains(a.Item.Show, spec.Value)
	for _, name := range metrics {
		m := a.metrics[name]
		if a.Item.Kind == spec.Claim {
			for _, c := range a.comparisonsOf(cells) {
				a.describe(&s, a.compared(c, m).pairs, forComparison)
			}
			continue
		}
		for _, cell := range cells {
			if showsOwn {
				a.describe(&s, a.pairWithConstant(cell, m, 0).pairs, forValue)
			}
			if compares && a.Selection.Controls[cell] != frame.None && a.Selection.Controls[cell] != cell {
				a.describe(&s, a.pair(cell, a.Selection.Controls[cell], m).pairs, forComparison)
			}
		}
	}
	s.WeeksAssumed = s.Weeks.Most > 0 && a.Results.Recorded(sourceWeeks) == nil
	return s
}

func (a *Analysis) describe(s *Sample, pairs []pair, comparison bool) {
	if len(pairs) == 0 {
		return
	}
	a.countReplications(&s.Replications, pairs)
	for i, level := range a.pooled() {
		a.seen.reset(len(level.Values))
		values := 0
		for _, p := range pairs {
			if code := level.Codes[p.ourEntry]; code != frame.None && a.seen.add(code) {
				values++
			}
		}
		s.Pooled[i].add(values)
	}
	if len(a.Item.Over) == 0 && a.weeks == nil {
		return
	}
	e := a.estimate(pairs, pair.difference, comparison)
	s.Scenarios.add(e.scenarios)
	s.Weeks.add(e.weeks)
	for _, key := range e.instances {
		if !slices.Contains(s.Instances, key) {
			s.Instances = append(s.Instances, key)
		}
	}
}

func (a *Analysis) countReplications(r *Range, pairs []pair) {
	if len(a.Groups.Inner[len(a.Item.Over)].Values) < 2 {
		return
	}
	for from, to := 0, 0; from < len(pairs); from = to {
		first := pairs[from]
		for to < len(pairs) && pairs[to].scenario == first.scenario {
			to++
		}
		if to-from > 1 || !a.isDeterministic(int(first.ourEntry)) || !a.isDeterministic(int(first.theirEntry)) {
			r.add(to - from)
		}
	}
}
