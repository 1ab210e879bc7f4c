package slurm

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/runner/results"
)

// Cancel stops the jobs that were submitted from a result folder. The runs that
// they have finished stay stored.
func Cancel(ctx context.Context, dir string) error {
	s, err := load(dir)
	if err != nil {
		_ = results.Release(dir) // in case an earlier cancellation was cut short
		return err
	}
	return s.cancel(ctx)
}

func (s *submission) cancel(ctx context.Context) error {
	jobs, err := s.queued(ctx)
	if err != nil {
		return err
	}
	// Without its record, a process that follows the sweep retries nothing.
	if err := os.Remove(s.path(stateFile)); err != nil {
		return err
	}
	// Tasks store what they hold as they stop, and keep the folder locked until then.
	const mostPolls = 100
	for polls := 0; len(jobs) > 0 && polls < mostPolls; polls++ {
		if err = s.stop(ctx, jobs); err == nil {
			time.Sleep(firstPoll)
			jobs, err = s.queued(ctx)
		}
		if err != nil {
			return errors.Join(err, s.save())
		}
	}
	return s.end()
}

func (s *submission) stop(ctx context.Context, jobs []job) (err error) {
	var arrays []string
	for _, j := range jobs {
		if j.state != "COMPLETING" && !slices.Contains(arrays, j.array) {
			arrays = append(arrays, j.array)
		}
	}
	if len(arrays) > 0 {
		_, err = call(ctx, "scancel", s.onCluster(arrays...)...)
	}
	return err
}
