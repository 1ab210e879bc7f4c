package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// overridesPath stands for the command line where a message names a file.
const overridesPath = "--set"

// setting is one argument of --set.
type setting struct{ name, text string }

// applyOverrides applies the arguments of --set. Of two with one name, the later wins.
func (l *loader) applyOverrides(d *document, arguments []string) error {
	var settings []setting
	for _, argument := range arguments {
		name, text, found := strings.Cut(argument, "=")
		if !found {
			return param.ErrorAt(overridesPath, 0, "expected KEY=VALUE, found %s", param.Quote(argument))
		}
		name = l.spelling(d, strings.TrimSpace(name))
		settings = slices.DeleteFunc(settings, func(earlier setting) bool { return earlier.name == name })
		settings = append(settings, setting{name, text})
	}
	selections := slices.DeleteFunc(slices.Clone(settings), func(s setting) bool { return d.caseAxes(s.name) == nil })
	checkSelections := func() error {
		for _, s := range selections {
			if d.caseAxes(s.name) == nil {
				const cause = "another --set leaves no run that has this set of cases"
				return &param.InputError{File: overridesPath, Key: s.name, Cause: cause}
			}
		}
		return nil
	}
	for _, s := range settings {
		if err := cmp.Or(l.override(d, s), checkSelections()); err != nil {
			return err
		}
	}
	return nil
}

// spelling returns a name in the letter case in which it is declared.
func (l *loader) spelling(d *document, name string) string {
	if d.caseAxes(name) != nil || l.keys.wildcardsOver(name) != nil {
		return name
	}
	for _, b := range d.blocks() {
		for _, a := range b.vary {
			if a.cases != nil && strings.EqualFold(a.Name, name) {
				return a.Name
			}
		}
	}
	if k := l.keys.find(name); k != nil {
		return k.Key
	}
	if lower := strings.ToLower(name); slices.Contains([]string{"seed", "replications", "record", "study"}, lower) {
		return lower
	}
	return name
}

// override applies one setting: to a parameter, a set of cases, or the sweep's
// seed, replications, record or study.
func (l *loader) override(d *document, s setting) error {
	apply, t := l.overrideFor(d, s.name)
	value, err := yamltree.ParseArgument(s.text, t, overridesPath)
	if err != nil {
		return &param.InputError{File: overridesPath, Key: s.name, Cause: err.Error()}
	}
	return apply(yamltree.Entry{Name: s.name, Value: value})
}

// overrideFor returns what a name overrides, and the type that it expects.
func (l *loader) overrideFor(d *document, name string) (func(yamltree.Entry) error, param.Type) {
	inEveryGrid := func(read func(*grid, yamltree.Entry) error) func(yamltree.Entry) error {
		return func(e yamltree.Entry) error {
			for _, study := range d.studies {
				if err := read(study, e); err != nil {
					return err
				}
			}
			return nil
		}
	}
	switch {
	case name == "seed":
		return d.readSeed, param.Int
	case name == "replications":
		return inEveryGrid((*grid).readReplications), param.Int
	case name == "record":
		return inEveryGrid((*grid).readRecord), param.Strings
	case name == "study":
		return d.keepStudies, param.Strings
	case len(d.caseAxes(name)) > 0:
		return d.keepCases, param.Strings
	}
	t := param.Any
	if k := l.keys.find(name); k != nil {
		t = k.Type
	}
	return func(e yamltree.Entry) error { return l.overrideParameter(d, e) }, t
}

// overrideParameter pins a parameter, or varies it if given a list, range or glob.
func (l *loader) overrideParameter(d *document, e yamltree.Entry) error {
	k, err := l.keys.lookUp(e)
	if err != nil {
		return err
	}
	e.Name = k.Key
	for _, b := range append(d.blocks(), &l.overrides) {
		// A zip keeps its column, so that narrowZip can pick the rows with this value.
		b.remove(func(old *binding) bool { return old.key == k && (old.axis == nil || !old.axis.isZip) })
	}
	isGlob := k.Type == param.Path && l.files.isPattern(l.files.sourceOf(e.Value), e.Value.Value)
	if isGlob || e.Value.IsMapping() || e.Value.IsList() && !k.holdsList() {
		l.overrides.vary = append(l.overrides.vary, parameterAxis(e, k))
	} else {
		l.overrides.set = append(l.overrides.set, &binding{Entry: e, key: k})
	}
	return nil
}

// narrowZip keeps the rows of a zip that have the value which --set pins, if any do.
func narrowZip(a *axis, pinned *binding) {
	at := slices.IndexFunc(a.columns, func(b *binding) bool { return b.key == pinned.key })
	if at < 0 {
		return
	}
	var rows []int
	for row, value := range a.columns[at].values {
		if equal(value, pinned.values[0]) {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return
	}
	for _, column := range a.columns {
		for i, row := range rows {
			column.values[i] = column.values[row]
		}
		column.values = column.values[:len(rows)]
	}
}

// readLabels reads the names that an override picks from those that exist.
func readLabels(e yamltree.Entry, existing []string) ([]string, error) {
	labels, err := e.Value.Arguments(e.Name)
	for _, label := range labels {
		if !slices.Contains(existing, label) {
			return nil, e.Errorf("the sweep has no %s; %s", param.Quote(label), param.Suggest(label, existing))
		}
	}
	return labels, err
}

func (d *document) keepStudies(e yamltree.Entry) error {
	kept, err := readLabels(e, d.studyNames())
	d.studies = slices.DeleteFunc(d.studies, func(study *grid) bool { return !slices.Contains(kept, study.name) })
	return err
}

func (d *document) keepCases(e yamltree.Entry) error {
	kept, err := readLabels(e, d.labels(e.Name))
	if err != nil {
		return err
	}
	for _, a := range d.caseAxes(e.Name) {
		a.cases = slices.DeleteFunc(a.cases, func(c *labelled) bool { return !slices.Contains(kept, c.label) })
	}
	return nil
}

func (d *document) studyNames() (names []string) {
	for _, study := range d.studies {
		names = append(names, study.name)
	}
	return names
}

// caseAxes returns the sets of cases with a name; several studies may have one.
func (d *document) caseAxes(name string) (axes []*axis) {
	for _, b := range d.blocks() {
		for _, a := range b.vary {
			if a.cases != nil && a.Name == name {
				axes = append(axes, a)
			}
		}
	}
	return axes
}

func (d *document) labels(name string) (labels []string) {
	for _, a := range d.caseAxes(name) {
		for _, c := range a.cases {
			labels = append(labels, c.label)
		}
	}
	return distinct(labels)
}
