package item

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Check tests items against the grid, and returns them with every value spelt
// as the results spell it. Faults are *param.InputError.
func Check(items []Item, grid Grid) ([]Item, error) {
	c := newChecker(items, grid)
	var checked []Item
	var standing Wording
	for _, it := range items {
		if err := c.checkWording(&it); err != nil {
			return nil, err
		}
		switch it.Kind {
		case "", Text:
			standing, it.Wording = it.over(standing), Wording{}
		case Table, Chart, Claim:
			it.Wording = it.over(standing)
			if err := c.check(&it); grid.Overridden && errors.Is(err, ErrNoRuns) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if at := slices.IndexFunc(checked, it.sharesVerdicts); at >= 0 {
			return nil, it.fault(string(it.Kind), "line %d has the same title, which names its verdicts; change one", checked[at].Line)
		}
		if it.Kind != "" {
			checked = append(checked, it)
		}
	}
	return checked, nil
}

// HasVerdicts reports whether an item is a claim, or a table with published numbers.
func (it *Item) HasVerdicts() bool { return it.Kind == Claim || it.Published != nil }

func (it *Item) sharesVerdicts(other Item) bool {
	return it.HasVerdicts() && other.HasVerdicts() && it.Title == other.Title
}

type checker struct {
	Grid
	runs *frame.Frame
	// axisNames leaves out the scopes, which are axes only of their own items.
	axisNames, scopeNames, metricNames []string
}

func newChecker(items []Item, grid Grid) *checker {
	c := &checker{Grid: grid, scopeNames: []string{string(param.PerJob)}}
	c.axisNames = slices.Concat([]string{StudyAxis, ReplicationAxis}, MeasureAxes(), grid.Axes)
	for _, p := range grid.Catalog.Params {
		c.axisNames = append(c.axisNames, p.Key)
	}
	for point := range grid.Points { // its layout has the free-form keys too
		c.axisNames = append(c.axisNames, point.Values.Layout.Keys()...)
		break
	}
	for _, m := range slices.Concat(grid.Catalog.Metrics, Metrics(grid.Catalog, param.PerRun), Metrics(grid.Catalog, param.PerJob)) {
		c.metricNames = append(c.metricNames, m.Name)
		if m.Scope != param.PerRun && !slices.Contains(c.scopeNames, string(m.Scope)) {
			c.scopeNames = append(c.scopeNames, string(m.Scope))
		}
	}
	c.runs = grid.frame(c.mentioned(items))
	return c
}

// mentioned returns the axes whose values the items need.
func (c *checker) mentioned(items []Item) []string {
	var names []string
	for _, it := range items {
		if it.Kind == Heading || it.Kind == Text {
			continue
		}
		names = slices.Concat(names, []string{StudyAxis, it.Trend}, c.Axes, it.Placed(), it.Over)
		for _, filter := range it.filters() {
			names = append(names, filter.Axes()...)
		}
		for axis := range it.ValueLabels {
			names = append(names, axis)
		}
		if it.Published != nil {
			for _, r := range it.Published.Rows {
				names = append(names, c.identify(&it, r).Axes()...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *checker) check(it *Item) error {
	for _, step := range []func(*Item) error{c.checkMetrics, c.findBaselineAxis, c.checkPlaces, c.checkFilters} {
		if err := step(it); err != nil {
			return err
		}
	}
	selection, err := it.Select(c.runs)
	if err != nil {
		return err
	}
	if err := c.checkRecords(selection); err != nil {
		return err
	}
	if it.Published != nil {
		it.Published, err = c.checkPublished(selection)
	}
	return err
}

func (c *checker) checkMetrics(it *Item) error {
	if it.Scope != param.PerRun && !slices.Contains(c.scopeNames, string(it.Scope)) {
		return it.fault("scope", "no scope is called %s; %s", it.Scope, suggest(string(it.Scope), c.scopeNames))
	}
	for i, name := range it.Metrics {
		metric, ok := FindMetric(c.Catalog, it.Scope, name)
		ranked := it.Shape == Profile || slices.ContainsFunc(it.Show, func(s string) bool { return s == Gain || s == Wins || s == Rank })
		switch {
		case !ok:
			return c.unknownMetric(it, name)
		case slices.Contains(it.Metrics[:i], name):
			return it.fault("metric", "%s is listed twice", name)
		case metric.Type == param.String && (it.Kind != Table || it.Baseline != nil):
			return it.fault("metric", "%s is text, which only a plain table can show", name)
		case ranked && metric.Better == "":
			return it.fault("metric", "neither more nor less %s is better, so it has no gains, wins or ranks", name)
		}
	}
	return nil
}

func (c *checker) unknownMetric(it *Item, name string) error {
	for _, scope := range c.scopeNames {
		if _, ok := FindMetric(c.Catalog, param.Scope(scope), name); ok {
			return it.fault("metric", "%s has a value for each %s; write scope: %[2]s", name, scope)
		}
	}
	var known []string
	for _, metric := range Metrics(c.Catalog, it.Scope) {
		known = append(known, metric.Name)
	}
	return it.fault("metric", "no metric is called %s; %s", name, suggest(name, known))
}

// axesOf returns the names that an item may use as axes.
func (c *checker) axesOf(it *Item) []string {
	if it.Scope == param.PerRun {
		return c.axisNames
	}
	return append(slices.Clip(c.axisNames), string(it.Scope))
}

// checkPlaces replaces zips by their parameters, and tests the lists of axes.
func (c *checker) checkPlaces(it *Item) error {
	trend := slices.DeleteFunc([]string{it.Trend}, func(axis string) bool { return axis == "" })
	lists := []struct {
		key  string
		axes *[]string
	}{
		{"each", &it.Each}, {"rows", &it.Rows}, {"columns", &it.Columns}, {"panels", &it.Panels}, {"series", &it.Series}, {"x", &it.X},
		{"y", &it.Y}, {"points", &it.Points}, {"over", &it.Over}, {string(Claim), &trend}, {"among", &it.Among},
	}
	var placed []string
	for _, list := range lists {
		*list.axes = c.unzip(*list.axes)
		for _, axis := range *list.axes {
			switch {
			case !slices.Contains(c.axesOf(it), axis):
				return it.fault(list.key, "no axis is called %s; %s", axis, suggest(axis, c.axesOf(it)))
			case list.key == "among" && !slices.Contains(it.Placed(), axis):
				return it.fault(list.key, "%s has no place in the item", axis)
			case list.key != "among" && slices.Contains(placed, axis):
				return it.fault(list.key, "%s is placed twice", axis)
			case slices.Contains(MeasureAxes(), axis) && slices.Contains([]string{"over", "among", string(Claim)}, list.key):
				return it.fault(list.key, "%s is not an axis of the runs", axis)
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
		if members, ok := c.Zips[axis]; ok {
			unzipped = append(unzipped, members...)
		} else {
			unzipped = append(unzipped, axis)
		}
	}
	return unzipped
}

// checkSidesApart refuses to pool an axis that says which runs are compared with which.
func (it *Item) checkSidesApart() error {
	for _, term := range slices.Concat(it.Baseline, it.Subject, it.Than) {
		if slices.Contains(it.Over, term.Axis) {
			return it.fault("over", "%s chooses the runs to compare, so it cannot be pooled; choose values to pool with where", term.Axis)
		}
	}
	return nil
}

// checkScopePlaced stands in for Select, which cannot see a scope's values before the runs.
func (it Item) checkScopePlaced() error {
	it.fillDefaults()
	scope := string(it.Scope)
	if scope == "" || it.Kind == Claim || len(it.Where.Values(scope)) == 1 || slices.Contains(slices.Concat(it.Placed(), it.Over), scope) {
		return nil
	}
	return it.unplaced(scope)
}

func (c *checker) checkRecords(s *Selection) error {
	used := c.runs.Distinct(s.Groups.Rows, StudyAxis)
	for _, study := range c.Studies {
		if len(used) > 0 && !slices.Contains(used, study.Name) {
			continue
		}
		if missing := c.unrecorded(&s.Item, study); missing != "" {
			return s.fault(string(s.Kind), "%q needs record: [%s]", s.Title, missing)
		}
	}
	return nil
}

func (c *checker) unrecorded(it *Item, study Study) string {
	builtIn := slices.ContainsFunc(it.Metrics, func(name string) bool {
		metric, _ := FindMetric(c.Catalog, it.Scope, name)
		return metric.When == nil
	})
	onRequest := it.Shape == Tree || (builtIn && (it.Scope == param.PerResource || it.Scope == param.PerBundle))
	switch {
	case (it.Shape == Gantt || it.Scope == param.PerJob) && !study.Jobs:
		return "jobs"
	case onRequest && !study.Jobs && !study.Details:
		return "details"
	case slices.Contains(it.Metrics, SchedulerTime) && !study.SchedulerTime:
		return SchedulerTime
	}
	return ""
}
