package spec

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Number is a named number that prose may cite: a metric, a parameter, a count, or arithmetic on others.
type Number struct {
	// Item is a table of one cell, whose title is the number's name. Only a metric needs all of it.
	Item
	Parameter string `json:"parameter,omitempty"`
	// Count says which published values to count, in the tables that Of names or else in all.
	Count Counted  `json:"count,omitempty"`
	Of    []string `json:"of,omitempty"`
	// Operands are the names of earlier numbers, or constants.
	Operation Operation `json:"operation,omitempty"`
	Operands  []string  `json:"operands,omitempty"`
	Percent   bool      `json:"percent,omitempty"`
	// Absent says that --set left it no runs.
	Absent bool `json:"absent,omitempty"`
}

// Counted is a class of published values.
type Counted string

// The classes.
const (
	AllCompared     Counted = "published"
	Matching        Counted = "match"
	WithinTolerance Counted = "within_tolerance"
	Differing       Counted = "differ"
)

// Operation combines two numbers.
type Operation string

// The operations.
const (
	Add      Operation = "sum"
	Subtract Operation = "difference"
	Multiply Operation = "product"
	Divide   Operation = "ratio"
)

// Numbers decodes those that Check left in a sweep's description. They are nil if its prose cites nothing.
func Numbers(d *sweep.Description) (numbers []Number, err error) {
	if d.Numbers != nil {
		err = json.Unmarshal(d.Numbers, &numbers)
	}
	return numbers, err
}

// NumberKeys returns every key that a number may have.
func NumberKeys() (keys []string) {
	for _, form := range numberForms() {
		for _, f := range new(Number).fields(new(itemReader), form) {
			keys = append(keys, f.Name)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// numberForms returns the keys that say what a number is.
func numberForms() []string {
	return []string{"metric", "parameter", "count", string(Subtract), string(Divide), string(Add), string(Multiply)}
}

func readNumber(e yamltree.Entry, s *sweep.Sweep, catalog *param.Catalog) (Number, error) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	name := strings.ToLower(e.Name)
	if name == "" || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789_") != "" {
		return Number{}, e.Errorf("a number's name must start with a letter, and have only letters, digits and _")
	} else if name == Replications || name == Seed {
		return Number{}, e.Errorf("${%s} has a meaning already; choose another name", name)
	}
	r, err := newItemReader(e.Value, e.Name, s, catalog)
	if err != nil {
		return Number{}, err
	}
	r.Kind, r.Title, r.isNumber = Table, name, true
	forms := slices.DeleteFunc(numberForms(), func(key string) bool { return !r.has(key) })
	if len(forms) != 1 {
		return Number{}, e.Errorf("a number needs exactly one of %s", strings.Join(numberForms(), ", "))
	}
	var n Number
	if err := e.Value.ReadFieldsOr("not a key of a number with "+forms[0], e.Name, n.fields(r, forms[0])); err != nil {
		return n, err
	}
	if _, forAll := r.Digits[""]; r.has("digits") && !forAll {
		return n, r.Fault("digits", "give one count of decimal places, as in digits: 2")
	}
	if r.Metrics != nil {
		err = r.checkOneMeasure()
	}
	n.Item = r.Item
	return n, err
}

func (n *Number) fields(r *itemReader, form string) []yamltree.Field {
	fields := []yamltree.Field{
		yamltree.Into("digits", &r.Digits, readDigits), yamltree.Into("percent", &n.Percent, yamltree.Entry.Bool),
	}
	switch form {
	case "metric":
		return slices.DeleteFunc(slices.Concat(fields, r.choosingFields(), r.comparingFields()),
			func(f yamltree.Field) bool { return f.Name == "each" || f.Name == "among" })
	case "parameter":
		return append(append(fields, r.runFields()...), yamltree.Into(form, &n.Parameter, yamltree.Entry.Text))
	case "count":
		return []yamltree.Field{
			yamltree.Into(form, &n.Count, oneOf(AllCompared, Matching, WithinTolerance, Differing)),
			yamltree.Into("of", &n.Of, yamltree.Entry.SomeTexts),
		}
	}
	return append(fields, yamltree.Field{Name: form, Read: func(e yamltree.Entry) (err error) {
		n.Operation = Operation(form)
		if n.Operands, err = e.Texts(); err == nil && len(n.Operands) != 2 {
			return e.Errorf("give two numbers, as [a, b]")
		}
		return err
	}})
}

func (r *itemReader) checkOneMeasure() error {
	if r.Control != nil && r.Show == nil {
		r.Show = []string{Difference}
	}
	for _, axis := range MeasureAxes() {
		if len(r.Listed(axis)) > 1 {
			return r.Fault(axis, "a number has one %s", axis)
		}
	}
	if r.showsAny(Rank) {
		return r.Fault("show", "a number has no rivals to be ranked among")
	}
	if err := r.checkAlone(r.catalog, r.sweep); err != nil {
		return err
	}
	if r.declarations(r.catalog)[0].Type == param.String {
		return r.Fault("metric", "%s is text, not a number", r.Metrics[0])
	}
	return nil
}

// Constant returns an operand's value, if it is not a name.
func Constant(operand string) (value float64, ok bool) {
	value, err := strconv.ParseFloat(operand, 64)
	return value, err == nil && strings.ContainsAny(operand, "0123456789")
}

// FindNumber returns the number with a name, in any letter case, or nil.
func FindNumber(numbers []Number, name string) *Number {
	if at := slices.IndexFunc(numbers, func(n Number) bool { return strings.EqualFold(n.Title, name) }); at >= 0 {
		return &numbers[at]
	}
	return nil
}
