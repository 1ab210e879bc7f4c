package form

import (
	"bytes"
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report/spec"
)

// The names of a set-up's files. A request has no say in them.
const (
	sweepName     = "setup.yaml"
	resourcesName = "resources.csv"
)

// schedulersAxis has a case for each of two schedulers, since each has its own parameters.
const schedulersAxis = "compared"

// sweepFile is the form's set-up. The form runs this very text, so a download gives the same numbers.
type sweepFile struct {
	Title  string         `yaml:"title"`
	Seed   any            `yaml:"seed"`
	Record []string       `yaml:"record,flow"`
	Set    map[string]any `yaml:"set,omitempty"`
	Vary   map[string]any `yaml:"vary,omitempty"`
	Report []spec.Item    `yaml:"report"`

	// cases has one scheduler, or two.
	cases cases
	// files has the sweep file's text and its inputs, by name.
	files map[string][]byte
}

// cases are written as a mapping, in their order.
type cases []schedulerCase

type schedulerCase struct {
	name string
	Set  map[string]any `yaml:"set"`
}

func (all cases) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, c := range all {
		var name, body yaml.Node
		if err := cmp.Or(name.Encode(c.name), body.Encode(c)); err != nil {
			return nil, err
		}
		mapping.Content = append(mapping.Content, &name, &body)
	}
	return mapping, nil
}

// write makes the sweep file of some parsed values. It leaves out the unused fields, and those at their defaults.
func (u *setup) write(values map[string]any, unused problems) (*sweepFile, error) {
	file := &sweepFile{
		Title: "Results", Seed: values[seedKey], Record: []string{"jobs"}, Set: map[string]any{},
		Report: u.report(values), files: map[string][]byte{},
	}
	// sets says where the fields of each scheduler go, and with "" all others.
	sets := map[string]map[string]any{"": file.Set, u.scheduler: file.Set}
	file.cases = cases{{name: u.scheduler}}
	if u.rival.isScheduler() {
		file.cases = append(file.cases, schedulerCase{name: u.rival.name})
		for i, c := range file.cases {
			sets[c.name] = map[string]any{schedulerName: c.name}
			file.cases[i].Set = sets[c.name]
		}
		file.Vary = map[string]any{schedulersAxis: map[string]any{"cases": file.cases}}
	} else if u.rival.key != "" {
		file.Vary = map[string]any{u.rival.key: []any{u.rival.first, u.rival.second}}
	}
	for _, f := range u.fields {
		if u.isSet(f) && unused[f.name()] == "" && f.Key != seedKey && f.Key != u.rival.key {
			sets[f.scheduler][f.Key] = values[f.name()]
		}
	}
	if slices.ContainsFunc(file.Report, func(item spec.Item) bool { return item.Scope == param.PerBundle }) {
		file.Set[scenario.LoneJobsKey] = true
	}
	if u.usesFile() {
		file.Set[platformFile], file.files[resourcesName] = resourcesName, u.file.contents
		if ticked := u.file.ticked(); len(ticked) < len(u.file.resources) {
			file.Set[platformOnly] = ticked
		}
	}
	text := bytes.NewBufferString("# Run with: gridsweep run " + sweepName + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(file), encoder.Close())
	file.files[sweepName] = text.Bytes()
	return file, err
}

// schedulerAt returns the scheduler that a line of the file is about.
func (file *sweepFile) schedulerAt(line int) string {
	var written struct {
		Vary map[string]struct{ Cases yaml.Node }
	}
	if len(file.cases) > 1 && yaml.Unmarshal(file.files[sweepName], &written) == nil {
		if secondName := written.Vary[schedulersAxis].Cases.Content[2]; line >= secondName.Line {
			return file.cases[1].name
		}
	}
	return file.cases[0].name
}

// axis returns the one that tells two runs apart, or "".
func (r rival) axis() string {
	if r.isScheduler() {
		return schedulersAxis
	}
	return r.key
}

// runValues returns the parameters of the run in which the rival's key has some value.
func (u *setup) runValues(values map[string]any, varied any) param.Values {
	scheduler := u.scheduler
	if u.rival.isScheduler() {
		scheduler = param.Format(varied)
	}
	var keys []string
	var slots []any
	for _, f := range u.fields {
		if f.scheduler != "" && f.scheduler != scheduler {
			continue
		}
		keys, slots = append(keys, f.Key), append(slots, values[f.name()])
		if f.Key == u.rival.key {
			slots[len(slots)-1] = varied
		}
	}
	return param.Values{Layout: param.NewLayout(keys), Slots: slots}
}
