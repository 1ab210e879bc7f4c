//go:build unix

package collect_test

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/runner/collect"
	"github.com/gridsweep/gridsweep/schedulers"
)

const realNames = "lovelace|hopper|mendel|franklin|turing|linnaeus|optics|biology|genetics|botany|babbage|6100"

func TestConfigurationHoldsOnlyWhatSchedulingNeeds(t *testing.T) {
	madeUpSite(t).installCommands(t)
	newTwin(t, 0, "twin.yaml")
	expect(t, read(t, "twin-data/slurm.conf"),
		"# slurm 22.05.8, controller started at 2026-02-01T08:00:07\n",
		"\nOverTimeLimit=5\n", "\nPriorityWeightFairShare=5000\n", "\nSchedulerParameters=bf_window=2880,bf_continue\n",
		"\nNodeName=c[08-10] CPUs=16 Sockets=2 CoresPerSocket=8 ThreadsPerCore=1 RealMemory=64000\n",
		" RealMemory=256000 Gres=gpu:a100:4 Features=a100 Weight=5\n",
		"\nPartitionName=main Nodes=c[08-10],mendel1 Default=YES DefaultTime=01:00:00 MaxTime=7-00:00:00\n",
		"\nPartitionName=gpu Nodes=g1 PreemptMode=OFF TRESBillingWeights=CPU=1,GRES/gpu=8 DenyAccounts=botany ",
		" DefMemPerGPU=8000\n", "\nProlog=...\n", "\nEpilog=...\n")
	expectNowhere(t, "hush|/home|example|192.0.2|KillWait")
}

func TestAPartitionIsOpenIfJobsRanInIt(t *testing.T) {
	s := madeUpSite(t)
	s.Shows["scontrol partitions"] = strings.ReplaceAll(s.Shows["scontrol partitions"], "State=UP", "State=DOWN") +
		"PartitionName=old Nodes=g1 State=INACTIVE AllowGroups=hush\n"
	s.logIn(t)
	newTwin(t, 0, "twin.yaml")
	expect(t, read(t, "twin.yaml"), "The partition main is DOWN now")
	expect(t, read(t, "twin-data/slurm.conf"), "PartitionName=main Nodes=c[08-10],mendel1 Default=YES DefaultTime=",
		"PartitionName=old Nodes=g1 State=INACTIVE AllowGroups=...\n")
}

func TestOutagesAndReservationsAreThoseOfTheNodesThatRemain(t *testing.T) {
	madeUpSite(t).logIn(t)
	newTwin(t, 0, "twin.yaml")
	for file, want := range map[string]string{
		"events.txt": "NodeName|TimeStart|TimeEnd|State\nmendel1|2026-03-03T10:00:00|2026-03-03T12:00:00|DOWN*\n" +
			"c10|2026-03-05T10:00:00|2026-03-05T16:00:00|DRAIN\n",
		"reservations.txt": "Name|TimeStart|TimeEnd|NodeName|Flags|TRES\n" +
			"hopper_1|2026-03-04T09:00:00|2026-03-04T17:00:00|c08|SPEC_NODES|cpu=32\n",
	} {
		if got := read(t, "twin-data/"+file); got != want {
			t.Errorf("%s is\n%s", file, got)
		}
	}
}

func jobQueries(calls []string) []string {
	return slices.DeleteFunc(calls, func(call string) bool { return !strings.Contains(call, "--starttime") })
}

func TestEachJobIsListedOnceHoweverThePeriodIsSliced(t *testing.T) {
	var logs []string
	for longest, queries := range map[time.Duration]int{0: 7, 7 * time.Hour: 2 + 28} {
		t.Run(longest.String(), func(t *testing.T) {
			s := madeUpSite(t)
			s.LongestQuery = longest
			calls := s.logIn(t)
			expect(t, newTwin(t, 0, "twin.yaml"), "Collected 180 jobs of 5 users on 5 nodes")
			if asked := jobQueries(calls()); len(asked) != queries {
				t.Errorf("sacct was asked %d times, want %d", len(asked), queries)
			} else {
				expect(t, asked[0], "--local --allusers --allocations --duplicates", "--starttime=2026-03-01T00:00:00")
			}
			logs = append(logs, read(t, "twin-data/sacct.txt.gz"))
		})
	}
	if len(logs) != 2 || logs[0] != logs[1] || strings.Count(logs[0], "\n") != 1+madeUpJobs {
		t.Errorf("the logs are\n%s", logs)
	}
}

