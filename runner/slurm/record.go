package slurm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// The files of a submission, in its home within the result folder.
const (
	recordFile     = "submission.json"
	programFile    = "gridsweep"
	sweepFile      = "sweep.json"
	scriptFile     = "task.sh"
	logsFolder     = "logs"
	progressFolder = "progress"
	// lockFile is held by the one process that may queue jobs.
	lockFile = "follower"
	// cancellingFile tells that process to queue no more.
	cancellingFile = "cancelling"
)

// submission is a sweep on its way through the cluster.
type submission struct {
	Options
	placement
	Request request
	Build   string
	// Home is the absolute path of its files, and Working that of the folder it was submitted from.
	Home, Working string
	Started       time.Time
	// Runs counts those that were missing at first, and Left those at the last attempt.
	Runs, Left int
	// Fruitless counts the last attempts that stored no new run.
	Attempt, Fruitless int
	// Waiting lists the shards of this attempt that are not queued yet, and Arrays has those known to hold the others.
	Waiting []int
	Arrays  []arrayID
	// LastQueued is when sbatch last accepted an array, or may have. Listed says that squeue has shown that array.
	LastQueued time.Time
	Listed     bool
	// Begun says that a task has started.
	Begun bool
	// notifiedWaiting is the number of waiting shards that the user was last told.
	notifiedWaiting int
}

func homeOf(dir string) string { return results.Private(dir, "slurm") }

func (s *submission) path(name string) string { return filepath.Join(homeOf(s.Dir), name) }

func (s *submission) has(name string) bool {
	_, err := os.Stat(s.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// isCancelled is also true if another submission has since taken this one's place.
func (s *submission) isCancelled() bool {
	current, err := load(s.Dir)
	return s.has(cancellingFile) || !s.has(recordFile) || err == nil && !current.Started.Equal(s.Started)
}

var errCancelled = errors.New("the sweep was cancelled")

func (s *submission) create() error { return disk.WriteJSON(s.path(recordFile), s) }

// save updates the record, unless another process has cancelled the sweep.
func (s *submission) save() error {
	if s.isCancelled() {
		return fmt.Errorf("%s: %w", s.Dir, errCancelled)
	}
	return s.create()
}

func load(dir string) (*submission, error) {
	s := new(submission)
	err := disk.ReadJSON(filepath.Join(homeOf(dir), recordFile), s)
	if errors.Is(err, fs.ErrNotExist) {
		const cause = "it has no sweep on Slurm: none was submitted, or it has been merged or cancelled"
		return nil, param.ErrorAt(dir, 0, cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the record of the submission cannot be read: %w", dir, err)
	}
	s.Dir = dir
	return s, nil
}

// restore loads the sweep as it was submitted. It fails if an input has changed.
func (s *submission) restore(library *scenario.Library) (*sweep.Sweep, error) {
	snapshot, err := os.ReadFile(s.path(sweepFile))
	if err != nil {
		return nil, err
	}
	return sweep.Restore(snapshot, library)
}

func (s *submission) lock() (unlock func(), err error) {
	unlock, err = disk.TryLock(s.path(lockFile))
	if errors.Is(err, disk.ErrLocked) {
		return nil, param.ErrorAt(s.Dir, 0, "another gridsweep process is already attached to it")
	}
	return unlock, err
}

// end frees the result folder. The logs stay until the next submission.
func (s *submission) end() error {
	err := results.Release(s.Dir)
	for _, name := range []string{recordFile, cancellingFile, programFile, sweepFile, scriptFile, progressFolder} {
		err = errors.Join(err, os.RemoveAll(s.path(name)))
	}
	return err
}
