package spec

import (
	"iter"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// The axes that are not parameters. The last three belong to a Measure.
const (
	StudyAxis       = "study"
	ReplicationAxis = "replication"
	MetricAxis      = "metric"
	ShowAxis        = "show"
	StatisticAxis   = "statistic"
)

// The figures that an item can show.
const (
	Value      = "value"
	Difference = "difference"
	Ratio      = "ratio"
	Change     = "change"
	Gain       = "gain"
	Wins       = "wins"
	PValue     = "p"
	Rank       = "rank"
)

// Shows returns them all, with Value first.
func Shows() []string { return []string{Value, Difference, Ratio, Change, Gain, Wins, PValue, Rank} }

// The statistics that are not percentiles.
const (
	Mean      = "mean"
	Deviation = "sd"
	Count     = "count"
)

// SchedulerTime is the metric that comes from the timings table.
const SchedulerTime = "scheduler_time"

// Measure is one kind of number that a cell can have.
type Measure struct{ Metric, Show, Statistic string }

// MeasureAxes returns the axes on which measures differ.
func MeasureAxes() []string { return []string{MetricAxis, ShowAxis, StatisticAxis} }

// On returns the measure's value on an axis, or "" if the axis is not a measure's.
func (m Measure) On(axis string) string {
	switch axis {
	case MetricAxis:
		return m.Metric
	case ShowAxis:
		return m.Show
	case StatisticAxis:
		return m.Statistic
	}
	return ""
}

// Listed returns the item's values on an axis of its measures, or nil for any other axis.
func (it *Item) Listed(axis string) []string {
	switch axis {
	case MetricAxis:
		return it.Metrics
	case ShowAxis:
		return it.Show
	case StatisticAxis:
		return it.Statistics
	}
	return nil
}

func (it *Item) measures() []Measure {
	var measures []Measure
	for _, metric := range it.Metrics {
		for _, show := range it.Show {
			statistics := it.Statistics
			if show == Wins || show == PValue || show == Rank {
				statistics = statistics[:1] // these summarise the pairs in their own way
			}
			for _, statistic := range statistics {
				measures = append(measures, Measure{metric, show, statistic})
			}
		}
	}
	return measures
}

var schedulerTime = param.Metric{
	Name: SchedulerTime, Label: "Scheduler time", Unit: param.Seconds, Better: param.Lower,
	Help: "CPU time that the scheduler took to decide. It is measured, so it does not repeat exactly.",
}

func metricsOf(catalog *param.Catalog, scope param.Scope) iter.Seq[param.Metric] {
	return func(yield func(param.Metric) bool) {
		for _, list := range [][]param.Metric{catalog.Jobs, catalog.Metrics, {schedulerTime}} {
			for i := range list {
				m := &list[i]
				if m.Scope == scope && (scope != param.PerJob || m.Type != param.String) && !yield(*m) {
					return
				}
			}
		}
	}
}

// allMetrics returns all that an item of a scope can name as its metric.
func allMetrics(catalog *param.Catalog, scope param.Scope) []param.Metric {
	return slices.Collect(metricsOf(catalog, scope))
}

// declarations returns those of an item's metrics.
func (it *Item) declarations(catalog *param.Catalog) (metrics []param.Metric) {
	for _, name := range it.Metrics {
		metric, _ := FindMetric(catalog, it.Scope, name)
		metrics = append(metrics, metric)
	}
	return metrics
}

// FindMetric returns the declaration of a metric.
func FindMetric(catalog *param.Catalog, scope param.Scope, name string) (param.Metric, bool) {
	for metric := range metricsOf(catalog, scope) {
		if metric.Name == name {
			return metric, true
		}
	}
	return param.Metric{Name: name, Scope: scope}, false
}
