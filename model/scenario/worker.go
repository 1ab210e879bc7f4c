package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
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

// Worker executes one run after another, reusing its memory.
type Worker struct {
	library  *Library
	prepared preparedRun
	policies policyMaker
	engine   engine.Engine
	meter    metrics.Meter
	outcome  Outcome
	sessions map[sessionKey]model.Session
	// policySessions are by the policy's name.
	policySessions map[string]model.PolicySession
	watcher        parameterWatcher
	// memory is the estimate for its run.
	memory Memory
	// reserved is its share of the library's memory.
	reserved int64
}

// sessionKey gives each broker of a run a process of its own.
type sessionKey struct {
	scheduler string
	broker    int
}

// NewWorker returns a worker for one goroutine, which must Close it.
func (l *Library) NewWorker() *Worker {
	return &Worker{
		library: l, sessions: map[sessionKey]model.Session{}, policySessions: map[string]model.PolicySession{},
	}
}

// Close stops any programs that the worker has started, and gives up its memory.
func (w *Worker) Close() {
	w.release()
	w.stopPrograms()
}

func (w *Worker) stopPrograms() {
	for key, session := range w.sessions {
		session.Close()
		delete(w.sessions, key)
	}
	for name, session := range w.policySessions {
		session.Close()
		delete(w.policySessions, name)
	}
}

// Run simulates one run. Its error is a *model.NotApplicableError if the run makes no sense.
func (w *Worker) Run(ctx context.Context, v param.Values, seed random.Seed, o Options) (*Outcome, error) {
	return w.run(ctx, v, seed, o, trialInputs{})
}

func (w *Worker) run(
	ctx context.Context, v param.Values, seed random.Seed, o Options, in trialInputs,
) (*Outcome, error) {
	w.memory = w.library.Memory(v, o)
	if err := w.memory.Err(); err != nil {
		return nil, err
	}
	for bytes := w.memory.Least; ; bytes = w.memory.Limit {
		if err := w.reserve(ctx, bytes); err != nil {
			return nil, err
		}
		if outcome, err := w.simulate(ctx, v, seed, o, in); !errors.Is(err, errOthersHoldMemory) {
			return outcome, err
		}
	}
}

func (w *Worker) simulate(
	ctx context.Context, v param.Values, seed random.Seed, o Options, in trialInputs,
) (outcome *Outcome, err error) {
	defer w.catch(&err)
	watched, err := w.setUp(v, seed, o, in)
	if err != nil {
		return nil, err
	}
	w.policies.ctx = ctx
	w.engine.Start(ctx, &w.prepared.Setup)
	var scheduler model.Scheduler
	if w.prepared.layout == nil {
		scheduler = w.newScheduler(ctx, w.library.scheduler(v), watched, 0)
	} else {
		scheduler = w.newBrokers(ctx)
	}
	decider := scheduler
	var timed *timedScheduler
	if o.Clock != nil {
		timed = &timedScheduler{Scheduler: scheduler, clock: o.Clock}
		decider = timed
	}
	result, err := w.engine.Run(decider)
	if err != nil {
		return nil, err
	}
	if outcome, err = w.measure(v, o, result); err != nil {
		return nil, err
	}
	if timed != nil {
		outcome.SchedulerTime = timed.total
	}
	if notifier, ok := scheduler.(model.Notifier); ok {
		outcome.Notices = append(outcome.Notices, notifier.Notices()...)
	}
	return outcome, nil
}

// catch is deferred around a scheduler's or policy's code, and turns its faults into the run's error.
func (w *Worker) catch(err *error) {
	if cause := recover(); cause != nil {
		*err = errorOf(cause)
	}
	*err = cmp.Or(w.watcher.takeError(), *err) // the likely cause of any other
}

// setUp readies a run for the engine, and returns the values to hand to its scheduler.
func (w *Worker) setUp(v param.Values, seed random.Seed, o Options, in trialInputs) (watched param.Values, err error) {
	run, scheduler := &w.prepared, w.library.scheduler(v)
	if err := w.library.prepare(run, v, seed, in); err != nil {
		return watched, err
	}
	if err := cmp.Or(run.checkApplicable(scheduler), run.checkEvents()); err != nil {
		return watched, err
	}
	run.estimates = estimated(run.Truth, v.Float(estimateErrorKey), seed)
	run.Jobs = &run.estimates
	run.ColumnsRead = make([]atomic.Bool, len(run.Columns))
	run.Memory = (*memoryGate)(w)
	w.policies = policyMaker{worker: w, ctx: context.Background(), values: v, seed: seed}
	run.Policies = w.library.withScore(run, &w.policies)
	run.Listeners = in.listeners

	run.RecordOutages = metrics.HasTimeline(run.Truth, o.Details)
	run.RecordJobs = o.recordsJobs()
	run.RecordCores = o.Jobs
	run.ListsLoneJobs = (o.Jobs || o.Details) && v.Bool(LoneJobsKey)
	run.Itemise = metrics.Itemised(run.Truth)

	watched = w.watcher.watch(w.library, &scheduler.declared, v)
	run.Clairvoyant = scheduler.Clairvoyant
	if !scheduler.RelativeTime {
		run.ClockOffset = run.Epoch
	}
	run.Wants = scheduler.Wants
	run.Outputs = scheduler.Outputs
	run.MayDraw = scheduler.draws(watched)
	if run.layout != nil {
		return watched, run.setUpBrokers()
	}
	return watched, nil
}

func (w *Worker) newScheduler(ctx context.Context, s *registeredScheduler, v param.Values, broker int) model.Scheduler {
	if s.Program == nil {
		return s.New(v)
	}
	key := sessionKey{s.Name, broker}
	if w.sessions[key] == nil {
		w.sessions[key] = s.Program.Open()
	}
	return w.sessions[key].New(ctx, v)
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
	notices = append(notices, run.rejectionNotices(result.Schedule.Explanation.Rejections, true)...)
	return append(notices, run.carbon.noticesUntil(result.LastFinish)...)
}

// errorOf turns a panic into the run's error.
func errorOf(cause any) error {
	if signal, ok := cause.(abort.Signal); ok {
		return signal.Err
	}
	return fmt.Errorf("panic in %s: %v", panicLocation(), cause)
}

// panicLocation names the function and line that panicked. It leaves out the path
// and the stack, as a failed run's row must be the same on every machine.
func panicLocation() string {
	const ownFrames = 4 // Callers, this function, errorOf and catch
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s, line %d", frame.Function[strings.LastIndex(frame.Function, "/")+1:], frame.Line)
		}
	}
}
