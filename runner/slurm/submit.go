// Package slurm runs a sweep's shards as job arrays, on a cluster whose nodes
// share the result folder. All its state lies in that folder, so any later
// process can follow or cancel what another submitted.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// DefaultShards is the number of shards unless Options.Shards says otherwise.
const DefaultShards = 32

// TaskCommand is the program's command that must call RunTask.
const TaskCommand = "slurm-task"

// Options say how to run a sweep on the cluster.
type Options struct {
	execute.Options
	Shards int
	// Sbatch has options for sbatch.
	Sbatch []string
	// Behind says that the caller has just submitted another sweep. If that fills the queue, this one waits its turn.
	Behind bool
	// Notify is told of each array submitted, and of anything that holds one up.
	Notify func(message string) `json:"-"`
}

// Submit copies the program and the sweep into the result folder, and queues the shards that have runs to do, or as
// many as Slurm's limits allow. If they are already queued it does nothing. Whenever underWay is true, even with an
// error, jobs may be queued, and Follow or Cancel must complete the work.
func Submit(ctx context.Context, library *scenario.Library, swept *sweep.Sweep, o Options) (underWay bool, err error) {
	s, snapshot, err := newSubmission(swept, o)
	if err != nil {
		return false, err
	}
	// Otherwise the scheduler may have been edited since, unseen. The folder's reservation then refuses this command.
	if s.has(recordFile) && isReusable(library, swept) && s.isUnderWay(snapshot) {
		return true, nil
	}
	if err := checkInstalled(); err != nil {
		return false, err
	}
	if s.placement, err = newPlacement(ctx, s.Request.Clusters); err != nil {
		return false, err
	}
	newFolders := absentFolders(s.Dir)
	var unlock func()
	err = execute.Prepare(ctx, library, swept, o.Options, func(missing *execute.Missing) (err error) {
		s.Runs, s.Left = missing.Runs(), missing.Runs()
		s.Shards = max(1, min(cmp.Or(o.Shards, DefaultShards), s.Runs))
		s.Attempt, s.Waiting = 1, missing.Shards(s.Shards)
		unlock, err = s.stage(snapshot)
		return err
	})
	if unlock == nil {
		return false, err
	}
	if err == nil {
		err = s.takeTurn(ctx)
	}
	unlock()
	switch {
	case err == nil || ctx.Err() != nil:
		return true, cmp.Or(ctx.Err(), err)
	case errors.Is(err, errCancelled):
		return false, err
	case errors.Is(err, errUnconfirmed):
		return true, err
	}
	undoing := s.withdraw(ctx, newFolders)
	return s.has(recordFile), errors.Join(err, undoing)
}

func newSubmission(swept *sweep.Sweep, o Options) (s *submission, snapshot []byte, err error) {
	build, buildErr := execute.ThisBuild(o.Version)
	snapshot, snapshotErr := swept.Snapshot()
	home, homeErr := filepath.Abs(homeOf(o.Dir))
	working, workingErr := os.Getwd()
	request, requestErr := parseRequest(o.Sbatch, os.Environ(), working, o.Notify)
	s = &submission{Options: o, Request: request, Build: build.ID, Home: home, Working: working, Started: time.Now()}
	return s, snapshot, cmp.Or(buildErr, snapshotErr, homeErr, workingErr, requestErr)
}

func isReusable(library *scenario.Library, swept *sweep.Sweep) bool {
	for run := range swept.Points() {
		if !library.Reusable(run.Values) {
			return false
		}
	}
	return true
}

func (s *submission) isUnderWay(snapshot []byte) bool {
	earlier, err := load(s.Dir)
	saved, _ := os.ReadFile(s.path(sweepFile)) // unreadable is unequal
	if err != nil || earlier.Build != s.Build || !bytes.Equal(saved, snapshot) || earlier.isCancelled() {
		return false
	}
	message := fmt.Sprintf("already submitted, as %d shards", earlier.Shards)
	if len(earlier.Sbatch) > 0 {
		message += fmt.Sprintf(" with %q", earlier.Sbatch)
	}
	s.Notify(message + "; it keeps the options that it has unless you cancel it first")
	return true
}

// stage writes all that the tasks need, keeps other runs out of the folder, and takes the submission's lock.
func (s *submission) stage(snapshot []byte) (unlock func(), err error) {
	if err := cmp.Or(os.RemoveAll(s.path("")), os.MkdirAll(s.path(logsFolder), 0o777)); err != nil {
		return nil, err
	}
	if unlock, err = s.lock(); err != nil {
		return nil, err
	}
	// The task's command comes as arguments, so no path needs quoting.
	const script = "#!/bin/sh\nexec \"$@\"\n"
	const reason = "a sweep was submitted to Slurm from here; " +
		"finish it with gridsweep attach, or stop it with gridsweep cancel"
	return unlock, cmp.Or(
		disk.WriteFile(s.path(sweepFile), snapshot),
		disk.WriteFile(s.path(scriptFile), []byte(script)),
		s.copyProgram(),
		s.create(),
		results.Reserve(s.Dir, reason),
	)
}

func (s *submission) copyProgram() error {
	program, err := execute.OpenProgram()
	if err != nil {
		return err
	}
	defer program.Close()
	return disk.Copy(program, s.path(programFile), 0o777)
}

// absentFolders lists dir and its parents, as far as they do not exist.
func absentFolders(dir string) (absent []string) {
	for !slices.Contains(absent, dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		absent = append(absent, dir)
		dir = filepath.Dir(dir)
	}
	return absent
}

// withdraw undoes a submission that has failed. Of the folders made for it, only those with stored runs stay.
func (s *submission) withdraw(ctx context.Context, newFolders []string) error {
	if !s.LastQueued.IsZero() {
		if err := s.cancel(ctx); err != nil {
			return err
		}
		s.Notify("cancelled the tasks that had been accepted")
	}
	if err := cmp.Or(s.end(), os.RemoveAll(s.path("")), results.DisownIfEmpty(s.Dir)); err != nil {
		return err
	}
	for _, dir := range newFolders {
		_ = os.Remove(dir) // one that is not empty stays
	}
	return nil
}
