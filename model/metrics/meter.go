package metrics

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/param"
)

// Declarations lists the built-in metrics: those per run first, in the order of
// Meter.Measure's values.
func Declarations() []param.Metric {
	var all []param.Metric
	for _, m := range runMetrics() {
		all = append(all, m.Metric)
	}
	return append(all, detailMetrics()...)
}

// Run is what a Meter measures.
type Run struct {
	Workload *model.Workload
	Platform *model.Platform
	Result   *engine.Result
	Overhead float64
	// Epoch turns the result's times into the simulator's.
	Epoch float64
	// HasCarbon says that the run had a table of carbon intensity.
	HasCarbon bool
	// ListsLoneJobs makes each job that was sent alone a bundle of one, in the details per bundle.
	ListsLoneJobs bool
	// LowerBound is NaN if there is none.
	LowerBound float64
	// SteadyMakespan is the jobs over the platform's steady-state rate. 0 or NaN means none.
	SteadyMakespan float64
	// PerResource asks for the details per resource and bundle, and PerTime for those
	// per time and quantile, which a trace and a run on nodes always have.
	// The run must have recorded its jobs.
	PerResource, PerTime bool
	// Defined may be nil. Params are the run's, for its formulas.
	Defined *Defined
	Params  param.Values
}

// Itemised reports whether a workload's metrics or details need each job's cost and core-seconds.
func Itemised(w *model.Workload) bool {
	return w.Trace != nil || w.Cores != nil || w.User.Index != nil || w.Budget != nil ||
		w.Requests.Index != nil || w.RecordedWait != nil
}

// HasTimeline reports whether a run gets the details per time and quantile.
func HasTimeline(w *model.Workload, perTime bool) bool {
	return w.Trace != nil || w.Requests.Index != nil || perTime
}

// Meter measures one run after another, reusing its memory. The zero value is ready.
type Meter struct {
	Run
	formulas []runMetric
	onNodes  bool

	ran, finished, rejected    int
	unfinishedJobs, killedJobs digest
	computeTime, cost          float64
	all                        waitTotals
	waitQuantiles              [3]float64
	deadlines                  deadlineTotals
	budgets                    budgetTotals
	// These are NaN unless the workload is a trace.
	idleEnds, trimmedUtilisation float64

	waits   []float64
	details []model.Detail
	// selfCheckErr is set if the timeline has more cores in use than are up.
	selfCheckErr error
}

// Measure puts the metrics per run, NaN for null, at the start of values. The
// details that it returns are valid until the next call.
func (m *Meter) Measure(run Run, values []float64) ([]model.Detail, error) {
	if m.formulas == nil {
		m.formulas = runMetrics()
	}
	*m = Meter{Run: run, formulas: m.formulas, waits: m.waits, details: m.details[:0]}
	m.idleEnds, m.trimmedUtilisation = math.NaN(), math.NaN()
	m.onNodes = run.Platform.HasNodes()
	m.countJobs()
	m.countDeadlines()
	m.countBudgets()
	for _, totals := range run.Result.Resources {
		m.computeTime += totals.CoreSeconds
		m.cost += totals.Cost
	}
	m.addDetails()
	for i := range m.formulas {
		values[i] = finite(m.formulas[i].value(m))
	}
	if run.Defined.NeedsJobs() {
		if err := m.measureDefined(values); err != nil {
			return nil, err
		}
	}
	return m.details, m.selfCheckErr
}

func (m *Meter) countJobs() {
	s := &m.Result.Schedule
	if cap(m.waits) < len(s.State) {
		m.waits = buffer.Make[float64](0, len(s.State))
	}
	waits, waited := m.waits[:len(s.State)], 0
	for job, state := range s.State {
		if state != model.Finished {
			m.countUnfinished(job, state)
		}
		if state.Ran() && m.isAfterWarmUp(job) {
			// Only waits above 0 are kept, without a branch that would be mispredicted.
			waits[waited] = m.all.add(m.Workload, m.Result, job)
			waited += int(min(math.Float64bits(waits[waited]), 1))
		}
	}
	m.finished = len(s.State) - m.unfinishedJobs.jobs
	m.ran = m.finished + m.killedJobs.jobs
	m.waits = waits[:waited]
	quantiles(m.waits, m.all.jobs-len(m.waits), []int{500, 950, 990}, m.waitQuantiles[:])
}

func (m *Meter) countUnfinished(job int, state model.State) {
	m.unfinishedJobs.add(job)
	switch state {
	case model.Rejected:
		m.rejected++
	case model.Killed:
		m.killedJobs.add(job)
	}
}

// isMeasured reports whether the metrics of waiting include a job: it ran, and came after the warm-up.
func (m *Meter) isMeasured(job int) bool {
	return m.Result.Schedule.State[job].Ran() && m.isAfterWarmUp(job)
}

func (m *Meter) isAfterWarmUp(job int) bool {
	return model.Optional(m.Workload.Submit, job) >= m.Workload.WarmUp
}

func (m *Meter) imbalance() float64 {
	var available, busiest float64
	for _, totals := range m.Result.Resources {
		if totals.Available > 0 {
			available += totals.Available
			busiest = max(busiest, totals.CoreSeconds/totals.Available)
		}
	}
	mean := ratio(m.computeTime, available)
	if busiest > 0 && busiest <= model.Padded(mean) {
		return 0
	}
	return 1 - ratio(mean, busiest)
}

func (m *Meter) makespan() float64 { return m.Result.LastFinish - m.Result.FirstSubmit }

func (m *Meter) overheadTime() float64 { return float64(m.Overhead * float64(m.Result.Dispatches)) }

// digest is a hash of a set of jobs, which must be added in order.
type digest struct {
	hash uint64
	jobs int
}

func (d *digest) add(job int) {
	d.hash = (d.hash ^ d.hash>>29 + uint64(job) + 1) * 0x9E3779B97F4A7C15
	d.jobs++
}

// value is null for the empty set.
func (d *digest) value() float64 {
	if d.jobs == 0 {
		return math.NaN()
	}
	return float64(d.hash >> 16) // exact in a float
}

func (m *Meter) dropped() float64 {
	if m.Workload.Trace == nil {
		return math.NaN()
	}
	dropped := 0
	for _, note := range m.Workload.Trace.Notes {
		if note.Dropped {
			dropped += note.Jobs
		}
	}
	return float64(dropped)
}
