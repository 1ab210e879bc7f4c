package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model/param"
)

// spell returns a value as the results spell it, and whether any run has it.
func (c *checker) spell(axis, text string) (spelt string, found bool) {
	var declared param.Param
	if at := slices.IndexFunc(c.catalog.Params, func(p param.Param) bool { return p.Key == axis }); at >= 0 {
		declared = c.catalog.Params[at]
	}
	spelt, found = c.runs.Axis(axis).Spell(text, declared)
	if !found && declared.Type == param.Paths { // the sweep also knows its files by shorter names
		if files, err := c.sweep.FilterValue(axis, text); err == nil {
			return c.runs.Axis(axis).Spell(param.Format(files), declared)
		}
	}
	return spelt, found
}

// respell returns a filter with its values as the results spell them.
func (c *checker) respell(it *Item, filter frame.Filter) (respelt frame.Filter, line int, err error) {
	for _, term := range filter {
		if !slices.Contains(c.axesOf(it), term.Axis) {
			return nil, term.Line, fmt.Errorf("no axis is called %s; %s", term.Axis, c.suggestAxis(it, term.Axis))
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
		at := slices.IndexFunc(known, func(name string) bool { return input.Fold(name) == input.Fold(value) })
		if at >= 0 {
			return known[at], nil
		}
		return "", fmt.Errorf("%q has no %s %s; %s", it.Title, axis, param.Quote(value), param.Suggest(value, known))
	}
	spelt, found := c.spell(axis, value)
	if !found && !c.overridden {
		return "", fmt.Errorf("no run has %s = %s; %s", axis, param.Quote(value), param.Suggest(value, known))
	}
	return spelt, nil
}

// respellResource looks through the platforms for a resource's name.
func (c *checker) respellResource(name string) (string, error) {
	var names []string
	for point := range c.sweep.Points() {
		var err error
		if names, err = c.sweep.Resources(point); err != nil {
			return name, nil // the preflight reports a faulty platform, with its place
		}
		if spelt := declared(name, names); slices.Contains(names, spelt) {
			return spelt, nil
		}
	}
	return "", fmt.Errorf("no run has a resource called %s; %s", param.Quote(name), param.Suggest(name, names))
}

// findControlAxis completes a control that was given as a bare value.
func (c *checker) findControlAxis(it *Item) error {
	if len(it.Control) != 1 || it.Control[0].Axis != "" {
		return nil
	}
	term := it.Control[0]
	axes := slices.DeleteFunc(slices.Clone(c.varied), func(axis string) bool {
		_, found := c.spell(axis, term.Values[0])
		return !found
	})
	if len(axes) == 0 {
		return it.noRuns("baseline", "no axis has the value "+param.Quote(term.Values[0]))
	} else if len(axes) > 1 {
		return it.Fault("baseline", "%s have this value; write {%s: %s}", strings.Join(axes, " and "), axes[0],
			term.Values[0])
	}
	term.Axis = axes[0]
	it.Control = frame.Filter{term}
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
	for _, term := range slices.Concat(it.Where, it.Control, it.Subject, it.Than) {
		if slices.Contains(MeasureAxes(), term.Axis) {
			return it.faultAt(term.Line, term.Axis, "this is a key of the item, and chooses no runs")
		}
	}
	return nil
}

// axesOf returns the names that an item may use as axes.
func (c *checker) axesOf(it *Item) []string {
	if it.Scope == param.PerRun {
		return c.axisNames
	}
	return append(slices.Clip(c.axisNames), string(it.Scope))
}

// suggestAxis says what a name that is no axis may have meant.
func (c *checker) suggestAxis(it *Item, name string) string {
	isMetric := slices.ContainsFunc(c.catalog.Of(it.Scope), func(m param.Metric) bool { return m.Name == name })
	axes := slices.Clone(c.axesOf(it))
	endsKey := slices.ContainsFunc(axes, func(axis string) bool { return strings.HasSuffix(axis, "."+name) })
	if isMetric && !endsKey && it.Shape != Scatter && slices.Contains(it.X, name) {
		return "to draw one metric against another, add kind: scatter"
	}
	for _, column := range c.catalog.Jobs {
		if column.Input != nil && it.Scope == param.PerRun {
			axes = append(axes, string(column.Input.Scope))
		}
	}
	return param.Suggest(name, axes)
}

// axisList is a key that names axes.
type axisList struct {
	key  string
	axes *[]string
}

func (it *Item) axisLists() []axisList {
	return []axisList{
		{"each", &it.Each}, {"rows", &it.Rows}, {"columns", &it.Columns}, {"panels", &it.Panels},
		{"series", &it.Series},
		{"x", &it.X}, {"y", &it.Y}, {"points", &it.Points}, {"over", &it.Over},
	}
}

// checkPlaces replaces zips by their parameters, and tests the lists of axes.
func (c *checker) checkPlaces(it *Item) error {
	trend := slices.DeleteFunc([]string{it.Trend}, func(axis string) bool { return axis == "" })
	lists := append(it.axisLists(), axisList{string(Claim), &trend}, axisList{"among", &it.Among})
	var placed []string
	for _, list := range lists {
		*list.axes = c.unzip(*list.axes)
		needsRuns := list.key == "over" || list.key == "among" || list.key == string(Claim)
		for _, axis := range *list.axes {
			switch {
			case !slices.Contains(c.axesOf(it), axis):
				return it.Fault(list.key, "no axis is called %s; %s", axis, c.suggestAxis(it, axis))
			case list.key == "among" && !slices.Contains(it.Placed(), axis):
				return it.Fault(list.key, "%s has no place in the item", axis)
			case list.key != "among" && slices.Contains(placed, axis):
				return it.Fault(list.key, "%s is placed twice", axis)
			case slices.Contains(MeasureAxes(), axis) && needsRuns:
				return it.Fault(list.key, "%s is not an axis of the runs", axis)
			}
			placed = append(placed, axis)
		}
	}
	if it.Trend != "" {
		it.Trend = trend[0]
	}
	it.Over = slices.DeleteFunc(it.Over, func(axis string) bool { return axis == ReplicationAxis }) // always pooled
	return cmp.Or(it.checkSidesApart(), it.checkScopePlaced())
}

func (c *checker) unzip(axes []string) []string {
	unzipped := axes[:0:0]
	for _, axis := range axes {
		if members, ok := c.zips[axis]; ok {
			unzipped = append(unzipped, members...)
		} else {
			unzipped = append(unzipped, axis)
		}
	}
	return unzipped
}

// checkSidesApart refuses to pool an axis that says which runs are compared with which.
func (it *Item) checkSidesApart() error {
	for _, term := range slices.Concat(it.Control, it.Subject, it.Than) {
		if slices.Contains(it.Over, term.Axis) {
			const cause = "%s chooses the runs to compare, so it cannot be pooled; choose values to pool with where"
			return it.Fault("over", cause, term.Axis)
		}
	}
	return nil
}

// checkScopePlaced stands in for Select, which cannot see a scope's values before the runs.
func (it Item) checkScopePlaced() error {
	it.fillDefaults()
	scope := string(it.Scope)
	if scope == "" || it.Kind == Claim || len(it.Where.Values(scope)) == 1 || it.placesOrPools(scope) {
		return nil
	}
	return it.unplaced(scope)
}
