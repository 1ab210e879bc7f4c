package slurm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/schedulers"
)

// limitAll returns the association that every job is below, with no limit yet.
func limitAll(s *site.Site) *site.Association {
	s.EnforcesLimits, s.Associations = true, []site.Association{{
		Account: "root", Parent: -1, Group: site.NoLimits(), PerUser: site.NoLimits(), PerJob: site.NoJobLimits(),
	}}
	return &s.Associations[0]
}

func wantStarts(t *testing.T, m *nodes.Machine, s *site.Site, w *model.Workload, want ...float64) *model.Schedule {
	t.Helper()
	got := replay(t, model.Slurm, m, s, w).Schedule
	starts := slices.Clone(got.Start)
	for job, state := range got.State {
		if state == model.Rejected {
			starts[job] = rejected
		}
	}
	if !slices.Equal(starts, want) {
		t.Errorf("the starts are %v, want %v", starts, want)
	}
	return got
}

const rejected = -1

func TestAJobIsPreemptedOnceItsExemptionEnds(t *testing.T) {
	m, s := twoNodes()
	s.Preemption = site.Preemption{By: site.ByPartition, Mode: site.Cancel, ExemptTime: 600}
	urgent := nodes.Request{Cores: 8, Partition: "urgent"}
	wantStarts(t, m, s, workloadOf(testJob{0, 9000, 9000, cores(8)}, testJob{10, 5, 5, urgent}), 0, 600)
}

func TestAJobStartsOnceEnoughRunMinutesHavePassed(t *testing.T) {
	m, s := twoNodes()
	limitAll(s).Group.RunMinutes.Cores = 150
	w := workloadOf(testJob{0, 6000, 6000, cores(1)}, testJob{0, 6000, 6000, cores(1)})
	got := wantStarts(t, m, s, w, 0, 3000)
	if waited := got.Explanation.Waits[1]; waited != (model.ByCause{model.UsageLimit: 3000}) {
		t.Errorf("the causes are %v", waited)
	}
}

func TestAJobIsNotSpreadOverMoreNodesThanALimitAllows(t *testing.T) {
	for name, limit := range map[string]func(*site.Site, int){
		"MaxNodes": func(s *site.Site, most int) { s.Partitions[0].MaxNodes = most },
		"MaxTRES":  func(s *site.Site, most int) { limitAll(s).PerJob.TRES.Nodes = float64(most) },
		"GrpTRES":  func(s *site.Site, most int) { limitAll(s).Group.TRES.Nodes = float64(most) },
	} {
		t.Run(name, func(t *testing.T) {
			two, s := twoNodes()
			all := []int32{0, 1, 2, 3}
			m := nodes.NewMachine(slices.Repeat(two.Nodes, 2),
				[]nodes.Partition{{Name: "main", Nodes: all, IsDefault: true}, {Name: "urgent", Nodes: all}})
			// This leaves one core of each node.
			blocker := testJob{0, 100, 100, nodes.Request{Cores: 12, Nodes: 4, Partition: "urgent"}}
			tooWide := testJob{1, 10, 10, nodes.Request{Cores: 3, Nodes: 3}}
			for most := 1; most <= 2; most++ {
				w := workloadOf(blocker, testJob{1, 10, 10, cores(4)}, tooWide)
				limit(s, most)
				// The first job's QOS lifts the association's limits.
				free := site.QOS{Name: "free", Group: site.NoLimits(), PerUser: site.NoLimits()}
				free.PerAccount, free.PerJob = site.NoLimits(), site.NoJobLimits()
				free.Group.TRES.Nodes, free.PerJob.TRES.Nodes = 9, 9
				s.QOS, w.QOS = []site.QOS{free}, model.Labels{Names: []string{"free"}, Index: []int32{0, -1, -1}}
				wantStarts(t, m, s, w, 0, 100, rejected)
			}
		})
	}
}

