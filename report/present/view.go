package present

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/query"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// maxRepeats limits how often each repeats an item on the page.
const maxRepeats = 60

// view presents one item.
type view struct {
	words
	printed []analysis.Printed
	// measures are the analysis's, by pointers that are cheap to copy and to look up.
	measures []*spec.Measure
	figures  map[*spec.Measure][]analysis.Figure
	shows    map[*spec.Measure]func(cell int32) bool
	// notes gathers the small print of the repeat being built.
	notes []string
	// reaches gathers where a chart's marks fall in its distributions.
	reaches map[spec.Mark][]reach
	// worded holds the caveats of cells that have only unfinished jobs, by their own and their baseline's counts.
	worded map[[2]analysis.JobCounts]*page.Caveat
	// seriesSigns gives the signs of a series in the chart being built.
	seriesSigns func(place) string
	// err is the first fault in reading a run for a chart.
	err error
}

func newView(a *analysis.Analysis) (*view, error) {
	v := &view{words: words{a}, figures: map[*spec.Measure][]analysis.Figure{}, shows: map[*spec.Measure]func(int32) bool{}}
	v.worded = map[[2]analysis.JobCounts]*page.Caveat{}
	for i, m := range a.Measures {
		v.measures = append(v.measures, &a.Measures[i])
		v.shows[&a.Measures[i]] = a.Shows(m)
	}
	var err error
	v.printed, err = a.Printed()
	return v, err
}

// repeats returns a block for each value of the axes in each.
func (v *view) repeats() []block {
	if v.DrawsOneRun() {
		return v.split(block{v.Cells, []*spec.Measure{{}}}, v.Each)
	}
	return slices.DeleteFunc(v.split(block{v.Cells, v.measures}, v.Each), v.omitted)
}

func (v *view) title(b block) string {
	if name := v.name(v.Each, b.first(), true); name != "" {
		return v.Title + ": " + name
	}
	return v.Title
}

// Checks returns an item's verdicts.
func Checks(a *analysis.Analysis) ([]results.Check, error) {
	v, err := newView(a)
	if err != nil {
		return nil, err
	}
	var checks []results.Check
	for _, p := range v.printed {
		if p.Verdict != "" {
			checks = append(checks, results.Check{
				Item: v.Title, Cell: v.address(v.Placed(), place{p.Cells[0], &p.Measure}), Metric: p.Measure.Metric,
				Published: p.Value, Simulated: p.Ours, Verdict: p.Verdict, Because: joined(p.Because, v.undeclared(p)),
			})
		}
	}
	if v.Kind == spec.Claim {
		for _, b := range v.repeats() {
			checks = append(checks, v.claimCheck(b))
		}
	}
	return checks, a.Results.Err()
}

// undeclared returns those caveats of a published number's cell that the sweep did not ask for.
func (v *view) undeclared(p analysis.Printed) string {
	remarks := Remarks(v.Caveats(v.withBaselines(p.Cells[:1]), p.Measure.Metric))
	return sentences(slices.DeleteFunc(remarks, func(r Remark) bool { return r.ByDesign }))
}

// Items returns what the page shows for an item: one entry, or one for each repeat.
func Items(a *analysis.Analysis) ([]page.Item, error) {
	v, err := newView(a)
	if err != nil {
		return nil, err
	}
	var items []page.Item
	repeats := v.repeats()
	for _, b := range repeats[:min(len(repeats), maxRepeats)] {
		v.notes, v.reaches = nil, map[spec.Mark][]reach{}
		entry := page.Item{Title: v.title(b), Metrics: v.definitions(b), SQL: query.For(a, b.cells, v.pinned(b))}
		switch v.Kind {
		case spec.Table:
			if entry.Table, err = v.table(b); err != nil {
				return nil, err
			}
		case spec.Claim:
			entry.Claim = v.claim(b)
		default:
			if entry.Chart, err = v.chart(b); err != nil {
				return nil, err
			}
		}
		if items == nil {
			entry.Text = v.Text
		}
		if len(items) == maxRepeats-1 && len(repeats) > maxRepeats {
			v.note("The page shows the first %d of this item's %s.", maxRepeats, Count(len(repeats), "repeat"))
		}
		entry.Notes = v.notes
		items = append(items, entry)
	}
	return items, a.Results.Err()
}

// pinned returns the values that a repeat has on the axes in each.
func (v *view) pinned(b block) frame.Filter {
	var filter frame.Filter
	for _, axis := range v.Each {
		if value := v.value(axis, b.first()); value != "" && v.Listed(axis) == nil {
			filter = append(filter, frame.Is(axis, value)...)
		}
	}
	return filter
}

func (v *view) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
}

func (v *view) definitions(b block) []page.Metric {
	var definitions []page.Metric
	for _, name := range v.Metrics {
		if slices.ContainsFunc(b.measures, func(m *spec.Measure) bool { return m.Metric == name }) {
			metric := v.Metric(name)
			definitions = append(definitions, page.Metric{Name: v.metricName(name), Unit: metric.Unit, Help: metric.Help, Better: metric.Better})
		}
	}
	return definitions
}

func (v *view) figuresOf(m *spec.Measure) []analysis.Figure {
	if v.figures[m] == nil {
		v.figures[m] = v.Figures(*m)
	}
	return v.figures[m]
}

func (v *view) figure(p place) analysis.Figure { return v.figuresOf(p.measure)[p.cell] }

func (v *view) hasValue(p place) bool { return !math.IsNaN(v.figure(p).Value) }

// Unjudged returns the verdicts of an item that has no values to judge.
func Unjudged(it spec.Item) []results.Check {
	const because = "No run has values for this."
	var checks []results.Check
	if it.Kind == spec.Claim {
		checks = append(checks, results.Check{Item: it.Title, Published: math.NaN(), Simulated: math.NaN(), Verdict: results.Undecided, Because: because})
	}
	if it.Published != nil && !it.Published.Beside {
		for _, r := range it.Published.Rows {
			checks = append(checks, results.Check{
				Item: it.Title, Cell: analysis.Describe(r.At), Published: r.Value, Simulated: math.NaN(), Verdict: results.Differs, Because: because,
			})
		}
	}
	return checks
}
