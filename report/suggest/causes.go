package suggest

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/spec"
)

const causeAxis = string(param.PerCause)

// idleCauses says why cores stand idle. The words for waiting come with the columns of the jobs table.
var idleCauses = map[string]string{
	"cores":       "too few were free together for any waiting job",
	"memory":      "their node had too little memory left for a waiting job",
	"gpus":        "their node had too few GPUs left for a waiting job",
	"priority":    "they were kept for a job that came first",
	"limit":       "the jobs that fitted were at a limit",
	"reservation": "their node was reserved",
	"outage":      "their node was down or draining",
	"requeue":     "the jobs that fitted could not yet start again",
	"next_pass":   "a job fitted, and the scheduler had yet to look",
	"no_demand":   "no waiting job could use their node",
}

func (t twin) causes() []spec.Item {
	waiting := func(cause string) string { return present.WaitCause(t.data, cause).Because }
	items := slices.Concat(
		t.byCause("Waiting time by cause", "mean_wait", waiting),
		t.byCause("Idle cores by cause", "idle_cores", func(cause string) string { return idleCauses[cause] }))
	if items == nil {
		return nil
	}
	text := "Each second of a job's wait, and of an idle core, is put down to one cause. " +
		"Idle cores are an average over the whole replay, in which the machine also fills up and drains."
	if t.axes != nil && len(t.data.Runs.Distinct(t.runs, "platform.policy")) > 1 {
		text += " Cases whose policy gives no causes are left out."
	}
	if t.Record.In(0).Jobs {
		text += " For a single job, run `gridsweep why FOLDER JOB` on this result folder."
	}
	return slices.Insert(items, 0, heading("Why jobs wait and cores stand idle", text))
}

// byCause has a chart of a metric's causes, and a table that explains each. It passes over those that never arose.
func (t twin) byCause(title, metric string, meaning func(cause string) string) []spec.Item {
	where, axes := t.inOrder(), t.axes
	if t.Points > fewRuns {
		where, axes = t.first, nil
	}
	arose := func(x float64, _ string) bool { return x > 0 }
	causes := t.data.Names(param.PerCause, metric, slices.Concat(t.where(), where), arose)
	if causes == nil {
		return nil
	}
	short, long := map[string]string{}, map[string]string{}
	for _, cause := range causes {
		short[cause] = cmp.Or(present.WaitCause(t.data, cause).Label, "No demand")
		long[cause] = short[cause] + ": " + meaning(cause)
	}
	table := spec.Item{Kind: spec.Table, Title: title, Scope: param.PerCause, Metrics: []string{metric}}
	table.Where = slices.Concat(where, frame.Is(causeAxis, causes...))
	chart := table
	table.Rows, table.Columns, table.Among = []string{causeAxis}, append([]string{spec.MetricAxis}, axes...), []string{}
	table.ValueLabels = map[string]map[string]string{causeAxis: long}
	chart.Kind, chart.ValueLabels = spec.Chart, map[string]map[string]string{causeAxis: short}
	chart.Drawing = spec.Drawing{Shape: spec.Bar, X: []string{causeAxis}}
	if axes != nil {
		chart.Drawing = spec.Drawing{Shape: spec.Bar, X: axes, Series: []string{causeAxis}, Stack: true}
	}
	if axes == nil && t.axes != nil {
		chart.Text = "For the control."
	}
	table.Title += ", explained"
	return []spec.Item{chart, table}
}

// where picks the runs of the study, or of its part.
func (s *study) where() frame.Filter {
	ids := make([]string, len(s.runs))
	for i, run := range s.runs {
		ids[i] = s.data.RunID(run)
	}
	return frame.Is("run_id", ids...)
}