// smallAndLarge has a node of 4 cores, which is used first, and one of 8.
func smallAndLarge() (*nodes.Machine, *site.Site) {
	two, s := twoNodes()
	both := []nodes.Node{{Amount: nodes.Amount{Cores: 4}}, {Amount: nodes.Amount{Cores: 8}, Weight: 1}}
	return nodes.NewMachine(both, two.Partitions), s
}

func TestAJobTakesALargerNodeToKeepWithinMaxNodes(t *testing.T) {
	m, s := smallAndLarge()
	s.Partitions[0].MaxNodes = 1
	wantStarts(t, m, s, workloadOf(testJob{0, 10, 10, cores(8)}), 0)
}

func TestAnExclusiveJobWaitsForANodeWithinItsLimit(t *testing.T) {
	m, s := smallAndLarge()
	limitAll(s).PerJob.TRES.Cores = 4
	job := testJob{0, 10, 10, nodes.Request{Cores: 1, Exclusive: true}}
	wantStarts(t, m, s, workloadOf(job, job), 0, 10)
}

func TestAJobIsRejectedIfTheNodesThatAreLeftPassALimit(t *testing.T) {
	m, s := smallAndLarge()
	limitAll(s).Group.TRES.Cores = 4
	s.Outages = []site.Outage{{End: math.Inf(1), Nodes: []int32{0}}}
	wantStarts(t, m, s, workloadOf(testJob{0, 10, 10, nodes.Request{Cores: 1, Exclusive: true}}), rejected)
}

func TestQOSThatMayPreemptEachOtherDoNotForEver(t *testing.T) {
	m, s := twoNodes()
	s.Preemption.By, s.Preemption.Mode = site.ByQOS, site.Requeue
	s.QOS = []site.QOS{{Name: "a", Preempts: []string{"a", "b"}}, {Name: "b", Preempts: []string{"a"}}}
	w := workloadOf(testJob{0, 500, 500, cores(8)}, testJob{10, 500, 500, cores(8)}, testJob{20, 500, 500, cores(8)})
	w.QOS = model.Labels{Names: []string{"a", "b"}, Index: []int32{1, 0, 0}}
	wantStarts(t, m, s, w, 1010, 10, 510)
}

func TestOutagesOfAnEmptyMachineExplainItsIdleCores(t *testing.T) {
	m, s := twoNodes()
	s.Outages = []site.Outage{{Start: 5, End: 20, Nodes: []int32{0}}, {Start: 50, End: 60, Nodes: []int32{0, 1}}}
	got := wantStarts(t, m, s, workloadOf(testJob{0, 10, 10, cores(8)}, testJob{100, 10, 10, cores(8)}), 0, 100)
	want := model.ByCause{model.NodeOutage: 4*10 + 8*10, model.NoDemand: 8*90 - 120}
	if got.Explanation.Idle != want {
		t.Errorf("got %v, want %v", got.Explanation.Idle, want)
	}
}

func TestPrioritiesThatCannotChangeCostNoEvents(t *testing.T) {
	m, s := twoNodes()
	s.Priority.Multifactor = true
	wantStarts(t, m, s, workloadOf(testJob{0, 1e12, 1e12, cores(8)}, testJob{0, 10, 10, cores(8)}), 0, 1e12)
}

func TestJobsAreRejectedWhoseNodesAreReservedForEver(t *testing.T) {
	m, s := twoNodes()
	s.Reservations = []site.Reservation{{Name: "own", Start: 50, End: math.Inf(1), Nodes: []int32{0}}}
	s.Outages = []site.Outage{{Start: 90, End: math.Inf(1), Nodes: []int32{0}}}
	w := workloadOf(testJob{0, 10, 60, cores(8)}, testJob{0, 10, 60, cores(4)},
		testJob{60, 10, 10, cores(4)}, testJob{95, 10, 10, cores(4)})
	w.Reservation = model.Labels{Names: []string{"own"}, Index: []int32{-1, -1, 0, 0}}
	wantStarts(t, m, s, w, rejected, 0, 60, rejected)
}

