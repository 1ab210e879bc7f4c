package analysis

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
)

// PublishedValue is a published number beside ours.
type PublishedValue struct {
	spec.Reference
	// Cells has several only where one run stands under several headings.
	Cells   []int32
	Measure spec.Measure
	Ours    float64
	// Verdict is empty if the numbers are not compared.
	Verdict results.Verdict
	// WithinTolerance marks a match that is not one to the printed digit.
	WithinTolerance bool
}

// PublishedValues sets the item's published numbers beside ours.
func (a *Analysis) PublishedValues() ([]PublishedValue, error) {
	if a.Item.Published == nil {
		return nil, nil
	}
	var all []PublishedValue
	for _, r := range a.Item.Published.Rows {
		cells, measure, err := a.Selection.Locate(r)
		if errors.Is(err, spec.ErrNoRuns) && a.Results.Sweep.Overrides != nil {
			continue
		} else if err != nil {
			return nil, param.ErrorAt(a.Results.Sweep.File, 0, "the published number for %s: %v", Describe(r.At), err)
		}
		p := PublishedValue{Reference: r, Cells: cells, Measure: a.Selection.Measures[measure]}
		p.Ours = a.Measurements(p.Measure)[cells[0]].Value
		within := func(margin float64) bool {
			return math.Abs(p.Ours-r.Value) <= margin+float64(stats.Noise*math.Abs(r.Value))
		}
		switch {
		case a.Item.Published.Beside:
		case within(r.Tolerance.Of(r.Value)):
			// A manifest of format 1 may leave out the rounding.
			p.Verdict, p.WithinTolerance = results.Match, !within(cmp.Or(r.Rounding, math.Pow10(-r.Decimals)/2))
		default:
			p.Verdict = results.Differs
		}
		all = append(all, p)
	}
	return all, nil
}

// PublishedCheck returns the checks table's row for a published number.
// It names the cell in the sweep's own terms, which no change of labels alters.
func (a *Analysis) PublishedCheck(p PublishedValue) results.Check {
	var at frame.Filter
	for _, axis := range a.Item.Placed() {
		if value := a.AxisValue(axis, p.Cells[0], &p.Measure); value != "" && axis != spec.MetricAxis {
			at = append(at, frame.Is(axis, value)...)
		}
	}
	return results.Check{
		Item: a.Item.Title, Cell: Describe(at), Metric: p.Measure.Metric,
		Published: p.Value, Simulated: p.Ours, Verdict: p.Verdict, Because: p.Because,
		WithinTolerance: p.WithinTolerance,
	}
}

// ClaimCheck returns the checks table's row for a claim about some metrics, at some values of the axes in each.
func (a *Analysis) ClaimCheck(j Judgement, metrics []string, each ...string) results.Check {
	check := results.Check{
		Item: a.Item.Title, Metric: strings.Join(metrics, ", "),
		Published: math.NaN(), Simulated: math.NaN(), Verdict: j.Verdict, Quote: a.Item.Quote,
	}
	if len(j.Effects) == 1 {
		check.Simulated = j.Effects[0].Difference.Value
	}
	miss, because := a.Item.Expects(each...)
	if check.Because = because; miss {
		check.Expected = results.Fails
	}
	return check
}

// NoValues is the reason given for an item that has none.
const NoValues = "No run has values for this."

// Unjudged returns the checks table's rows for an item that has no values to judge.
func Unjudged(it spec.Item) []results.Check {
	var checks []results.Check
	add := func(cell string, published float64, verdict results.Verdict) {
		check := results.Check{Item: it.Title, Cell: cell, Published: published, Simulated: math.NaN()}
		check.Verdict, check.Because, check.Quote = verdict, NoValues, it.Quote
		checks = append(checks, check)
	}
	if it.Kind == spec.Claim {
		add("", math.NaN(), results.Undecided)
	}
	if it.Published != nil && !it.Published.Beside {
		for _, r := range it.Published.Rows {
			add(Describe(r.At), r.Value, results.Differs)
		}
	}
	return checks
}

// Describe writes a filter in the sweep's own names.
func Describe(filter frame.Filter) string {
	terms := make([]string, len(filter))
	for i, term := range filter {
		terms[i] = term.Axis + "=" + strings.Join(term.Values, "|")
	}
	return strings.Join(terms, ", ")
}

// ValuesOf returns a filter with a run's value on each of some axes that it has one on.
func ValuesOf(r *source.Results, run int32, axes []string) (filter frame.Filter) {
	for _, axis := range axes {
		if value := r.Runs.Axis(axis).Value(run); value != "" {
			filter = append(filter, frame.Is(axis, value)...)
		}
	}
	return filter
}
