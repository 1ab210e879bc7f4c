package spec

import (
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

// newItemReader notes where a mapping's keys stand.
func newItemReader(n yamltree.Node, key string, s *sweep.Sweep, catalog *param.Catalog) (*itemReader, error) {
	r := &itemReader{catalog: catalog, sweep: s}
	r.File = n.File
	r.Line = n.Line
	r.Lines = map[string]int{}
	entries, err := n.Entries(key)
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
	return r, err
}

// readItem returns an entry of the report. One that only sets the wording has no Kind.
func readItem(n yamltree.Node, s *sweep.Sweep, catalog *param.Catalog) (Item, error) {
	r, err := newItemReader(n, "report", s, catalog)
	if err != nil {
		return r.Item, err
	}
	what := "a " + string(r.Kind)
	switch r.Kind {
	case "":
		what = "a report item, which starts with table, chart, claim, verdicts, sensitivity, heading or text"
	case Verdicts:
		what = "a grid of verdicts"
	case Sensitivity:
		what = "a table of sensitivity"
	}
	if err := n.ReadFieldsOr("not a key of "+what, "report", r.fields()); err != nil {
		return r.Item, err
	}
	if r.Kind == "" && r.Text != "" {
		r.Kind = Text
	}
	if err := r.checkAlone(catalog, s); err != nil {
		return r.Item, err
	}
	for _, read := range r.later {
		if err := read(); err != nil {
			return r.Item, err
		}
	}
	return r.Item, nil
}

func titledKinds() []Kind { return []Kind{Heading, Table, Chart, Claim, Verdicts, Sensitivity} }

// Keys returns every key that an item of some kind may have, and those of them that list axes.
func Keys() (all, axes []string) {
	for _, kind := range titledKinds() {
		r := itemReader{Item: Item{Kind: kind}}
		for _, f := range r.fields() {
			all = append(all, f.Name)
		}
	}
	for _, list := range new(Item).axisLists() {
		axes = append(axes, list.key)
	}
	slices.Sort(all)
	return slices.Compact(all), axes
}

// fields is the table of an item's keys, each with its reader.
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
	case Verdicts:
		return slices.Concat(fields, r.wordingFields(), r.gridFields())
	case Sensitivity:
		fields = append(fields, yamltree.Into("log", &r.LogY, yamltree.Entry.Bool))
		return slices.Concat(fields, r.wordingFields(), r.choosingFields())
	case Heading:
		return append(fields, r.runFields()...)
	}
	if r.has("text") && !r.has("metric") { // with a metric, it is a table or chart that lacks its title
		fields = append(fields, r.runFields()...)
	}
	return append(fields, r.wordingFields()...)
}

func axesField(name string, to *[]string) yamltree.Field {
	return yamltree.Into(name, to, yamltree.Entry.Texts)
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

func (r *itemReader) choosingFields() []yamltree.Field {
	return append(r.runFields(),
		yamltree.Into("metric", &r.Metrics, yamltree.Entry.SomeTexts),
		yamltree.Into("scope", &r.Scope, func(e yamltree.Entry) (param.Scope, error) {
			name, err := e.Text()
			return param.Scope(name), err
		}),
		axesField("each", &r.Each),
		axesField("over", &r.Over),
		yamltree.Into("omit", &r.Omit, readFilters),
	)
}

func (r *itemReader) runFields() []yamltree.Field {
	return []yamltree.Field{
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
	}
}

func (r *itemReader) comparingFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("baseline", &r.Control, readControl),
		axesField("among", &r.Among),
		yamltree.Into("show", &r.Show, someOf(Shows()...)),
		yamltree.Into("unit", &r.Unit, readTimeUnit),
		yamltree.Into("statistic", &r.Statistics, readStatistics),
	}
}

func (r *itemReader) tableFields() []yamltree.Field {
	return []yamltree.Field{
		axesField("rows", &r.Rows), axesField("columns", &r.Columns),
		yamltree.Into("in_words", &r.InWords, yamltree.Entry.Bool),
		yamltree.Into("largest", &r.Largest, readRowCount), yamltree.Into("best", &r.Best, readRowCount),
		r.onceMetricsAreKnown(yamltree.Into("published", &r.Published, r.readPublished)),
	}
}

func readRowCount(e yamltree.Entry) (int, error) {
	rows, err := e.Int(param.Param{Min: param.Bound(1), Max: param.Bound(AllRows)})
	return int(rows), err
}

func (r *itemReader) chartFields() []yamltree.Field {
	return []yamltree.Field{
		yamltree.Into("kind", &r.Shape, readShape),
		axesField("x", &r.X), axesField("y", &r.Y), axesField("series", &r.Series),
		axesField("panels", &r.Panels), axesField("points", &r.Points),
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

func (r *itemReader) claimFields() []yamltree.Field {
	side := func(name string, greater bool) yamltree.Field {
		return yamltree.Field{Name: name, Read: func(e yamltree.Entry) (err error) {
			r.Greater, r.Near = greater, name == "near"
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
	return append(r.expectationFields(),
		side("less", false), side("greater", true), side("near", false),
		trend("decreases_with", false), trend("increases_with", true),
		r.onceMetricsAreKnown(yamltree.Field{Name: "than", Read: r.readThan}),
		r.onceMetricsAreKnown(yamltree.Into("by", &r.By, r.readMargin)),
		r.onceMetricsAreKnown(yamltree.Field{Name: "to", Read: r.readThan}),
		r.onceMetricsAreKnown(yamltree.Into("within", &r.By, r.readMargin)),
		yamltree.Into("or_equal", &r.OrEqual, yamltree.Entry.Bool),
		yamltree.Into("always", &r.Always, yamltree.Entry.Bool),
		yamltree.TextField("quote", &r.Quote), yamltree.TextField("section", &r.Section),
	)
}
