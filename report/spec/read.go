package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// itemReader reads one entry of the report section.
type itemReader struct {
	Item
	catalog *param.Catalog
	sweep   *sweep.Sweep
	// later reads the values that may have a unit, once the metrics are known.
	later []func() error
}

// readItem returns an entry of the report. One that only sets the wording has no Kind.
func readItem(n yamltree.Node, s *sweep.Sweep, catalog *param.Catalog) (Item, error) {
	r := &itemReader{catalog: catalog, sweep: s}
	r.File = n.File
	r.Line = n.Line
	r.Lines = map[string]int{}
	entries, err := n.Entries("report")
	if err != nil {
		return r.Item, err
	}
	for _, e := range entries {
		name := strings.ToLower(e.Name)
		r.Lines[name] = e.Line
		r.Merged = slices.DeleteFunc(r.Merged, func(key string) bool { return key == name })
		if e.Merged {
			r.Merged = append(r.Merged, name)
		}
		if slices.Contains(titledKinds(), Kind(name)) && r.Kind == "" {
			r.Kind = Kind(name)
		}
	}
	what := "a " + string(r.Kind)
	if r.Kind == "" {
		what = "a report item, which starts with table, chart, claim, heading or text"
	}
	if err := n.ReadFieldsOr("not a key of "+what, "report", r.fields()); err != nil {
		return r.Item, err
	}
	if r.Kind == "" && r.Text != "" {
		r.Kind = Text
	}
	if err := r.checkForm(catalog); err != nil {
		return r.Item, err
	}
	for _, read := range r.later {
		if err := read(); err != nil {
			return r.Item, err
		}
	}
	return r.Item, nil
}

func titledKinds() []Kind { return []Kind{Heading, Table, Chart, Claim} }

func (r *itemReader) fields() []yamltree.Field {
	fields := []yamltree.Field{yamltree.TextField("text", &r.Text)}
	for _, kind := range titledKinds() {
		if r.Kind == kind || r.Kind == "" { // with no kind, these are only there to be suggested
			fields = append(fields, yamltree.Into(string(kind), &r.Title, yamltree.Entry.Text))
		}
	}
	switch r.Kind {
	case Table:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.comparingFields(), r.tableFields())
	case Chart:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.comparingFields(), r.chartFields())
	case Claim:
		return slices.Concat(fields, r.wordingFields(), r.choosingFields(), r.claimFields())
	case Heading:
		return fields
	}
	return append(fields, r.wordingFields()...)
}

// onceMetricsAreKnown puts off the reading of a field.
func (r *itemReader) onceMetricsAreKnown(f yamltree.Field) yamltree.Field {
	return yamltree.Field{Name: f.Name, Read: func(e yamltree.Entry) error {
		r.later = append(r.later, func() error { return f.Read(e) })
		return nil
	}}
}

func (r *itemReader) wordingFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("labels", &r.Labels, yamltree.Entry.TextsByName),
		yamltree.Into("value_labels", &r.ValueLabels, yamltree.Entry.TextsByNameAndValue),
		yamltree.Into("digits", &r.Digits, readDigits),
	}
}

func readDigits(e yamltree.Entry) (map[string]int, error) {
	const most = 15
	entries, digits := []yamltree.Entry{e}, map[string]int{}
	if e.Value.IsMapping() {
		var err error
		if entries, err = e.Leaves(); err != nil {
			return nil, err
		}
	}
	for _, one := range entries {
		value, err := one.Value.Read(&param.Param{Key: one.Name, Type: param.Int})
		places, _ := value.(int64)
		if err != nil || places < 0 || places > most {
			return nil, one.Errorf("expected a number of decimal places, from 0 to %d", most)
		}
		if !e.Value.IsMapping() {
			one.Name = "" // which stands for all metrics
		}
		digits[one.Name] = int(places)
	}
	return digits, nil
}

