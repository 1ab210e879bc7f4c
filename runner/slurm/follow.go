package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const (
	// Lost shards are retried until this many attempts in a row store no new run.
	mostFruitless = 3
	// The queue is polled ever more slowly, to spare Slurm's controller.
	firstPoll, slowestPoll = 300 * time.Millisecond, 15 * time.Second
	// A controller that is restarting or busy gets this long to answer again.
	patience = 5 * time.Minute
)

// Follow waits for the sweep that was submitted from a result folder, retries
// its lost shards and merges them. If ctx ends, the jobs carry on.
func Follow(ctx context.Context, library *scenario.Library, dir string, progress func(execute.Progress), notify func(string)) (execute.Summary, error) {
	s, err := load(dir)
	if err != nil {
		return execute.Summary{}, err
	}
	s.Progress, s.Notify = progress, notify
	if build, err := execute.ThisBuild(""); err != nil || build.ID != s.Build {
		return execute.Summary{}, param.ErrorAt(dir, 0, "another build of the program submitted it; attach with the copy of that one, %s", s.path(programFile))
	}
	lock := flock.New(s.path("follower"))
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked && err == nil {
		return execute.Summary{}, param.ErrorAt(dir, 0, "another gridsweep process is already attached to it")
	}
	for {
		if err := s.wait(ctx); err != nil {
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

// wait returns once none of the submission's jobs is left in the queue.
func (s *submission) wait(ctx context.Context) error {
	ordinary := []string{"None", "Resources", "Priority", "BeginTime", "Prolog"}
	answered := time.Now()
	for pause := firstPoll; ; pause = min(pause+pause/10, slowestPoll) {
		jobs, err := s.queued(ctx)
		if _, gone := os.Stat(s.path(stateFile)); gone != nil {
			return fmt.Errorf("%s: the sweep was cancelled", s.Dir)
		}
		if _, isInput := errors.AsType[*param.InputError](err); isInput || err != nil && time.Since(answered) > patience {
			return fmt.Errorf("%w\nThe jobs were left as they are; gridsweep attach follows them again", err)
		}
		if err == nil && len(jobs) == 0 {
			return nil
		} else if err == nil {
			answered = time.Now()
		}
		for _, j := range jobs {
			if j.state == "PENDING" && !slices.Contains(ordinary, j.reason) {
				s.Notify(fmt.Sprintf("job array %s is waiting: %s", j.array, j.reason))
				ordinary = append(ordinary, j.reason)
			}
		}
		s.Progress(s.progress())
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// restore loads the sweep as it was submitted. It fails if an input has changed.
func (s *submission) restore(library *scenario.Library) (*sweep.Sweep, error) {
	snapshot, err := os.ReadFile(s.path(sweepFile))
	if err != nil {
		return nil, err
	}
	return sweep.Restore(snapshot, library)
}

func (s *submission) merge(ctx context.Context, library *scenario.Library) (execute.Summary, error) {
	swept, err := s.restore(library)
	if err != nil {
		return execute.Summary{}, errors.Join(err, s.end())
	}
	o := s.Options.Options
	o.Workers = 0 // that number was for the nodes
	summary, err := execute.Merge(ctx, library, swept, o)
	if _, final := errors.AsType[*param.InputError](err); final {
		return summary, errors.Join(err, s.end())
	} else if err != nil {
		return summary, err
	}
	summary.Simulated, summary.Reused = s.Runs, summary.Reused-s.Runs
	return summary, s.end()
}

func (s *submission) retry(ctx context.Context, missing *execute.Missing) error {
	if s.Fruitless++; missing.Runs() < s.Left {
		s.Left, s.Fruitless = missing.Runs(), 0
	}
	if s.Fruitless >= mostFruitless {
		return errors.Join(fmt.Errorf("%s: after %d attempts, %w. %s", s.Dir, s.Attempt, missing, s.lastWords()), s.end())
	}
	size, err := arraySize(ctx)
	if err != nil {
		return err
	}
	shards := missing.Shards(s.Shards)
	s.Notify(fmt.Sprintf("%d of %d shards did not finish; trying them again", len(shards), s.Shards))
	return s.submit(ctx, shards, size)
}

// lastWords quotes a log of the last attempt. A task that succeeds writes none.
func (s *submission) lastWords() string {
	const longest = 1000
	logs, _ := os.ReadDir(s.path(logsFolder)) // unreadable is absent
	for _, log := range logs {
		path := s.path(filepath.Join(logsFolder, log.Name()))
		if text, _ := os.ReadFile(path); len(text) > 0 && strings.HasPrefix(log.Name(), s.logPrefix()) {
			return fmt.Sprintf("%s ends:\n%s", path, strings.TrimSpace(string(text[max(0, len(text)-longest):])))
		}
	}
	return "The tasks wrote no log: they were killed, or the nodes cannot reach the folder"
}

// end frees the result folder. The logs stay until the next submission.
func (s *submission) end() error {
	err := results.Release(s.Dir)
	for _, name := range []string{stateFile, programFile, sweepFile, scriptFile, progressFolder} {
		err = errors.Join(err, os.RemoveAll(s.path(name)))
	}
	return err
}
