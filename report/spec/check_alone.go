package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// checkAlone tests what can be told from an item without the sweep's grid.
func (it *Item) checkAlone(catalog *param.Catalog, s *sweep.Sweep) error {
	if it.Kind == Verdicts && it.Title == "" {
		return it.Fault(string(it.Kind), "needs a title")
	}
	if it.Kind != Table && it.Kind != Chart && it.Kind != Claim && it.Kind != Sensitivity {
		return nil
	}
	it.takeMetricsFromAxes()
	if err := cmp.Or(it.checkKeys(), it.findScope(catalog, s)); err != nil {
		return err
	}
	return cmp.Or(it.checkMetrics(catalog), it.checkStepEnd(catalog, "from", &it.From),
		it.checkStepEnd(catalog, "to", &it.To))
}

// checkStepEnd tests the output that a key of a tree names, and writes it as it is declared.
func (it *Item) checkStepEnd(catalog *param.Catalog, key string, name *string) error {
	isNumber := func(m param.Metric) bool { return m.Type != param.String }
	known := metricNames(slices.DeleteFunc(allMetrics(catalog, param.PerStep), isNumber))
	*name = declared(*name, known)
	if it.Kind == Chart && it.has(key) && !slices.Contains(known, *name) {
		return it.Fault(key, "no step has a text called %s; %s", *name, param.Suggest(*name, known))
	}
	return nil
}

// findScope gives an item that has none the attribute that it uses as an axis, unless the sweep has such an axis.
func (it *Item) findScope(catalog *param.Catalog, s *sweep.Sweep) error {
	axes := slices.Concat(it.Placed(), it.Over)
	for _, filter := range it.filters() {
		axes = append(axes, filter.Axes()...)
	}
	for _, axis := range axes {
		scope := param.Scope(strings.ToLower(axis))
		_, isWritten := s.WrittenAxes[axis]
		isOfRuns := isWritten || slices.Contains(append(MeasureAxes(), StudyAxis, ReplicationAxis), axis)
		switch {
		case isOfRuns || !catalog.IsAttribute(scope):
		case it.Scope == param.PerRun:
			it.Scope = scope
		case it.Scope == param.PerJob:
			const cause = "to divide the jobs by %s, leave out scope, and name a metric of a group of jobs: " +
				"one such as mean_wait, or one that you define over jobs under metrics"
			return it.Fault("scope", cause, axis)
		case !strings.EqualFold(string(it.Scope), axis):
			return it.Fault(string(it.Kind), "it can divide the jobs by %s or by %s, but not by both", it.Scope, axis)
		}
	}
	return nil
}

// checkMetrics also writes their names, and the scope's, as they are declared.
func (it *Item) checkMetrics(catalog *param.Catalog) error {
	scopes := scopeNames(catalog)
	it.Scope = param.Scope(declared(string(it.Scope), scopes))
	if it.Scope != param.PerRun && !slices.Contains(scopes, string(it.Scope)) {
		return it.Fault("scope", "no scope is called %s; %s", it.Scope, param.Suggest(string(it.Scope), scopes))
	}
	for i, name := range it.Metrics {
		name = declared(name, metricNames(allMetrics(catalog, it.Scope)))
		it.Metrics[i] = name
		metric, ok := FindMetric(catalog, it.Scope, name)
		ranked := it.Shape == Profile || it.showsAny(Gain, Wins, Rank)
		switch {
		case !ok:
			return it.unknownMetric(catalog, name)
		case slices.Contains(it.Metrics[:i], name):
			return it.Fault("metric", "%s is listed twice", name)
		case metric.Type == param.String && (it.Kind != Table || it.Control != nil):
			return it.Fault("metric", "%s is text, which only a plain table can show", name)
		case ranked && metric.Better == "":
			return it.Fault("metric", "neither more nor less %s is better, so it has no gains, wins or ranks", name)
		}
	}
	return nil
}

func (it *Item) unknownMetric(catalog *param.Catalog, name string) error {
	known := metricNames(allMetrics(catalog, it.Scope))
	if catalog.IsAttribute(it.Scope) {
		const cause = "%s has no value for each %s; use one of %s, or define one over jobs under metrics"
		return it.Fault("metric", cause, name, it.Scope, strings.Join(known, ", "))
	}
	for _, scope := range scopeNames(catalog) {
		if _, ok := FindMetric(catalog, param.Scope(scope), name); ok {
			return it.Fault("metric", "%s has a value for each %s; write scope: %[2]s", name, scope)
		}
	}
	return it.Fault("metric", "no metric is called %s; %s", name, param.Suggest(name, known))
}

