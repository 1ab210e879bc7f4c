//go:build unix

package slurm_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/results"
)

// fakeProject is a project with six runs, at a fake site with the clusters home, near and far.
type fakeProject struct {
	project
	bin string
}

func atSite(t *testing.T, s site) fakeProject {
	p := fakeProject{newProject(t), t.TempDir()}
	p.write("my sweep.yaml", strings.Replace(sweepText, "from: 1, to: 24", "from: 11, to: 16", 1))
	for name := range fakeCommands {
		p.must(os.Link(os.Args[0], filepath.Join(p.bin, name)))
	}
	// Under the race detector, every process would otherwise sleep for a second as it ends.
	p.project = p.with("PATH="+p.bin, "FAKE_SITE="+filepath.Join(p.bin, "site"), "GORACE=atexit_sleep_ms=0")
	s.ArraySizes = map[string]int{"home": 1001, "near": 5, "far": 4}
	p.change(func(empty *site) { *empty = s })
	return p
}

func (p fakeProject) change(change func(*site)) {
	p.must(changeSite(filepath.Join(p.bin, "site"), func(s *site) error {
		change(s)
		return nil
	}))
}

func (p fakeProject) site() (now site) {
	p.change(func(s *site) { now = *s })
	return now
}

// queues checks the arrays in the queue, each given as CLUSTER:INDEXES.
func (p fakeProject) queues(want ...string) {
	p.Helper()
	var got []string
	for _, a := range p.site().Queue {
		got = append(got, a.Cluster+":"+a.Options["array"])
	}
	if !slices.Equal(got, want) {
		p.Fatalf("the queue has %v, want %v", got, want)
	}
}

func (p fakeProject) cancelsAll() {
	p.Helper()
	p.run(0, []string{"cancel", folder})
	p.queues()
}

// held submits six shards that stay in the queue.
func held(sbatch ...string) []string {
	return submit(append([]string{"--detach", "--", "--hold"}, sbatch...)...)
}

func TestArrayIsFoundWhateverSbatchPrints(t *testing.T) {
	const banner = "7\nWelcome; see the wiki\n%s\n2024;quota\nDone\n"
	toFar := []string{"--clusters=far"}
	for name, c := range map[string]struct {
		site   site
		sbatch []string
	}{
		"quiet":                     {site{}, []string{"--quiet", "--clusters=far"}},
		"quiet with a choice":       {site{}, []string{"--quiet", "-M", "near,far"}},
		"quiet with all":            {site{}, []string{"--quiet", "-Mall"}},
		"banner":                    {site{Wrapper: banner}, toFar},
		"banner alone":              {site{Wrapper: banner}, []string{"--quiet", "--clusters=home,far"}},
		"wrapper's cluster":         {site{Wrapper: banner, WrapperOptions: toFar}, nil},
		"quiet wrapper's cluster":   {site{WrapperOptions: toFar}, []string{"--quiet"}},
		"failure after it's queued": {site{LostReply: "Socket timed out on send/recv operation"}, toFar},
	} {
		t.Run(name, func(t *testing.T) {
			p := atSite(t, c.site)
			p.run(0, slices.Insert(held(c.sbatch...), 3, "--shards=3"), "on cluster far, tasks 0-2")
			p.queues("far:0-2")
			p.cancelsAll()
		})
	}
}

func TestQuietArrayIsFollowed(t *testing.T) {
	p := atSite(t, site{})
	p.run(0, submit("--shards=2", "--", "--quiet", "--clusters=near,far"), "6 simulated")
	if accepted := p.site().Accepted; len(accepted) != 1 {
		t.Errorf("%d arrays were submitted", len(accepted))
	}
}

func TestArraysFitTheirCluster(t *testing.T) {
	for name, c := range map[string]struct{ env, sbatch, want []string }{
		"local":          {nil, nil, []string{"home:0-5"}},
		"option":         {[]string{"SLURM_CLUSTERS=far"}, []string{"-M", "near"}, []string{"near:0-4", "near:0"}},
		"list":           {[]string{"SLURM_CLUSTERS=home,far"}, nil, []string{"far:0-3", "far:0-1"}},
		"larger chosen":  {[]string{"SLURM_CLUSTERS=far,home"}, nil, []string{"home:0-3", "home:4-5"}},
		"sbatch's":       {[]string{"SBATCH_CLUSTERS=far"}, nil, []string{"far:0-3", "far:0-1"}},
		"both variables": {[]string{"SBATCH_CLUSTERS=far", "SLURM_CLUSTERS=home"}, nil, []string{"home:0-5"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := atSite(t, site{})
			p.with(c.env...).run(0, held(c.sbatch...))
			p.queues(c.want...)
			if p.site().Calls != len(c.want) {
				t.Errorf("sbatch was called %d times", p.site().Calls)
			}
			p.with("SLURM_CLUSTERS=near,home").run(0, []string{"cancel", folder})
			p.queues()
		})
	}
}

