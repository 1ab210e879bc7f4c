package scenario

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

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

// RunWith is Run with listeners. With any, the policies of all resources are called in order of time.
func (w *Worker) RunWith(
	ctx context.Context, v param.Values, seed random.Seed, o Options, listeners ...model.Listener,
) (*Outcome, error) {
	return w.run(ctx, v, seed, o, trialInputs{listeners: listeners})
}

// Jobs returns the number of jobs in the run under way.
func (w *Worker) Jobs() int { return w.engine.Grid().Jobs() }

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
	run.Clairvoyant = isClairvoyant(&scheduler.SchedulerType, v)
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
