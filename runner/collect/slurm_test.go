//go:build unix

package collect_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The users that .ci/slurm has.
const root, lovelace, hopper = 0, 61000, 61001

// as runs a command that must succeed.
func as(t *testing.T, user uint32, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	command.Env = append(os.Environ(), "GRIDSWEEP_TEST_PROGRAM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func asRoot(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	return as(t, root, words[0], words[1:]...)
}

func await(t *testing.T, line string, isReady func(output string) bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isReady(asRoot(t, line)); time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s:\n%s", line, asRoot(t, line))
		}
	}
}

// makeHistory runs four jobs, one after another, on the node that is not drained, and one more in a reservation
// on the other once it is back.
func makeHistory(t *testing.T) {
	asRoot(t, "sacctmgr --immediate add account optics")
	asRoot(t, "sacctmgr --immediate add qos opticsfirst Priority=10")
	asRoot(t, "sacctmgr --immediate add user lovelace,hopper account=optics qos=normal,opticsfirst")
	await(t, "scontrol show assoc_mgr users=hopper flags=assoc", func(output string) bool {
		return strings.Contains(output, "UserName=hopper")
	})
	asRoot(t, "scontrol update NodeName=n2 State=DRAIN Reason=hopper")
	submit := func(user uint32, options ...string) {
		const script = "sleep 4 # hush |\necho -n 5"
		as(t, user, "sbatch", append(options, "-N1", "-c", "2", "-t", "1", "-o", "/dev/null", "--wrap", script)...)
	}
	ended := func(jobs int) {
		await(t, "sacct --allusers --allocations --starttime=now-1hours --format=State", func(output string) bool {
			return strings.Count(output, "COMPLETED") == jobs
		})
	}
	for range 2 {
		submit(lovelace, "--qos=opticsfirst", "--job-name=lovelace")
		submit(hopper)
	}
	ended(4)
	asRoot(t, "scontrol update NodeName=n2 State=RESUME")
	asRoot(t, "scontrol create Reservation=hopper_1 Start=now Duration=5 Nodes=n2 Users=hopper")
	t.Cleanup(func() { asRoot(t, "scontrol delete Reservation=hopper_1") })
	submit(hopper, "--reservation=hopper_1")
	ended(5)
}

func TestAnOrdinaryUserCollectsATwinThatWaitsAsTheLogDoesOnRealSlurm(t *testing.T) {
	cluster := os.Getenv("GRIDSWEEP_TEST_CLUSTER")
	if cluster == "" {
		t.Skip("needs the cluster that .ci/slurm starts")
	}
	home := filepath.Join(cluster, "home")
	must(t, os.Mkdir(home, 0o755))
	must(t, os.Chown(home, hopper, hopper))
	t.Chdir(home)
	makeHistory(t)
	t.Setenv("TZ", "Asia/Tokyo")
	t.Setenv("SLURM_TIME_FORMAT", "relative")

	as(t, hopper, os.Args[0], "new", "shared.yaml", "--slurm", "--disguise")
	expectNowhere(t, realNames)
	output := as(t, hopper, os.Args[0], "new", "plain.yaml", "--slurm")
	expect(t, output, "Collected 5 jobs of 2 users on 2 nodes")
	if strings.Contains(output, "Warning") {
		t.Error(output)
	}
	expectNowhere(t, "hush|munge|127.0.0.1|"+cluster)
	expect(t, read(t, "plain-data/events.txt"), "\nn2|", "|DRAIN\n")
	expect(t, read(t, "plain-data/reservations.txt"), "\nhopper_1|")
	expect(t, read(t, "plain-data/associations.txt"), "\noptics|lovelace|")

	jobs := replay(t, "plain.yaml")
	if len(jobs) != 5 {
		t.Fatalf("the replay has the jobs %v", jobs)
	}
	for i, j := range jobs {
		miss := math.Abs(j.number(t, "starting_time") - j.number(t, "recorded_start"))
		// On a busy machine Slurm may take a second or two over each start. Without the drain, jobs would run on n2.
		if miss > float64(2*i+3) || j["allocated_nodes"] != []string{"n1", "n2"}[i/4] {
			t.Errorf("job %d was replayed as %v", i, j)
		}
	}
	if wait := jobs[3].wait(t); wait < 9 {
		t.Errorf("the fourth job waited only %v s for the three before it", wait)
	}
	expectSameSchedule(t, jobs, replay(t, "shared.yaml"))
	expect(t, as(t, hopper, os.Args[0], "run", "plain.yaml"), "Report:")
}
