package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
)

// progressInterval is how often a task writes its progress to the shared file system.
const progressInterval = 2 * time.Second

// RunTask is what each task of a job array does, given the arguments of
// TaskCommand. A run that fails is a result, and no error.
func RunTask(ctx context.Context, library *scenario.Library, dir, offset string) error {
	first, offsetErr := strconv.Atoi(offset)
	index, indexErr := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if offsetErr != nil || indexErr != nil {
		return param.ErrorAt(TaskCommand, 0, "this command is for the tasks that run --slurm submits")
	}
	s, err := load(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.path(progressFolder), 0o777); err != nil { // it shows that a task has started
		return err
	}
	if err := os.Chdir(s.Working); err != nil {
		return err
	}
	swept, err := s.restore(library)
	if err != nil {
		return err
	}
	shard := execute.Shard{Index: first + index, Count: s.Shards, Resume: true}
	o := s.Options.Options
	cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_ON_NODE")) // a task that is not confined sees all of its node's
	o.Workers = cmp.Or(o.Workers, max(1, cores))
	var written time.Time
	o.Progress = func(p execute.Progress) {
		if p.Done == p.Total || time.Since(written) >= progressInterval {
			written = time.Now()
			path := s.path(filepath.Join(progressFolder, strconv.Itoa(shard.Index)))
			_ = disk.WriteFile(path, fmt.Appendln(nil, p.Done, p.Failed)) // it is only shown
		}
	}
	_, err = execute.RunShard(ctx, library, swept, o, shard)
	return err
}

// progress adds up what the tasks have written.
func (s *submission) progress() execute.Progress {
	total := execute.Progress{Done: s.Runs - s.Left, Total: s.Runs, Elapsed: time.Since(s.Started)}
	files, _ := os.ReadDir(s.path(progressFolder)) // none until a task starts
	for _, file := range files {
		var done, failed int
		text, _ := os.ReadFile(s.path(filepath.Join(progressFolder, file.Name())))
		if _, err := fmt.Sscan(string(text), &done, &failed); err == nil {
			total.Done = min(total.Done+done, total.Total)
			total.Failed += failed
		}
	}
	return total
}
