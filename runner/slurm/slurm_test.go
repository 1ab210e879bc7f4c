//go:build unix

package slurm_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func onRealCluster(t *testing.T) project {
	if os.Getenv("GRIDSWEEP_TEST_CLUSTER") == "" {
		t.Skip("needs the cluster that .ci/slurm starts")
	}
	return newProject(t)
}

// jobs returns the numbers of the project's job arrays that are in the queue.
func (p project) jobs() (ids []string) {
	output, err := exec.CommandContext(p.Context(), "squeue", "--noheader", "--format=%F %Z").Output()
	p.must(err)
	for line := range strings.Lines(string(output)) {
		if id, dir, _ := strings.Cut(line, " "); strings.HasPrefix(dir, p.root) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (p project) release() {
	p.must(exec.CommandContext(p.Context(), "scontrol", "release", strings.Join(p.jobs(), ",")).Run())
}

func TestKilledTaskIsRetriedAndTheMergeEqualsALocalRunOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.run(0, submit("--shards", "6", "--", "--export=ALL,DIE=once", "--time", "5"),
		"tasks 0-3", "tasks 0-1", "1 of 6 shards did not finish", "24 simulated", "Report:")
	if !p.has("died") || p.has("ran-on-") {
		t.Error("no task was killed, or a run was simulated outside the cluster")
	}
	p.equalsLocalRun()

	p.write("my sweep.yaml", strings.Replace(sweepText, "24", "25", 1))
	p.run(0, submit("--", "--nodelist=n2"), "1 simulated, 24 reused")
	p.write("my sweep.yaml", strings.Replace(sweepText, "24", "26", 1))
	p.run(0, submit("--", "--nodelist=n1"), "1 simulated, 25 reused")
	if !p.has("ran-on-n1") || !p.has("ran-on-n2") {
		t.Error("a node was not used")
	}
	p.run(0, submit(), "0 simulated, 26 reused")
	p.equalsLocalRun()
}

func TestQueuedSweepOutlivesItsFileProgramAndSubmitterOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.run(0, submit("--shards", "2", "--detach", "--", "--hold"), "attach")
	p.run(0, submit("--detach"))
	if jobs := p.jobs(); len(jobs) != 1 {
		t.Fatalf("submitting again left the jobs %v", jobs)
	}
	p.run(2, []string{"run", "my sweep.yaml"}, "submitted to Slurm")
	p.write("my sweep.yaml", "not: a sweep")
	p.must(os.Remove(filepath.Join(p.root, "program")))
	p.release()
	p.must(os.Link(os.Args[0], filepath.Join(p.root, "program")))
	p.run(0, []string{"attach", folder}, "24 simulated")
	p.run(2, []string{"attach", folder}, "no sweep on Slurm")
	p.write("my sweep.yaml", sweepText)
	p.equalsLocalRun()
}

func TestInputEditedWhileQueuedMixesNothingOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.run(0, submit("--shards", "2", "--detach", "--", "--hold"))
	p.write("my resources.csv", "name,mips\na,100\nb,400\n")
	p.release()
	p.run(2, []string{"attach", folder}, "my resources.csv", "has changed")
	if p.has(folder+"/runs.parquet") || p.has("ran-on-n1") || p.has("ran-on-n2") {
		t.Error("runs were simulated")
	}
	p.run(0, []string{"run", "my sweep.yaml", "--workers", "8", "--no-report"}, "24 simulated")
}

// signal submits jobs that are held, and signals the process that follows them.
func (p project) signal(signal os.Signal) {
	command := p.command(submit("--shards", "2", "--", "--hold")...)
	output, err := command.StdoutPipe()
	p.must(errors.Join(err, command.Start()))
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "is waiting: JobHeld") {
			p.must(command.Process.Signal(signal))
		}
	}
	if command.Wait() == nil {
		p.Fatal("the command ended as if it had finished")
	}
}

func TestOnlyCtrlCAndCancelCancelOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.signal(os.Interrupt)
	if len(p.jobs()) > 0 {
		t.Fatal("Ctrl-C left jobs in the queue")
	}
	for _, loggingOut := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		p.signal(loggingOut)
		if len(p.jobs()) != 1 {
			t.Fatalf("%v left the jobs %v", loggingOut, p.jobs())
		}
	}
	p.run(0, []string{"cancel", folder})
	if len(p.jobs()) > 0 {
		t.Fatal("cancel left jobs in the queue")
	}
	p.run(0, []string{"run", "my sweep.yaml", "--workers", "8", "--no-report"})
}

func TestHopelessShardIsGivenUpWithItsLogOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.run(2, submit("--", "--partition=none"), "invalid partition")
	if p.has("out") {
		t.Error("the refusal left a folder")
	}
	p.run(1, submit("--shards", "2", "--", "--export=ALL,DIE=always", "--output=logs/%x-%5j.txt"),
		"after 4 attempts", "out of luck", filepath.Join(p.root, "logs/gridsweep-my sweep-0"))
	p.run(0, []string{"run", "my sweep.yaml", "--workers", "8", "--no-report"}, "6 simulated, 18 reused")
}

func TestQuietThrottledArrayIsFoundAndCancelledOnRealSlurm(t *testing.T) {
	p := onRealCluster(t)
	p.run(0, submit("--shards", "6", "--detach", "--", "-HQ", "--array=%2"), "job array ", "2 of 6 shards wait")
	jobs := p.jobs()
	if len(jobs) != 1 {
		t.Fatalf("the queue has the jobs %v", jobs)
	}
	shown, err := exec.CommandContext(p.Context(), "scontrol", "show", "job", jobs[0]).Output()
	p.must(err)
	if !strings.Contains(string(shown), "ArrayTaskThrottle=2") {
		t.Errorf("there is no throttle:\n%s", shown)
	}
	p.with("SLURM_CLUSTERS=other", "SQUEUE_STATES=R").run(0, []string{"cancel", folder})
	if len(p.jobs()) > 0 {
		t.Error("cancel left jobs in the queue")
	}
}
