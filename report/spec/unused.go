package spec

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// unusedKey is a key that has no effect on its item.
type unusedKey struct {
	key, cause string
	// harmless says that the item shows the right numbers all the same.
	harmless bool
}

// checkUsed refuses a key that has no effect. One that << brings in may serve other items. One
// that can change no number, or that --set or an includer may have left behind, gets a notice.
func (c *checker) checkUsed(s *Selection, own Wording) error {
	for _, unused := range slices.Concat(c.unusedMeasures(s), c.unusedInChart(s), c.unusedAxes(s),
		c.unusedWording(s, own)) {
		if !s.has(unused.key) || slices.Contains(s.Merged, unused.key) {
			continue
		}
		err := s.Fault(unused.key, "this has no effect: %s", unused.cause)
		if !unused.harmless && !c.overridden && s.File == c.sweep.File {
			return err
		}
		c.notice(err)
	}
	return nil
}

func (it *Item) showsAny(shows ...string) bool {
	return slices.ContainsFunc(it.Show, func(show string) bool { return slices.Contains(shows, show) })
}

func (c *checker) unusedMeasures(s *Selection) (unused []unusedKey) {
	anyMetric := func(test func(param.Metric) bool) bool { return slices.ContainsFunc(s.declarations(c.catalog), test) }
	const harmless, misleading = true, false
	add := func(applies bool, key, cause string, isHarmless bool) {
		if applies {
			unused = append(unused, unusedKey{key, cause, isHarmless})
		}
	}
	inSeconds := anyMetric(func(m param.Metric) bool { return m.Unit == param.Seconds })
	add(!inSeconds, "unit", "no metric here is in seconds", harmless)
	showsUnit := s.showsAny(Value, Difference) && s.Shape != Profile
	add(!showsUnit, "unit", "only values and differences have a unit", harmless)
	onlyMean := slices.Equal(s.Statistics, []string{Mean})
	hasStatistic := s.showsAny(Value, Difference, Ratio, Change, Gain)
	add(!hasStatistic, "statistic", "wins, p and rank have no statistic", onlyMean)
	isNumeric := anyMetric(func(m param.Metric) bool { return m.Type != param.String })
	add(!isNumeric, "statistic", "text has no statistic", harmless)
	add(!s.showsAny(Shows()[1:]...) && !s.InWords, "baseline", "show asks for nothing but values", harmless)
	add(len(s.Among) > 0 && !anyMetric(func(m param.Metric) bool { return m.Better != "" }),
		"among", "no metric here is better when higher or lower", harmless)
	add(s.Control == nil && s.InWords, "in_words", "there is no control to compare with", harmless)
	add(s.Largest > 0 && !s.SortsRows(), "largest", "the innermost rows are measures, or there are none", harmless)
	add(!s.RanksRows(), "best", "it needs mean values, with the runs in rows, only measures in columns, and no largest",
		misleading)
	add(!anyMetric(func(m param.Metric) bool { return m.Better != "" }),
		"best", "no metric here is better when higher or lower", misleading)
	omitsMeasures := slices.ContainsFunc(s.Omit, func(f frame.Filter) bool {
		return len(f.Without(MeasureAxes()...)) < len(f)
	})
	add(omitsMeasures && (s.Kind == Claim || s.Kind == Sensitivity || s.PlotsTwoMetrics()), "omit",
		"every comparison or point has all of the metrics", misleading)
	return unused
}

func (c *checker) unusedInChart(s *Selection) (unused []unusedKey) {
	if s.Kind != Chart {
		return nil
	}
	if !s.showsAny(Rank) {
		unused = append(unused, unusedKey{"among", "a chart marks no best value, and this one shows no rank", true})
	}
	if s.Stack && len(s.Series) == 0 {
		unused = append(unused, unusedKey{"stack", "there is one series and one metric, so nothing to stack", true})
	}
	categories := s.Shape == Bar || s.Shape == Box || s.Stack
	if len(s.X) > 0 && s.X[0] != string(s.Scope) && s.X[0] != ReplicationAxis {
		level := s.Groups.Level(s.X[0])
		categories = categories || level == nil || frame.Numbers(level.Values) == nil || s.ValueLabels[s.X[0]] != nil
	}
	if s.LogX && categories {
		unused = append(unused, unusedKey{"log", "the x axis has categories, not numbers", true})
	}
	if s.Shape != Heatmap {
		unused = append(unused, unusedKey{"digits", "a chart chooses the digits of its axes", true})
	}
	return unused
}

func (c *checker) unusedAxes(s *Selection) (unused []unusedKey) {
	for _, list := range s.axisLists() {
		for _, axis := range *list.axes {
			if c.knownBeforeRuns(&s.Item, axis) && len(c.runs.Axis(axis).Values) == 0 {
				unused = append(unused, unusedKey{list.key, "no run has a value of " + axis, false})
			}
		}
	}
	for i, omission := range s.Omit {
		if !c.overridden && !c.removesSomething(s, i) { // --set may have taken away what it was for
			cause := fmt.Sprintf("nothing here meets the rule on line %d", omission[0].Line)
			unused = append(unused, unusedKey{"omit", cause, true})
		}
	}
	return unused
}

func (c *checker) knownBeforeRuns(it *Item, axis string) bool {
	return axis != ReplicationAxis && axis != string(it.Scope) && !slices.Contains(MeasureAxes(), axis)
}

// removesSomething reports whether an omission may meet a run or a cell.
func (c *checker) removesSomething(s *Selection, omission int) bool {
	rule := slices.DeleteFunc(slices.Clone(s.Omit[omission]), func(t frame.Term) bool {
		return !c.knownBeforeRuns(&s.Item, t.Axis)
	})
	chosen := c.runs.Keep(c.runs.All(), s.Where.Without(s.Control.Axes()...))
	return slices.ContainsFunc(chosen, c.runs.Test(rule, frame.AbsentFails)) ||
		slices.ContainsFunc(s.Groups.Cells(), s.Groups.Test(rule, frame.AbsentFails))
}

// unusedWording looks at the item's own wording, not at what earlier entries set for all.
func (c *checker) unusedWording(s *Selection, own Wording) (unused []unusedKey) {
	names := slices.Concat(s.Metrics, s.Show, s.Placed(), s.Over, s.Sampled, []string{Value, string(s.Scope)})
	for _, level := range s.Groups.Levels {
		names = append(names, level.Axis)
	}
	for _, filter := range s.filters() {
		names = append(names, filter.Axes()...)
	}
	add := func(key string, reworded []string) {
		for _, name := range reworded {
			if name != "" && !slices.Contains(names, name) {
				unused = append(unused, unusedKey{key, "the item does not show " + name, true})
			}
		}
	}
	add("labels", slices.Sorted(maps.Keys(own.Labels)))
	add("value_labels", slices.Sorted(maps.Keys(own.ValueLabels)))
	add("digits", slices.Sorted(maps.Keys(own.Digits)))
	return unused
}
