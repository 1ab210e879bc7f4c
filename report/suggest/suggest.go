// Package suggest chooses the report of a sweep that has none of its own.
package suggest

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// What is still easy to read.
const (
	fewRows    = 200
	fewSeries  = 12
	fewRuns    = 6
	fewCharts  = 3
	fewDefined = 4
)

// Items returns a report for each of a sweep's studies.
func Items(r *source.Results) []spec.Item {
	var items []spec.Item
	for _, declared := range r.Sweep.Studies {
		s := studyOf(r, declared, r.RunsOf(declared))
		if len(r.Sweep.Studies) > 1 {
			items = append(items, spec.Item{Kind: spec.Heading, Title: cmp.Or(s.Title, s.Name), Text: s.Prose})
		}
		for _, it := range s.items() {
			if len(r.Sweep.Studies) > 1 {
				it.Where = slices.Concat(frame.Is(spec.StudyAxis, s.Name), it.Where)
			}
			if it.Metrics != nil || it.DrawsOneRun() || it.Kind == spec.Heading {
				items = append(items, it)
			}
		}
	}
	return items
}

// study is a study's runs, with its axes sorted by what they do.
type study struct {
	sweep.Study
	data *source.Results
	runs []int32
	// axes determine all that varies. rivals are those that choose the scheduling by name, and conditions the rest.
	axes, rivals, conditions []string
	values                   map[string][]string
}

// studyOf returns some or all of a study's runs as a study.
func studyOf(r *source.Results, declared sweep.Study, runs []int32) *study {
	s := &study{Study: declared, data: r, runs: runs, values: map[string][]string{}}
	if len(runs) < s.Size {
		s.Size, s.Points = len(runs), len(r.Runs.Keep(runs, frame.Is(spec.ReplicationAxis, "0")))
	}
	s.axes = r.Runs.Splitting(s.runs, nil, sweep.SamplesLast(s.Axes, declared))
	for _, axis := range s.axes {
		s.values[axis] = r.Runs.Distinct(s.runs, axis)
		if analysis.ChoosesScheduling(r, axis) && !s.numeric(axis) {
			s.rivals = append(s.rivals, axis)
		} else {
			s.conditions = append(s.conditions, axis)
		}
	}
	return s
}

func (s *study) items() []spec.Item {
	if items := s.sampleItems(); items != nil {
		return items
	}
	if items := s.twinItems(); items != nil {
		items = append(items, s.definedTable(s.axes))
		if energy := s.energyItems(); energy != nil {
			items = append(append(items, heading("Power", "")), energy...)
		}
		return items
	}
	return s.plainItems()
}

func (s *study) plainItems() []spec.Item {
	if s.replaysTrace() {
		items := slices.Concat(s.totals(s.traceTables), s.energyItems(), s.comparison(), s.trends(), s.traceItems())
		return append(s.inReadableUnits(items), s.schedules()...)
	}
	return slices.Concat(s.comparison(), s.trends(), s.energyItems(), s.totals(s.mainTables), s.schedules())
}

func (s *study) isCondition(axis string) bool { return !slices.Contains(s.rivals, axis) }

func (s *study) numeric(axis string) bool { return frame.Numbers(s.values[axis]) != nil }

// combinations returns at most how many sets of values some axes have.
func (s *study) combinations(axes []string) int {
	n := 1
	for _, axis := range axes {
		n = min(n*len(s.values[axis]), s.Points)
	}
	return n
}

// otherAxes returns the study's axes other than these.
func (s *study) otherAxes(axes ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.axes), func(axis string) bool { return slices.Contains(axes, axis) })
}

// nonZero returns those metrics that are neither null nor zero in some run.
func (s *study) nonZero(metrics ...string) []string {
	var kept []string
	for _, metric := range metrics {
		values := s.data.Runs.Numbers(metric)
		if slices.ContainsFunc(s.runs, func(run int32) bool { return values[run] != 0 && !math.IsNaN(values[run]) }) {
			kept = append(kept, metric)
		}
		s.data.Runs.Forget(metric)
	}
	return kept
}

