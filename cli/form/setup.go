package form

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// The names of a set-up's files. A request has no say in them.
const (
	sweepName     = "setup.yaml"
	resourcesName = "resources.csv"
)

// sweepFile is the form's set-up. The form runs this very text, so a download gives the same numbers.
type sweepFile struct {
	Title  string           `yaml:"title"`
	Seed   any              `yaml:"seed"`
	Record []string         `yaml:"record,flow"`
	Set    map[string]any   `yaml:"set"`
	Vary   map[string][]any `yaml:"vary,omitempty,flow"`
	Report []reportItem     `yaml:"report"`
}

type reportItem struct {
	Table       string                     `yaml:"table,omitempty"`
	Chart       string                     `yaml:"chart,omitempty"`
	Kind        string                     `yaml:"kind,omitempty"`
	Scope       param.Scope                `yaml:"scope,omitempty"`
	Metric      []string                   `yaml:"metric,omitempty,flow"`
	Where       map[string]any             `yaml:"where,omitempty,flow"`
	Rows        []string                   `yaml:"rows,omitempty,flow"`
	Columns     []string                   `yaml:"columns,omitempty,flow"`
	Panels      []string                   `yaml:"panels,omitempty,flow"`
	Digits      map[string]int             `yaml:"digits,omitempty,flow"`
	Labels      map[string]string          `yaml:"labels,omitempty,flow"`
	ValueLabels map[string]map[bool]string `yaml:"value_labels,omitempty,flow"`
}

// files returns the set-up's sweep file and inputs, or nil and problems.
func (e *entries) files(applying []param.Param) (fstest.MapFS, error) {
	f := sweepFile{Title: "Results", Record: []string{"jobs"}, Set: map[string]any{}}
	files := fstest.MapFS{}
	for _, p := range applying {
		var err error
		switch text := e.text(p); {
		case p.Key == platformFile:
			f.Set[platformFile] = resourcesName
			files[resourcesName] = &fstest.MapFile{Data: e.contents, Mode: 0o644}
			f.Set[platformOnly], err = e.chosen()
		case text != "":
			f.Set[p.Key], err = sweep.ParseValue(p, text)
		}
		if err != nil {
			e.blame(inField(p.Key, err), applying)
		}
	}
	if len(e.problems) > 0 {
		return nil, nil
	}
	f.Seed = f.Set[seedKey]
	delete(f.Set, seedKey)
	axis := f.compare(e.beside, applying)
	f.report(e, axis, slices.ContainsFunc(applying, func(p param.Param) bool { return strings.HasPrefix(p.Key, "scheduler.bundle") }))
	f.dropDefaults(e, applying)

	text := bytes.NewBufferString("# Run with: gridsweep run " + sweepName + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(f), encoder.Close())
	files[sweepName] = &fstest.MapFile{Data: text.Bytes(), Mode: 0o644}
	return files, err
}

func inField(key string, err error) error {
	return param.ErrorIn(key, "%s", strings.TrimPrefix(err.Error(), key+": "))
}

// dropDefaults keeps the file short, and lets a second scheduler use its own defaults.
func (f *sweepFile) dropDefaults(e *entries, applying []param.Param) {
	for _, p := range applying {
		if p.Key != platformFile && (e.typed[p.Key] == "" || e.unused[p.Key] != "" || isChoice(p) && f.Set[p.Key] == p.Default) {
			delete(f.Set, p.Key)
		}
	}
}

func isChoice(p param.Param) bool { return p.Type == param.Bool || len(p.Choices) > 0 }

// comparisons returns what the run can be set beside: itself with one of the
// scheduler's switches flipped, or another scheduler.
func comparisons(applying []param.Param) (switches []param.Param, schedulers []string) {
	for _, p := range applying {
		if p.Key == schedulerName {
			schedulers = p.Choices
		} else if p.Type == param.Bool && p.When != nil && p.When.Key == schedulerName {
			switches = append(switches, p)
		}
	}
	return switches, schedulers
}

// compare turns the choice of a second run into an axis, which it returns.
func (f *sweepFile) compare(beside string, applying []param.Param) (axis string) {
	switches, schedulers := comparisons(applying)
	switch {
	case slices.ContainsFunc(switches, func(p param.Param) bool { return p.Key == beside }):
		on := f.Set[beside] == true
		axis, f.Vary = beside, map[string][]any{beside: {on, !on}}
	case slices.Contains(schedulers, beside) && beside != f.Set[schedulerName]:
		axis = schedulerName
		f.Vary = map[string][]any{schedulerName: {f.Set[schedulerName], beside}}
	}
	delete(f.Set, axis)
	return axis
}

func (f *sweepFile) report(e *entries, axis string, bundles bool) {
	wording := reportItem{Digits: map[string]int{"total_time": 2, "makespan": 2, "mean_wait": 2, "cost": 1}}
	var runs []string
	var first map[string]any
	if axis != "" {
		runs, first = []string{axis}, map[string]any{axis: f.Vary[axis][0]}
	}
	if axis != "" && axis != schedulerName {
		label := e.preset.label(axis)
		wording.Labels = map[string]string{axis: label}
		wording.ValueLabels = map[string]map[bool]string{axis: {true: "With " + strings.ToLower(label), false: "Without " + strings.ToLower(label)}}
	}
	f.Report = []reportItem{
		wording,
		{Table: "Time and cost", Metric: []string{"dispatches", "total_time", "cost", "makespan", "mean_wait", "finished"}, Rows: []string{"metric"}, Columns: runs},
		{Chart: "Gantt chart", Kind: "gantt", Panels: runs},
		{Table: "Resources", Scope: param.PerResource, Metric: []string{"jobs", "utilisation", "cost"}, Rows: []string{"resource"}, Columns: runs},
	}
	if e.tree && f.Set[platformKind] == "file" || f.Set[platformKind] == "tree" {
		f.Report = append(f.Report, reportItem{Chart: "Tree", Kind: "tree", Where: first})
	}
	if !bundles || axis == "" && f.Set["scheduler.bundle"] == false {
		return
	}
	groups := reportItem{Table: "Groups", Scope: param.PerBundle, Metric: []string{"resource", "jobs", "mi", "starting_time", "end_time"}, Rows: append(runs, "bundle")}
	f.Report = slices.Insert(f.Report, 3, groups)
}
