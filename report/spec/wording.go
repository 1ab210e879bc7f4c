package spec

import (
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// over returns the wording laid over an earlier one.
func (w Wording) over(earlier Wording) Wording {
	merged := Wording{
		Labels:      overlay(earlier.Labels, w.Labels),
		ValueLabels: overlay(earlier.ValueLabels, w.ValueLabels),
		Digits:      overlay(earlier.Digits, w.Digits),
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
		if known := c.labelNames(); !slices.Contains(known, name) {
			return it.Fault("labels", "no axis or metric is called %s; %s", name, param.Suggest(name, known))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(it.Digits)) {
		if name != "" && !slices.Contains(c.metricNames, name) {
			return it.Fault("digits", "no metric is called %s; %s", name, param.Suggest(name, c.metricNames))
		}
	}
	respelt := map[string]map[string]string{}
	for _, axis := range slices.Sorted(maps.Keys(it.ValueLabels)) {
		if known := slices.Concat(c.axisNames, c.scopeNames); !slices.Contains(known, axis) {
			return it.Fault("value_labels", "no axis is called %s; %s", axis, param.Suggest(axis, known))
		}
		respelt[axis] = map[string]string{}
		for _, value := range slices.Sorted(maps.Keys(it.ValueLabels[axis])) {
			spelt, found := c.spell(axis, value)
			if !found {
				c.noteUnusedLabel(it, axis, value)
			}
			respelt[axis][spelt] = it.ValueLabels[axis][value]
		}
	}
	it.ValueLabels = respelt
	return nil
}

// noteUnusedLabel gives only a notice, since a sweep that is cut down for a trial keeps the labels of the whole.
func (c *checker) noteUnusedLabel(it *Item, axis, value string) {
	if !c.overridden && c.knownBeforeRuns(it, axis) && !slices.Contains(c.scopeNames, axis) {
		hint := param.Suggest(value, c.runs.Axis(axis).Values)
		c.notice(it.Fault("value_labels", "no run has %s = %s; %s", axis, param.Quote(value), hint))
	}
}

// noteUnusedWording gives a notice of metrics that an entry rewords for the items after it, and that none of them has.
func (c *checker) noteUnusedWording(it *Item, later []Item) {
	note := func(key string, names []string) {
		for _, name := range names {
			isMetric := slices.Contains(c.metricNames, name) &&
				!slices.Contains(slices.Concat(c.axisNames, c.scopeNames, Shows()), name)
			hasIt := func(other Item) bool { return slices.Contains(other.Metrics, name) }
			if isMetric && !slices.ContainsFunc(later, hasIt) {
				c.notice(it.Fault(key, "no item after this entry has the metric %s", name))
			}
		}
	}
	note("labels", slices.Sorted(maps.Keys(it.Labels)))
	note("digits", slices.Sorted(maps.Keys(it.Digits)))
	if len(later) == 0 && len(it.Labels)+len(it.ValueLabels)+len(it.Digits) > 0 {
		c.notice(it.Fault("", "this wording is for the items after it, and there is none"))
	}
}