// nonNull returns a metric's name, unless it is null in all runs.
func (s *study) nonNull(metric string) []string {
	values := s.data.Recorded(metric)
	if values == nil || !slices.ContainsFunc(s.runs, func(run int32) bool { return !math.IsNaN(values[run]) }) {
		return nil
	}
	return []string{metric}
}

// replaysTrace reports whether some run's workload is a trace: only those count dropped jobs.
func (s *study) replaysTrace() bool { return s.nonNull("dropped") != nil }

// headline returns the two metrics by which the study's runs are first judged.
func (s *study) headline() []string {
	if s.replaysTrace() {
		return []string{"mean_wait", "mean_bounded_slowdown"}
	}
	if s.nonZero("overhead_time") != nil {
		return []string{"total_time", "mean_turnaround"}
	}
	return []string{"makespan", "mean_turnaround"}
}

// tail returns the waits of the jobs that wait longest, if the study compares queue policies.
// A mean alone hides that a policy starves a few.
func (s *study) tail() []string {
	if !slices.ContainsFunc(s.axes, func(axis string) bool { return analysis.TunesPolicy(s.data, axis) }) {
		return nil
	}
	return s.nonZero("p99_wait", "max_wait")
}

// defined returns the sweep's own metrics, but for those that no run of the study has.
func (s *study) defined() (names []string) {
	for _, m := range s.data.Sweep.Metrics {
		names = append(names, s.nonNull(m.Name)...)
	}
	return names
}

func (s *study) definedTable(rows []string) spec.Item {
	return s.table("Metrics defined here", s.defined(), rows)
}

// compared returns the metrics that rivals and trends are shown in: first those that the user cared to define.
func (s *study) compared() []string {
	defined := s.defined()
	return slices.Concat(defined[:min(len(defined), fewDefined)], s.headline(), s.tail())
}

// table tabulates metrics by some axes, with the others pooled.
func (s *study) table(title string, metrics, rows []string) spec.Item {
	it := spec.Item{Kind: spec.Table, Title: title, Metrics: metrics, Over: s.otherAxes(rows...)}
	it.Rows = rows
	if len(rows) == 0 && len(metrics) > 1 {
		it.Rows = []string{spec.MetricAxis}
	}
	return it
}

// totals tabulates every combination, or if there are too many, the shorter axes one at a time.
func (s *study) totals(main func(rows []string) []spec.Item) []spec.Item {
	if s.Points <= fewRows {
		rows := slices.Concat(s.conditions, s.rivals)
		outputs := s.table("The schedulers' own outputs", s.ownOutputs(), rows)
		return append(slices.Insert(main(rows), 0, s.definedTable(rows)), s.unfinishedJobs(rows), outputs)
	}
	tables := []spec.Item{s.unfinishedJobs(s.rivals)}
	for _, axis := range s.axes {
		if len(s.values[axis]) <= fewSeries && len(tables) <= fewCharts {
			metrics := slices.Concat(s.defined(), s.headline(), s.tail(), s.nonNull("missed"), s.nonZero("utilisation"))
			tables = append(tables, s.table("Results by "+present.KeyInWords(axis), metrics, []string{axis}))
		}
	}
	return tables
}

func (s *study) mainTables(rows []string) []spec.Item {
	metrics := slices.Concat(s.headline(), s.nonNull("missed"), s.nonZero("mean_wait"), s.tail(),
		s.nonZero("utilisation", "cost", "gap"))
	return []spec.Item{s.table("Results", metrics, rows)}
}

// unfinishedJobs counts the jobs that did not finish. It has no metrics if all did.
func (s *study) unfinishedJobs(rows []string) spec.Item {
	metrics := s.nonZero("killed", "rejected", "failed", "dropped", "lost_attempts", "lost_work")
	if metrics != nil {
		metrics = slices.Concat([]string{"jobs", "finished"}, metrics)
	}
	return s.table("What became of the jobs", metrics, rows)
}

