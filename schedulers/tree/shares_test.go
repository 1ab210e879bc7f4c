package tree

import (
	"maps"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/brokers"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func withShares(settings ...map[string]any) map[string]any {
	set := map[string]any{"scheduler.shares": true, "scheduler.granularity": 5}
	for _, more := range settings {
		maps.Copy(set, more)
	}
	return set
}

// sevenNodes takes 11 of its 1,100 jobs a second: 1, 2, 2, 1, 1, 2 and 2 on its nodes.
func sevenNodes(set map[string]any) scenario.Trial {
	p := fixture.Flat(1, 100, 1, 200, 1, 300, 1, 200, 1, 100, 1, 200, 1, 400)
	for r, megabytes := range []float64{0, 8, 2, 4, 5, 4, 2} {
		p.Resources[r].Bandwidth = megabytes * 1e6
	}
	const jobs = 1100
	return scenario.Trial{
		Scheduler: PushPull(), Set: withShares(set), Platform: withParents(p, model.AtBroker, 0, 0, 1, 1, 4, 4),
		Workload: &model.Workload{
			Length: slices.Repeat([]float64{100}, jobs), InBytes: slices.Repeat([]float64{1e6}, jobs),
		},
	}
}

func jobsOnEachNode(o *scenario.Outcome) []int {
	jobs := make([]int, len(o.Platform.Resources))
	for _, r := range o.Schedule.Resource {
		jobs[r]++
	}
	return jobs
}

func TestSharesEndOnePeriodAfterTheSteadyMakespan(t *testing.T) {
	o := fixture.Run(t, sevenNodes(nil))
	fixture.Equal(t, "jobs", jobsOnEachNode(o), []int{100, 200, 200, 100, 100, 200, 200})
	fixture.Near(t, "makespan", o.Value("makespan"), 105, 0.05)
	fixture.Near(t, "bundles", o.Value("dispatches"), 140, 0)
}

func TestLinksLimitNoShareIfGroupsHaveAFixedSize(t *testing.T) {
	trial := sevenNodes(map[string]any{"scheduler.bundle_bytes": 1000})
	trial.Workload.Length, trial.Workload.InBytes = trial.Workload.Length[:150], trial.Workload.InBytes[:150]
	fixture.Equal(t, "jobs", jobsOnEachNode(fixture.Run(t, trial)), []int{10, 20, 30, 20, 10, 20, 40})
}

func TestSharesArePlannedAgainWhenAMasterFails(t *testing.T) {
	changes := input.Memory("changes.csv", []byte("time,resource,event\n50,R4,fail\n"))
	o := fixture.Run(t, sevenNodes(map[string]any{"grid.changes": changes}))
	// The rate falls to 7, so no schedule ends before 50 + 550/7 s.
	fixture.Near(t, "makespan", o.Value("makespan"), 138.5, 0.5)
	fixture.Near(t, "finished", o.Value("finished"), 1100, 0)
}

func TestSharesAreDealtInOrderOfDueTime(t *testing.T) {
	deadlines := slices.Repeat([]float64{110, 60}, 550)
	late := func(told []float64) (count int) {
		trial := sevenNodes(nil)
		trial.Workload.Deadline = told
		for job, finish := range fixture.Run(t, trial).Schedule.Finish {
			if finish > deadlines[job] {
				count++
			}
		}
		return count
	}
	fixture.Equal(t, "late in file order and in due order", []int{late(nil), late(deadlines)}, []int{250, 0})
}

func TestMastersForwardTheSameShares(t *testing.T) {
	o := fixture.Run(t, sevenNodes(map[string]any{brokers.LayoutKey: brokers.Tree}))
	fixture.Equal(t, "jobs on the root's own core and its leaf",
		[]int{jobsOnEachNode(o)[0], jobsOnEachNode(o)[2]}, []int{100, 200})
	// Each of the three levels may hold the work back by a period; a separate program took 112.5 s.
	if makespan := o.Value("makespan"); makespan <= 105 || makespan > 112.5 {
		t.Errorf("the makespan is %v", makespan)
	}
	fixture.Near(t, "messages to the two lower masters in 20 periods", o.Value("forwards"), 40, 0)
}

func onRandomTree(layout string, bytes float64) scenario.Trial {
	return scenario.Trial{
		Scheduler: PushPull(), Set: withShares(map[string]any{
			"workload.jobs": 10_000, "workload.mean_mi": 1000, "workload.deviation": 0.5, "workload.in_bytes": bytes,
			"platform.kind": "tree", "platform.resources": 15, "platform.max_cores": 4,
			"platform.min_mips": 100, "platform.max_mips": 1000, "platform.min_bandwidth": 1e6,
			"platform.max_bandwidth": 1e7, "platform.min_latency": 0.01, "platform.max_latency": 0.01,
			brokers.LayoutKey: layout,
		}),
	}
}