func TestWarmUpRunsFromTheFirstJobToThePeriod(t *testing.T) {
	s := madeUpSite(t)
	stuck := maps.Clone(s.Jobs[0])
	maps.Copy(stuck, job{
		"JobID": "7", "Submit": "2025-01-01T00:00:00", "Eligible": "2025-01-01T00:00:00", "Start": "Unknown",
		"End": "Unknown", "State": "PENDING",
	})
	s.Jobs = append(s.Jobs, stuck)
	s.logIn(t)
	expect(t, newTwin(t, 0, "twin.yaml"), "Collected 180 jobs")
	expect(t, read(t, "twin.yaml"), "workload.warm_up: 86400\n")
}

func TestLeadInCoversAHalfLifeOfFairShare(t *testing.T) {
	calls := madeUpSite(t).logIn(t)
	gridsweep(t, 0, "new", "twin.yaml", "--slurm", "--since=2026-03-03T00:00:00Z", "--until=2026-03-04T00:00:00Z")
	expect(t, jobQueries(calls())[0], "--starttime=2026-02-21T00:00:00")
}

func TestDisguiseLeavesNoNameAndNoAlphabeticalOrder(t *testing.T) {
	s := madeUpSite(t)
	delete(s.Shows, "sacctmgr events") // its complaint has a name
	s.Jobs[90]["Reservation"] = "hopper_1"
	s.Jobs[90]["SubmitLine"] = "srun --reservation hopper_1 -w c08 -p main,mendellab /home/hopper/a.out"
	s.installCommands(t)
	newTwin(t, 0, "twin.yaml", "--disguise")
	expectNowhere(t, realNames)
	expect(t, read(t, "twin-data/sacct.txt.gz"), "\n100|100|user1|account1|main|qos1|",
		"|node5|COMPLETED|feature1|feature2|",
		"|srun --reservation=reservation1 --nodelist=... --partition=main,partition1\n")
	var order []string
	for line := range strings.Lines(read(t, "twin-data/associations.txt")) {
		order = append(order, strings.Join(strings.Split(line, "|")[:2], "/"))
	}
	expect(t, strings.Join(order, " "),
		"root/ account1/ account1/user1 account1/user2 account4/ account2/ account2/user3")
}

func TestFilesAboutPeopleArePrivateUnlessDisguised(t *testing.T) {
	madeUpSite(t).logIn(t)
	newTwin(t, 0, "plain.yaml")
	newTwin(t, 0, "shared.yaml", "--disguise")
	usual, err := os.Stat("plain.yaml")
	must(t, err)
	for _, name := range collect.FileNames() {
		for folder, want := range map[string]os.FileMode{"plain-data": 0o600, "shared-data": usual.Mode()} {
			if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode() != want {
				t.Errorf("%s/%s: %v, %v; want %v", folder, name, info, err, want)
			}
		}
	}
}

func TestTwinReplaysTheSameInDisguise(t *testing.T) {
	madeUpSite(t).logIn(t)
	newTwin(t, 0, "plain.yaml")
	newTwin(t, 0, "shared.yaml", "--disguise")
	jobs := replay(t, "plain.yaml")
	if len(jobs) != madeUpJobs || !slices.ContainsFunc(jobs, func(j job) bool { return j.wait(t) > 3600 }) {
		t.Fatalf("the replay has %d jobs, and should have all, some with long waits", len(jobs))
	}
	expectSameSchedule(t, jobs, replay(t, "shared.yaml"))
}