func (s *study) ownOutputs() []string {
	var own []string
	for _, metric := range s.data.Manifest.Catalog.Metrics {
		if metric.Scope == param.PerRun && metric.When != nil && !slices.Contains(own, metric.Name) &&
			!analysis.IsCaveat(metric.Name) {
			own = append(own, metric.Name)
		}
	}
	return s.nonZero(own...)
}

// comparison sets the rivals against the first of them.
func (s *study) comparison() []spec.Item {
	if s.rivals == nil || s.combinations(s.rivals) > fewRows {
		return nil
	}
	first := s.runs[max(0, slices.IndexFunc(s.runs, func(run int32) bool { return s.data.Status(run) == results.OK }))]
	control := analysis.ValuesOf(s.data, first, s.rivals)
	var items []spec.Item
	metrics := slices.Concat(s.compared(), s.nonZero("missed"), s.consumption())
	if s.Record.SchedulerTime {
		metrics = append(metrics, spec.SchedulerTime)
	}
	for _, metric := range metrics {
		it := spec.Item{
			Kind: spec.Table, Title: s.data.Metric(param.PerRun, metric).Label + " compared", Metrics: []string{metric},
			Control: control, Over: s.conditions, Layout: spec.Layout{Rows: s.rivals},
		}
		if s.data.Metric(param.PerRun, metric).Better == "" {
			it.Show = []string{spec.Value, spec.Difference, spec.Ratio, spec.PValue}
		} else if s.conditions != nil {
			it.Show = []string{spec.Value, spec.Difference, spec.Ratio, spec.Wins, spec.PValue, spec.Rank}
		}
		items = append(items, it)
	}
	if s.combinations(s.conditions) > 2 && s.combinations(s.rivals) <= fewSeries {
		items = append(items, spec.Item{
			Kind: spec.Chart, Title: "Performance profile", Metrics: s.headline()[:1], Over: s.conditions,
			Drawing: spec.Drawing{Shape: spec.Profile, Series: s.rivals},
		})
	}
	return items
}

// trends charts the headline metrics along the longest axes.
func (s *study) trends() []spec.Item {
	along := slices.Clone(s.conditions)
	slices.SortStableFunc(along, func(a, b string) int { return len(s.values[b]) - len(s.values[a]) })
	if along == nil && s.rivals != nil {
		bars := spec.Drawing{X: s.rivals}
		return []spec.Item{{Kind: spec.Chart, Title: "Side by side", Metrics: s.compared(), Drawing: bars}}
	}
	var charts []spec.Item
	for _, x := range along[:min(len(along), fewCharts)] {
		series := s.rivals
		if others := s.otherAxes(x); s.combinations(others) <= fewSeries {
			series, along = others, nil
		} else if s.combinations(series) > fewSeries {
			series = nil
		}
		charts = append(charts, spec.Item{
			Kind: spec.Chart, Title: "Effect of " + present.KeyInWords(x), Metrics: s.compared(),
			Over:    s.otherAxes(append(slices.Clone(series), x)...),
			Drawing: spec.Drawing{X: []string{x}, Series: series, LogX: spansDecades(frame.Numbers(s.values[x]))},
		})
		if along == nil { // that one shows every run
			break
		}
	}
	return charts
}

// spansDecades reports whether values grow by factors, so that a linear axis would bunch most of them.
func spansDecades(values []float64) bool {
	slices.Sort(values)
	return len(values) > 2 && values[0] > 0 && values[len(values)-1] >= 5*values[(len(values)-1)/2]
}

// schedules draws the jobs of a few recorded runs.
func (s *study) schedules() []spec.Item {
	if !s.Record.Jobs || s.Points > fewRuns {
		return nil
	}
	return []spec.Item{{Kind: spec.Chart, Title: "Schedule", Each: s.axes, Drawing: spec.Drawing{Shape: spec.Gantt}}}
}
