package suggest

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

func (s *study) traceTables(rows []string) []spec.Item {
	return []spec.Item{
		s.table("Waits", slices.Concat([]string{"mean_wait"}, s.telling("mean_recorded_wait"), []string{"median_wait", "p95_wait", "p99_wait", "max_wait"}), rows),
		s.withWindow(s.table("Slowdown and utilisation", slices.Concat([]string{"mean_bounded_slowdown", "utilisation", "makespan"}, s.idleEnds()), rows)),
	}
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

func (s *study) unitFor(metric string) spec.TimeUnit {
	longest := 0.0
	for _, seconds := range frame.Gather(s.data.Runs.Numbers(metric), s.runs) {
		if seconds > longest { // which passes over NaN
			longest = seconds
		}
	}
	return spec.UnitFor(longest)
}

func (s *study) idleEnds() []string {
	if s.telling("idle_ends") == nil {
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
		table.Text += " Here the machine is nearly empty at the ends of that window, which deflates it. The figure without those idle ends is the fairer one."
	}
	return table
}

// operator lays out an operator's view of a trace: rivals side by side, under each condition.
type operator struct {
	*study
	series, panels []string
	// where pins the axes that there is no room for.
	where frame.Filter
}

// operations shows a trace's runs over time, by quantile, by job size and by user.
func (s *study) operations() []spec.Item {
	o := operator{study: s}
	o.series, o.where = s.fewOf(slices.Concat(s.rivals, s.conditions))
	if first := slices.IndexFunc(o.series, func(axis string) bool { return !slices.Contains(s.rivals, axis) }); first > 0 {
		o.series, o.panels = o.series[:first:first], o.series[first:]
	}
	items := []spec.Item{
		o.utilisation(),
		o.chart("Queue length over time", param.PerTime, "queue_length"),
		o.waits(),
	}
	for _, scope := range []param.Scope{param.PerSize, param.PerUser} {
		items = append(items,
			o.breakdown("Waits by "+string(scope), scope, slices.Concat([]string{"jobs"}, s.telling("mean_recorded_wait")), "mean_wait"),
			o.breakdown("Slowdown by "+string(scope), scope, nil, "mean_bounded_slowdown"))
	}
	return append(items, o.breakdown("Jobs dropped, cut or noted", param.PerReason, []string{"jobs"}))
}

func (o operator) item(kind spec.Kind, title string, scope param.Scope, metrics []string) spec.Item {
	it := spec.Item{Kind: kind, Title: title, Scope: scope, Metrics: metrics, Where: o.where}
	if o.where != nil {
		it.Text = "For " + analysis.Describe(o.where) + "."
	}
	return it
}

func (o operator) chart(title string, scope param.Scope, metric string) spec.Item {
	it := o.item(spec.Chart, title, scope, []string{metric})
	it.X = []string{string(scope)}
	it.Series = o.series
	it.Panels = o.panels
	return it
}

// utilisation gives each run a panel, since its lines would hide each other.
func (o operator) utilisation() spec.Item {
	it := o.chart("Utilisation over time", param.PerTime, "utilisation")
	it.Series, it.Panels = nil, slices.Concat(o.series, o.panels)
	return it
}

func (o operator) waits() spec.Item {
	it := o.chart("Distribution of waits", param.PerQuantile, "wait")
	it.LogY = true
	if o.telling("mean_recorded_wait") != nil {
		it.Metrics = []string{"wait", "recorded_wait"}
		it.Series = slices.Concat([]string{spec.MetricAxis}, o.series)
		it.Labels = map[string]string{spec.Value: "Wait", "wait": "simulated", "recorded_wait": "recorded"}
		o.showOnce(&it, "recorded_wait")
	}
	return it
}

// breakdown tabulates facts of the workload, and then each rival's results.
func (o operator) breakdown(title string, scope param.Scope, facts []string, results ...string) spec.Item {
	it := o.item(spec.Table, title, scope, slices.Concat(facts, results))
	it.Rows = slices.Concat(o.panels, []string{string(scope)})
	it.Columns = slices.Concat([]string{spec.MetricAxis}, o.series)
	for _, fact := range facts {
		o.showOnce(&it, fact)
	}
	return it
}

// showOnce omits the repeats of a fact of the workload, if all the series are rivals and so share it.
func (o operator) showOnce(it *spec.Item, metric string) {
	if slices.ContainsFunc(o.series, func(axis string) bool { return !slices.Contains(o.rivals, axis) }) {
		return
	}
	it.Common = append(it.Common, metric)
	for _, axis := range o.series {
		it.Omit = append(it.Omit, slices.Concat(frame.Is(spec.MetricAxis, metric), frame.Is(axis, o.values[axis][1:]...)))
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