func TestEachWhatIfChangesTheWaitsOnceUncommented(t *testing.T) {
	for _, priorityType := range []string{"multifactor", "basic"} {
		t.Run(priorityType, func(t *testing.T) {
			s := madeUpSite(t)
			s.replace("scontrol config", "multifactor", priorityType)
			s.replace("scontrol config", "Share = 5000", "Share = 20") // so that it does not yet decide the order
			s.replace("scontrol nodes", "gpu:a100:4", "gpu:a100:2")    // so that jobs wait for them
			s.replace("scontrol partitions", "c[08-10]", "c08")
			maps.Copy(s.Jobs[60], job{"Timelimit": "3-00:00:00", "Elapsed": "2-12:00:00", "End": "2026-03-06T06:00:00"})
			s.logIn(t)
			newTwin(t, 0, "my twin.yaml", "--disguise")
			sweep := strings.ReplaceAll(read(t, "my twin.yaml"), "\n      #", "\n      ")
			expect(t, sweep, `1 more GPU node: {set: {platform.add_nodes: "1 like node4"}}`)
			must(t, os.WriteFile("my twin.yaml", []byte(strings.Replace(sweep, "ions: 10", "ions: 2", 1)), 0o666))
			expect(t, gridsweep(t, 0, "run", "my twin.yaml"), "8 runs")
			expect(t, gridsweep(t, 0, "why", "my twin.yaml", "200"), "two days at most")
			waits := map[string]bool{}
			for _, run := range export(t, "out/my twin", "--where", "replication=0") {
				waits[run["mean_wait"]] = true
			}
			if len(waits) != 4 {
				t.Errorf("the four cases have the mean waits %v", waits)
			}
		})
	}
}

func TestWhatCannotBeHadIsSaidInTheTerminalAndTheSweep(t *testing.T) {
	for _, c := range []struct {
		warning, absent string
		change          func(*site)
	}{
		{"The associations could not", "platform.accounts", func(s *site) { delete(s.Shows, "sacctmgr associations") }},
		{"The QOS could not", "platform.qos", func(s *site) { s.Shows["sacctmgr qos"] += "a|b\n" }},
		{"The reservations could", "slurm_reservations", func(s *site) { delete(s.Shows, "sacctmgr reservations") }},
		{"The node outages could not", "node_events", func(s *site) { delete(s.Shows, "sacctmgr events") }},
		{"Partitions name 2 nodes", "", func(s *site) { s.replace("scontrol partitions", "c[08-10]", "c[08-12]") }},
		{"The log has 1 job from partitions", "", func(s *site) { s.Jobs[50]["Partition"] = "gone" }},
		{"This Slurm does not keep SubmitLine", "", func(s *site) {
			s.Columns = slices.DeleteFunc(s.Columns, func(column string) bool { return column == "SubmitLine" })
		}},
		{"ALL THE JOBS ARE ONE USER'S", "", func(s *site) {
			s.Jobs = slices.DeleteFunc(s.Jobs, func(j job) bool { return j["User"] != "hopper" })
		}},
		{"The log has 10 jobs still waiting or running", "", func(s *site) {
			for _, j := range s.Jobs[madeUpJobs-10:] {
				j["End"], j["State"] = "Unknown", "RUNNING"
			}
		}},
	} {
		t.Run(c.warning, func(t *testing.T) {
			s := madeUpSite(t)
			c.change(s)
			s.logIn(t)
			output := newTwin(t, 0, "twin.yaml")
			expect(t, output, "Warning: "+c.warning)
			sweep := read(t, "twin.yaml")
			expect(t, sweep, "# WARNING: "+c.warning)
			if strings.Count(output, "Warning") != 1 || c.absent != "" && strings.Contains(sweep, c.absent) {
				t.Errorf("%s\n%s", output, sweep)
			}
			if len(replay(t, "twin.yaml")) == 0 {
				t.Error("no job was replayed")
			}
		})
	}
}