func TestSharesComeNearTheSteadyMakespanOnRandomTrees(t *testing.T) {
	const trees = 30
	for _, layout := range []string{brokers.One, brokers.Tree} {
		for _, bytes := range []float64{1e4, 1e6, 1e7} {
			mean, worst := 0.0, 0.0
			for o := range fixture.Replicate(t, onRandomTree(layout, bytes), trees) {
				ratio := o.Value("makespan") / o.Value("steady_makespan")
				mean, worst = mean+ratio/trees, max(worst, ratio)
			}
			t.Logf("layout %s, %g bytes: mean %.3f, worst %.3f", layout, bytes, mean, worst)
			if !(mean <= 1.04 && worst <= 1.10) {
				t.Error("the mean should be within 1.04, and the worst within 1.10")
			}
		}
	}
}

func TestSharesConform(t *testing.T) {
	conformance.Test(t, PushPull(), withShares())
	conformance.Test(t, PushPull(), withShares(map[string]any{"scheduler.interval": 7, "scheduler.bundle": false}))
}

func TestAnUrgentJobOvertakesThoseThatAreDealtButUnsent(t *testing.T) {
	// The slow node's first job ends at 100 s, so by then 100 jobs are dealt to the fast one.
	w := &model.Workload{
		Length: slices.Repeat([]float64{100}, 201), Submit: make([]float64, 201), Deadline: make([]float64, 201),
	}
	w.Submit[200], w.Deadline[200] = 7, 10
	o := fixture.Run(t, scenario.Trial{
		Scheduler: PushPull(), Set: withShares(), Platform: fixture.Flat(1, 100, 1, 1), Workload: w,
	})
	fixture.Near(t, "its start, in the next period", o.Schedule.Start[200], 10, 1e-9)
}

func TestALightStreamGoesAtOnceToTheFastestIdleLane(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: PushPull(), Set: withShares(), Platform: fixture.Flat(1, 10, 1, 15),
		Workload: &model.Workload{Length: []float64{30, 30, 30, 30}, Submit: []float64{0, 0.5, 21, 33}},
	})
	fixture.Equal(t, "resources", o.Schedule.Resource, []int32{1, 0, 1, 1})
	fixture.Equal(t, "starts", o.Schedule.Start, []float64{0, 0.5, 21, 33})
}

func TestANodeWithoutAShareGetsOnlyTheJobsThatNoOtherFits(t *testing.T) {
	trial := sevenNodes(map[string]any{"network.model": model.Serial}) // the channel is full before R2's turn
	trial.Platform.Resources[2].Cores = 2
	trial.Workload.Cores = slices.Repeat([]int32{1}, 1100)
	trial.Workload.Cores[500] = 2
	fixture.Equal(t, "jobs on it", jobsOnEachNode(fixture.Run(t, trial))[2:3], []int{1})
}

func TestSharesGiveUpNoJobOfAnyKind(t *testing.T) {
	for number := range 300 {
		trial := fixture.Varied(PushPull(), number)
		trial.Set = withShares(trial.Set, map[string]any{"launcher.max_attempts": 1000})
		trial.Set["scheduler.granularity"] = []float64{1e-300, 0.1, 5, 1e15}[number%4]
		if o := fixture.Run(t, trial); o.EndReason != "" || o.Value("finished")+o.Value("killed") == 0 {
			t.Fatalf("trial %d: %v jobs finished; %s", number, o.Value("finished"), o.EndReason)
		}
	}
}

func TestALaneThatNoJobFitsDoesNotHaveAllJobsDealtInEachPlan(t *testing.T) {
	const jobs = 5000
	var s *sharer
	watched := PushPull()
	watched.New = func(p param.Values) model.Scheduler {
		s = newSharer(p)
		return s
	}
	o := fixture.Run(t, scenario.Trial{
		Scheduler: watched, Platform: fixture.Flat(1, 10, 4, 10, 4, 10),
		Set:      withShares(map[string]any{"grid.mean_uptime": 300, "grid.mean_downtime": 10}),
		Workload: &model.Workload{Length: slices.Repeat([]float64{100}, jobs), Cores: slices.Repeat([]int32{2}, jobs)},
	})
	fixture.Near(t, "finished", o.Value("finished"), jobs, 0)
	if s.bundles > 2*aheadPerSent*jobs {
		t.Errorf("%d bundles were planned for %d jobs", s.bundles, jobs)
	}
	fixture.Near(t, "makespan over that of four jobs at a time", o.Value("makespan")/(jobs*10/4), 1.05, 0.05)
}
