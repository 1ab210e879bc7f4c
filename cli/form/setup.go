package form

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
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
	Report []spec.Item      `yaml:"report"`
}

// files returns the set-up's sweep file and inputs by name, or nil if the entries have problems.
func (e *entries) files(applying []param.Param) (map[string][]byte, error) {
	f := sweepFile{Title: "Results", Record: []string{"jobs"}, Set: map[string]any{}}
	files := map[string][]byte{}
	for _, p := range applying {
		var err error
		switch text := e.text(p); {
		case p.Key == platformFile:
			f.Set[platformFile] = resourcesName
			files[resourcesName] = e.contents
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
	f.Report = f.report(e, axis, applying)
	f.dropDefaults(e, applying)

	text := bytes.NewBufferString("# Run with: gridsweep run " + sweepName + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(f), encoder.Close())
	files[sweepName] = text.Bytes()
	return files, err
}

func inField(key string, err error) error {
	return param.ErrorIn(key, "%s", strings.TrimPrefix(err.Error(), key+": "))
}

// dropDefaults keeps the file short, and lets a second scheduler use its own defaults.
func (f *sweepFile) dropDefaults(e *entries, applying []param.Param) {
	for _, p := range applying {
		isDefault := e.typed[p.Key] == "" || isChoice(p) && f.Set[p.Key] == p.Default
		if p.Key != platformFile && (isDefault || e.unused[p.Key] != "") {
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
