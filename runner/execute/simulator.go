package execute

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/results/store"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// simulator turns runs into results, on a goroutine that is locked to its thread.
type simulator struct {
	*runIndex
	library *scenario.Library
	worker  *scenario.Worker
	result  store.Result
	watch   stopwatch
	files   *sweep.Watch
}

func newSimulator(library *scenario.Library, index *runIndex) *simulator {
	return &simulator{
		runIndex: index, library: library, worker: library.NewWorker(), files: sweep.NewWatch(library.Catalog()),
	}
}

// run returns a result that is valid until the next. It fails only if it is
// interrupted, or its scheduler's files change: a run's own failure is a result.
func (s *simulator) run(ctx context.Context, run *sweep.Run, record sweep.Record) (*store.Result, error) {
	const mostAttempts = 3
	var result *store.Result
	for attempt := 0; ; attempt++ {
		touched, err := s.files.Check(run)
		switch {
		case err != nil:
			return nil, err
		case touched == nil && result != nil:
			return result, nil
		case attempt == mostAttempts:
			return nil, param.ErrorAt(touched.Path, 0, "it keeps being written to while its scheduler runs")
		case touched != nil:
			s.worker.Close() // a program may have read an edit that has since been undone
		}
		if result, err = s.simulate(ctx, run, record); err != nil {
			return nil, err
		}
	}
}

func (s *simulator) simulate(ctx context.Context, run *sweep.Run, record sweep.Record) (*store.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	options := scenario.Options{Jobs: record.Jobs, Details: record.Details, Defined: s.defined}
	if record.SchedulerTime {
		options.Clock = s.schedulerClock(run)
	}
	s.watch.start()
	outcome, err := s.worker.Run(ctx, run.Values, run.Seed, options)
	r := &s.result
	*r = store.Result{ID: run.ID, Status: results.OK, CPU: s.watch.stop(), Record: record}
	r.Reusable = s.library.Reusable(run.Values)
	if err != nil {
		r.Status, r.Cause = results.Failed, portableCause(err, run)
		if reason, ok := errors.AsType[*model.NotApplicableError](err); ok {
			r.Status, r.Cause = results.NotApplicable, reason.Error()
		}
		return r, ctx.Err()
	}
	r.Values = outcome.Values
	r.EndReason = outcome.EndReason
	r.Details = outcome.Details
	r.SchedulerTime = outcome.SchedulerTime
	r.Notices = outcome.Notices
	r.IsTrace = metrics.HasTimeline(outcome.Workload, false)
	if record.Jobs {
		r.Jobs = &metrics.Jobs{
			Workload: outcome.Workload, Platform: outcome.Platform, Schedule: outcome.Schedule,
			Outputs: outcome.JobColumns, Columns: s.catalog.Jobs,
		}
	}
	return r, nil
}

// schedulerClock is the thread's, unless the scheduler is another process: the
// time for which that keeps the thread waiting is then the best measure of it.
func (s *simulator) schedulerClock(run *sweep.Run) func() time.Duration {
	if s.library.Commands(run.Values) == nil {
		return threadTime
	}
	started := time.Now()
	return func() time.Duration { return time.Since(started) }
}

// portableCause names input files as the tables do, so that a failed run's row
// is the same wherever the sweep was run from.
func portableCause(err error, run *sweep.Run) string {
	cause := err.Error()
	for _, value := range run.Values.Slots {
		for _, file := range param.FilesIn(value) {
			if file.Path != "" {
				cause = strings.ReplaceAll(cause, file.Path, file.Name)
			}
		}
	}
	return cause
}
