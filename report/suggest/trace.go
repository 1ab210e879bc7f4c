package suggest

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

func (s *study) traceTables(rows []string) []spec.Item {
	percentiles := []string{"median_wait", "p95_wait", "p99_wait", "max_wait"}
	waits := slices.Concat([]string{"mean_wait"}, s.nonZero("mean_recorded_wait"), percentiles, s.nonNull("missed"))
	use := append([]string{"mean_bounded_slowdown", "utilisation", "makespan"}, s.idleEnds()...)
	return []spec.Item{s.table("Waits", waits, rows), s.withWindow(s.table("Slowdown and utilisation", use, rows))}
}

// inReadableUnits shows all waits in one unit, which suits the longest mean wait, and makespans in another.
func (s *study) inReadableUnits(items []spec.Item) []spec.Item {
	waits, spans := s.unitFor("mean_wait"), s.unitFor("makespan")
	for i, it := range items {
		if slices.Contains(it.Metrics, "makespan") {
			items[i].Unit = spans
		} else if !slices.Contains(it.Metrics, spec.SchedulerTime) {
			items[i].Unit = waits
		}
	}
	return items
}

func (s *study) unitFor(metric string) spec.TimeUnit { return spec.UnitFor(s.greatest(metric)) }

func (s *study) greatest(metric string) (most float64) {
	for _, value := range frame.Gather(s.data.Runs.Numbers(metric), s.runs) {
		if value > most { // which passes over NaN
			most = value
		}
	}
	return most
}

func (s *study) idleEnds() []string {
	if s.nonZero("idle_ends") == nil {
		return nil
	}
	return []string{"idle_ends", "trimmed_utilisation"}
}

// withWindow states the span that utilisation covers, and flags ends that deflate it.
func (s *study) withWindow(table spec.Item) spec.Item {
	const deflating = 0.02
	table.Text = "Utilisation covers the makespan: from the first submit to the last finish."
	idle, makespan := s.data.Runs.Numbers("idle_ends"), s.data.Runs.Numbers("makespan")
	if slices.ContainsFunc(s.runs, func(run int32) bool { return idle[run] > deflating*makespan[run] }) {
		table.Text += " Here the machine is nearly empty at the ends of that window, which deflates it." +
			" The figure without those idle ends is the fairer one."
	}
	return table
}

// traceView lays out an operator's view of a trace: rivals side by side, under each condition.
type traceView struct {
	*study
	series, panels []string
	// where pins the axes that there is no room for.
	where frame.Filter
}

// traceItems shows a trace's runs over time, by quantile, by job size and by user.
func (s *study) traceItems() []spec.Item {
	t := traceView{study: s}
	t.series, t.where = s.fewOf(slices.Concat(s.rivals, s.conditions))
	if first := slices.IndexFunc(t.series, s.isCondition); first > 0 {
		t.series, t.panels = t.series[:first:first], t.series[first:]
	}
	items := []spec.Item{
		t.utilisation(),
		t.chart("Queue length over time", param.PerTime, "queue_length"),
		t.waits(),
	}
	for _, scope := range []param.Scope{param.PerSize, param.PerUser} {
		facts := append([]string{"jobs"}, s.nonZero("mean_recorded_wait")...)
		items = append(items,
			t.breakdown("Waits by "+string(scope), scope, facts, "mean_wait"),
			t.breakdown("Slowdown by "+string(scope), scope, nil, "mean_bounded_slowdown"))
	}
	return append(items, t.breakdown("Jobs dropped, cut or noted", param.PerReason, []string{"jobs"}))
}

func (t traceView) item(kind spec.Kind, title string, scope param.Scope, metrics []string) spec.Item {
	it := spec.Item{Kind: kind, Title: title, Scope: scope, Metrics: metrics, Where: t.where}
	if t.where != nil {
		it.Text = "For " + analysis.Describe(t.where) + "."
	}
	return it
}

func (t traceView) chart(title string, scope param.Scope, metric string) spec.Item {
	it := t.item(spec.Chart, title, scope, []string{metric})
	it.X = []string{string(scope)}
	it.Series = t.series
	it.Panels = t.panels
	return it
}

// utilisation gives each run a panel, since its lines would hide each other.
func (t traceView) utilisation() spec.Item {
	it := t.chart("Utilisation over time", param.PerTime, "utilisation")
	it.Series, it.Panels = nil, slices.Concat(t.series, t.panels)
	return it
}

func (t traceView) waits() spec.Item {
	it := t.chart("Distribution of waits", param.PerQuantile, "wait")
	it.LogY = true
	if t.nonZero("mean_recorded_wait") != nil {
		it.Metrics = []string{"wait", "recorded_wait"}
		it.Series = slices.Concat([]string{spec.MetricAxis}, t.series)
		it.Labels = map[string]string{spec.Value: "Wait", "wait": "simulated", "recorded_wait": "recorded"}
		t.showOnce(&it, "recorded_wait")
	}
	return it
}

// breakdown tabulates facts of the workload, and then each rival's results.
func (t traceView) breakdown(title string, scope param.Scope, facts []string, results ...string) spec.Item {
	it := t.item(spec.Table, title, scope, slices.Concat(facts, results))
	it.Rows = slices.Concat(t.panels, []string{string(scope)})
	it.Columns = slices.Concat([]string{spec.MetricAxis}, t.series)
	if scope == param.PerUser {
		it.Largest, it.Leading = spec.AllRows, results[0]
	}
	for _, fact := range facts {
		t.showOnce(&it, fact)
	}
	return it
}

// showOnce omits the repeats of a fact of the workload, if all the series are rivals and so share it.
func (t traceView) showOnce(it *spec.Item, metric string) {
	if slices.ContainsFunc(t.series, t.isCondition) {
		return
	}
	it.Common = append(it.Common, metric)
	for _, axis := range t.series {
		repeats := frame.Is(axis, t.values[axis][1:]...)
		it.Omit = append(it.Omit, slices.Concat(frame.Is(spec.MetricAxis, metric), repeats))
	}
}

// fewOf returns as many of the axes as a chart can show, and pins the rest at their first values.
func (s *study) fewOf(axes []string) (shown []string, pinned frame.Filter) {
	for _, axis := range axes {
		if s.combinations(append(slices.Clone(shown), axis)) <= fewSeries {
			shown = append(shown, axis)
		} else {
			pinned = append(pinned, frame.Is(axis, s.values[axis][0])...)
		}
	}
	return shown, pinned
}
