package suggest

import (
	"maps"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// mostGroups is how many users, accounts or the like are listed for one run.
const mostGroups = 8

// control picks the runs that the what-ifs are set against.
func (t twin) control() frame.Filter { return t.replay.Control.Without(spec.StudyAxis) }

// inOrder keeps all runs, and puts the control's values first.
func (t twin) inOrder() (order frame.Filter) {
	for _, term := range t.control() {
		isOwn := func(value string) bool { return value == term.Values[0] }
		others := slices.DeleteFunc(slices.Clone(t.values[term.Axis]), isOwn)
		order = append(order, frame.Is(term.Axis, slices.Concat(term.Values, others)...)...)
	}
	return order
}

func (t twin) whatIfs() []spec.Item {
	if t.axes == nil || t.control() == nil {
		return nil
	}
	items := []spec.Item{heading("What if", paragraphs(
		present.ReplayWarning(t.replay),
		"Each case is set against the simulated control, "+page.Code(analysis.Describe(t.control()))+
			", replication for replication, and never against the recorded waits.", t.aboutIntervals()))}
	if t.Points > fewRows {
		return slices.Concat(items, t.totals(nil), t.trends())
	}
	items = append(items, t.effects(), t.sideEffects())
	if t.Points > fewSeries {
		return append(items, t.trends()...)
	}
	for _, scope := range []param.Scope{param.PerPartition, param.PerSize, param.PerAccount, param.PerUser} {
		if len(t.data.Names(scope, "jobs", t.first, nil)) > 1 {
			items = append(items, t.gainsAndLosses(scope))
		}
	}
	return append(items, t.whoseJobsAreKilled()...)
}

// wordCaps names a few caps on time in words, since a cap of 0 is none.
func (t twin) wordCaps(it *spec.Item) {
	const axis = "workload.max_limit"
	if t.Points > fewSeries || t.values[axis] == nil {
		return
	}
	labels := map[string]string{}
	for i, seconds := range frame.Numbers(t.values[axis]) {
		labels[t.values[axis][i]] = "at most " + present.Duration(seconds)
	}
	if len(slices.Compact(slices.Sorted(maps.Values(labels)))) < len(labels) { // rounding makes some alike
		return
	}
	labels["0"] = "no cap"
	all := map[string]map[string]string{axis: labels}
	maps.Copy(all, it.ValueLabels)
	it.ValueLabels = all
}

func (t twin) aboutIntervals() string {
	switch {
	case t.Size == t.Points:
		return "One replay is no answer. Backfill is chaotic: " +
			"a job that ends a second later can move others by hours, " +
			"so the differences below may be chance. For intervals, set `replications: 10`, " +
			"and without `platform.slurm_conf` also `workload.jitter`."
	case t.nonNull("source_weeks") != nil:
		return "The intervals come from resampling the log's weeks. They do not cover errors of the model, " +
			"or users who would submit other jobs under other rules."
	}
	return "The replications differ by a small jitter of the jobs' run times, whose size is assumed. " +
		"So an interval covers the scheduler's own chaos on these very jobs. It does not cover another month's jobs, " +
		"errors of the model, or users who would submit other jobs under other rules."
}

// compared tabulates a metric and its change from the control, beside the plain values of some counts.
func (t twin) compared(title, metric string, counts []string) spec.Item {
	it := spec.Item{Kind: spec.Table, Title: title, Control: t.control(), Where: t.inOrder(), Among: []string{}}
	it.Metrics = slices.Concat([]string{metric}, counts)
	it.Show = []string{spec.Value, spec.Difference, spec.Change}
	it.Rows, it.Columns, it.InWords = t.axes, []string{spec.MetricAxis, spec.ShowAxis}, true
	if counts != nil {
		changes := frame.Is(spec.ShowAxis, spec.Difference, spec.Change)
		it.Omit = []frame.Filter{slices.Concat(frame.Is(spec.MetricAxis, counts...), changes)}
		it.Common = counts
	}
	return it
}

// effects has the jobs that did not finish beside the waits, since killing jobs shortens the others' waits.
func (t twin) effects() spec.Item {
	return t.compared("Mean wait against the control", "mean_wait", t.fates())
}

// fates names the counts of jobs that did not simply run to their end, as far as there are any.
func (t twin) fates() []string {
	counts := t.nonZero("killed", "terminated", "preemptions", "rejected", "failed")
	of := func(metric string) []float64 { return frame.Gather(t.data.Runs.Numbers(metric), t.runs) }
	if slices.Contains(counts, "terminated") && slices.Equal(of("killed"), of("terminated")) {
		return counts[1:] // the policy killed them all
	}
	return counts
}

func (t twin) sideEffects() spec.Item {
	metrics := slices.Concat([]string{"median_wait", "p95_wait", "max_wait", "mean_bounded_slowdown", "utilisation"},
		t.nonZero("gpu_utilisation"))
	it := t.table("Other figures of each case", metrics, t.axes)
	it.Where, it.Among = t.inOrder(), []string{}
	if more, _ := t.casesByKills(); more != nil {
		it.Text = "Some cases kill more jobs than the control does, and so do less work. The table above counts them."
	}
	return it
}

func (t twin) gainsAndLosses(scope param.Scope) spec.Item {
	counts := []string{"jobs"}
	if t.nonZero("killed") != nil {
		counts = append(counts, "killed_jobs")
	}
	it := t.compared("Who gains and who loses, by "+t.groupName(scope), "mean_wait", counts)
	return t.byGroup(it, scope)
}

// byGroup lists each case's largest differences. It has no percentages, which are wild for a group that hardly waits.
func (t twin) byGroup(it spec.Item, scope param.Scope) spec.Item {
	it.Scope, it.Largest = scope, mostGroups
	it.Show = []string{spec.Difference, spec.Value}
	it.Rows = slices.Concat(t.axes, []string{string(scope)})
	it.Omit = append(it.Omit, t.control())
	return it
}

// whoseJobsAreKilled shows those who pay for a cap on time, and whose waits do not tell.
func (t twin) whoseJobsAreKilled() []spec.Item {
	more, others := t.casesByKills()
	if more == nil || len(t.data.Names(param.PerUser, "jobs", t.first, nil)) < 2 {
		return nil
	}
	it := t.byGroup(t.compared("Whose jobs are killed", "killed_jobs", []string{"jobs"}), param.PerUser)
	it.Text, it.InWords = "For the cases that kill more jobs than the control does.", false
	it.Omit = append(it.Omit, others...)
	return []spec.Item{it}
}

// casesByKills parts the cases that kill more jobs than the control, on average, from the others.
func (t twin) casesByKills() (more, others []frame.Filter) {
	killed := func(c frame.Filter) float64 {
		return stats.Mean(frame.Gather(t.data.Runs.Numbers("killed"), t.data.Runs.Keep(t.runs, c)))
	}
	usual := killed(t.control())
	for _, run := range t.data.Runs.Keep(t.runs, frame.Is(spec.ReplicationAxis, "0")) {
		if c := analysis.ValuesOf(t.data, run, t.axes); killed(c) > usual {
			more = append(more, c)
		} else {
			others = append(others, c)
		}
	}
	return more, others
}
