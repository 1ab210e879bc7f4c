package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/frame"
	"github.com/gridsweep/gridsweep/report/spec"
)

// itemReader reads one entry of the report section.
type itemReader struct {
	spec.Item
	catalog *param.Catalog
	files   *files
	// later reads the values that may have a unit, once the metrics are known.
	later []func() error
}

// readItem returns an entry of the report. One that only sets the wording has no Kind.
func (s *Sweep) readItem(n node, catalog *param.Catalog) (spec.Item, error) {
	r := &itemReader{catalog: catalog, files: s.files}
	r.File = n.from.path
	r.Line = n.Line
	r.Lines = map[string]int{}
	entries, err := n.entries("report")
	if err != nil {
		return r.Item, err
	}
	for _, e := range entries {
		name := strings.ToLower(e.name)
		r.Lines[name] = e.line
		r.Merged = slices.DeleteFunc(r.Merged, func(key string) bool { return key == name })
		if e.merged {
			r.Merged = append(r.Merged, name)
		}
		if slices.Contains(titledKinds(), spec.Kind(name)) && r.Kind == "" {
			r.Kind = spec.Kind(name)
		}
	}
	what := "a " + string(r.Kind)
	if r.Kind == "" {
		what = "a report item, which starts with table, chart, claim, heading or text"
	}
	if err := n.readFieldsOr("not a key of "+what, "report", r.fields()); err != nil {
		return r.Item, err
	}
	if r.Kind == "" && r.Text != "" {
		r.Kind = spec.Text
	}
	if err := r.CheckForm(catalog); err != nil {
		return r.Item, err
	}
	for _, read := range r.later {
		if err := read(); err != nil {
			return r.Item, err
		}
	}
	return r.Item, nil
}

func titledKinds() []spec.Kind { return []spec.Kind{spec.Heading, spec.Table, spec.Chart, spec.Claim} }

func (r *itemReader) fields() []field {
	fields := []field{textField("text", &r.Text)}
	for _, kind := range titledKinds() {
		if r.Kind == kind || r.Kind == "" { // with no kind, these are only there to be suggested
			fields = append(fields, into(string(kind), &r.Title, entry.text))
		}
	}
	switch r.Kind {
	case spec.Table:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.comparingFields(), r.tableFields())
	case spec.Chart:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.comparingFields(), r.chartFields())
	case spec.Claim:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.claimFields())
	case spec.Heading:
		return fields
	}
	return append(fields, r.wordingFields()...)
}

// onceMetricsAreKnown puts off the reading of a field.
func (r *itemReader) onceMetricsAreKnown(f field) field {
	return field{f.name, func(e entry) error {
		r.later = append(r.later, func() error { return f.read(e) })
		return nil
	}}
}

func (r *itemReader) wordingFields() []field {
	return []field{
		into("labels", &r.Labels, entry.textsByName),
		into("value_labels", &r.ValueLabels, entry.textsByNameAndValue),
		into("digits", &r.Digits, readDigits),
	}
}

func readDigits(e entry) (map[string]int, error) {
	const most = 15
	entries, digits := []entry{e}, map[string]int{}
	if e.value.isMapping() {
		var err error
		if entries, err = e.leaves(); err != nil {
			return nil, err
		}
	}
	for _, one := range entries {
		value, err := readValue(&param.Param{Key: one.name, Type: param.Int}, one.value)
		places, _ := value.(int64)
		if err != nil || places < 0 || places > most {
			return nil, one.errorf("expected a number of decimal places, from 0 to %d", most)
		}
		if !e.value.isMapping() {
			one.name = "" // which stands for all metrics
		}
		digits[one.name] = int(places)
	}
	return digits, nil
}

func (r *itemReader) choosingFields() []field {
	return []field{
		into("metric", &r.Metrics, entry.someTexts),
		into("scope", &r.Scope, func(e entry) (param.Scope, error) {
			name, err := e.text()
			return param.Scope(name), err
		}),
		{"study", func(e entry) error {
			names, err := e.someTexts()
			r.Where = frame.Filter{{Axis: spec.StudyAxis, Values: names, Line: e.line}}
			return err
		}},
		{"where", func(e entry) error {
			filter, err := readFilter(e)
			r.Where = append(r.Where, filter...)
			return err
		}},
		into("each", &r.Each, entry.texts),
		into("over", &r.Over, entry.texts),
		into("omit", &r.Omit, func(e entry) ([]frame.Filter, error) { return readEach(e, readFilter) }),
	}
}

func readFilter(e entry) (frame.Filter, error) {
	leaves, err := e.leaves()
	if err == nil && leaves == nil {
		err = e.errorf("names no axis")
	}
	var filter frame.Filter
	for _, leaf := range leaves {
		values, err := leaf.someTexts()
		if err != nil {
			return nil, err
		}
		filter = append(filter, frame.Term{Axis: leaf.name, Values: values, Line: leaf.line})
	}
	return filter, err
}

func (r *itemReader) comparingFields() []field {
	return []field{
		into("baseline", &r.Baseline, readBaseline),
		into("among", &r.Among, entry.texts),
		into("show", &r.Show, someOf(spec.Shows()...)),
		into("unit", &r.Unit, readTimeUnit),
		into("statistic", &r.Statistics, readStatistics),
	}
}

// readBaseline reads a filter, or a bare value, whose axis the check finds.
func readBaseline(e entry) (frame.Filter, error) {
	if e.value.isMapping() {
		return readFilter(e)
	}
	value, err := e.text()
	return frame.Filter{{Values: []string{value}, Line: e.line}}, err
}

