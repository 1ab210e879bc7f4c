package spec

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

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
		needsRuns := list.key == "over" || list.key == "among" || list.key == string(Claim)
		for _, axis := range *list.axes {
			switch {
			case !slices.Contains(c.axesOf(it), axis):
				return it.Fault(list.key, "no axis is called %s; %s", axis, param.Suggest(axis, c.axesOf(it)))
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
	for _, term := range slices.Concat(it.Baseline, it.Subject, it.Than) {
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