func (it *Item) checkKeys() error {
	if it.Title == "" {
		return it.Fault(string(it.Kind), "needs a title")
	}
	if it.Metrics == nil && !it.DrawsOneRun() {
		return it.Fault(string(it.Kind), "needs a metric")
	}
	for _, show := range it.Show {
		if show != Value && show != Rank && it.Control == nil {
			return it.Fault("show", "%s needs the key baseline, to name the control", show)
		}
	}
	for _, term := range it.Control {
		if len(term.Values) > 1 {
			return it.Fault("baseline", "give one value of %s", term.Axis)
		}
	}
	switch it.Kind {
	case Chart:
		return it.checkChartKeys()
	case Claim:
		return it.checkClaimKeys()
	}
	return nil
}

// takeMetricsFromAxes lets a chart with no metric name it as y, or a scatter chart its two as x and y.
func (it *Item) takeMetricsFromAxes() {
	if it.Metrics != nil || len(it.Y) == 0 || it.Shape == Heatmap || it.DrawsOneRun() {
		return
	}
	it.Metrics, it.Y = it.Y, nil
	it.Lines["metric"] = it.Lines["y"]
	it.Lines["y"] = 0
	if it.Shape == Scatter && (len(it.X) == 0 || !strings.Contains(it.X[0], ".")) { // only a parameter has a dot
		it.Metrics = slices.Concat(it.X, it.Metrics)
		it.X = nil
		it.Lines["x"] = 0
	}
}

// DrawsOneRun reports whether the item pictures a run instead of a metric.
func (it *Item) DrawsOneRun() bool { return it.Shape == Gantt || it.Shape == Tree }

func (it *Item) has(key string) bool { return it.Lines[key] > 0 }

func (it *Item) checkChartKeys() error {
	// Keys that only some shapes take; a star marks those that they need.
	takes := map[Shape]string{
		"": "x* series stack marks log", Line: "x* series marks log",
		Bar: "x series stack marks log", Box: "x series marks log",
		ECDF: "series marks log", Heatmap: "x* y*", Scatter: "x points series log",
		Profile: "series* over* log", Tree: "from to",
	}
	taken := strings.Fields(takes[it.Shape])
	limited := []string{"x", "y", "series", "points", "stack", "marks", "log", "from", "to"}
	if it.DrawsOneRun() {
		limited = append(limited, "metric", "scope", "over", "unit")
	}
	if it.DrawsOneRun() || it.Shape == Profile {
		limited = append(limited, "baseline", "show")
	}
	if it.DrawsOneRun() || it.Shape == Profile || it.Shape == Box || it.Shape == ECDF {
		limited = append(limited, "statistic")
	}
	chart := strings.Join(strings.Fields("a "+string(it.Shape)+" chart"), " ")
	for _, key := range limited {
		if it.has(key) && !slices.Contains(taken, key) && !slices.Contains(taken, key+"*") {
			return it.Fault(key, "%s does not take this%s", chart, alternatives(takes[it.Shape]))
		}
	}
	for _, key := range taken {
		if key, needed := strings.CutSuffix(key, "*"); needed && !it.has(key) {
			return it.Fault(string(Chart), "%s needs %s", chart, key)
		}
	}
	if it.PlotsTwoMetrics() && len(it.Metrics) != 2 {
		return it.Fault("metric", "%s needs two metrics, for x and y, or a parameter as x", chart)
	}
	summary := it.showsAny(Wins, PValue, Rank)
	if summary && (it.Shape == Box || it.Shape == ECDF) {
		return it.Fault("show", "wins, p and rank have no distribution for %s to draw", chart)
	}
	return nil
}

func alternatives(taken string) string {
	if taken == "" {
		return ""
	}
	return "; use " + strings.NewReplacer("*", "", " ", ", ").Replace(taken) + ", or another kind"
}

func (it *Item) checkClaimKeys() error {
	forms := []string{"less", "greater", "near", "increases_with", "decreases_with"}
	forms = slices.DeleteFunc(forms, func(key string) bool { return !it.has(key) })
	switch {
	case len(forms) != 1:
		return it.Fault(string(Claim), "needs one of less, greater, near, increases_with and decreases_with")
	case it.Near && (!it.has("to") || !it.has("within") || it.has("than") || it.has("by") || it.has("or_equal")):
		return it.Fault("near", "needs to and within, and takes no than, by or or_equal")
	case !it.Near && (it.has("to") || it.has("within")):
		return it.Fault(forms[0], "takes no to or within, which go with near")
	case it.Trend == "" && !it.Near && !it.has("than"):
		return it.Fault(forms[0], "needs than")
	case it.Trend != "" && it.has("than"):
		return it.Fault("than", "goes with less or greater, not with %s", forms[0])
	case it.ExpectMiss && it.Because == "" && it.Expectations == nil:
		return it.Fault("expect", "needs because, to say why the claim does not hold")
	case it.Section != "" && it.Quote == "" && !slices.Contains(it.Merged, "section"):
		return it.Fault("section", "goes with quote, which gives the source's own words")
	}
	return nil
}
