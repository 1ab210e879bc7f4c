package suggest

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

func (s *study) traceTables(rows []string) []item.Item {
	return []item.Item{
		s.table("Waits", slices.Concat([]string{"mean_wait"}, s.telling("mean_recorded_wait"), []string{"median_wait", "p95_wait", "p99_wait", "max_wait"}), rows),
		s.withWindow(s.table("Slowdown and utilisation", slices.Concat([]string{"mean_bounded_slowdown", "utilisation", "makespan"}, s.idleEnds()), rows)),
	}
}

func (s *study) idleEnds() []string {
	if s.telling("idle_ends") == nil {
		return nil
	}
	return []string{"idle_ends", "trimmed_utilisation"}
}

// withWindow states the span that utilisation covers, and flags ends that deflate it.
func (s *study) withWindow(table item.Item) item.Item {
	const deflating = 0.02
	table.Text = "Utilisation covers the makespan: from the first submit to the last finish."
	idle, makespan := s.data.Runs.Numbers("idle_ends"), s.data.Runs.Numbers("makespan")
	if slices.ContainsFunc(s.runs, func(run int32) bool { return idle[run] > deflating*makespan[run] }) {
		table.Text += " Here the machine is nearly empty at the ends of that window, which deflates it. The figure without those idle ends is the fairer one."
	}
	return table
}

// operations is an operator's view of a trace, beyond the totals.
func (s *study) operations() []item.Item {
	shown, where := s.fewOf(slices.Concat(s.rivals, s.conditions))
	series, panels := shown, []string(nil)
	if first := slices.IndexFunc(shown, func(axis string) bool { return !slices.Contains(s.rivals, axis) }); first > 0 {
		series, panels = shown[:first:first], shown[first:]
	}
	text := ""
	if where != nil {
		text = "For " + analysis.Describe(where) + "."
	}
	over := func(kind item.Kind, title string, scope param.Scope, metrics ...string) item.Item {
		it := item.Item{Kind: kind, Title: title, Text: text, Scope: scope, Metrics: metrics, Where: where}
		if kind == item.Chart {
			it.X, it.Series, it.Panels = []string{string(scope)}, series, panels
		} else {
			it.Rows, it.Columns = []string{string(scope)}, slices.Concat([]string{item.MetricAxis}, shown)
		}
		return it
	}
	waits := over(item.Chart, "Distribution of waits", param.PerQuantile, "wait", "recorded_wait")
	waits.Series, waits.LogY, waits.Labels = append(slices.Clone(series), item.MetricAxis), true, map[string]string{item.Value: "Wait (s)", "wait": "simulated", "recorded_wait": "recorded"}
	waits.Omit = s.onlyOnce("recorded_wait", series)
	items := []item.Item{
		over(item.Chart, "Utilisation over time", param.PerTime, "utilisation"),
		over(item.Chart, "Queue length over time", param.PerTime, "queue_length"),
		waits,
	}
	for _, scope := range []param.Scope{param.PerSize, param.PerUser} {
		table := over(item.Table, "Waits by "+string(scope), scope, "jobs", "mean_recorded_wait", "mean_wait", "mean_bounded_slowdown")
		table.Omit = slices.Concat(s.onlyOnce("jobs", shown), s.onlyOnce("mean_recorded_wait", shown))
		items = append(items, table)
	}
	reasons := over(item.Table, "Jobs dropped, cut or noted", param.PerReason, "jobs")
	reasons.Columns, reasons.Omit = shown, s.onlyOnce("jobs", shown)
	return append(items, reasons)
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

// onlyOnce omits the repeats of a metric that belongs to the workload, under axes that leave the workload alone.
func (s *study) onlyOnce(metric string, axes []string) []frame.Filter {
	var omissions []frame.Filter
	for _, axis := range axes {
		if analysis.Contends(s.data, axis) || (strings.HasPrefix(axis, "platform.") && metric != "jobs") {
			omissions = append(omissions, slices.Concat(frame.Is(item.MetricAxis, metric), frame.Is(axis, s.values[axis][1:]...)))
		}
	}
	return omissions
}
