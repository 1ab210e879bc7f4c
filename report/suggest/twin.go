package suggest

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/spec"
)

// twin lays out the page of one site's log on nodes: how well it is replayed,
// then what a change would do, then why jobs wait.
type twin struct {
	*study
	replay *analysis.Replay
	// first picks the control's first replication.
	first frame.Filter
	unit  spec.TimeUnit
	// digits gives waits that are read together the same places.
	digits map[string]int
	// repeatsVerdict says that the verdict at the top of the page may be that of other runs.
	repeatsVerdict bool
}

// twinItems returns nil unless the study replays a few logs on nodes.
func (s *study) twinItems() (items []spec.Item) {
	if replay := analysis.ReplayOf(s.data, s.runs); replay == nil || !replay.OnNodes {
		return nil
	}
	choosesLog := func(axis string) bool { return slices.Contains(s.data.Sets(axis), "workload.file") }
	at := slices.IndexFunc(s.axes, choosesLog)
	if at < 0 || len(s.data.Runs.Distinct(s.runs, "workload.file")) < 2 {
		return newTwin(s, len(s.data.Sweep.Studies) > 1).items()
	}
	// Another log is no what-if, so each has sections of its own.
	axis := s.axes[at]
	items = []spec.Item{s.table("The match with each log", s.matchMetrics(), s.axes)}
	if len(s.values[axis]) > fewRuns {
		return append(items, s.plainItems()...)
	}
	for _, value := range s.values[axis] {
		where := frame.Is(axis, value)
		part := studyOf(s.data, s.Study, s.data.Runs.Keep(s.runs, where))
		for _, it := range newTwin(part, true).items() {
			it.Where = slices.Concat(where, it.Where)
			it.Title += ": " + value
			items = append(items, it)
		}
	}
	return items
}

func newTwin(s *study, repeatsVerdict bool) twin {
	t := twin{study: s, replay: analysis.ReplayOf(s.data, s.runs), repeatsVerdict: repeatsVerdict}
	if t.replay != nil {
		t.first = t.replay.Filter(s.data)
	}
	const manySeconds = 600
	longest := max(s.greatest("mean_wait"), s.greatest("mean_recorded_wait"))
	if t.unit = spec.UnitFor(longest); longest > manySeconds && t.unit.Seconds() == 1 {
		t.unit = spec.Minutes
	}
	t.digits = map[string]int{"wait_ratio": 2, "wait_correlation": 2, "idle_cores": 1}
	for _, metric := range []string{"mean_wait", "mean_recorded_wait", "median_wait", "p95_wait", "max_wait"} {
		t.digits[metric] = 1
		if longest < 100*t.unit.Seconds() {
			t.digits[metric] = 2
		}
	}
	return t
}

func (t twin) items() []spec.Item {
	if t.replay == nil { // all its runs failed
		return nil
	}
	match := heading("How well the replay matches the log", present.ReplayBasis(t.replay))
	if verdict := present.ReplayVerdict(t.data, t.replay); t.repeatsVerdict {
		match.Text = paragraphs(verdict.Text+" "+verdict.Because, match.Text)
	} else if match.Text == "" {
		match.Text = verdict.Text
	}
	items := slices.Concat([]spec.Item{match}, t.match(), t.assumptions(), t.whatIfs(), t.causes(), t.closerLook())
	for i := range items {
		items[i].Unit, items[i].Digits = t.unit, t.digits
		items[i].KillsAreRoutine = t.Points <= fewRows // with more, no table counts them case by case
		t.wordCaps(&items[i])
	}
	return items
}

