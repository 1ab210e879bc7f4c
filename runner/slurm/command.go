package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/model/param"
)

// command prepares one of Slurm's commands for a cluster, or for this machine's own if cluster is "".
func command(ctx context.Context, name, cluster string, args ...string) *exec.Cmd {
	if cluster != "" {
		args = append([]string{"--clusters=" + cluster}, args...)
	}
	c := exec.CommandContext(ctx, name, args...)
	c.Env = slices.DeleteFunc(os.Environ(), isSlurmDefault)
	c.WaitDelay = time.Second // a site's wrapper may leave a child that holds the output open
	return c
}

// isSlurmDefault recognises the variables that would hide jobs, or send a command to another cluster. Those meant for
// sbatch are read once, by parseRequest.
func isSlurmDefault(variable string) bool {
	prefixes := []string{"SBATCH_", "SQUEUE_", "SCANCEL_", "SCONTROL_", "SACCT_", "SLURM_CLUSTERS="}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}

// call runs a command, and returns its output even if it fails. The error quotes what it wrote to stderr.
func call(ctx context.Context, c *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	c.Stderr = &complaint
	output, err := c.Output()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return string(output), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", notInstalled(c.Args[0])
	}
	reason := cmp.Or(strings.TrimSpace(complaint.String()), strings.TrimSpace(string(output)))
	return string(output), fmt.Errorf("%s failed (%w): %s", c.Args[0], err, reason)
}

// Ask runs one of Slurm's commands on this machine's own cluster, and returns its output. Whatever the user's
// environment says, times are in UTC and in the standard form, and lists of array tasks are not cut short.
func Ask(ctx context.Context, name string, args ...string) (string, error) {
	c := command(ctx, name, "", args...)
	c.Env = append(c.Env, "TZ=UTC", "SLURM_TIME_FORMAT=standard", "SLURM_BITSTR_LEN=0", "LC_ALL=C")
	return call(ctx, c)
}

// checkInstalled refuses a machine on which jobs could not be both submitted and followed.
func checkInstalled() error {
	for _, name := range []string{"sbatch", "squeue"} {
		if _, err := exec.LookPath(name); err != nil {
			return notInstalled(name)
		}
	}
	return nil
}

func notInstalled(name string) error {
	const cause = "not found; use a machine that can submit to Slurm, or --shard with another batch system"
	return param.ErrorAt(name, 0, cause)
}

func isInputError(err error) bool {
	_, is := errors.AsType[*param.InputError](err)
	return is
}

// backoff spaces out polls ever more widely, to spare Slurm's controller.
type backoff struct{ pause time.Duration }

func (b *backoff) sleep(ctx context.Context) error {
	const shortest, longest = 300 * time.Millisecond, 15 * time.Second
	b.pause = min(max(b.pause+b.pause/10, shortest), longest)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(b.pause):
		return nil
	}
}