func readTimeUnit(e entry) (spec.TimeUnit, error) {
	name, err := e.text()
	if err != nil {
		return "", err
	}
	length, err := parseQuantity("1 "+name, param.Seconds)
	if unit, ok := spec.UnitOf(length.InexactFloat64()); ok && err == nil {
		return unit, nil
	}
	return "", e.errorf("%s is not one of s, min, h, days", quote(name))
}

func readStatistics(e entry) ([]string, error) {
	names, err := e.someTexts()
	for i, name := range names {
		names[i] = strings.ToLower(name)
		if !spec.IsStatistic(names[i]) {
			return nil, e.errorf("%s is not mean, median, min, max, sd, count or a percentile such as p95", quote(name))
		}
	}
	return names, err
}

func (r *itemReader) tableFields() []field {
	return []field{
		into("rows", &r.Rows, entry.texts), into("columns", &r.Columns, entry.texts),
		r.onceMetricsAreKnown(into("published", &r.Published, r.readPublished)),
	}
}

func (r *itemReader) chartFields() []field {
	return []field{
		into("kind", &r.Shape, oneOf(spec.Shapes()...)),
		into("x", &r.X, entry.texts), into("y", &r.Y, entry.texts), into("series", &r.Series, entry.texts),
		into("panels", &r.Panels, entry.texts), into("points", &r.Points, entry.texts),
		into("stack", &r.Stack, entry.flag),
		{"log", func(e entry) error {
			axes, err := someOf("x", "y")(e)
			r.LogX, r.LogY = slices.Contains(axes, "x"), slices.Contains(axes, "y")
			return err
		}},
		r.onceMetricsAreKnown(into("marks", &r.Marks, r.readMarks)),
	}
}

func (r *itemReader) readMarks(e entry) ([]spec.Mark, error) {
	entries, err := e.value.entries(e.name)
	var marks []spec.Mark
	for _, mark := range entries {
		value, _, err := r.readAmount(mark) // a chart of percentages has 20 for 20%
		if err != nil {
			return nil, err
		}
		marks = append(marks, spec.Mark{Label: mark.name, Value: value})
	}
	return marks, err
}

func (r *itemReader) claimFields() []field {
	side := func(name string, greater bool) field {
		return field{name, func(e entry) (err error) {
			r.Greater = greater
			r.Subject, err = readFilter(e)
			return err
		}}
	}
	trend := func(name string, greater bool) field {
		return field{name, func(e entry) (err error) {
			r.Greater = greater
			r.Trend, err = e.text()
			return err
		}}
	}
	return []field{
		side("less", false), side("greater", true), trend("decreases_with", false), trend("increases_with", true),
		r.onceMetricsAreKnown(field{"than", r.readThan}),
		r.onceMetricsAreKnown(into("by", &r.By, r.readMargin)),
		into("or_equal", &r.OrEqual, entry.flag), into("always", &r.Always, entry.flag),
		textField("because", &r.Because),
		into("expect", &r.ExpectMiss, func(e entry) (bool, error) {
			verdict, err := oneOf("holds", "fails", "undecided")(e)
			return verdict != "holds", err
		}),
	}
}

// readThan reads a filter, or a number, in which 5% means 0.05.
func (r *itemReader) readThan(e entry) (err error) {
	if e.value.isMapping() {
		r.Than, err = readFilter(e)
		return err
	}
	limit, percent, err := r.readAmount(e)
	if percent {
		limit /= 100
	}
	r.Limit = &limit
	return err
}

func (r *itemReader) readMargin(e entry) (spec.Margin, error) {
	amount, percent, err := r.readAmount(e)
	if percent {
		amount /= 100
	}
	if err == nil && amount < 0 {
		err = e.errorf("%s %s", quote(e.value.Value), spec.NotAMargin)
	}
	return spec.Margin{Amount: amount, Relative: percent}, err
}

// readAmount reads a percentage, or a number in the unit that the item shows. One that spells its unit is converted.
func (r *itemReader) readAmount(e entry) (amount float64, percent bool, err error) {
	text, err := e.text()
	if err != nil {
		return 0, false, err
	}
	text, percent = strings.CutSuffix(text, "%")
	unit := r.StoredUnit(r.catalog)
	if percent {
		unit = ""
	}
	value, err := parseScalar(&param.Param{Unit: unit}, param.Float, text)
	if err != nil {
		return 0, false, e.errorf("%v", err)
	}
	if _, suffix := splitUnit(text); suffix != "" && unit == param.Seconds {
		return value.(float64) / r.Unit.Seconds(), false, nil
	}
	return value.(float64), percent, nil
}

// oneOf returns the reader of a choice, in any letter case.
func oneOf[T ~string](choices ...T) func(entry) (T, error) {
	return func(e entry) (T, error) {
		text, err := e.text()
		at := slices.IndexFunc(choices, func(choice T) bool { return strings.EqualFold(string(choice), text) })
		switch {
		case err != nil:
			return "", err
		case at < 0:
			return "", e.errorf("%s is not one of %s", quote(text),
				strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
		}
		return choices[at], nil
	}
}

// someOf returns the reader of one or more choices.
func someOf(choices ...string) func(entry) ([]string, error) {
	return func(e entry) ([]string, error) {
		if _, err := e.someTexts(); err != nil {
			return nil, err
		}
		return readEach(e, oneOf(choices...))
	}
}
