package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/expression"
	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
)

// Defined is what one sweep measures besides the built-in metrics: those that it gives formulas
// for, and the groups of jobs that its report shows. It is safe for concurrent use.
type Defined struct {
	// Key tells apart those that need the jobs, and so a new simulation, if they differ.
	Key string

	// columns are all that a job has, and groups the attributes that divide the jobs.
	columns, groups []param.Metric
	params          []param.Param
	// The catalog has ofJobs, and then ofRun, after builtIn others.
	builtIn int
	ofJobs  []jobFormula
	ofRun   []runFormula
}

// runFormula is a metric that is worked out from others, and from parameters.
type runFormula struct {
	*expression.Expression
	// positions has, for each variable that is a metric, its place in the catalog.
	positions map[string]int
}

// WithFormulas returns a catalog that also has a sweep's own metrics, with those of jobs first.
func WithFormulas(c *param.Catalog, own []param.Metric) *param.Catalog {
	with := &param.Catalog{Params: c.Params, Metrics: slices.Clip(c.Metrics), Jobs: c.Jobs}
	for _, ofJobs := range []bool{true, false} {
		for _, m := range own {
			if m.Formula.IsOfJobs() == ofJobs {
				with.Metrics = append(with.Metrics, m)
			}
		}
	}
	return with
}

// Define checks the formulas in a catalog from WithFormulas. applies marks the metrics that some run can
// have, params declares the slots of the runs' values, and scopes are those that the report shows.
// A fault is a *param.InputError with a key from FormulaKey.
func Define(c *param.Catalog, applies []bool, params []param.Param, scopes []param.Scope) (*Defined, error) {
	d := &Defined{columns: slices.Clone(c.Jobs), params: params}
	for _, column := range c.Jobs {
		if column.Input != nil && slices.Contains(scopes, column.Input.Scope) {
			d.groups = append(d.groups, column)
			d.Key += fmt.Sprintln(*column.Input, column.Type)
		}
	}
	known := map[string]int{}
	for i, m := range c.Metrics {
		if m.Scope == param.PerJob && applies[i] {
			d.columns = append(d.columns, m)
		}
	}
	for i, m := range c.Metrics {
		var err error
		switch {
		case m.Scope != param.PerRun || !applies[i]:
			continue
		case m.Formula.IsOfJobs():
			err = d.addOfJobs(m)
		case m.Formula != nil:
			err = cmp.Or(checkApplicable(m, c, known), d.addOfRun(m, known))
		}
		if err != nil {
			return nil, err
		}
		known[m.Name] = i
	}
	d.builtIn = slices.IndexFunc(c.Metrics, func(m param.Metric) bool { return m.Formula != nil })
	return d, nil
}

// FormulaKey names one part of a metric's definition, such as its value.
func FormulaKey(metric, part string) string { return "metrics." + metric + "." + part }

func compile(
	m param.Metric, part, source string, variables []expression.Variable, want expression.Kind,
) (*expression.Expression, error) {
	e, err := expression.Compile(source, variables, want)
	if err != nil {
		return nil, param.ErrorIn(FormulaKey(m.Name, part), "%v", err)
	}
	return e, nil
}

// checkApplicable explains a name that is declared, but that a metric of the run cannot use.
func checkApplicable(m param.Metric, c *param.Catalog, known map[string]int) error {
	key := FormulaKey(m.Name, "value")
	names, _ := expression.Names(m.Formula.Value) // Declare has checked it
	for _, name := range names {
		if _, isKnown := known[name]; isKnown {
			continue
		}
		for _, other := range slices.Concat(c.Of(param.PerRun), c.Of(param.PerJob)) {
			switch {
			case other.Name != name:
			case other.Scope == param.PerJob:
				return param.ErrorIn(key, "%s has a value for each job; write jobs in place of value", name)
			case other.Formula != nil:
				return param.ErrorIn(key, "%s must be defined above the metrics that use it", name)
			default:
				return param.ErrorIn(key, "no run of this sweep has %s. %s", name, other.Help)
			}
		}
	}
	return nil
}