func (r *itemReader) choosingFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("metric", &r.Metrics, yamltree.Entry.SomeTexts),
		yamltree.Into("scope", &r.Scope, func(e yamltree.Entry) (param.Scope, error) {
			name, err := e.Text()
			return param.Scope(name), err
		}),
		{Name: "study", Read: func(e yamltree.Entry) error {
			names, err := e.SomeTexts()
			r.Where = frame.Filter{{Axis: StudyAxis, Values: names, Line: e.Line}}
			return err
		}},
		{Name: "where", Read: func(e yamltree.Entry) error {
			filter, err := readFilter(e)
			r.Where = append(r.Where, filter...)
			return err
		}},
		yamltree.Into("each", &r.Each, yamltree.Entry.Texts),
		yamltree.Into("over", &r.Over, yamltree.Entry.Texts),
		yamltree.Into("omit", &r.Omit, func(e yamltree.Entry) ([]frame.Filter, error) { return yamltree.ReadEach(e, readFilter) }),
	}
}

func readFilter(e yamltree.Entry) (frame.Filter, error) {
	leaves, err := e.Leaves()
	if err == nil && leaves == nil {
		err = e.Errorf("names no axis")
	}
	var filter frame.Filter
	for _, leaf := range leaves {
		values, err := leaf.SomeTexts()
		if err != nil {
			return nil, err
		}
		filter = append(filter, frame.Term{Axis: leaf.Name, Values: values, Line: leaf.Line})
	}
	return filter, err
}

func (r *itemReader) comparingFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("baseline", &r.Baseline, readBaseline),
		yamltree.Into("among", &r.Among, yamltree.Entry.Texts),
		yamltree.Into("show", &r.Show, someOf(Shows()...)),
		yamltree.Into("unit", &r.Unit, readTimeUnit),
		yamltree.Into("statistic", &r.Statistics, readStatistics),
	}
}

// readBaseline reads a filter, or a bare value, whose axis the check finds.
func readBaseline(e yamltree.Entry) (frame.Filter, error) {
	if e.Value.IsMapping() {
		return readFilter(e)
	}
	value, err := e.Text()
	return frame.Filter{{Values: []string{value}, Line: e.Line}}, err
}

func readTimeUnit(e yamltree.Entry) (TimeUnit, error) {
	name, err := e.Text()
	if err != nil {
		return "", err
	}
	length, err := param.ParseQuantity("1 "+name, param.Seconds)
	if unit, ok := UnitOf(length.InexactFloat64()); ok && err == nil {
		return unit, nil
	}
	return "", e.Errorf("%s is not one of s, min, h, days", param.Quote(name))
}

func readStatistics(e yamltree.Entry) ([]string, error) {
	names, err := e.SomeTexts()
	for i, name := range names {
		names[i] = strings.ToLower(name)
		if !IsStatistic(names[i]) {
			return nil, e.Errorf("%s is not mean, median, min, max, sd, count or a percentile such as p95", param.Quote(name))
		}
	}
	return names, err
}

func (r *itemReader) tableFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("rows", &r.Rows, yamltree.Entry.Texts), yamltree.Into("columns", &r.Columns, yamltree.Entry.Texts),
		r.onceMetricsAreKnown(yamltree.Into("published", &r.Published, r.readPublished)),
	}
}

func (r *itemReader) chartFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("kind", &r.Shape, oneOf(Shapes()...)),
		yamltree.Into("x", &r.X, yamltree.Entry.Texts), yamltree.Into("y", &r.Y, yamltree.Entry.Texts), yamltree.Into("series", &r.Series, yamltree.Entry.Texts),
		yamltree.Into("panels", &r.Panels, yamltree.Entry.Texts), yamltree.Into("points", &r.Points, yamltree.Entry.Texts),
		yamltree.Into("stack", &r.Stack, yamltree.Entry.Bool),
		yamltree.Into("from", &r.From, yamltree.Entry.Text),
		yamltree.Into("to", &r.To, yamltree.Entry.Text),
		{Name: "log", Read: func(e yamltree.Entry) error {
			axes, err := someOf("x", "y")(e)
			r.LogX, r.LogY = slices.Contains(axes, "x"), slices.Contains(axes, "y")
			return err
		}},
		r.onceMetricsAreKnown(yamltree.Into("marks", &r.Marks, r.readMarks)),
	}
}