func TestASchedIntervalOfZeroIsAPassAtEveryTick(t *testing.T) {
	m, s := twoNodes()
	s.Scheduler = site.Scheduler{MaxStarts: 1}
	job := testJob{0, 100, 100, cores(1)}
	wantStarts(t, m, s, workloadOf(job, job, job), 0, 1, 2)
}

func TestReservationsAreOnTheClockOfJobsWithoutDates(t *testing.T) {
	m, s := twoNodes()
	s.Reservations = []site.Reservation{{Start: 4990, End: 5100, Nodes: []int32{0, 1}}}
	w := workloadOf(testJob{0, 10, 60, cores(8)})
	w.Origin = 5000 // as a file whose first job is submitted then
	wantStarts(t, m, s, w, 5100)
}

func TestCausesOfManyUnlikeJobsAreSampled(t *testing.T) {
	_, s := twoNodes()
	s.Partitions = nil
	m := nodes.NewMachine([]nodes.Node{{Amount: nodes.Amount{Cores: 4, Memory: 4000}}}, nil)
	var jobs []testJob
	for i := range int64(900) {
		jobs = append(jobs, testJob{0, 10, 10, nodes.Request{Cores: 1, Memory: 3000 + i}})
	}
	got := replay(t, model.Slurm, m, s, workloadOf(jobs...)).Schedule
	for job, waited := range got.Explanation.Waits {
		if want := (model.ByCause{model.LackOfMemory: 10 * float64(job)}); waited != want {
			t.Fatalf("job %d waited for %v, want %v", job, waited, want)
		}
	}
	if want := (model.ByCause{model.LackOfMemory: 3 * 8990, model.NoDemand: 3 * 10}); got.Explanation.Idle != want {
		t.Errorf("the idle cores are %v, want %v", got.Explanation.Idle, want)
	}
}

func TestTheWaitsOfCopiesAreNotAddedUp(t *testing.T) {
	m, s := twoNodes()
	platform := new(model.Platform)
	for _, name := range []string{"north", "south"} {
		platform.Resources = append(platform.Resources, model.Resource{
			Name: name, Cores: m.Cores(), MIPS: 1, Policy: model.Slurm, Parent: model.AtBroker, Nodes: m, Slurm: s,
		})
	}
	all := schedulers.All()
	redundant := all[slices.IndexFunc(all, func(s model.SchedulerType) bool { return s.Name == "redundant" })]
	job := testJob{0, 100, 100, cores(8)}
	got, err := scenario.Trial{Scheduler: redundant, Workload: workloadOf(job, job, job), Platform: platform}.Run()
	if err != nil {
		t.Fatal(err)
	}
	start, waited := got.Schedule.Start[2], got.Schedule.Explanation.Waits[2]
	if start < 100 || waited[model.LackOfCores]+waited[model.NextPass] != start {
		t.Errorf("the last job starts at %v, and the causes are %v", start, waited)
	}
}

func TestAJobLeavesAReservationWhoseLastPeriodIsTooSmall(t *testing.T) {
	m, s := twoNodes()
	s.Reservations = []site.Reservation{
		{Name: "own", End: 50, Nodes: []int32{0}}, {Name: "own", Start: 20, End: math.Inf(1)},
	}
	job := testJob{0, 100, 100, cores(4)}
	w := workloadOf(job, job)
	w.Reservation = model.Labels{Names: []string{"own"}, Index: []int32{0, 0}}
	wantStarts(t, m, s, w, 0, 50)
}

func TestALoggedJobWithoutALimitOutlivesTheDefault(t *testing.T) {
	m, s := twoNodes()
	s.Partitions[0].DefaultTime, s.Partitions[0].MaxTime = 60, 120
	w := workloadOf(testJob{0, 100, 0, cores(1)}, testJob{0, 200, 0, cores(1)})
	w.Trace = &model.Trace{}
	for _, w.UnixTime = range []float64{1e9, 0} {
		if got := wantStarts(t, m, s, w, 0, 0); got.End[0] != 100 || got.End[1] != 120 {
			t.Errorf("from the date %v the jobs end at %v, want 100 and 120", w.UnixTime, got.End)
		}
	}
}