func (d *Defined) addOfRun(m param.Metric, known map[string]int) error {
	var variables []expression.Variable
	for _, name := range slices.Sorted(maps.Keys(known)) {
		variables = append(variables, expression.Variable{Name: name, Kind: expression.Number})
	}
	e, err := compile(m, "value", m.Formula.Value, append(variables, d.paramVariables()...), expression.Number)
	if err == nil {
		d.ofRun = append(d.ofRun, runFormula{e, maps.Clone(known)})
	}
	return err
}

func kindOf(t param.Type) expression.Kind {
	if t == param.String {
		return expression.Text
	}
	return expression.Number
}

// paramVariables has each parameter under its key, and under its name in the runs table.
func (d *Defined) paramVariables() (variables []expression.Variable) {
	for _, p := range d.params {
		if p.Type == param.Int || p.Type == param.Float || p.Type == param.Bool || p.Type == param.String {
			for _, name := range []string{p.Key, param.Column(p.Key)} {
				variables = append(variables, expression.Variable{Name: name, Kind: kindOf(p.Type)})
			}
		}
	}
	return variables
}

// setParam leaves the variable missing in a run that does not take the parameter.
func (d *Defined) setParam(e *expression.Evaluator, variable int, name string, v param.Values) {
	slot := slices.IndexFunc(d.params, func(p param.Param) bool { return p.Key == name || param.Column(p.Key) == name })
	switch value := v.Slots[slot].(type) {
	case string:
		e.SetText(variable, value)
	case float64:
		e.SetNumber(variable, value)
	case int64:
		e.SetNumber(variable, float64(value))
	case bool:
		e.SetNumber(variable, map[bool]float64{true: 1}[value])
	}
}

// NeedsJobs reports whether a run must record its jobs. It is false of nil.
func (d *Defined) NeedsJobs() bool { return d != nil && d.Key != "" }

// OfJobs counts the values that a simulation gives besides the built-in ones. It is 0 for nil.
func (d *Defined) OfJobs() int {
	if d == nil {
		return 0
	}
	return len(d.ofJobs)
}

// Derive appends, to the values that a run's simulation gave, those that are worked out from them.
// They are not stored with the run, so that editing one needs no new simulation.
func (d *Defined) Derive(values []float64, v param.Values) []float64 {
	if len(values) == 0 { // the run failed
		return values
	}
	for _, f := range d.ofRun {
		e := f.Evaluator()
		for i, variable := range f.Variables {
			if position, isMetric := f.positions[variable.Name]; isMetric {
				e.SetNumber(i, values[position])
			} else {
				d.setParam(e, i, variable.Name, v)
			}
		}
		values = append(values, finite(e.Number()))
	}
	return values
}

func finite(value float64) float64 {
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// Declare completes a metric that a sweep defines, given the catalog with those above it. It checks
// all that does not depend on the runs.
func Declare(m *param.Metric, c *param.Catalog) error {
	f := m.Formula
	for _, part := range [][2]string{{"value", f.Value}, {"jobs", f.Jobs}, {"where", f.Where}} {
		if part[1] == "" {
			continue
		}
		names, err := expression.Names(part[1])
		if err != nil {
			return param.ErrorIn(FormulaKey(m.Name, part[0]), "%v", err)
		}
		for _, name := range names {
			uses := []string{name}
			for _, other := range c.Metrics {
				if other.Name == name && other.Formula != nil && !f.IsOfJobs() {
					uses = other.Formula.Uses
				}
			}
			f.Uses = append(f.Uses, uses...)
		}
	}
	m.Type = param.Float
	if f.Statistic == countOf {
		m.Type = param.Int
	} else if at := slices.IndexFunc(c.Jobs, func(column param.Metric) bool { return column.Name == f.Jobs }); at >= 0 {
		m.Unit, m.Better = cmp.Or(m.Unit, c.Jobs[at].Unit), cmp.Or(m.Better, c.Jobs[at].Better)
	}
	m.Label = cmp.Or(m.Label, words.Capitalised(strings.ReplaceAll(m.Name, "_", " ")))
	m.Help = strings.TrimSpace(m.Help + " " + f.String())
	return nil
}