func TestNothingIsWrittenIfThereCanBeNoTwin(t *testing.T) {
	for _, c := range []struct {
		status  int
		message string
		change  func(*site)
	}{
		{2, "no accounting database", func(s *site) { s.replace("scontrol config", "/slurmdbd", "/none") }},
		{2, "no job that arrived from 2026-03-0", func(s *site) { s.Jobs = s.Jobs[:20] }},
		{1, "scontrol: error: Access/permission denied", func(s *site) { delete(s.Shows, "scontrol nodes") }},
		{1, "scontrol shows no partitions", func(s *site) { s.Shows["scontrol partitions"] = "No partitions\n" }},
		{1, "names no cluster", func(s *site) { s.Shows["scontrol config"] = "" }},
		{1, "Too wide of a date range", func(s *site) { s.LongestQuery = time.Second }},
	} {
		t.Run(c.message, func(t *testing.T) {
			s := madeUpSite(t)
			c.change(s)
			s.installCommands(t)
			expect(t, newTwin(t, c.status, "twin.yaml"), c.message)
			expectEmptyFolder(t)
		})
	}
}

func TestAMachineWithoutSlurmIsToldWhereToGo(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", t.TempDir())
	expect(t, newTwin(t, 2, "twin.yaml"), "scontrol: not found on PATH; run this on a login node")
}

func TestPrivateDataStopsAllButOperators(t *testing.T) {
	collect.PretendToBeOrdinary(t)
	for _, c := range []struct {
		hidden, level string
		status        int
		message       string
	}{
		{"accounts,jobs,usage", "None", 2, "PrivateData=jobs hides other users' jobs"},
		{"jobs,users", "Operator", 0, "Wrote twin-data/associations.txt"},
		{"users", "None", 0, "PrivateData=users hides them"},
		{"events", "None", 0, "PrivateData=events hides them"},
	} {
		t.Run(c.hidden, func(t *testing.T) {
			s := madeUpSite(t)
			s.replace("sacctmgr config", "none\nSlurmUser", c.hidden+"\nSlurmUser")
			s.replace("sacctmgr user", "None", c.level)
			s.logIn(t)
			expect(t, newTwin(t, c.status, "twin.yaml"), c.message)
		})
	}
}

func TestAnExistingFileStopsItBeforeSlurmIsAsked(t *testing.T) {
	calls := madeUpSite(t).logIn(t)
	must(t, os.Mkdir("twin-data", 0o777))
	must(t, os.WriteFile("twin-data/qos.txt", []byte("mine"), 0o666))
	expect(t, newTwin(t, 2, "twin.yaml"), "qos.txt: it already exists")
	if len(calls()) > 0 || read(t, "twin-data/qos.txt") != "mine" {
		t.Errorf("the file was changed, or Slurm was asked: %v", calls())
	}
}

func TestAFailureToWriteLeavesNoFile(t *testing.T) {
	madeUpSite(t).logIn(t)
	must(t, os.WriteFile("twin-data", nil, 0o666)) // in the folder's place
	newTwin(t, 1, "twin.yaml")
	must(t, os.Remove("twin-data"))
	expectEmptyFolder(t)
}

func TestADatabaseThatHangsIsGivenUp(t *testing.T) {
	s := madeUpSite(t)
	s.Hangs = true
	s.installCommands(t)
	collect.SetPatienceForJobs(t, 50*time.Millisecond)
	expect(t, newTwin(t, 1, "twin.yaml"), "sacct gave no answer within 50ms")
	expectEmptyFolder(t)
}

func TestAnInterruptionEndsTheCommandAndWritesNothing(t *testing.T) {
	s := madeUpSite(t)
	s.Hangs = true
	calls := s.installCommands(t)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && len(jobQueries(calls())) == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		interrupt()
	}()
	var output bytes.Buffer
	status := cli.Run(ctx, []string{"new", "twin", "--slurm"}, &output, &output, schedulers.All()...)
	if status != 130 {
		t.Errorf("exit status %d: %s", status, &output)
	}
	expectEmptyFolder(t)
}

func TestFlagsThatWouldDoNothingAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, gridsweep(t, 2, "new", "twin", "--disguise"), "--disguise needs --slurm")
	expect(t, gridsweep(t, 2, "new", "twin", "--slurm", "--from", "cluster"), "[from slurm]")
	expectEmptyFolder(t)
}
