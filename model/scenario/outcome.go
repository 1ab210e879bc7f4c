package scenario

import (
	"math"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
)

// Options says what to keep of a run besides its metrics.
type Options struct {
	// Jobs keeps all that the jobs table needs, and the details per resource and
	// bundle. Details keeps every kind of detail.
	Jobs, Details bool
	// Defined, if set, adds a sweep's own metrics of jobs to the values, and its groups to the details.
	Defined *metrics.Defined
	// Clock, if set, times the scheduler.
	Clock func() time.Duration
}

func (o Options) recordsJobs() bool { return o.Jobs || o.Details || o.Defined.NeedsJobs() }

// Outcome is what a run produced. It is valid until its worker's next run.
type Outcome struct {
	// Values has an entry for each of the catalog's metrics. NaN is null, as are
	// all that are not per run.
	Values []float64
	// EndReason is empty unless jobs were given up on a grid that never came back.
	EndReason     string
	Details       []model.Detail
	SchedulerTime time.Duration
	// Notices say which of the scheduler's inputs had no effect.
	Notices []string

	// The rest is for a run that kept its jobs. Times are the simulator's.

	Workload   *model.Workload
	Platform   *model.Platform
	Schedule   *model.Schedule
	JobColumns []model.JobColumn

	catalog *param.Catalog
}

// Value returns a metric of the run by name. It panics if there is no such metric.
func (o *Outcome) Value(metric string) float64 {
	isWanted := func(m param.Metric) bool { return m.Name == metric && m.Scope == param.PerRun }
	at := slices.IndexFunc(o.catalog.Metrics, isWanted)
	if at < 0 {
		panic("no metric is named " + metric)
	}
	return o.Values[at]
}

func (w *Worker) measure(v param.Values, o Options, result *engine.Result) (*Outcome, error) {
	run, catalog := &w.prepared, &w.library.catalog
	scheduler := w.library.scheduler(v)
	if err := run.carbon.checkCovers(result.FirstSubmit, result.LastFinish); err != nil {
		return nil, err
	}
	values := buffer.Zeroed(w.outcome.Values, len(catalog.Metrics)+o.Defined.OfJobs())
	for i := range values {
		values[i] = math.NaN()
	}
	details, err := w.meter.Measure(metrics.Run{
		Workload: run.Truth, Platform: run.Platform, Result: result, Overhead: run.Overhead, Epoch: run.Epoch,
		LowerBound: w.library.lowerBound(v, run, result), SteadyMakespan: run.steadyMakespan(),
		PerResource: o.Jobs || o.Details, PerTime: o.Details, Defined: o.Defined, Params: v,
		HasCarbon: run.Carbon.Len() > 0, ListsLoneJobs: run.ListsLoneJobs,
	}, values)
	if err != nil {
		return nil, err
	}
	for i, value := range result.Notes.Run {
		if scheduler.Outputs[i].Scope == param.PerRun && !math.IsInf(value, 0) {
			values[scheduler.slots[i]] = value
		}
	}
	for _, s := range run.schedulers {
		for i := range s.advantages {
			if a := &s.advantages[i]; a.applies(s.values) {
				values[a.slot] = 1
			}
		}
	}
	w.outcome = Outcome{
		Values: values, EndReason: result.EndReason, Details: append(details, result.Notes.Details...),
		Workload: run.Truth, Platform: run.Platform, Schedule: &result.Schedule,
		JobColumns: result.Notes.Jobs, Notices: w.notices(v, o, result), catalog: catalog,
	}
	if err := w.policies.finish(&w.outcome); err != nil {
		return nil, err
	}
	if o.Jobs {
		run.restoreClock(&result.Schedule)
	}
	return &w.outcome, nil
}

// notices returns what only the run itself shows of its inputs.
func (w *Worker) notices(v param.Values, o Options, result *engine.Result) []string {
	run := &w.prepared
	notices := run.columnNotices(w.library.own.Columns, o)
	if run.drawsJobs(v) { // without counts, so that replications share the notice
		notices = append(notices, run.rejectionNotices(run.misfits(), false)...)
	}
	return append(notices, run.rejectionNotices(result.Schedule.Explanation.Rejections, true)...)
}
