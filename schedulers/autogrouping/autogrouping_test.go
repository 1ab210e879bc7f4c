package autogrouping

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func TestBeatsTheBestGranularityOfTables3To7(t *testing.T) {
	saved := 0.0
	for jobs := 100; jobs <= 1000; jobs += 100 {
		total := fixture.Run(t, paperTrial(jobs)).Value("total_time")
		paper := bestGrouping(t, paperTrial(jobs), []float64{5, 10, 15, 20, 25}, []float64{0})
		t.Logf("%4d jobs: %6.2f s against %6.2f s", jobs, total, paper)
		saved += (1 - total/paper) / 10
		if total >= paper {
			t.Errorf("%d jobs take %v s, and %v s with the best granularity", jobs, total, paper)
		}
	}
	t.Logf("mean saving %.1f%%", 100*saved)
	if saved < 0.3 {
		t.Errorf("the mean saving is %v", saved)
	}
}

func TestRarelyLosesToAGranularitySweep(t *testing.T) {
	const trials = 20
	for _, f := range families()[:2] {
		losses := 0
		for number := range trials {
			if f.ratio(t, number, 4) > 1+1e-9 {
				losses++
			}
		}
		if losses > trials/20 {
			t.Errorf("%s: worse than the best granularity in %d of %d trials", f.name, losses, trials)
		}
	}
}

// bag is a trial of jobs of 1 MI on one resource of 1 MIPS cores.
func bag(jobs, cores int, set map[string]any) scenario.Trial {
	set["workload.jobs"], set["workload.mean_mi"] = jobs, 1
	return scenario.Trial{Scheduler: AutoGrouping(), Platform: fixture.Flat(cores, 1), Set: set}
}

func TestEqualJobsOnEqualCoresGetTheBestNumberOfBundles(t *testing.T) {
	const cores = 64
	for _, jobs := range []int{1, 2, 7, 100, 1000, 10_000} {
		for _, overhead := range []float64{0, 0.3, 2, 50, 1e6} {
			want := never
			for bundles := 1; bundles <= cores; bundles++ {
				want = min(want, math.Ceil(float64(jobs)/float64(bundles))+overhead*float64(bundles))
			}
			got := fixture.Run(t, bag(jobs, cores, map[string]any{"platform.overhead": overhead})).Value("total_time")
			fixture.Near(t, fmt.Sprint(jobs, " jobs, overhead ", overhead), got, want, want/500)
		}
	}
}

func TestTransfersOverlapComputingUnderEveryPolicyAndNetwork(t *testing.T) {
	// The input takes 1000 s in all, and so does the computing.
	for _, policy := range model.Policies() {
		for _, network := range []string{model.Fair, model.Serial} {
			trial := bag(2000, 2, map[string]any{
				"workload.in_bytes": 1, "network.bandwidth": 2, "network.model": network, "platform.overhead": 1,
			})
			trial.Platform.Resources[0].Policy = policy
			if total := fixture.Run(t, trial).Value("total_time"); total > 1120 {
				t.Errorf("%s, %s: the total time is %v", policy, network, total)
			}
		}
	}
}

func TestAStreamIsBundledByTheSquareRootRule(t *testing.T) {
	// Bundles of b jobs cost 10,000/b s of overhead and a tail of b s: at best 200 s.
	set := map[string]any{"workload.gap": 1, "workload.arrivals": "fixed", "platform.overhead": 1}
	outcome := fixture.Run(t, bag(10_000, 4, set))
	if extra := outcome.Value("total_time") - 9999; extra > 200 {
		t.Errorf("the total time ends %v s after the last arrival, with %v dispatches",
			extra, outcome.Value("dispatches"))
	}
}

func TestTheJobsOfAFailedResourceAreSpreadOverTheOthers(t *testing.T) {
	trial := bag(4000, 1, map[string]any{
		"platform.overhead": 0.01,
		"grid.changes":      input.Memory("changes.csv", []byte("time,resource,event\n100,R0,fail\n")),
	})
	trial.Platform = fixture.Flat(1, 1, 1, 1, 1, 1, 1, 1)
	outcome := fixture.Run(t, trial)
	fixture.Near(t, "finished", outcome.Value("finished"), 4000, 0)
	fixture.Near(t, "makespan", outcome.Value("makespan"), 100+3600/3, 40)
}

func TestEveryJobEndsWhateverTheRun(t *testing.T) {
	ran := 0
	for number := range 1500 {
		trial := fixture.Varied(AutoGrouping(), number)
		trial.Workload.Cores = nil
		trial.Set["platform.overhead"] = number % 3
		trial.Set["network.model"] = []string{"fair", "serial", "delay", "none"}[number%4]
		for r := range trial.Platform.Resources {
			trial.Platform.Resources[r].Policy = model.Policies()[(number+r)%len(model.Policies())]
		}
		var unsuited *model.NotApplicableError
		if _, err := trial.Run(); err == nil {
			ran++
		} else if !errors.As(err, &unsuited) {
			t.Fatalf("trial %d: %v", number, err)
		}
	}
	if ran < 300 {
		t.Errorf("only %d trials applied", ran)
	}
}

// Jobs that fit different resources do not compete, so each kind takes as long as it would alone.
func TestKindsOfJobAreBundledOnTheirOwnResources(t *testing.T) {
	const jobs, cores = 400, 8
	alone := fixture.Run(t, bag(jobs, cores, map[string]any{"workload.deviation": 0, "platform.overhead": 0.5}))
	w := &model.Workload{Arch: model.Labels{Names: []string{"x86", "arm"}}}
	for job := range int32(2 * jobs) {
		w.Length, w.Arch.Index = append(w.Length, 1), append(w.Arch.Index, job%2)
	}
	p := fixture.Flat(cores, 1, cores, 1)
	p.Resources[0].Arch, p.Resources[1].Arch = "arm", "x86"
	set := map[string]any{"platform.overhead": 0.5}
	both := fixture.Run(t, scenario.Trial{Scheduler: AutoGrouping(), Workload: w, Platform: p, Set: set})
	makespan := alone.Value("makespan")
	overhead := alone.Value("total_time") - makespan
	if both.Value("makespan") != makespan || both.Value("total_time") != makespan+2*overhead {
		t.Errorf("both kinds take %v s, and %v s with overhead; one takes %v s and %v s more",
			both.Value("makespan"), both.Value("total_time"), makespan, overhead)
	}
}