func TestArraysShrinkWithoutScontrol(t *testing.T) {
	p := atSite(t, site{})
	p.must(os.Remove(filepath.Join(p.bin, "scontrol")))
	p.run(0, held("--clusters=far"))
	p.queues("far:0-2", "far:0-2")
}

func TestShardsPastTheSubmitLimitGoInTurns(t *testing.T) {
	p := atSite(t, site{MaxSubmitJobs: 4})
	p.run(0, held(), "2 of 6 shards wait")
	p.queues("home:0-2", "home:3")
	p.change(func(s *site) { s.IgnoresHold = true })
	p.run(0, []string{"attach", folder}, "6 simulated")
	var tasks int
	for _, a := range p.site().Accepted {
		tasks += len(a.Tasks)
	}
	if tasks != 6 {
		t.Errorf("%d tasks were submitted", tasks)
	}
	p.equalsLocalRun()
}

func TestSecondSweepWaitsForTheFirstToMakeRoom(t *testing.T) {
	p := atSite(t, site{MaxSubmitJobs: 2})
	p.write("second.yaml", "vary: {scheduler.level: [1, 2]}")
	p.run(0, slices.Insert(held(), 2, "second.yaml"), "second: 2 of 2 shards wait")
	p.cancelsAll()
	p.change(func(s *site) { s.IgnoresHold = true })
	p.run(0, []string{"run", "second.yaml", "--slurm"}, "already submitted", "2 simulated")
}

func TestThrottleHoldsAcrossArrays(t *testing.T) {
	p := atSite(t, site{})
	p.run(0, submit("--detach", "--", "-Mfar", "--array=%2"), "2 of 6 shards wait")
	p.queues("far:0-3%2")
	p.run(0, []string{"attach", folder}, "6 simulated")
	if accepted := p.site().Accepted; len(accepted) != 2 || accepted[1].Options["array"] != "0-1%2" {
		t.Errorf("got %v", accepted)
	}
}

func TestRefusalLeavesNothing(t *testing.T) {
	const tooLong = "QOSMaxWallDurationPerJobLimit\nsbatch: error: " + policyRefusal
	full := []fakeArray{{Cluster: "near", Tasks: []int{0}}}
	for phrase, c := range map[string]struct {
		site   site
		sbatch []string
	}{
		"QOSMaxWall":      {site{Refusals: map[int]string{1: tooLong}}, nil},
		"Invalid account": {site{Refusals: map[int]string{2: "Invalid account"}}, []string{"-Mfar"}},
		"Even one task":   {site{MaxSubmitJobs: 1, Queue: full}, nil},
		"No cluster":      {site{}, []string{"-Mnowhere"}},
		"connect failure": {site{Broken: []string{"sbatch", "squeue", "scontrol"}}, nil},
		"not an option":   {site{}, []string{"mine.sh"}},
	} {
		t.Run(phrase, func(t *testing.T) {
			p := atSite(t, c.site)
			p.run(2, held(c.sbatch...), phrase)
			if queue := p.site().Queue; p.has("out") || len(queue) != len(c.site.Queue) {
				t.Errorf("a folder is left, or the jobs %v", queue)
			}
		})
	}
}

func TestRefusalKeepsEarlierResults(t *testing.T) {
	p := atSite(t, site{Refusals: map[int]string{1: "Invalid account"}})
	p.run(0, []string{"run", "my sweep.yaml", "--shard=1/6"})
	p.run(2, submit(), "Invalid account")
	p.run(0, []string{"run", "my sweep.yaml", "--workers=8", "--no-report"}, "5 simulated, 1 reused")
}

func TestUnconfirmedArrayCanBeCancelled(t *testing.T) {
	p := atSite(t, site{LostReply: "Socket timed out on send/recv operation", Broken: []string{"squeue"}})
	p.run(1, held("-Mnear,far"), "may have been queued", "cancel")
	p.change(func(s *site) { s.Broken = nil })
	p.queues("far:0-3")
	p.cancelsAll()
}

func TestFailedCancelCanBeRepeated(t *testing.T) {
	p := atSite(t, site{Broken: []string{"scancel"}})
	p.run(0, held("-Mfar"))
	p.run(1, []string{"cancel", folder}, "may still be queued")
	p.change(func(s *site) { s.Broken = nil })
	p.cancelsAll()
}

