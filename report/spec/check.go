package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/frame"
)

// Check tests items against the grid, and returns them with every name and value spelt
// as the results spell it. Notices tell of what has no effect. Faults are *param.InputError.
func Check(items []Item, grid Grid) (checked []Item, notices []string, err error) {
	c := newChecker(items, grid)
	var standing Wording
	for i, it := range items {
		if err := c.checkWording(&it); err != nil {
			return nil, nil, err
		}
		switch own := it.Wording; it.Kind {
		case "", Text:
			c.noteUnusedWording(&it, items[i+1:])
			standing, it.Wording = it.over(standing), Wording{}
		case Table, Chart, Claim:
			it.Wording = it.over(standing)
			if err := c.check(&it, own); grid.Overridden && errors.Is(err, ErrNoRuns) {
				continue
			} else if err != nil {
				return nil, nil, err
			}
		}
		if at := slices.IndexFunc(checked, it.sharesVerdicts); at >= 0 {
			const cause = "line %d has the same title, which names its verdicts; change one"
			return nil, nil, it.Fault(string(it.Kind), cause, checked[at].Line)
		}
		if it.Kind != "" {
			checked = append(checked, it)
		}
	}
	return checked, c.notices, nil
}

// hasVerdicts reports whether an item is a claim, or a table with published numbers.
func (it *Item) hasVerdicts() bool { return it.Kind == Claim || it.Published != nil }

func (it *Item) sharesVerdicts(other Item) bool {
	return it.hasVerdicts() && other.hasVerdicts() && it.Title == other.Title
}

type checker struct {
	Grid
	runs *frame.Frame
	// axisNames leaves out the scopes, which are axes only of their own items.
	axisNames, scopeNames, metricNames []string
	notices                            []string
}

func newChecker(items []Item, grid Grid) *checker {
	c := &checker{Grid: grid, scopeNames: scopeNames(grid.Catalog)}
	c.axisNames = slices.Concat([]string{StudyAxis, ReplicationAxis}, MeasureAxes(), grid.Axes)
	for _, p := range grid.Catalog.Params {
		c.axisNames = append(c.axisNames, p.Key)
	}
	for point := range grid.Points { // its layout has the free-form keys too
		c.axisNames = append(c.axisNames, point.Values.Layout.Keys()...)
		break
	}
	c.metricNames = metricNames(
		slices.Concat(grid.Catalog.Metrics, Metrics(grid.Catalog, param.PerRun), Metrics(grid.Catalog, param.PerJob)))
	for i := range items {
		c.respellNames(&items[i])
	}
	c.runs = grid.frame(c.mentioned(items))
	return c
}

// mentioned returns the axes whose values the items need.
func (c *checker) mentioned(items []Item) []string {
	var names []string
	for _, it := range items {
		if it.Kind == Heading || (it.Kind == Text && len(it.ValueLabels) == 0) {
			continue
		}
		names = slices.Concat(names, []string{StudyAxis, it.Trend}, c.Axes, it.Placed(), it.Over, c.conditionKeys(&it))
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

func (c *checker) check(it *Item, own Wording) error {
	for _, step := range []func(*Item) error{c.findBaselineAxis, c.checkPlaces, c.checkFilters} {
		if err := step(it); err != nil {
			return err
		}
	}
	selection, err := it.Select(c.runs)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.checkAvailable(selection), c.checkRecords(selection)); err != nil {
		return err
	}
	if err := c.checkUsed(selection, own); err != nil {
		return err
	}
	if it.Published != nil {
		it.Published, err = c.checkPublished(selection)
	}
	return err
}

// axesOf returns the names that an item may use as axes.
func (c *checker) axesOf(it *Item) []string {
	if it.Scope == param.PerRun {
		return c.axisNames
	}
	return append(slices.Clip(c.axisNames), string(it.Scope))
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
		for _, axis := range *list.axes {
			switch {
			case !slices.Contains(c.axesOf(it), axis):
				return it.Fault(list.key, "no axis is called %s; %s", axis, suggest(axis, c.axesOf(it)))
			case list.key == "among" && !slices.Contains(it.Placed(), axis):
				return it.Fault(list.key, "%s has no place in the item", axis)
			case list.key != "among" && slices.Contains(placed, axis):
				return it.Fault(list.key, "%s is placed twice", axis)
			case slices.Contains(MeasureAxes(), axis) && slices.Contains([]string{"over", "among", string(Claim)}, list.key):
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
			return it.Fault("over", "%s chooses the runs to compare, so it cannot be pooled; choose values to pool with where", term.Axis)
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
	// Only a trace has these without being asked.
	timeline := (s.Scope == param.PerTime || s.Scope == param.PerQuantile) && !c.someRunMeets(s, mayBeTrace())
	for _, study := range c.Studies {
		if len(used) > 0 && !slices.Contains(used, study.Name) {
			continue
		}
		if missing := c.unrecorded(&s.Item, study); missing != "" {
			return s.Fault(string(s.Kind), "%q needs record: [%s]", s.Title, missing)
		}
		timeline = timeline && !study.Details
	}
	if timeline {
		return s.noRuns(string(s.Kind), fmt.Sprintf("%q needs record: [details]", s.Title))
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