func heading(title, text string) spec.Item {
	return spec.Item{Kind: spec.Heading, Title: title, Text: text}
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

func (s *study) matchMetrics() []string {
	return slices.Concat(s.nonNull("mean_recorded_wait"), []string{"mean_wait"},
		s.nonNull("wait_ratio"), s.nonNull("wait_correlation"))
}

// ofControl tabulates details of the control's first replication.
func (t twin) ofControl(title string, scope param.Scope, metrics ...string) spec.Item {
	it := spec.Item{Kind: spec.Table, Title: title, Scope: scope, Metrics: metrics, Where: t.first}
	it.Rows = []string{string(scope)}
	return it
}

// hasRecord reports whether the control may be set beside the log's own waits.
func (t twin) hasRecord() bool { return t.replay.Changes == nil && !math.IsNaN(t.replay.RecordedWait) }

func (t twin) match() []spec.Item {
	if !t.hasRecord() {
		return nil
	}
	overall := spec.Item{Kind: spec.Table, Title: "Recorded and simulated waits", Where: t.first}
	overall.Metrics = t.matchMetrics()
	if t.replay.Share < 1 {
		overall.Metrics = append(overall.Metrics, "replayed_share")
	}
	overall.Rows = []string{spec.MetricAxis}
	overall.Labels = map[string]string{"mean_wait": "Mean simulated wait"}
	return slices.Concat([]spec.Item{overall}, t.controlWaits(param.PerWeek, param.PerPartition, param.PerSize),
		[]spec.Item{t.distribution()})
}

// controlWaits has the control's mean waits by some groups, beside any recorded ones.
func (t twin) controlWaits(scopes ...param.Scope) (items []spec.Item) {
	for _, scope := range scopes {
		it := t.ofControl("Waits by "+t.groupName(scope), scope, "jobs", "mean_wait")
		it.Labels = map[string]string{string(param.PerWeek): "Submitted in"}
		if t.hasRecord() {
			it.Metrics = []string{"jobs", "mean_recorded_wait", "mean_wait", "wait_ratio"}
			it.Labels["mean_wait"], it.Labels["mean_recorded_wait"] = "Simulated", "Recorded"
			it.Labels["wait_ratio"] = "Ratio"
		}
		if scope == param.PerUser || scope == param.PerAccount {
			it.Largest, it.Leading = spec.AllRows, "mean_wait"
		}
		items = append(items, it)
	}
	return items
}

// groupName calls the scope week by the periods that it has, which are shorter in a short log.
func (t twin) groupName(scope param.Scope) string {
	switch scope {
	case param.PerSize:
		return "job size"
	case param.PerWeek:
		if periods := t.data.Names(scope, "jobs", t.first, nil); periods != nil {
			if unit, _, _ := strings.Cut(periods[0], " "); unit == "week" || unit == "day" {
				return unit
			}
		}
		return "time of submission"
	}
	return string(scope)
}

func (t twin) distribution() spec.Item {
	it := spec.Item{Kind: spec.Chart, Title: "Distribution of waits", Scope: param.PerQuantile, Where: t.first}
	it.Metrics, it.X, it.LogY = []string{"wait"}, []string{string(param.PerQuantile)}, true
	if t.hasRecord() {
		it.Metrics, it.Series = []string{"wait", "recorded_wait"}, []string{spec.MetricAxis}
		it.Labels = map[string]string{spec.Value: "Wait", "wait": "simulated", "recorded_wait": "recorded"}
	}
	return it
}

// settings tabulates those of the control that are modelled, or those that are not.
func (t twin) settings(title string, modelled bool) []spec.Item {
	names := t.replay.Settings(t.data, modelled)
	if names == nil {
		return nil
	}
	it := t.ofControl(title, param.PerSetting, "set_to", "remark")
	it.Where = slices.Concat(it.Where, frame.Is(string(param.PerSetting), names...))
	return []spec.Item{it}
}

func (t twin) assumptions() []spec.Item {
	items := t.settings("Settings that are not modelled", false)
	if items != nil {
		items[0].Text = "The replay lacks these, or follows them only in part. " +
			"If the match is not good, look here first."
	}
	return append(items, t.ofControl("What was assumed or dropped in reading the log", param.PerReason, "jobs"))
}

func (t twin) closerLook() []spec.Item {
	items := []spec.Item{heading("The control in detail", "")}
	use := spec.Item{Kind: spec.Table, Title: "Waits and utilisation", Where: t.first}
	use.Metrics = slices.Concat([]string{"mean_wait", "median_wait", "p95_wait", "max_wait", "utilisation"},
		t.nonNull("trimmed_utilisation"), t.nonZero("gpu_utilisation", "memory_utilisation"), t.fates())
	use.Rows = []string{spec.MetricAxis}
	items = append(items, t.withWindow(use))
	if !t.hasRecord() {
		items = slices.Concat(items, t.controlWaits(param.PerWeek, param.PerPartition, param.PerSize),
			[]spec.Item{t.distribution()})
	}
	items = append(items, t.controlWaits(param.PerAccount, param.PerUser)...)
	overTime := spec.Item{Kind: spec.Chart, Title: "Utilisation and queue over time", Scope: param.PerTime}
	overTime.Metrics, overTime.Where = []string{"utilisation", "queue_length"}, t.first
	overTime.X = []string{string(param.PerTime)}
	items = append(items, overTime)
	const mostDrawn = 1200 // beyond that, a Gantt chart shows no more than utilisation does
	if t.Record.Jobs && t.Points <= fewRuns {
		items = append(items, t.schedules()...)
	} else if t.Record.In(0).Jobs && t.greatest("jobs") <= mostDrawn {
		gantt := spec.Item{Kind: spec.Chart, Title: "Schedule", Where: t.first}
		gantt.Shape = spec.Gantt
		gantt.Text = "Each row is a core, in the order of the nodes. Point at a job for its nodes."
		items = append(items, gantt)
	}
	return append(items, t.settings("Settings that are honoured", true)...)
}
