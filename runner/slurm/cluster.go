package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// call runs one of Slurm's commands, without a shell, and returns its output.
func call(ctx context.Context, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, args...)
	// Defaults that the user has set for these two would hide jobs from us.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SQUEUE_") || strings.HasPrefix(setting, "SCANCEL_") || strings.HasPrefix(setting, "SBATCH_WAIT=")
	})
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	switch {
	case err == nil:
		return string(output), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", param.ErrorAt(name, 0, "not found; use a machine that can submit to Slurm, or --shard with another batch system")
	}
	return "", fmt.Errorf("%s failed (%w): %s", name, err, strings.TrimSpace(complaint.String()))
}

// arraySize returns how many indexes, from 0, one job array may use.
func arraySize(ctx context.Context) (int, error) {
	config, err := call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	return parseArraySize(config)
}

func parseArraySize(config string) (int, error) {
	var limits []int
	for _, match := range regexp.MustCompile(`(?m)(?:^MaxArraySize\s*=\s*|\bmax_array_tasks=)(\d+)`).FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1]) // digits; too many give the largest int
		limits = append(limits, limit)
	}
	if len(limits) == 0 || slices.Min(limits) == 0 {
		return 0, param.ErrorIn("--slurm", "this cluster allows no job arrays; submit a job for each --shard instead")
	}
	return slices.Min(limits), nil
}

// array is one job array, whose task i runs shard offset+i.
type array struct {
	offset int
	// indexes is the value of sbatch's --array.
	indexes string
}

// arraysOf covers shards, which are sorted, with arrays whose indexes stay below size.
func arraysOf(shards []int, size int) (arrays []array) {
	for len(shards) > 0 {
		offset := shards[0] / size * size
		var spans []string
		for len(shards) > 0 && shards[0]-offset < size {
			n := 1
			for n < len(shards) && shards[n] == shards[0]+n && shards[n]-offset < size {
				n++
			}
			span := strconv.Itoa(shards[0] - offset)
			if n > 1 {
				span += "-" + strconv.Itoa(shards[n-1]-offset)
			}
			spans, shards = append(spans, span), shards[n:]
		}
		arrays = append(arrays, array{offset, strings.Join(spans, ",")})
	}
	return arrays
}

// job is a line of the queue: a running task, or the waiting ones of an array.
type job struct{ array, state, reason string }

// queued lists the submission's jobs that have not ended. It knows them by their
// working folder, so it finds those whose number a crash kept from being saved,
// and never takes a number that Slurm has given out again for ours.
func (s *submission) queued(ctx context.Context) (jobs []job, err error) {
	lines, err := call(ctx, "squeue", s.onCluster("--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--format=%F|%T|%r|%Z")...)
	for line := range strings.Lines(lines) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "|", 4); len(fields) == 4 && fields[3] == s.Home {
			jobs = append(jobs, job{fields[0], fields[1], fields[2]})
		}
	}
	return jobs, err
}

// onCluster directs a command to the cluster that sbatch's --clusters chose, if any.
func (s *submission) onCluster(args ...string) []string {
	if s.Cluster != "" {
		return append([]string{"--clusters=" + s.Cluster}, args...)
	}
	return args
}
