// Package slurm runs a sweep's shards as job arrays, on a cluster whose nodes
// share the result folder. All its state lies in that folder, so any later
// process can follow or cancel what another submitted.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// DefaultShards is the number of shards unless Options.Shards says otherwise.
const DefaultShards = 32

// TaskCommand is the program's command that must call RunTask.
const TaskCommand = "slurm-task"

// The files of a submission, in its home within the result folder.
const (
	stateFile      = "submission.json"
	programFile    = "gridsweep"
	sweepFile      = "sweep.json"
	scriptFile     = "task.sh"
	logsFolder     = "logs"
	progressFolder = "progress"
)

// Options say how to run a sweep on the cluster.
type Options struct {
	execute.Options
	Shards int
	// Sbatch is passed on to sbatch, word for word.
	Sbatch []string
	// Notify is told of each array submitted, and of anything that holds one up.
	Notify func(message string) `json:"-"`
}

// submission is a sweep on its way through the cluster.
type submission struct {
	Options
	Build string
	// Home is the absolute path of its files, and Working that of the folder it was submitted from.
	Home, Working string
	Cluster       string
	Started       time.Time
	// Runs counts those that were missing at first, and Left those at the last attempt.
	Runs, Left int
	// Fruitless counts the last attempts that stored no new run.
	Attempt, Fruitless int
}

func homeOf(dir string) string { return results.Private(dir, "slurm") }

func (s *submission) path(name string) string { return filepath.Join(homeOf(s.Dir), name) }

func (s *submission) save() error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return results.WriteFile(s.path(stateFile), text)
}

func load(dir string) (*submission, error) {
	s := new(submission)
	text, err := os.ReadFile(filepath.Join(homeOf(dir), stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, param.ErrorAt(dir, 0, "it has no sweep on Slurm: none was submitted, or it has been merged or cancelled")
	} else if err == nil {
		err = json.Unmarshal(text, s)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the record of the submission cannot be read: %w", dir, err)
	}
	s.Dir = dir
	return s, nil
}

// Submit copies the program and the sweep into the result folder, and queues the
// shards that have runs to do. If they are already queued it does nothing.
// Follow completes the work.
func Submit(ctx context.Context, library *scenario.Library, swept *sweep.Sweep, o Options) error {
	s, snapshot, err := newSubmission(swept, o)
	if err != nil || s.isUnderWay(snapshot) {
		return err
	}
	size, err := arraySize(ctx)
	if err != nil {
		return err
	}
	var shards []int
	err = execute.Prepare(ctx, library, swept, o.Options, func(missing *execute.Missing) error {
		s.Runs, s.Left = missing.Runs(), missing.Runs()
		s.Shards = max(1, min(cmp.Or(o.Shards, DefaultShards), s.Runs))
		shards = missing.Shards(s.Shards)
		return s.stage(snapshot)
	})
	if err != nil {
		return err
	}
	if err := s.submit(ctx, shards, size); err != nil {
		return errors.Join(err, s.cancel(context.WithoutCancel(ctx)))
	}
	return nil
}

func newSubmission(swept *sweep.Sweep, o Options) (s *submission, snapshot []byte, err error) {
	for _, option := range o.Sbatch {
		name, _, _ := strings.Cut(option, "=")
		if slices.Contains([]string{"--array", "-a", "--wrap", "--wait", "-W", "--chdir", "-D", "--test-only"}, name) {
			return nil, nil, param.ErrorIn(name, "this option cannot be passed on to sbatch; --shards sets the size of the array")
		}
	}
	s = &submission{Options: o, Started: time.Now()}
	build, buildErr := execute.ThisBuild(o.Version)
	snapshot, snapshotErr := swept.Snapshot()
	home, homeErr := filepath.Abs(homeOf(o.Dir))
	working, workingErr := os.Getwd()
	s.Build, s.Home, s.Working = build.ID, home, working
	return s, snapshot, cmp.Or(buildErr, snapshotErr, homeErr, workingErr)
}

func (s *submission) isUnderWay(snapshot []byte) bool {
	earlier, err := load(s.Dir)
	saved, _ := os.ReadFile(s.path(sweepFile)) // unreadable is unequal
	return err == nil && earlier.Build == s.Build && bytes.Equal(saved, snapshot)
}

// stage writes all that the tasks need, and keeps other runs out of the folder.
func (s *submission) stage(snapshot []byte) error {
	if err := cmp.Or(os.RemoveAll(s.path("")), os.MkdirAll(s.path(logsFolder), 0o777)); err != nil {
		return err
	}
	// The task's command comes as arguments, so no path needs quoting.
	const script = "#!/bin/sh\nexec \"$@\"\n"
	err := cmp.Or(results.WriteFile(s.path(sweepFile), snapshot), results.WriteFile(s.path(scriptFile), []byte(script)), s.copyProgram())
	if err == nil {
		err = s.save()
	}
	if err != nil {
		return err
	}
	return results.Reserve(s.Dir, "a sweep was submitted to Slurm from here; finish it with gridsweep attach, or stop it with gridsweep cancel")
}

func (s *submission) copyProgram() error {
	program, err := execute.OpenProgram()
	if err != nil {
		return err
	}
	defer program.Close()
	copied, err := os.OpenFile(s.path(programFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, program)
	return errors.Join(err, copied.Close())
}

// submit queues one attempt at some shards. Of two options sbatch takes the
// later, so the user's come after our defaults and before what we rely on.
func (s *submission) submit(ctx context.Context, shards []int, arraySize int) error {
	s.Attempt++
	if err := cmp.Or(os.RemoveAll(s.path(progressFolder)), s.save()); err != nil {
		return err
	}
	for _, a := range arraysOf(shards, arraySize) {
		dir := filepath.Dir(filepath.Dir(s.Home))
		defaults := []string{"--job-name=gridsweep-" + filepath.Base(dir), "--open-mode=append", "--output=" + s.logPattern()}
		args := slices.Concat(defaults, s.Sbatch, s.onCluster(
			"--parsable", "--chdir="+s.Home, "--array="+a.indexes,
			filepath.Join(s.Home, scriptFile), filepath.Join(s.Home, programFile), TaskCommand, dir, strconv.Itoa(a.offset),
		))
		// Interrupting sbatch could leave a job queued just after we have looked for it.
		output, err := call(context.WithoutCancel(ctx), "sbatch", args...)
		if err != nil {
			return param.ErrorIn("--slurm", "%v", err)
		}
		lines := strings.Split(strings.TrimSpace(output), "\n") // a site's wrapper may print more
		id, cluster, _ := strings.Cut(lines[len(lines)-1], ";")
		s.Cluster = cluster
		s.Notify(fmt.Sprintf("submitted job array %s, tasks %s", id, a.indexes))
		if err := cmp.Or(s.save(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (s *submission) logPrefix() string { return fmt.Sprintf("attempt%d-", s.Attempt) }

// logPattern names each task's log. Slurm expands % anywhere in the path, the
// working folder included, and has no way to spell a backslash.
func (s *submission) logPattern() string {
	if strings.Contains(s.Home, `\`) {
		return os.DevNull
	}
	return filepath.Join(strings.ReplaceAll(s.Home, "%", "%%"), logsFolder, s.logPrefix()+"%A_%a.log")
}
