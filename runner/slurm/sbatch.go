package slurm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sbatch queues an array, and returns its ID if that can be learnt. The argument before has the jobs that were
// queued already, and listed says that the new array was seen in the queue.
func (s *submission) sbatch(ctx context.Context, a array, before []job) (id arrayID, listed bool, err error) {
	c := command(ctx, "sbatch", strings.Join(s.clusters(), ","), s.sbatchArgs(a)...)
	c.Dir = s.Working // where the user's relative paths start
	c.Env = append(c.Env, s.Request.Variables...)
	output, err := call(ctx, c)

	// The queue is more reliable than the output: sbatch may be quiet, its wrapper may print anything,
	// and either may fail late.
	printed := s.printedIDs(output)
	clusters := slices.Clone(s.clusters())
	for _, id := range printed {
		if !slices.Contains(clusters, id.Cluster) {
			clusters = append(clusters, id.Cluster)
		}
	}
	id, listed = s.findNewArray(ctx, clusters, before)
	if listed {
		return id, true, nil
	}
	if err != nil {
		return id, false, err
	}
	// The array has already ended, or squeue does not answer.
	for _, id := range slices.Backward(printed) {
		if slices.Contains(s.clusters(), id.Cluster) {
			return id, false, nil
		}
	}
	if len(printed) > 0 {
		return printed[len(printed)-1], false, nil
	}
	clusters, _ = allClusters(ctx) // a wrapper may have chosen another; most sites have none, and this fails
	id, listed = s.findNewArray(ctx, clusters, before)
	return id, listed, nil
}

// sbatchArgs puts the user's options after our defaults, since of two options sbatch takes the later.
func (s *submission) sbatchArgs(a array) []string {
	dir := filepath.Dir(filepath.Dir(s.Home))
	indexes := a.indexes
	if s.Request.Throttle > 0 {
		indexes += fmt.Sprintf("%%%d", s.Request.Throttle)
	}
	args := []string{
		"--parsable", "--chdir=" + s.Home, "--array=" + indexes, "--output=" + s.outputPattern(),
		"--job-name=gridsweep-" + filepath.Base(dir), "--open-mode=append",
	}
	if s.Request.Error != "" {
		args = append(args, "--error="+s.Request.Error)
	}
	// Once a task has started the dependency is met, and sbatch refuses one on a job that it has since forgotten.
	if dependency := s.Request.Dependency; dependency != "" && (!s.Begun || dependency == "singleton") {
		args = append(args, "--dependency="+dependency)
	}
	script, program := filepath.Join(s.Home, scriptFile), filepath.Join(s.Home, programFile)
	return slices.Concat(args, s.Request.Words, []string{script, program, TaskCommand, dir, strconv.Itoa(a.offset)})
}

// printedID matches sbatch's line with --parsable and without.
var printedID = regexp.MustCompile(`(?m)^[ \t]*(?:Submitted batch job )?(\d+)(?:(?:;| on cluster )([\w.-]+))?[ \t\r]*$`)

// printedIDs returns the lines of sbatch's output that could name the new array, the likeliest last.
func (s *submission) printedIDs(output string) []arrayID {
	var bare, withCluster []arrayID
	for _, match := range printedID.FindAllStringSubmatch(output, -1) {
		if number, cluster := match[1], match[2]; cluster != "" {
			withCluster = append(withCluster, arrayID{cluster, number})
		} else if len(s.Candidates) == 0 {
			bare = append(bare, arrayID{s.Cluster, number})
		}
	}
	return append(bare, withCluster...)
}

func (s *submission) findNewArray(ctx context.Context, clusters []string, before []job) (id arrayID, found bool) {
	q, _ := s.readQueue(ctx, clusters) // the array may be on one of those that answer
	for _, j := range q.jobs {
		wasQueued := slices.ContainsFunc(before, func(old job) bool { return old.array == j.array })
		if !wasQueued && !slices.Contains(s.Arrays, j.array) {
			return j.array, true
		}
	}
	return arrayID{}, false
}

// What sbatch says when it fails. Its sentence about "accounting/QOS policy" covers limits on time and size too, and
// then it names the limit on a line before.
var (
	submitLimit  = regexp.MustCompile(`(Max|Grp)SubmitJob|temporarily unavailable|Unable to create job record`)
	policyLimit  = regexp.MustCompile(`job submit limit`)
	namedLimit   = regexp.MustCompile(`error: (QOS|Assoc|Max)[A-Z]\w+`)
	invalidArray = regexp.MustCompile(`Invalid job array specification`)
	lostReply    = regexp.MustCompile(`Socket timed out|receive failure|shutdown failure|Zero Bytes|Connection reset`)
)

// isOverSubmitLimit recognises MaxSubmitJobs and its kin, and the controller's MaxJobCount.
func isOverSubmitLimit(err error) bool {
	complaint := err.Error()
	namesNoLimit := policyLimit.MatchString(complaint) && !namedLimit.MatchString(complaint)
	return submitLimit.MatchString(complaint) || namesNoLimit
}

// isUnconfirmed recognises an sbatch that was killed, or sent its request and got no reply.
func isUnconfirmed(err error) bool {
	exit, hasEnded := errors.AsType[*exec.ExitError](err)
	return hasEnded && (!exit.Exited() || lostReply.MatchString(err.Error()))
}

// longestIndexes keeps sbatch's --array well within the length that the controller accepts.
const longestIndexes = 1000

// array is one job array, whose task i runs shard offset+i.
type array struct {
	offset, tasks int
	// indexes is the value of sbatch's --array.
	indexes string
}

// firstArray covers the first of some sorted shards, and as many more as it can with indexes below size.
func firstArray(shards []int, size int) array {
	a := array{offset: shards[0] / size * size}
	fits := func(i int) bool { return i < len(shards) && shards[i]-a.offset < size }
	for fits(a.tasks) && len(a.indexes) < longestIndexes {
		first, last := a.tasks, a.tasks
		for fits(last+1) && shards[last+1] == shards[last]+1 {
			last++
		}
		a.indexes += "," + strconv.Itoa(shards[first]-a.offset)
		if last > first {
			a.indexes += "-" + strconv.Itoa(shards[last]-a.offset)
		}
		a.tasks = last + 1
	}
	a.indexes = strings.TrimPrefix(a.indexes, ",")
	return a
}
