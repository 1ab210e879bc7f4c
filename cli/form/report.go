package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/report/spec"
)

// report returns the items that the form shows.
func (u *setup) report(values map[string]any) []spec.Item {
	var runs []string
	if axis := u.rival.axis(); axis != "" {
		runs = []string{axis}
	}
	perRun, perResource := u.metrics(u.runValues(values, u.rival.first))
	items := []spec.Item{
		{Wording: u.wording()},
		{
			Kind: spec.Table, Title: "Time and cost", Metrics: perRun,
			Layout: spec.Layout{Rows: []string{spec.MetricAxis}, Columns: runs},
		},
		{Kind: spec.Chart, Title: "Gantt chart", Drawing: spec.Drawing{Shape: spec.Gantt, Panels: runs}},
	}
	items = append(items, u.groupTables(values)...)
	items = append(items, spec.Item{
		Kind: spec.Table, Title: "Resources", Scope: param.PerResource, Metrics: perResource,
		Layout: spec.Layout{Rows: []string{"resource"}, Columns: runs},
	})
	if u.usesFile() && u.file.tree || u.chosen(platformKind) == "tree" {
		tree := spec.Drawing{Shape: spec.Tree}
		items = append(items, spec.Item{Kind: spec.Chart, Title: "Tree", Where: u.treeRun(), Drawing: tree})
	}
	return items
}

// only selects the run in which the rival's key has some value.
func (u *setup) only(varied any) (run frame.Filter) {
	if u.rival.key != "" {
		run = frame.Is(u.rival.axis(), param.Format(varied))
	}
	return run
}

// treeRun selects the run whose tree is drawn: the first, unless the second scheduler has steps to show.
func (u *setup) treeRun() frame.Filter {
	isRivalsStep := func(m param.Metric) bool {
		return m.Scope == param.PerStep && m.When != nil && slices.Contains(m.When.Values, u.rival.name)
	}
	if slices.ContainsFunc(u.library.Catalog().Metrics, isRivalsStep) {
		return u.only(u.rival.second)
	}
	return u.only(u.rival.first)
}

// metrics returns the usual ones, and those that measure what the set-up has asked for.
func (u *setup) metrics(v param.Values) (perRun, perResource []string) {
	perRun = []string{"dispatches", "total_time", "cost", "makespan", "mean_wait", "finished"}
	perResource = []string{"jobs", "utilisation", "cost"}
	hasWatts := v.Has(platform.IdleWattsKey) || v.Has(platform.BusyWattsKey) || u.usesFile() && u.file.hasWatts
	for _, extra := range []struct {
		metric   string
		isWanted bool
	}{
		{"mean_bounded_slowdown", v.String("workload.kind") == "trace"},
		{"missed", v.Has("workload.deadline") || v.Has("workload.min_stretch") || v.Has("workload.max_stretch")},
		{"lost_attempts", v.Float("grid.mean_uptime") > 0},
		{"forwards", v.String("brokers.layout") == "tree" || v.String("brokers.layout") == "peers"},
		{metrics.Energy, hasWatts},
	} {
		if extra.isWanted {
			perRun = append(perRun, extra.metric)
		}
	}
	if hasWatts {
		perResource = append(perResource, metrics.Energy)
	}
	return perRun, perResource
}

// groupTables returns a table for each run that sends bundles.
func (u *setup) groupTables(values map[string]any) (tables []spec.Item) {
	runs := []any{u.rival.first, u.rival.second}
	if u.rival.key == "" {
		runs = runs[:1]
	}
	runs = slices.DeleteFunc(runs, func(varied any) bool { return !u.library.Bundles(u.runValues(values, varied)) })
	for _, varied := range runs {
		table := spec.Item{
			Kind: spec.Table, Title: "Groups", Scope: param.PerBundle,
			Metrics: []string{"resource", "jobs", "mi", "starting_time", "end_time"},
			Layout:  spec.Layout{Rows: []string{"bundle"}}, Where: u.only(varied),
		}
		if len(runs) > 1 || u.rival.isScheduler() {
			table.Title += ": " + u.runLabel(varied)
		}
		tables = append(tables, table)
	}
	return tables
}

// runLabel names the run in which the rival's key has some value.
func (u *setup) runLabel(varied any) string {
	switch label := strings.ToLower(u.preset.label(u.rival.key)); varied {
	case true:
		return "With " + label
	case false:
		return "Without " + label
	}
	return param.Format(varied)
}

// wording rounds the main metrics, and names the two runs.
func (u *setup) wording() spec.Wording {
	wording := spec.Wording{
		Digits: map[string]int{"total_time": 2, "makespan": 2, "mean_wait": 2, "cost": 1},
		Labels: map[string]string{"bundle": "Group"},
	}
	axis := u.rival.axis()
	if axis != "" {
		wording.Labels[axis] = u.preset.label(u.rival.key)
	}
	if axis != "" && !u.rival.isScheduler() {
		wording.ValueLabels = map[string]map[string]string{axis: {"true": u.runLabel(true), "false": u.runLabel(false)}}
	}
	return wording
}
