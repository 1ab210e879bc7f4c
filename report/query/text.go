package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// identifier quotes a name, unless it is plain and cannot be one of SQL's words.
func identifier(name string) string {
	plain := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" && name > ":"
	common := []string{spec.StudyAxis, spec.ReplicationAxis, "makespan", "cost"}
	if plain && (strings.Contains(name, "_") || slices.Contains(common, name)) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func axisColumn(axis string) string { return identifier(param.Column(axis)) }

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// each applies a format to each of some names; the format refers to it as %[1]s.
func each(format string, names []string) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = fmt.Sprintf(format, name)
	}
	return texts
}

func commas(lists ...[]string) string { return strings.Join(slices.Concat(lists...), ", ") }

func lines(lists ...[]string) string { return strings.Join(slices.Concat(lists...), ",\n  ") }

// all joins conditions.
func all(conditions ...string) string {
	conditions = slices.DeleteFunc(conditions, func(c string) bool { return c == "true" })
	if len(conditions) == 0 {
		return "true"
	}
	return strings.Join(conditions, " AND ")
}

func where(condition string) string {
	if condition == "true" {
		return ""
	}
	return "\nWHERE " + condition
}

func partition(columns []string) string {
	if len(columns) == 0 {
		return "()"
	}
	return "(PARTITION BY " + commas(columns) + ")"
}

// agree is the condition that the rows a and b have the same values.
func agree(columns []string) string {
	return all(each("a.%[1]s IS NOT DISTINCT FROM b.%[1]s", columns)...)
}

// condition writes a filter.
func (q *query) condition(filter frame.Filter, absent frame.Absent) string {
	var terms []string
	for _, term := range filter {
		codes := q.analysis.Data.Axis(term.Axis).Codes
		if codes == nil { // the tables have no such column
			terms = append(terms, fmt.Sprint(bool(absent)))
			continue
		}
		literals := make([]string, len(term.Values))
		for i, value := range term.Values {
			literals[i] = q.literal(term.Axis, value)
		}
		test := axisColumn(term.Axis) + " = " + literals[0]
		if len(literals) > 1 {
			test = axisColumn(term.Axis) + " IN (" + commas(literals) + ")"
		}
		if slices.Contains(codes, frame.None) {
			test = fmt.Sprintf("coalesce(%s, %v)", test, absent)
		}
		terms = append(terms, test)
	}
	return all(terms...)
}

func (q *query) literal(axis, value string) string {
	p, _ := q.results.Param(axis)
	isPosition := axis == string(q.item.Scope) && source.ByPosition(q.item.Scope)
	numeric := p.Type == param.Int || p.Type == param.Float || axis == spec.ReplicationAxis || isPosition
	const exactDigits = 15 // DuckDB reads a longer literal as a decimal, which it may round otherwise
	isNumber := numeric && frame.Numbers([]string{value}) != nil && len(value) <= exactDigits
	if isNumber || (p.Type == param.Bool && (value == "true" || value == "false")) {
		return value
	}
	return quoted(value)
}