func TestFollowerLeavesALaterSubmissionAlone(t *testing.T) {
	p := atSite(t, site{})
	follower := p.command(submit("--", "--hold", "--comment=JobHeldUser")...)
	output, err := follower.StdoutPipe()
	follower.Stderr = follower.Stdout
	p.must(errors.Join(err, follower.Start()))
	var last string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		last = lines.Text()
		if strings.Contains(last, "is waiting") {
			p.must(follower.Process.Signal(syscall.SIGSTOP))
			p.cancelsAll()
			p.run(0, held("-Mfar"))
			p.must(follower.Process.Signal(syscall.SIGCONT))
		}
	}
	if follower.Wait() == nil || !strings.Contains(last, "was cancelled") {
		t.Errorf("the follower ended with %q", last)
	}
	p.queues("far:0-3", "far:0-1")
}

func TestCancelFindsTheJobsOfADeletedFolder(t *testing.T) {
	p := atSite(t, site{})
	p.run(0, slices.Insert(held(), 3, "--out=two\nlines"))
	p.must(os.RemoveAll(filepath.Join(p.root, "two\nlines")))
	p.run(0, []string{"cancel", "two\nlines/my sweep"})
	p.queues()
	p.run(2, []string{"cancel", folder}, "no sweep on Slurm")
}

func TestCancelFromAnotherClustersLoginNode(t *testing.T) {
	p := atSite(t, site{})
	p.run(0, held("--comment=a | b"))
	p.with("FAKE_LOGIN_NODE=far").run(0, []string{"cancel", folder})
	p.queues()
}

func TestRetryAsksTheSameWithoutTheMetDependency(t *testing.T) {
	p := atSite(t, site{})
	first := p.with("SBATCH_ACCOUNT=ours", "DIE=once")
	first.run(0, submit("--shards=2", "--detach", "--", "--dependency=afterok:7"))
	p.with("SBATCH_ACCOUNT=other").run(0, []string{"attach", folder}, "1 of 2 shards did not finish", "6 simulated")
	var got []string
	for _, a := range p.site().Accepted {
		got = append(got, fmt.Sprintln(a.Options["dependency"], slices.Contains(a.Env, "SBATCH_ACCOUNT=ours")))
	}
	if want := []string{"afterok:7 true\n", " true\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRunsThatMayNotBeReusedLastForOneSubmission(t *testing.T) {
	p := atSite(t, site{})
	p.project = p.with("UNKNOWN_INPUTS=1")
	p.with("DIE=once").run(0, submit("--shards=1"), "1 of 1 shards did not finish", "6 simulated")
	p.run(0, submit("--shards=1"), "6 simulated")
	started, err := os.ReadFile(filepath.Join(p.root, "ran-on-"))
	p.must(err)
	if string(started) != "11 12 13 13 14 15 16 "+"11 12 13 14 15 16 " {
		t.Errorf("the levels started were %s", started)
	}
	p.equalsLocalRun()
}

func TestRunDoesNotTakeOverASubmissionThatMayBeStale(t *testing.T) {
	p := atSite(t, site{})
	p.project = p.with("UNKNOWN_INPUTS=1")
	p.run(0, held())
	p.run(2, submit(), "finish it with gridsweep attach")
	p.cancelsAll()
}

func TestJobThatCanNeverStartEndsTheWait(t *testing.T) {
	p := atSite(t, site{})
	p.run(1, submit("--", "--hold", "--comment=DependencyNeverSatisfied"), "can never start", "gridsweep cancel")
	p.cancelsAll()
}

func TestMergeInALockedFolderCanBeRepeated(t *testing.T) {
	p := atSite(t, site{})
	p.run(0, submit("--shards=1", "--detach"))
	p.change(func(s *site) {
		s.Queue[0].run()
		s.Queue = nil
	})
	unlock, err := disk.Lock(results.Private(filepath.Join(p.root, folder), "lock"))
	p.must(err)
	p.run(2, []string{"attach", folder}, "in use", "still submitted")
	unlock()
	p.run(0, []string{"attach", folder}, "6 simulated")
}

func TestGivingUpQuotesTheTrueLog(t *testing.T) {
	for name, c := range map[string]struct {
		env, sbatch []string
		want        string
	}{
		"default":  {nil, nil, "/.store/slurm/logs/attempt3-103_0.log ends:\nout of luck"},
		"output":   {nil, []string{"-o", "new/%A.txt"}, " | é/new/103.txt ends:\nout of luck"},
		"variable": {[]string{"SBATCH_ERROR=e%a"}, []string{"--output=o"}, " | é/e0 ends:\nout of luck"},
		"no place": {nil, []string{"--output=%a/log"}, " | é/%a/log: the tasks were killed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := atSite(t, site{})
			p.write("my sweep.yaml", "set: {scheduler.level: 13}")
			p.with(append(c.env, "DIE=always")...).run(1, submit(append([]string{"--"}, c.sbatch...)...), c.want)
		})
	}
}
