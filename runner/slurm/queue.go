package slurm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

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
