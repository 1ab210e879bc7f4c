package item

import (
	"maps"
	"slices"
)

// over returns the wording laid over an earlier one.
func (w Wording) over(earlier Wording) Wording {
	merged := Wording{
		Labels: overlay(earlier.Labels, w.Labels), ValueLabels: overlay(earlier.ValueLabels, w.ValueLabels), Digits: overlay(earlier.Digits, w.Digits),
	}
	for axis := range w.ValueLabels {
		merged.ValueLabels[axis] = overlay(earlier.ValueLabels[axis], w.ValueLabels[axis])
	}
	return merged
}

func overlay[V any](under, over map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, under)
	maps.Copy(merged, over)
	return merged
}

// checkWording tests the names that an item rewords, and respells the values.
func (c *checker) checkWording(it *Item) error {
	for _, name := range slices.Sorted(maps.Keys(it.Labels)) {
		if known := slices.Concat(c.axisNames, c.scopeNames, c.metricNames, []string{Value, Difference, Ratio, Change, Gain, Wins, PValue, Rank}); !slices.Contains(known, name) {
			return it.fault("labels", "no axis or metric is called %s; %s", name, suggest(name, known))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(it.Digits)) {
		if name != "" && !slices.Contains(c.metricNames, name) {
			return it.fault("digits", "no metric is called %s; %s", name, suggest(name, c.metricNames))
		}
	}
	respelt := map[string]map[string]string{}
	for _, axis := range slices.Sorted(maps.Keys(it.ValueLabels)) {
		if known := slices.Concat(c.axisNames, c.scopeNames); !slices.Contains(known, axis) {
			return it.fault("value_labels", "no axis is called %s; %s", axis, suggest(axis, known))
		}
		respelt[axis] = map[string]string{}
		for _, value := range slices.Sorted(maps.Keys(it.ValueLabels[axis])) {
			spelt, _ := c.spell(axis, value) // a label for a value that is not run does no harm
			respelt[axis][spelt] = it.ValueLabels[axis][value]
		}
	}
	it.ValueLabels = respelt
	return nil
}
