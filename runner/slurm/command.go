package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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

// arrayID identifies a job array.
type arrayID struct{ Cluster, Number string }

// job is a line of the queue: a running task, or the waiting ones of an array.
type job struct {
	array         arrayID
	state, reason string
}

// queue holds the user's jobs that have not ended.
type queue struct {
	// jobs are the submission's, and others counts the rest.
	jobs   []job
	others int
}

const queueFormat = "%F|%T|%r|%Z"

// queueLine allows for a reason, which is free text, or a folder with a bar in it.
var queueLine = regexp.MustCompile(`^\s*(\d+)\|(\w+)\|(.*?)\|(/.*)$`)

func ownJobs() string { return "--user=" + strconv.Itoa(os.Getuid()) }

// readQueue returns what the clusters that answer have queued, and an error for those that do not. It knows the
// submission's jobs by their working folder, so it finds those whose number sbatch never told, and never takes a number
// that Slurm has given out again for ours.
func (s *submission) readQueue(ctx context.Context, clusters []string) (q queue, failures error) {
	homeOnOneLine := strings.ReplaceAll(s.Home, "\n", " ")
	for _, cluster := range clusters {
		squeue := command(ctx, "squeue", cluster, "--noheader", "--all", ownJobs(), "--format="+queueFormat)
		listing, err := call(ctx, squeue)
		failures = errors.Join(failures, err)
		for line := range strings.Lines(strings.ReplaceAll(listing, s.Home, homeOnOneLine)) {
			switch fields := queueLine.FindStringSubmatch(strings.TrimRight(line, " \r\n")); {
			case fields == nil: // a heading, or a line from a site's wrapper
			case fields[4] == homeOnOneLine || s.isHome(fields[4]):
				q.jobs = append(q.jobs, job{arrayID{cluster, fields[1]}, fields[2], fields[3]})
			default:
				q.others++
			}
		}
	}
	return q, failures
}

// isHome recognises the submission's home by another path, as through a symbolic link.
func (s *submission) isHome(dir string) bool {
	if !strings.HasSuffix(dir, filepath.ToSlash(homeOf(""))) {
		return false // other jobs' folders may be on slow or absent file systems
	}
	home, homeErr := os.Stat(s.Home)
	other, otherErr := os.Stat(dir)
	return homeErr == nil && otherErr == nil && os.SameFile(home, other)
}
