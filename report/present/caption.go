package present

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

// explain makes the first note: how a subset's numbers were made.
func (v *view) explain(sub subset) {
	sample := v.analysis.Sample(sub.cells, sub.metrics())
	replications := countRange(sample.Replications, "replication")
	estimated := slices.Contains(v.item.Statistics, spec.Mean) &&
		!slices.Contains([]spec.Shape{spec.Box, spec.ECDF, spec.Profile}, v.item.Shape)
	hasRoom := v.item.Shape != spec.Heatmap && v.item.Shape != spec.Scatter && !v.item.Stack &&
		v.item.Kind != spec.Sensitivity
	intervals := estimated && hasRoom && sample.HasIntervals()
	switch chosen := v.item.Where.Values(spec.ReplicationAxis); {
	case sample.Replications.Most > 1 && intervals:
		v.note("Means of %s, with 95%% intervals.", replications)
	case sample.Replications.Most > 1:
		v.note("From %s.", replications)
	case chosen != nil && len(v.results.Runs.Axis(spec.ReplicationAxis).Values) > 1:
		v.note("From replication %s alone.", list(chosen))
	case v.item.Control != nil && !sample.HasIntervals():
		v.note("With one replication there is no interval or test.")
	}
	v.explainSample(sample, intervals)
	if v.item.Control != nil {
		v.note("%s with %s, run for run.", v.comparedAs(), v.filterPhrase(v.item.Control))
		v.explainRatios(sub)
	}
	if v.item.Control != nil && v.item.Kind == spec.Table && intervals {
		v.note("Better and worse mean p < 0.05 in a paired t test, " +
			"after Holm's correction for the number of comparisons.")
		if v.pooledNames(sample) != nil {
			v.note("Pooled values that are all positive are tested by their ratios.")
		}
	}
	if slices.Contains(v.item.Show, spec.Rank) || v.item.Shape == spec.Profile {
		v.explainContests(sub)
	}
	if len(v.notes) > 1 {
		v.notes = []string{strings.Join(v.notes, " ")}
	}
}

// countRange writes a number of things that may differ from cell to cell, as in "9 to 10 replications".
func countRange(r analysis.Range, thing string) string { return rangeStart(r) + count(r.Most, thing) }

func rangeStart(r analysis.Range) string { return pick(r.Least < r.Most, commas(r.Least)+" to ", "") }

// explainSample says what is pooled and, if there are intervals, what they take as the sample.
func (v *view) explainSample(s analysis.Sample, intervals bool) {
	if pooled := v.pooledNames(s); pooled != nil {
		v.note("Pooled over %s.", list(pooled))
	}
	if !intervals {
		return
	}
	for _, key := range s.Instances {
		v.note("The 95%% intervals take the values of %s as a sample.", lowered(v.axisName(key)))
	}
	if s.Scenarios.Most > 0 {
		v.note("The 95%% intervals of comparisons take the %s as the sample.", countRange(s.Scenarios, "scenario"))
	}
	switch {
	case s.WeeksAssumed:
		v.note("These results do not say how many weeks were resampled, so the intervals allow for as few as %d. "+
			"Run the sweep again for narrower ones.", s.Weeks.Least)
	case s.Weeks.Most > 0:
		v.note("The replications resample the same %s, so the intervals are those of a sample of that many weeks.",
			countRange(s.Weeks, "week"))
	}
}

// ofMeans is the footnote of a ratio that is no geometric mean.
const ofMeans = "Some run's value is 0 or less, so this is no geometric mean: it compares the two plain means, " +
	"in which the largest values weigh most."

// explainRatios says how ratios, changes and gains were pooled. A table marks the exceptions in their cells.
func (v *view) explainRatios(sub subset) {
	if slices.Contains([]spec.Shape{spec.Box, spec.ECDF}, v.item.Shape) { // which pool nothing
		return
	}
	counts := map[analysis.Pooling]int{}
	var names []string
	for p := range v.dataPoints(sub) {
		if x := v.measurement(p); x.Pooling != 0 && !x.IsControl && v.hasValue(p) {
			counts[x.Pooling]++
			if !slices.Contains(names, p.measure.Show) {
				names = append(names, p.measure.Show)
			}
		}
	}
	subject := "Each " + english.WordSeries(names, "or")
	verb := pick(slices.Equal(names, []string{spec.Ratio}), "is", "comes from")
	geometric := subject + " " + verb + " the geometric mean of the paired runs' ratios"
	switch exceptions := counts[analysis.RatioOfMeans]; {
	case names == nil:
	case exceptions == 0:
		v.note("%s.", geometric)
	case counts[analysis.GeometricMean] == 0:
		v.note("%s %s the ratio of the two plain means, since some values are 0 or less.", subject, verb)
	case v.item.Kind == spec.Table:
		v.note("%s, unless its footnote says otherwise.", geometric)
	default:
		v.note("%s, except for %s where some value is 0 or less: that takes the ratio of the two plain means.",
			geometric, count(exceptions, "figure"))
	}
}

// comparedAs says what the numbers are, where no heading does.
func (v *view) comparedAs() string {
	if len(v.item.Show) > 1 || v.item.Kind != spec.Table || v.item.Show[0] == spec.Value {
		return "Compared"
	}
	return v.showLabel(v.measures[0]) + ", compared"
}

func (v *view) pooledNames(s analysis.Sample) []string {
	var names []string
	for i, values := range s.Pooled {
		if values.Most > 1 {
			names = append(names, lowered(v.axisName(v.item.Over[i]))+" ("+countRange(values, "value")+")")
		}
	}
	return names
}

func (v *view) explainContests(sub subset) {
	metrics := sub.metrics()
	for _, metric := range metrics {
		var complete analysis.Range
		all, sets := 0, v.analysis.Peers(sub.cells)
		for i, peers := range sets {
			contest := v.analysis.Contest(peers, metric)
			complete.Least = pick(i == 0, contest.Completed, min(complete.Least, contest.Completed))
			complete.Most, all = max(complete.Most, contest.Completed), max(all, contest.Scenarios)
		}
		if complete.Least < all {
			const rule = "Only scenarios that all completed, with the same jobs finished on the same terms, are ranked"
			lead := pick(len(metrics) > 1, v.metricName(metric)+": ", "")
			v.note("%s%s: %s%s of %s.", lead, rule, rangeStart(complete), commas(complete.Most), commas(all))
		}
	}
}
