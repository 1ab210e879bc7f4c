package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
)

const (
	// Lost shards are retried until this many attempts in a row store no new run.
	mostFruitless = 3
	// A controller that is restarting or busy gets this long to answer again.
	patience = 5 * time.Minute
	// An array that has left no trace gets this long to appear, as a site's squeue may answer from a cache.
	listingDelay = 5 * time.Second
)

// ordinaryReasons to wait are not worth telling.
var ordinaryReasons = []string{"", "None", "Resources", "Priority", "BeginTime", "Prolog", "JobArrayTaskLimit"}

// Follow waits for the sweep that was submitted from a result folder, queues the shards that wait their turn, retries
// those that are lost and merges them all. If ctx ends, the jobs carry on.
func Follow(
	ctx context.Context, library *scenario.Library, dir string, progress func(execute.Progress), notify func(string),
) (execute.Summary, error) {
	s, unlock, err := attach(ctx, dir)
	if err != nil {
		return execute.Summary{}, err
	}
	defer unlock()
	s.Progress, s.Notify = progress, notify
	summary, err := s.follow(ctx, library)
	if err != nil && ctx.Err() == nil && !s.isCancelled() {
		err = fmt.Errorf("%w\n%s is still submitted: gridsweep attach carries on, and gridsweep cancel stops", err, dir)
	}
	return summary, err
}

func attach(ctx context.Context, dir string) (s *submission, unlock func(), err error) {
	if s, err = load(dir); err != nil {
		return nil, nil, err
	}
	if build, err := execute.ThisBuild(""); err != nil || build.ID != s.Build {
		const cause = "another build of the program submitted it; attach with the copy of that one, %s"
		return nil, nil, param.ErrorAt(dir, 0, cause, s.path(programFile))
	}
	if s.isCancelled() {
		const cause = "it is being cancelled; if that was cut short, run gridsweep cancel again"
		return nil, nil, param.ErrorAt(dir, 0, cause)
	}
	if unlock, err = s.lock(); err != nil {
		return nil, nil, err
	}
	if s, err = load(dir); err != nil { // the lock's last holder may have changed the record
		unlock()
		return nil, nil, err
	}
	s.aimAtOrigin(ctx)
	return s, unlock, nil
}

func (s *submission) follow(ctx context.Context, library *scenario.Library) (execute.Summary, error) {
	for {
		if err := s.runAttempt(ctx); err != nil {
			return execute.Summary{}, err
		}
		summary, err := s.merge(ctx, library)
		missing, incomplete := errors.AsType[*execute.Missing](err)
		if !incomplete {
			return summary, err
		}
		if err := s.retry(ctx, missing); err != nil {
			return summary, err
		}
	}
}

// runAttempt returns once every shard of the attempt has been queued and has left the queue.
func (s *submission) runAttempt(ctx context.Context) error {
	var refusals backoff
	for {
		if err := s.wait(ctx); err != nil || len(s.Waiting) == 0 {
			return err
		}
		waiting := len(s.Waiting)
		err := s.takeTurn(ctx)
		if err == nil && len(s.Waiting) == waiting {
			err = refusals.sleep(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// wait returns once none of the submission's jobs is left in the queue.
func (s *submission) wait(ctx context.Context) error {
	var polls backoff
	told := slices.Clone(ordinaryReasons)
	answered, wasFailing := time.Now(), false
	for {
		q, err := s.readQueue(ctx, s.clusters())
		s.Begun = s.Begun || s.has(progressFolder)
		s.Listed = s.Listed || len(q.jobs) > 0
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.isCancelled():
			return fmt.Errorf("%s: %w", s.Dir, errCancelled)
		case isInputError(err) || err != nil && time.Since(answered) > patience:
			return err
		case err != nil && !wasFailing:
			s.Notify(fmt.Sprintf("%v; trying again for up to %v", err, patience))
		case err == nil && len(q.jobs) == 0 && !s.mayYetBeListed():
			return nil
		}
		wasFailing = err != nil
		if !wasFailing {
			answered = time.Now()
		}
		if told, err = s.tellReasons(q.jobs, told); err != nil {
			return err
		}
		s.Progress(s.progress())
		if err := polls.sleep(ctx); err != nil {
			return err
		}
	}
}

func (s *submission) mayYetBeListed() bool {
	isRecent := time.Since(s.LastQueued).Abs() < listingDelay // another login node's clock may differ
	return !s.Listed && isRecent && !s.has(progressFolder) && len(s.logs()) == 0
}

// tellReasons says why jobs wait, once for each reason, and returns the reasons told. It fails if they wait for ever.
func (s *submission) tellReasons(jobs []job, told []string) ([]string, error) {
	waitingStates := []string{"PENDING", "REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"}
	for _, j := range jobs {
		if j.reason == "DependencyNeverSatisfied" {
			return told, fmt.Errorf("job array %s can never start: %s", j.array.Number, j.reason)
		}
		if slices.Contains(waitingStates, j.state) && !slices.Contains(told, j.reason) {
			s.Notify(fmt.Sprintf("job array %s is waiting: %s", j.array.Number, j.reason))
			told = append(told, j.reason)
		}
	}
	return told, nil
}

func (s *submission) merge(ctx context.Context, library *scenario.Library) (execute.Summary, error) {
	swept, err := s.restore(library)
	if err != nil {
		return execute.Summary{}, errors.Join(err, s.end())
	}
	o := s.Options.Options
	o.Workers = 0 // that number was for the nodes
	summary, err := execute.Merge(ctx, library, swept, o)
	if isInputError(err) && !errors.Is(err, disk.ErrLocked) {
		return summary, errors.Join(err, s.end())
	} else if err != nil {
		return summary, err
	}
	summary.Simulated, summary.Reused = s.Runs, summary.Reused-s.Runs
	return summary, s.end()
}

// retry begins another attempt, or gives the sweep up.
func (s *submission) retry(ctx context.Context, missing *execute.Missing) error {
	s.Fruitless++
	if missing.Runs() < s.Left {
		s.Left, s.Fruitless = missing.Runs(), 0
	}
	if s.Fruitless >= mostFruitless {
		err := fmt.Errorf("%s: after %d attempts, %w. %s", s.Dir, s.Attempt, missing, s.quoteLog())
		return errors.Join(err, s.cancel(ctx))
	}
	s.Attempt++
	s.Waiting = missing.Shards(s.Shards)
	s.Arrays = nil
	s.Notify(fmt.Sprintf("%d of %d shards did not finish; trying them again", len(s.Waiting), s.Shards))
	if err := errors.Join(os.RemoveAll(s.path(progressFolder)), s.save()); err != nil {
		return err
	}
	return s.takeTurn(ctx)
}
