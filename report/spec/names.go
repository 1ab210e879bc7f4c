package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// declared returns the known name that differs from a written one at most in letter case, or else the written one.
func declared(name string, known []string) string {
	at := slices.IndexFunc(known, func(candidate string) bool { return strings.EqualFold(candidate, name) })
	if at < 0 || slices.Contains(known, name) {
		return name
	}
	return known[at]
}

func scopeNames(catalog *param.Catalog) []string {
	var names []string
	for _, m := range slices.Concat(catalog.Jobs, catalog.Metrics) {
		if m.Scope != param.PerRun && !slices.Contains(names, string(m.Scope)) {
			names = append(names, string(m.Scope))
		}
	}
	return names
}

func metricNames(metrics []param.Metric) []string {
	names := make([]string, len(metrics))
	for i, metric := range metrics {
		names[i] = metric.Name
	}
	return names
}

// respellNames writes the names of an item's axes, and of what it rewords, as they are declared.
func (c *checker) respellNames(it *Item) {
	axes := slices.Concat(c.axisNames, c.scopeNames, slices.Sorted(maps.Keys(c.zips)))
	for _, list := range append(it.roles(), it.Over, it.Among) {
		for i := range list {
			list[i] = declared(list[i], axes)
		}
	}
	it.Trend = declared(it.Trend, axes)
	var filters []frame.Filter
	for _, filter := range it.filters() {
		filters = append(filters, *filter)
	}
	if it.Published != nil {
		for _, r := range it.Published.Rows {
			filters = append(filters, r.At)
		}
		for _, a := range it.Published.amendments {
			filters = append(filters, a.At)
		}
	}
	for _, filter := range filters {
		for i := range filter {
			filter[i].Axis = declared(filter[i].Axis, axes)
		}
	}
	it.Labels = respellKeys(it.Labels, c.labelNames())
	it.Digits = respellKeys(it.Digits, c.metricNames)
	it.ValueLabels = respellKeys(it.ValueLabels, axes)
}

func respellKeys[V any](byName map[string]V, known []string) map[string]V {
	respelt := make(map[string]V, len(byName))
	for name, value := range byName {
		respelt[declared(name, known)] = value
	}
	return respelt
}

// labelNames returns all that labels can rename.
func (c *checker) labelNames() []string {
	return slices.Concat(c.axisNames, c.scopeNames, c.metricNames, Shows())
}
