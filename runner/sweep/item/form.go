package item

import (
	"slices"
	"strings"
)

// checkForm tests what can be told from an item alone.
func (it *Item) checkForm() error {
	if it.Kind != Table && it.Kind != Chart && it.Kind != Claim {
		return nil
	}
	if it.Title == "" {
		return it.fault(string(it.Kind), "needs a title")
	}
	if it.Metrics == nil && !it.DrawsOneRun() {
		return it.fault(string(it.Kind), "needs a metric")
	}
	for _, show := range it.Show {
		if show != Value && show != Rank && it.Baseline == nil {
			return it.fault("show", "%s needs a baseline", show)
		}
	}
	for _, term := range it.Baseline {
		if len(term.Values) > 1 {
			return it.fault("baseline", "give one value of %s", term.Axis)
		}
	}
	switch it.Kind {
	case Chart:
		return it.checkChartForm()
	case Claim:
		return it.checkClaimForm()
	}
	return nil
}

// takeMetricsFromAxes lets a chart with no metric name it as y, or a scatter chart its two as x and y.
func (it *Item) takeMetricsFromAxes() {
	if it.Metrics != nil || len(it.Y) == 0 || it.Shape == Heatmap || it.DrawsOneRun() {
		return
	}
	it.Metrics, it.Y, it.lines["metric"], it.lines["y"] = it.Y, nil, it.lines["y"], 0
	if it.Shape == Scatter {
		it.Metrics, it.X, it.lines["x"] = slices.Concat(it.X, it.Metrics), nil, 0
	}
}

// DrawsOneRun reports whether the item pictures a run instead of a metric.
func (it *Item) DrawsOneRun() bool { return it.Shape == Gantt || it.Shape == Tree }

func (it *Item) has(key string) bool { return it.lines[key] > 0 }

func (it *Item) checkChartForm() error {
	// Keys that only some shapes take; a star marks those that they need.
	takes := map[Shape]string{
		"": "x* series stack marks log", Line: "x* series marks log", Bar: "x series stack marks log", Box: "x series marks log",
		ECDF: "series marks log", Heatmap: "x* y*", Scatter: "points series log", Profile: "series* over* log",
	}
	taken := strings.Fields(takes[it.Shape])
	limited := []string{"x", "y", "series", "points", "stack", "marks", "log"}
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
			return it.fault(key, "%s does not take this%s", chart, alternatives(takes[it.Shape]))
		}
	}
	for _, key := range taken {
		if key, needed := strings.CutSuffix(key, "*"); needed && !it.has(key) {
			return it.fault(string(Chart), "%s needs %s", chart, key)
		}
	}
	if it.Shape == Scatter && len(it.Metrics) != 2 {
		return it.fault("metric", "%s needs two metrics, for x and y", chart)
	}
	summary := slices.ContainsFunc(it.Show, func(show string) bool { return show == Wins || show == PValue || show == Rank })
	if summary && (it.Shape == Box || it.Shape == ECDF) {
		return it.fault("show", "wins, p and rank have no distribution for %s to draw", chart)
	}
	return nil
}

func alternatives(taken string) string {
	if taken == "" {
		return ""
	}
	return "; use " + strings.NewReplacer("*", "", " ", ", ").Replace(taken) + ", or another kind"
}

func (it *Item) checkClaimForm() error {
	forms := slices.DeleteFunc([]string{"less", "greater", "increases_with", "decreases_with"}, func(key string) bool { return !it.has(key) })
	switch {
	case len(forms) != 1:
		return it.fault(string(Claim), "needs one of less, greater, increases_with and decreases_with")
	case it.Trend == "" && !it.has("than"):
		return it.fault(forms[0], "needs than")
	case it.Trend != "" && it.has("than"):
		return it.fault("than", "goes with less or greater, not with %s", forms[0])
	case it.ExpectMiss && it.Because == "":
		return it.fault("expect", "needs because, to say why the claim does not hold")
	}
	return nil
}
