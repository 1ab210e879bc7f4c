package form

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
)

// report returns the items that the form shows. The axis, if any, tells two runs apart.
func (f *sweepFile) report(e *entries, axis string, applying []param.Param) []spec.Item {
	var runs []string
	var firstRun frame.Filter
	if axis != "" {
		runs = []string{axis}
		firstRun = frame.Is(axis, param.Format(f.Vary[axis][0]))
	}
	items := []spec.Item{
		{Wording: e.preset.wording(axis)},
		{
			Kind: spec.Table, Title: "Time and cost",
			Metrics: []string{"dispatches", "total_time", "cost", "makespan", "mean_wait", "finished"},
			Layout:  spec.Layout{Rows: []string{spec.MetricAxis}, Columns: runs},
		},
		{Kind: spec.Chart, Title: "Gantt chart", Drawing: spec.Drawing{Shape: spec.Gantt, Panels: runs}},
	}
	bundling := e.preset.Bundling
	mayBundle := slices.ContainsFunc(applying, func(p param.Param) bool { return strings.HasPrefix(p.Key, bundling) })
	if bundling != "" && mayBundle && (axis != "" || f.Set[bundling] != false) {
		items = append(items, spec.Item{
			Kind: spec.Table, Title: "Groups", Scope: param.PerBundle,
			Metrics: []string{"resource", "jobs", "mi", "starting_time", "end_time"},
			Layout:  spec.Layout{Rows: append(runs, "bundle")},
		})
	}
	items = append(items, spec.Item{
		Kind: spec.Table, Title: "Resources", Scope: param.PerResource,
		Metrics: []string{"jobs", "utilisation", "cost"},
		Layout:  spec.Layout{Rows: []string{"resource"}, Columns: runs},
	})
	if e.tree && f.Set[platformKind] == "file" || f.Set[platformKind] == "tree" {
		tree := spec.Drawing{Shape: spec.Tree}
		items = append(items, spec.Item{Kind: spec.Chart, Title: "Tree", Where: firstRun, Drawing: tree})
	}
	return items
}

// wording rounds the main metrics, and names the two runs that a switch tells apart.
func (p *preset) wording(axis string) spec.Wording {
	wording := spec.Wording{Digits: map[string]int{"total_time": 2, "makespan": 2, "mean_wait": 2, "cost": 1}}
	if axis != "" && axis != schedulerName {
		label := strings.ToLower(p.label(axis))
		wording.Labels = map[string]string{axis: p.label(axis)}
		wording.ValueLabels = map[string]map[string]string{axis: {"true": "With " + label, "false": "Without " + label}}
	}
	return wording
}
