package sweep

import (
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// overridesPath stands for the command line where a message names a file.
const overridesPath = "--set"

// applyOverrides applies the arguments of --set.
func (l *loader) applyOverrides(d *document) error {
	var layers []layer // one for each argument, so that the later of two with one name wins
	var caseNames []string
	for _, argument := range l.Overrides {
		name, text, found := strings.Cut(argument, "=")
		if !found {
			return param.ErrorAt(overridesPath, 0, "expected KEY=VALUE, found %s", param.Quote(argument))
		}
		name = l.spelling(d, strings.TrimSpace(name))
		layers = append(layers, layer{bind(name, text)})
		if d.caseAxes(name) != nil {
			caseNames = append(caseNames, name)
		}
	}
	for _, argument := range stack(layers...) {
		if err := l.override(d, argument.Name, argument.values[0].(string)); err != nil {
			return err
		}
		for _, name := range caseNames {
			if d.caseAxes(name) == nil {
				return overrideError(name, "another --set leaves no run that has this set of cases")
			}
		}
	}
	for _, b := range d.blocks() {
		// A zip keeps its column, so that narrowZip can find the rows with the pinned value.
		winners := stack(b.bindings(), l.overrides.bindings())
		b.keep(func(one *binding) bool { return winners.has(one) || one.axis != nil && one.axis.isZip })
	}
	return nil
}

func overrideError(name, cause string) error {
	return &param.InputError{File: overridesPath, Key: name, Cause: cause}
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

// override applies one argument: to a parameter, a set of cases, a sample, or the sweep's
// seed, replications, record or study.
func (l *loader) override(d *document, name, text string) error {
	options := &l.overrides.options
	apply, t := l.overrideParameter, param.Any
	switch k := l.keys.find(name); {
	case name == "seed":
		apply, t = option(options, name, readSeed).Read, param.Int
	case name == "replications":
		apply, t = option(options, name, readReplications).Read, param.Int
	case name == "record":
		apply, t = option(options, name, readRecord).Read, param.Strings
	case name == "study":
		apply, t = d.keepStudies, param.Strings
	case d.caseAxes(name) != nil:
		apply, t = d.keepCases, param.Strings
	case d.samples(name) != nil:
		apply, t = d.keepPoints, param.Strings
	case k == nil && d.samples(strings.TrimSuffix(name, ".n")) != nil:
		apply, t = d.resizeSamples, param.Int
	case k != nil:
		t = k.Type
	}
	value, err := yamltree.ParseArgument(text, t, overridesPath)
	if err != nil {
		return overrideError(name, err.Error())
	}
	return apply(yamltree.Entry{Name: name, Value: value})
}

// overrideParameter pins a parameter, or varies it if given a list, range or glob.
func (l *loader) overrideParameter(e yamltree.Entry) error {
	k, err := l.keys.lookUp(e)
	if err != nil {
		return err
	}
	isGlob := k.Type == param.Path && l.files.isPattern(l.files.sourceOf(e.Value), e.Value.Value)
	if isGlob || e.Value.IsMapping() || e.Value.IsList() && !k.holdsList() {
		l.overrides.vary = append(l.overrides.vary, axisOf(bindParameter(e, k)))
	} else {
		l.overrides.set = append(l.overrides.set, bindParameter(e, k))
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

// readLabels reads the names that an override chooses from those that exist.
func readLabels(e yamltree.Entry, existing []string) (isChosen map[string]bool, err error) {
	isChosen = make(map[string]bool, len(existing))
	for _, label := range existing {
		isChosen[label] = false
	}
	labels, err := e.Value.Arguments(e.Name)
	for _, label := range labels {
		if _, exists := isChosen[label]; !exists {
			return nil, e.Errorf("the sweep has no %s; %s", param.Quote(label), param.Suggest(label, existing))
		}
		isChosen[label] = true
	}
	return isChosen, err
}

func (d *document) keepStudies(e yamltree.Entry) error {
	var names []string
	for _, study := range d.studies {
		names = append(names, study.name)
	}
	isKept, err := readLabels(e, names)
	d.studies = slices.DeleteFunc(d.studies, func(study *section) bool { return !isKept[study.name] })
	return err
}

func (d *document) keepCases(e yamltree.Entry) error {
	axes := d.caseAxes(e.Name)
	isKept, err := readLabels(e, labelsOf(axes))
	for _, a := range axes {
		a.cases = slices.DeleteFunc(a.cases, func(c *caseBlock) bool { return !isKept[c.label] })
	}
	return err
}

// labelsOf returns the distinct labels of some sets of cases, in order.
func labelsOf(axes []*axis) (labels []string) {
	seen := map[string]bool{}
	for _, a := range axes {
		for _, c := range a.cases {
			if !seen[c.label] {
				seen[c.label], labels = true, append(labels, c.label)
			}
		}
	}
	return labels
}
