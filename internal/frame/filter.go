package frame

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

// Filter keeps what meets all of its terms.
type Filter []Term

// Term is met by any of the values of one axis.
type Term struct {
	Axis   string   `json:"axis"`
	Values []string `json:"values"`
	// Line is where the term was written, for error messages.
	Line int `json:"-"`
}

// Is returns the filter that keeps these values of one axis.
func Is(axis string, values ...string) Filter { return Filter{{Axis: axis, Values: values}} }

// Axes returns the axes that the filter names.
func (f Filter) Axes() []string {
	axes := make([]string, len(f))
	for i, term := range f {
		axes[i] = term.Axis
	}
	return axes
}

// Values returns the values that the filter allows on an axis, or nil if it does not name it.
func (f Filter) Values(axis string) []string {
	for _, term := range f {
		if term.Axis == axis {
			return term.Values
		}
	}
	return nil
}

// Without returns the filter less its terms on these axes.
func (f Filter) Without(axes ...string) Filter {
	return slices.DeleteFunc(slices.Clone(f), func(t Term) bool { return slices.Contains(axes, t.Axis) })
}

// Absent says whether a row with no value on an axis meets a term on it.
type Absent bool

// A run that does not take a parameter stands under every value of it, so it
// passes a choice of runs. An omission has to name what it removes.
const (
	AbsentPasses Absent = true
	AbsentFails  Absent = false
)

// Test returns the test of whether a row meets the filter.
func (f *Frame) Test(filter Filter, absent Absent) func(row int32) bool {
	return test(filter, absent, func(name string) ([]string, func(int32) int32) {
		axis := f.Axis(name)
		return axis.Values, axis.Code
	})
}

// Keep returns the rows that meet the filter.
func (f *Frame) Keep(rows []int32, filter Filter) []int32 {
	meets := f.Test(filter, AbsentPasses)
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !meets(row) })
}

// axisReader returns an axis's values, and the function that gives a row's or a cell's code.
type axisReader func(axis string) (values []string, code func(at int32) int32)

func test(filter Filter, absent Absent, column axisReader) func(int32) bool {
	allowed := make([][]bool, len(filter))
	codes := make([]func(int32) int32, len(filter))
	for t, term := range filter {
		var values []string
		values, codes[t] = column(term.Axis)
		allowed[t] = append(make([]bool, 0, len(values)+1), bool(absent))
		for _, value := range values {
			allowed[t] = append(allowed[t], slices.Contains(term.Values, value))
		}
	}
	return func(at int32) bool {
		for t, code := range codes {
			if !allowed[t][code(at)-None] {
				return false
			}
		}
		return true
	}
}

// Spell finds the value of an axis that a user's text stands for in a filter. An
// exact match comes first. Otherwise the text is read as the axis's parameter would
// be, so 1min finds 60. For an axis that is no parameter, declared is the zero Param.
// If no value is found, it returns the text as it was read.
func (a *Axis) Spell(text string, declared param.Param) (value string, found bool) {
	if slices.Contains(a.Values, text) {
		return text, true
	}
	text = readAs(declared, text)
	for _, value := range a.Values {
		if Alike(value, text) || declared.Type == param.Path && path.Base(value) == text {
			return value, true
		}
	}
	return text, false
}

// readAs leaves text that is no value of the parameter as it is.
func readAs(p param.Param, text string) string {
	switch p.Type {
	case "", param.Path:
		return text
	case param.Paths:
		p.Type = param.Strings // only their names count
	case param.Bool:
		if value, err := strconv.ParseBool(text); err == nil { // it also takes 1, 0, t and f
			return param.Format(value)
		}
	}
	node, err := yamltree.ParseArgument(text, p.Type, "")
	if err != nil {
		return text
	}
	value, err := node.Read(&p)
	if err != nil {
		return text
	}
	return param.Format(value)
}

// Alike reports whether two values are the same number, or the same text but for letter case.
func Alike(a, b string) bool {
	if strings.EqualFold(a, b) {
		return true
	}
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}
