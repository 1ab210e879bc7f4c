package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/query"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// maxRepeats limits how often the key "each" repeats an item on the page.
const maxRepeats = 60

// A view presents one item.
type view struct {
	analysis *analysis.Analysis
	// These are the analysis's.
	item      *spec.Item
	selection *spec.Selection
	groups    *frame.Groups
	results   *source.Results
	published []analysis.PublishedValue

	// measures are held by pointers, which are cheap to copy and to look up.
	measures []*spec.Measure
	shows    map[*spec.Measure]func(cell int32) bool
	// caveats holds those of cells that have only unfinished jobs, by their own and their control's counts.
	caveats map[[2]analysis.JobCounts]*page.Caveat

	// The rest belongs to the repeat that is being built.
	notes       []string
	markCounts  map[spec.Mark][]markCount
	seriesSigns func(dataPoint) string
	// err is the first fault in reading a run for a chart.
	err error
}

func newView(a *analysis.Analysis) (v *view, err error) {
	v = &view{
		analysis: a, item: a.Item, selection: a.Selection, groups: a.Groups, results: a.Results,
		shows:   map[*spec.Measure]func(int32) bool{},
		caveats: map[[2]analysis.JobCounts]*page.Caveat{},
	}
	for _, m := range a.Selection.Measures {
		v.measures = append(v.measures, &m)
		v.shows[&m] = a.Selection.Shows(m)
	}
	v.published, err = a.PublishedValues()
	return v, err
}

// Items returns what the page shows for an item: one, or one for each repeat of a table or chart.
func Items(a *analysis.Analysis) ([]page.Item, error) {
	v, err := newView(a)
	if err != nil {
		return nil, err
	}
	var items []page.Item
	repeats := v.repeats()
	if v.item.Kind == spec.Claim { // one item has all of its verdicts
		repeats = []subset{{v.selection.Cells, v.measures}}
	}
	for i, sub := range repeats[:min(len(repeats), maxRepeats)] {
		shown, err := v.repeat(sub)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			shown.Text = v.item.Text
		}
		if v.item.InWords && v.item.Control != nil {
			shown.Text = strings.TrimSpace(shown.Text + "\n\n" + v.inWords(sub))
		}
		if v.item.RanksRows() {
			shown.Text = strings.TrimSpace(shown.Text + "\n\n" + v.winners(sub))
		}
		if i == maxRepeats-1 && len(repeats) > maxRepeats {
			v.note("The page shows the first %d of this item's %s.", maxRepeats, count(len(repeats), "repeat"))
		}
		shown.Notes = v.notes
		items = append(items, shown)
	}
	return items, a.Results.Err()
}

// repeats returns a subset for each value of the axes in each.
func (v *view) repeats() []subset {
	if v.item.DrawsOneRun() {
		return v.split(subset{v.selection.Cells, []*spec.Measure{{}}}, v.item.Each)
	}
	return slices.DeleteFunc(v.split(subset{v.selection.Cells, v.measures}, v.item.Each), func(sub subset) bool {
		return v.omitted(sub) || (v.item.Kind == spec.Claim && !v.analysis.HasComparisons(sub.cells))
	})
}

// repeatValues returns the values that a repeat has on the axes in each.
func (v *view) repeatValues(sub subset) (values []string) {
	for _, axis := range v.item.Each {
		values = append(values, v.value(axis, sub.first()))
	}
	return values
}

func (v *view) repeat(sub subset) (shown page.Item, err error) {
	v.notes = nil
	v.markCounts = map[spec.Mark][]markCount{}
	shown = page.Item{Title: v.title(sub), Metrics: v.definitions(sub)}
	shown.Judged = v.item.Kind == spec.Claim || v.item.Published != nil
	if v.item.Kind != spec.Claim {
		shown.Repeat = v.name(v.item.Each, sub.first(), true)
	}
	shown.SQL = query.For(v.analysis, sub.cells, v.pinned(sub))
	switch v.item.Kind {
	case spec.Table:
		shown.Table, err = v.table(sub)
	case spec.Sensitivity:
		shown.Table = v.sensitivity(sub)
	case spec.Claim:
		shown.Title = v.item.Title
		shown.Claim, shown.Table = v.claim(sub)
	default:
		shown.Chart, err = v.chart(sub)
	}
	return shown, err
}

func (v *view) title(sub subset) string {
	if name := v.name(v.item.Each, sub.first(), true); name != "" {
		return v.item.Title + ": " + name
	}
	return v.item.Title
}

// pinned returns the filter of a repeat's runs. A claim is shown whole.
func (v *view) pinned(sub subset) frame.Filter {
	if v.item.Kind == spec.Claim {
		return nil
	}
	var filter frame.Filter
	for _, axis := range v.item.Each {
		if value := v.value(axis, sub.first()); value != "" && v.item.Listed(axis) == nil {
			filter = append(filter, frame.Is(axis, value)...)
		}
	}
	return filter
}

func (v *view) definitions(sub subset) []param.Metric {
	var definitions []param.Metric
	for _, name := range v.item.Metrics {
		if m := v.analysis.Metric(name); slices.Contains(sub.metrics(), name) {
			m.Label = v.metricName(name)
			definitions = append(definitions, m)
		}
	}
	return definitions
}

func (v *view) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
}

func (v *view) fail(err error) { v.err = cmp.Or(v.err, err) }

func (v *view) measurement(p dataPoint) analysis.Measurement {
	return v.analysis.Measurements(*p.measure)[p.cell]
}

func (v *view) hasValue(p dataPoint) bool { return !math.IsNaN(v.measurement(p).Value) }
