//go:build unix

package execute_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
)

// TestChild is the process that the tests below kill, or deny disk space.
func TestChild(t *testing.T) {
	root := os.Getenv("CHILD_ROOT")
	if root == "" {
		t.Skip("other tests start this one")
	}
	if limit, err := strconv.ParseUint(os.Getenv("CHILD_FILE_LIMIT"), 10, 64); err == nil {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}))
	}
	l := &lab{t: t, root: root}
	if fatal, err := strconv.Atoi(os.Getenv("CHILD_DIES_AT")); err == nil {
		l.onStart = func(level int) error {
			if level == fatal {
				return syscall.Kill(os.Getpid(), syscall.SIGKILL)
			}
			return nil
		}
	}
	_, err := l.try(t.Context(), execute.Options{Workers: 1})
	must(t, err)
}

func (l *lab) child(ctx context.Context, environment ...string) (output string, err error) {
	child := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestChild$")
	child.Env = append(append(os.Environ(), "CHILD_ROOT="+l.root), environment...)
	text, err := child.CombinedOutput()
	return string(text), err
}

func TestKilledProcessLosesOnlyItsLastMoments(t *testing.T) {
	const text = "set: {scheduler: {name: probe, pause: 0.11}}\nvary: {scheduler.level: [1, 2, 3, 4]}"
	l := newLab(t, text)
	if output, err := l.child(t.Context(), "CHILD_DIES_AT=4"); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatal(output, err)
	}
	if files := tables(t, l.dir()); len(files) > 0 {
		t.Fatal("an unfinished sweep has tables")
	}
	l.run(1, execute.Options{})
	sameFiles(t, tables(t, l.dir()), reference(t, text))
}

// The sweep switches between two forms, and is killed at random times.
func TestKillAtAnyMomentLeavesOneWholeGeneration(t *testing.T) {
	texts := []string{levels("1, 2, 3"), levels("3, 4")}
	wanted := map[int]map[string]string{3: reference(t, texts[0]), 2: reference(t, texts[1])}
	l := newLab(t, texts[0])
	started := time.Now()
	if output, err := l.child(t.Context()); err != nil {
		t.Fatal(output, err)
	}
	lifetime, random := time.Since(started), rand.New(rand.NewPCG(1, 2))
	for round := range 30 {
		l.write("sweep.yaml", texts[round%2])
		if round%3 == 0 {
			for _, part := range l.stored("*.runs") {
				must(t, os.Remove(part))
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Float64()*float64(lifetime)))
		output, err := l.child(ctx)
		if err != nil && ctx.Err() == nil {
			t.Fatal(output, err)
		}
		cancel()
		runs := l.open().Manifest.Counts.Runs
		sameFiles(t, tables(t, l.dir()), wanted[runs])
	}
	_, err := l.try(t.Context(), execute.Options{})
	must(t, err)
	sameFiles(t, tables(t, l.dir()), wanted[2])
}

// A limit on the size of files makes writes fail midway, as a full disk does.
// Each limit stops a later step: a job file, the store, and the runs table.
func TestFullDiskLosesNothing(t *testing.T) {
	const many = "set: {workload.jobs: 1}\nvary: {workload.mean_mi: {from: 1, to: 3000, step: 1}}"
	for _, text := range []string{levels("1, 2"), many, "set: {workload.jobs: 2}"} {
		l := newLab(t, "set: {workload.jobs: 3}")
		l.run(1, execute.Options{})
		before := tables(t, l.dir())
		l.write("sweep.yaml", text)
		output, err := l.child(t.Context(), "CHILD_FILE_LIMIT=3000")
		if err == nil || !strings.Contains(output, "Finished runs are kept") {
			t.Fatal(output, err)
		}
		sameFiles(t, tables(t, l.dir()), before)
		if left := append(l.stored("next"), l.stored("jobs/*.tmp")...); len(left) > 0 {
			t.Errorf("%v still take up space", left)
		}
		summary, err := l.try(t.Context(), execute.Options{})
		must(t, err)
		if summary.Reused == 0 && text != levels("1, 2") {
			t.Errorf("no finished run was kept of %q", text)
		}
		sameFiles(t, tables(t, l.dir()), reference(t, text))
	}
}

func TestAnotherBuildsRunsAreNotReused(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	l.run(2, execute.Options{})
	build := l.open().Manifest.Build.ID
	for _, part := range l.stored("*.runs") {
		must(t, os.Rename(part, strings.Replace(part, build, "0123456789abcdef", 1)))
	}
	l.run(2, execute.Options{})
	if parts := l.stored("*.runs"); len(parts) != 1 || !strings.HasPrefix(filepath.Base(parts[0]), build) {
		t.Errorf("the store has %v", parts)
	}
}

func TestReservedFolderIsRefused(t *testing.T) {
	l := newLab(t, levels("1"))
	must(t, results.Reserve(l.dir(), "shards are queued"))
	_, err := l.try(t.Context(), execute.Options{})
	refused(t, err, "shards are queued")
	must(t, results.Release(l.dir()))
	l.run(1, execute.Options{})
}
