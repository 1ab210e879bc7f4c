// Package source reads a result folder as rows with axes: one row for each
// run, or for each resource, user, job or the like of some runs.
package source

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Results is a result folder. It reads each column when it is first asked for.
// A column that cannot be read is empty, and Err says why.
type Results struct {
	*results.Folder
	Sweep *sweep.Description
	// Items is the sweep's report. It is empty if there is none.
	Items []spec.Item
	// Numbers are nil if the sweep's prose cites nothing.
	Numbers []spec.Number
	Runs    *Rows
	// Uncompared says that published values were taken from the Items, because the set-up was changed.
	Uncompared bool

	// recorded holds what Recorded has returned.
	recorded map[string][]float64
	// runs and details hold those tables once they are read, if they are short.
	runs, details *frame.Table
	err, fault    error
}

// New returns the results in a folder.
func New(folder *results.Folder) *Results {
	r := &Results{Folder: folder, Sweep: &folder.Manifest.Sweep, recorded: map[string][]float64{}}
	runs := &frame.Frame{Len: folder.Manifest.Counts.Runs, Varied: []string{spec.StudyAxis}, Load: r.loadAxis}
	for _, axis := range r.Sweep.Axes {
		runs.Varied = append(runs.Varied, axis.Name)
	}
	runs.Varied = sweep.SamplesLast(runs.Varied, r.Sweep.Studies...)
	r.Runs = &Rows{Frame: runs, numbers: map[string][]float64{}, load: r.loadMetric}
	var err error
	if r.Items, err = spec.Items(r.Sweep); err == nil {
		r.Numbers, err = spec.Numbers(r.Sweep)
	}
	if err != nil {
		const cause = "cannot be read (%v); run its sweep again to restore it"
		r.fail(param.ErrorAt(filepath.Join(r.Dir, results.ManifestFile), 0, cause, err))
	}
	r.forgetTyped()
	return r
}

// forgetTyped removes what the sweep says of runs that --set has taken away or changed.
func (r *Results) forgetTyped() {
	if r.Sweep.Covers() != sweep.Whole {
		r.Sweep.Findings = ""
	}
	if r.Sweep.Covers() == sweep.Changed {
		r.Sweep.Fitted = slices.DeleteFunc(r.Sweep.Fitted, r.Sweep.Replaced)
		r.Sweep.Assumed = slices.DeleteFunc(r.Sweep.Assumed, r.Sweep.Replaced)
		for i := range r.Items {
			r.Uncompared = r.Uncompared || r.Items[i].Published != nil
			r.Items[i].Published = nil
			r.Items[i].ForgetExpectations()
		}
	}
}

// Err returns the first fault in reading the tables.
func (r *Results) Err() error { return r.err }

// NoteFault keeps the first mistake in the sweep's report that does not stop the page from being written.
func (r *Results) NoteFault(err error) { r.fault = cmp.Or(r.fault, err) }

// Fault returns that mistake, or nil.
func (r *Results) Fault() error { return r.fault }

func (r *Results) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *Results) column(name string) *frame.Column {
	table, err := r.runsWith(name)
	if err == nil && table.Rows != r.Runs.Len {
		path := filepath.Join(r.Dir, results.RunsFile)
		err = param.ErrorAt(path, 0, "it has %d rows, but the manifest lists %d", table.Rows, r.Runs.Len)
	}
	if err != nil {
		r.fail(err)
		return nil
	}
	return table.Column(name)
}

// runsWith returns a table that has a column of the runs. A short table is read whole, since opening it costs most.
func (r *Results) runsWith(column string) (_ *frame.Table, err error) {
	const short = 1000
	if r.Runs.Len > short {
		return r.Folder.Runs(column)
	}
	if r.runs == nil {
		r.runs, err = r.Folder.Runs()
	}
	return r.runs, err
}

func (r *Results) loadAxis(name string) *frame.Axis { return r.column(param.Column(name)).Axis() }

func (r *Results) loadMetric(name string) []float64 {
	if name == spec.SchedulerTime {
		return r.schedulerTimes()
	}
	if column := r.column(name); column != nil {
		return column.Floats()
	}
	return nil
}

// Recorded returns a metric's value in each run, or nil if no run has one.
func (r *Results) Recorded(metric string) []float64 {
	values, read := r.recorded[metric]
	if read {
		return values
	}
	if _, declared := spec.FindMetric(&r.Manifest.Catalog, param.PerRun, metric); declared {
		values = r.Runs.Numbers(metric)
	}
	if !slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) }) {
		values = nil
		r.Runs.Forget(metric)
	}
	r.recorded[metric] = values
	return values
}

func (r *Results) schedulerTimes() []float64 {
	times := nulls(r.Runs.Len)
	rows := r.rowsByID(r.Runs.All())
	r.fail(r.Scan(results.TimingsFile, []string{"run_id", spec.SchedulerTime}, func(t *frame.Table) error {
		ids, seconds := t.Column("run_id"), t.Column(spec.SchedulerTime)
		for i := range t.Rows {
			for _, row := range rows[ids.Text(i)] {
				times[row] = seconds.Float(i)
			}
		}
		return nil
	}))
	return times
}

// rowsByID indexes some runs. Studies that share a run each have a row for it.
func (r *Results) rowsByID(runs []int32) map[string][]int32 {
	rows := make(map[string][]int32, len(runs))
	for _, run := range runs {
		id := r.RunID(run)
		rows[id] = append(rows[id], run)
	}
	return rows
}

// RunID returns a run's identifier.
func (r *Results) RunID(run int32) string { return r.Runs.Axis("run_id").Value(run) }

// HasFailures reports whether any run failed or is not applicable.
func (r *Results) HasFailures() bool {
	return r.Manifest.Counts.Failed+r.Manifest.Counts.NotApplicable > 0
}

// Status returns a run's status, such as results.OK.
func (r *Results) Status(run int32) string {
	if !r.HasFailures() {
		return results.OK
	}
	return r.Runs.Axis("status").Value(run)
}

// Reason says why a run failed or is not applicable.
func (r *Results) Reason(run int32) string { return r.Runs.Axis("error").Value(run) }

// Metric returns a metric's declaration.
func (r *Results) Metric(scope param.Scope, name string) param.Metric {
	metric, _ := spec.FindMetric(&r.Manifest.Catalog, scope, name)
	return metric
}

// Param returns the declaration of an axis, if it is a parameter.
func (r *Results) Param(key string) (param.Param, bool) {
	at := slices.IndexFunc(r.Sweep.Params, func(p param.Param) bool { return p.Key == key })
	if at < 0 {
		return param.Param{}, false
	}
	return r.Sweep.Params[at], true
}

// Sets returns the parameters that an axis sets: itself, or those of its cases or sample.
func (r *Results) Sets(axis string) []string {
	if _, ok := r.Param(axis); ok {
		return []string{axis}
	}
	declared := r.Sweep.Axis(axis)
	keys := slices.Clone(declared.Sampled)
	for _, settings := range declared.Cases {
		for _, setting := range settings {
			keys = append(keys, setting.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// RunsOf returns the runs of one of the sweep's studies.
func (r *Results) RunsOf(study sweep.Study) []int32 {
	if len(r.Sweep.Studies) == 1 {
		return r.Runs.All()
	}
	return r.Runs.Keep(r.Runs.All(), frame.Is(spec.StudyAxis, study.Name))
}
