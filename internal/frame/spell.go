package frame

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/param"
)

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
