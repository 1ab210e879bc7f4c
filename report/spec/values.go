package spec

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
)

// spell returns a value as the results spell it, and whether any run has it.
func (c *checker) spell(axis, text string) (spelt string, found bool) {
	values := c.runs.Axis(axis).Values
	if slices.Contains(values, text) {
		return text, true
	}
	declared := slices.IndexFunc(c.catalog.Params, func(p param.Param) bool { return p.Key == axis })
	isFile := declared >= 0 && c.catalog.Params[declared].Type == param.Path
	if declared >= 0 && !isFile {
		if value, err := c.sweep.FilterValue(axis, text); err == nil {
			text = param.Format(value)
		}
	}
	for _, value := range values {
		if alike(value, text) || (isFile && path.Base(value) == text) {
			return value, true
		}
	}
	return text, false
}

// respell returns a filter with its values as the results spell them.
func (c *checker) respell(it *Item, filter frame.Filter) (respelt frame.Filter, line int, err error) {
	for _, term := range filter {
		if !slices.Contains(c.axesOf(it), term.Axis) {
			return nil, term.Line, fmt.Errorf("no axis is called %s; %s", term.Axis, suggest(term.Axis, c.axesOf(it)))
		}
		term.Values = slices.Clone(term.Values)
		for i, value := range term.Values {
			if term.Values[i], err = c.respellValue(it, term.Axis, value); err != nil {
				return nil, term.Line, err
			}
		}
		respelt = append(respelt, term)
	}
	return respelt, 0, nil
}

func (c *checker) respellValue(it *Item, axis, value string) (string, error) {
	if it.Scope == param.PerResource && axis == string(it.Scope) && !c.overridden {
		return c.respellResource(value)
	}
	if number, err := strconv.ParseFloat(value, 64); axis == ReplicationAxis && err == nil {
		value = param.Format(number)
	}
	if axis == ReplicationAxis || axis == string(it.Scope) {
		return value, nil // known only after the runs
	}
	known := c.runs.Axis(axis).Values
	if slices.Contains(MeasureAxes(), axis) {
		filled := *it
		filled.fillDefaults()
		known = filled.Listed(axis)
		if at := slices.IndexFunc(known, func(name string) bool { return input.Fold(name) == input.Fold(value) }); at >= 0 {
			return known[at], nil
		}
		return "", fmt.Errorf("%q has no %s %s; %s", it.Title, axis, input.Quote(value), suggest(value, known))
	}
	spelt, found := c.spell(axis, value)
	if !found && !c.overridden {
		return "", fmt.Errorf("no run has %s = %s; %s", axis, input.Quote(value), suggest(value, known))
	}
	return spelt, nil
}

// respellResource looks through the platforms for a resource's name.
func (c *checker) respellResource(name string) (string, error) {
	var names []string
	for point := range c.sweep.Points() {
		var err error
		if names, err = c.sweep.Resources(point); err != nil || slices.Contains(names, name) {
			return name, nil // the preflight reports a faulty platform, with its place
		}
		if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
			return names[at], nil
		}
	}
	return "", fmt.Errorf("no run has a resource called %s; %s", input.Quote(name), suggest(name, names))
}

// findBaselineAxis completes a baseline that was given as a bare value.
func (c *checker) findBaselineAxis(it *Item) error {
	if len(it.Baseline) != 1 || it.Baseline[0].Axis != "" {
		return nil
	}
	term := it.Baseline[0]
	axes := slices.DeleteFunc(slices.Clone(c.varied), func(axis string) bool {
		_, found := c.spell(axis, term.Values[0])
		return !found
	})
	if len(axes) == 0 {
		return it.noRuns("baseline", "no axis has the value "+input.Quote(term.Values[0]))
	} else if len(axes) > 1 {
		return it.Fault("baseline", "%s have this value; write {%s: %s}", strings.Join(axes, " and "), axes[0],
			term.Values[0])
	}
	term.Axis = axes[0]
	it.Baseline = frame.Filter{term}
	return nil
}

func (c *checker) checkFilters(it *Item) error {
	it.Omit = slices.Clone(it.Omit)
	for _, filter := range it.filters() {
		respelt, line, err := c.respell(it, *filter)
		if err != nil {
			return it.faultAt(line, "", "%v", err)
		}
		*filter = respelt
	}
	for _, term := range slices.Concat(it.Where, it.Baseline, it.Subject, it.Than) {
		if slices.Contains(MeasureAxes(), term.Axis) {
			return it.faultAt(term.Line, term.Axis, "this is a key of the item, and chooses no runs")
		}
	}
	return nil
}

// identify returns all that picks a published number's cell: its mapped
// columns, and the others that are named as an axis.
func (c *checker) identify(it *Item, r Reference) frame.Filter {
	at := slices.Clone(r.At)
	for _, term := range r.unmapped {
		for _, axis := range c.axesOf(it) {
			if len(axis) >= len(term.Axis) && strings.EqualFold(param.Column(axis), param.Column(term.Axis)) && at.Values(axis) == nil {
				at = append(at, frame.Is(axis, term.Values...)...)
			}
		}
	}
	return at
}

func (c *checker) checkPublished(s *Selection) (*Published, error) {
	p := *s.Published
	p.Rows = nil
	for _, r := range s.Published.Rows {
		var err error
		if r.At, _, err = c.respell(&s.Item, c.identify(&s.Item, r)); err != nil {
			return nil, r.fault("%v", err)
		}
		p.Rows = append(p.Rows, r)
	}
	for _, a := range p.Amendments {
		if err := c.amend(&s.Item, p.Rows, a); err != nil {
			return nil, err
		}
	}
	var err error
	p.Rows, err = c.located(s, p.Rows)
	return &p, err
}

func (c *checker) amend(it *Item, rows []Reference, a Amendment) error {
	at, _, err := c.respell(it, a.At)
	if err != nil {
		return a.fault("%v", err)
	}
	err = a.fault("this row has no value, and matches no published number")
	for i := range rows {
		if slices.ContainsFunc(at, func(t frame.Term) bool { return !slices.Equal(rows[i].At.Values(t.Axis), t.Values) }) {
			continue
		}
		if a.SetsTolerance {
			rows[i].Tolerance = a.Tolerance
		}
		if a.Because != "" {
			rows[i].Because = a.Because
		}
		err = nil
	}
	return err
}

// located returns the numbers that have a cell. Only --set may leave one without.
func (c *checker) located(s *Selection, rows []Reference) ([]Reference, error) {
	var kept []Reference
	taken := map[string]int{}
	for _, r := range rows {
		cells, measure, err := s.Locate(r)
		if c.overridden && errors.Is(err, ErrNoRuns) {
			continue
		} else if err != nil {
			return nil, err
		}
		place := fmt.Sprint(cells[0], measure, r.At.Values(string(s.Scope)), r.At.Values(ReplicationAxis))
		if line, twice := taken[place]; twice {
			return nil, r.fault("this number and that of line %d are for the same cell of %q", line, s.Title)
		}
		taken[place] = r.Line
		kept = append(kept, r)
	}
	return kept, nil
}