func (r *itemReader) readMarks(e yamltree.Entry) ([]Mark, error) {
	entries, err := e.Value.Entries(e.Name)
	var marks []Mark
	for _, mark := range entries {
		value, _, err := r.readAmount(mark) // a chart of percentages has 20 for 20%
		if err != nil {
			return nil, err
		}
		marks = append(marks, Mark{Label: mark.Name, Value: value})
	}
	return marks, err
}

func (r *itemReader) claimFields() []yamltree.Field {
	side := func(name string, greater bool) yamltree.Field {
		return yamltree.Field{Name: name, Read: func(e yamltree.Entry) (err error) {
			r.Greater = greater
			r.Subject, err = readFilter(e)
			return err
		}}
	}
	trend := func(name string, greater bool) yamltree.Field {
		return yamltree.Field{Name: name, Read: func(e yamltree.Entry) (err error) {
			r.Greater = greater
			r.Trend, err = e.Text()
			return err
		}}
	}
	return []yamltree.Field{
		side("less", false), side("greater", true), trend("decreases_with", false), trend("increases_with", true),
		r.onceMetricsAreKnown(yamltree.Field{Name: "than", Read: r.readThan}),
		r.onceMetricsAreKnown(yamltree.Into("by", &r.By, r.readMargin)),
		yamltree.Into("or_equal", &r.OrEqual, yamltree.Entry.Bool), yamltree.Into("always", &r.Always, yamltree.Entry.Bool),
		yamltree.TextField("because", &r.Because),
		yamltree.Into("expect", &r.ExpectMiss, func(e yamltree.Entry) (bool, error) {
			verdict, err := oneOf("holds", "fails", "undecided")(e)
			return verdict != "holds", err
		}),
	}
}

// readThan reads a filter, or a number, in which 5% means 0.05.
func (r *itemReader) readThan(e yamltree.Entry) (err error) {
	if e.Value.IsMapping() {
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

func (r *itemReader) readMargin(e yamltree.Entry) (param.Tolerance, error) {
	amount, percent, err := r.readAmount(e)
	if percent {
		amount /= 100
	}
	if err == nil && amount < 0 {
		err = e.Errorf("%s %s", param.Quote(e.Value.Value), NotAMargin)
	}
	return param.Tolerance{Amount: amount, Relative: percent}, err
}

// readAmount reads a percentage, or a number in the unit that the item shows. One that spells its unit is converted.
func (r *itemReader) readAmount(e yamltree.Entry) (amount float64, percent bool, err error) {
	text, err := e.Text()
	if err != nil {
		return 0, false, err
	}
	text, percent = strings.CutSuffix(text, "%")
	unit := r.StoredUnit(r.catalog)
	if percent {
		unit = ""
	}
	value, err := (&param.Param{Type: param.Float, Unit: unit}).Parse(text)
	if err != nil {
		return 0, false, e.Errorf("%v", err)
	}
	if _, suffix := param.SplitUnit(text); suffix != "" && unit == param.Seconds {
		return value.(float64) / r.Unit.Seconds(), false, nil
	}
	return value.(float64), percent, nil
}

// oneOf returns the reader of a choice, in any letter case.
func oneOf[T ~string](choices ...T) func(yamltree.Entry) (T, error) {
	return func(e yamltree.Entry) (T, error) {
		text, err := e.Text()
		at := slices.IndexFunc(choices, func(choice T) bool { return strings.EqualFold(string(choice), text) })
		switch {
		case err != nil:
			return "", err
		case at < 0:
			return "", e.Errorf("%s is not one of %s", param.Quote(text),
				strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
		}
		return choices[at], nil
	}
}

// someOf returns the reader of one or more choices.
func someOf(choices ...string) func(yamltree.Entry) ([]string, error) {
	return func(e yamltree.Entry) ([]string, error) {
		if _, err := e.SomeTexts(); err != nil {
			return nil, err
		}
		return yamltree.ReadEach(e, oneOf(choices...))
	}
}
