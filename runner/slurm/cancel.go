package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/runner/results"
)

// Cancel stops the jobs that were submitted from a result folder. The runs that they have finished stay stored. If it
// fails or is cut short, the submission's record stays, and Cancel can be called again.
func Cancel(ctx context.Context, dir string) error {
	s, err := load(dir)
	if err != nil {
		return cancelUnrecorded(ctx, dir, err)
	}
	s.aimAtOrigin(ctx)
	return s.cancel(ctx)
}

// cancelUnrecorded stops the jobs of a folder whose record is damaged or deleted. If there are none it returns missing.
func cancelUnrecorded(ctx context.Context, dir string, missing error) error {
	home, homeErr := filepath.Abs(homeOf(dir))
	request, requestErr := parseRequest(nil, os.Environ(), "", func(string) {})
	placement, placementErr := newPlacement(ctx, request.Clusters)
	if err := cmp.Or(homeErr, requestErr, placementErr); err != nil {
		return errors.Join(missing, err)
	}
	s := &submission{Home: home, placement: placement}
	s.Dir = dir
	if q, _ := s.readQueue(ctx, s.clusters()); len(q.jobs) == 0 { // this machine may have no Slurm
		_ = results.Release(dir) // in case the record went and the reservation stayed
		return missing
	}
	if err := s.stopJobs(ctx); err != nil {
		return err
	}
	return s.end()
}

func (s *submission) cancel(ctx context.Context) error {
	if err := os.WriteFile(s.path(cancellingFile), nil, 0o666); err != nil {
		return errors.Join(err, s.stopJobs(ctx)) // a full disk must not keep the jobs running
	}
	if err := s.stopJobs(ctx); err != nil {
		err = fmt.Errorf("%w\nJobs of %s may still be queued; run gridsweep cancel again", err, s.Dir)
		return errors.Join(err, os.RemoveAll(s.path(cancellingFile)))
	}
	return s.end()
}

// stopJobs cancels the jobs and waits for them to end, since tasks store what they hold as they stop.
func (s *submission) stopJobs(ctx context.Context) error {
	const (
		// A job that ends by itself just before scancel makes that fail, so one failure means little.
		mostFailures = 3
		// This is Slurm's default KillWait, after which it kills a task that has not stopped.
		longestWait = 30 * time.Second
	)
	var polls backoff
	for started, failures := time.Now(), 0; ; {
		q, err := s.readQueue(ctx, s.clusters())
		if err == nil && len(q.jobs) == 0 {
			return nil
		}
		live := slices.DeleteFunc(q.jobs, func(j job) bool { return j.state == "COMPLETING" })
		if err = errors.Join(err, scancel(ctx, live)); err != nil {
			failures++
		}
		switch overdue := time.Since(started) > longestWait; {
		case err != nil && (overdue || failures >= mostFailures):
			return err
		case overdue && len(live) > 0:
			return fmt.Errorf("job array %s is still %s after scancel", live[0].array.Number, live[0].state)
		case overdue:
			return nil // a node that has gone away keeps its job COMPLETING
		}
		if err := polls.sleep(ctx); err != nil {
			return err
		}
	}
}

func scancel(ctx context.Context, jobs []job) (failures error) {
	numbers := map[string][]string{}
	for _, j := range jobs {
		if a := j.array; !slices.Contains(numbers[a.Cluster], a.Number) {
			numbers[a.Cluster] = append(numbers[a.Cluster], a.Number)
		}
	}
	for cluster := range numbers {
		_, err := call(ctx, command(ctx, "scancel", cluster, numbers[cluster]...))
		failures = errors.Join(failures, err)
	}
	return failures
}
