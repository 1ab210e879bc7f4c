package basic

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func TestRulesPaperSectionIVADealsInTurn(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: RoundRobin(), Platform: fixture.Flat(1, 48, 1, 43, 1, 54), Set: map[string]any{"workload.jobs": 7},
	})
	fixture.Equal(t, "resources", o.Schedule.Resource, []int32{0, 1, 2, 0, 1, 2, 0})
}

func TestRoundRobinSkipsRoutersAndNarrowResources(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: RoundRobin(), Platform: fixture.Flat(0, 0, 1, 1, 4, 1),
		Workload: &model.Workload{Length: []float64{1, 1, 1, 1}, Cores: []int32{2, 2, 1, 1}},
	})
	fixture.Equal(t, "resources", o.Schedule.Resource, []int32{2, 2, 1, 2})
}

func TestFixedRejectsAJobThatDoesNotFitItsTarget(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: Fixed(), Platform: fixture.Flat(1, 1, 2, 1),
		Workload: &model.Workload{
			Length: []float64{1, 1, 1}, Cores: []int32{2, 2, 1},
			Target: model.Labels{Index: []int32{0, 1, 1}, Names: []string{"R1", "0"}},
		},
	})
	fixture.Equal(t, "states", o.Schedule.State, []model.State{model.Finished, model.Rejected, model.Finished})
	fixture.Equal(t, "resources", []int32{o.Schedule.Resource[0], o.Schedule.Resource[2]}, []int32{1, 0})
}

func TestFixedWaitsForItsTargetToComeBack(t *testing.T) {
	const jobs = 50
	o := fixture.Run(t, scenario.Trial{
		Scheduler: Fixed(), Platform: fixture.Flat(1, 1, 1, 1),
		Set: map[string]any{"grid.mean_uptime": 10, "grid.mean_downtime": 10},
		Workload: &model.Workload{
			Length: slices.Repeat([]float64{1}, jobs),
			Target: model.Labels{Index: make([]int32, jobs), Names: []string{"R1"}},
		},
	})
	if o.Value("finished") != jobs || o.Value("lost_attempts") == 0 {
		t.Errorf("%v finished after %v lost attempts", o.Value("finished"), o.Value("lost_attempts"))
	}
	fixture.Equal(t, "resources", o.Schedule.Resource, slices.Repeat([]int32{1}, jobs))
}

func TestFixedNeedsTargets(t *testing.T) {
	_, err := scenario.Trial{Scheduler: Fixed()}.Run()
	if refusal := new(model.NotApplicableError); !errors.As(err, &refusal) {
		t.Errorf("got %v, want a run that is not applicable", err)
	}
}

func TestTreePaperSection1SJF(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: SJF(), Platform: fixture.Flat(1, 1),
		Workload: &model.Workload{Length: []float64{5, 9, 3, 1}, Submit: []float64{0, 0, 0, 4}},
	})
	fixture.Equal(t, "finish times", o.Schedule.Finish, []float64{8, 18, 3, 9})
}

func TestTreePaperSection1PriorityHeuristics(t *testing.T) {
	platform := fixture.Flat(1, 1, 1, 5, 1, 2)
	for r, bandwidth := range []float64{20, 10, 30} {
		platform.Resources[r].Bandwidth = bandwidth
	}
	jobs := &model.Workload{Length: []float64{10, 10, 10, 10}}
	trial := scenario.Trial{Scheduler: OPBHATA(), Platform: platform, Workload: jobs}
	// The fourth job goes to whichever resource is idle first.
	fixture.Equal(t, "by bandwidth", fixture.Run(t, trial).Schedule.Resource, []int32{2, 0, 1, 1})
	trial.Scheduler = OPCHATA()
	fixture.Equal(t, "by speed", fixture.Run(t, trial).Schedule.Resource, []int32{1, 2, 0, 1})
}

// naiveWhenIdle sorts the queue and scans every resource for each job.
type naiveWhenIdle struct {
	jobRank, resourceRank func(*model.Grid, int) float64
	queue                 []int
}

func (n *naiveWhenIdle) Decide(g *model.Grid, events []model.Event) error {
	for _, e := range events {
		if e.Kind == model.Ready {
			n.queue = append(n.queue, e.Job)
		}
	}
	slices.SortStableFunc(n.queue, func(a, b int) int { return cmp.Compare(n.jobRank(g, a), n.jobRank(g, b)) })
	for _, job := range n.queue {
		best := -1
		for r := range g.Resources() {
			idle := g.Resource(r).Cores - g.Ledger().Outstanding(r)
			hasRoom := g.CanRun(job, r) && idle >= g.Cores(job)
			if hasRoom && (best < 0 || n.resourceRank(g, r) < n.resourceRank(g, best)) {
				best = r
			}
		}
		if best >= 0 {
			g.Send(job, best)
		} else if g.CanRunSomewhere(job) {
			break
		}
	}
	n.queue = slices.DeleteFunc(n.queue, func(job int) bool { return g.State(job) != model.Waiting })
	return nil
}

func TestIdleSchedulersAgreeWithNaiveVersions(t *testing.T) {
	for number := range 200 {
		fixture.Agree(t, fixture.Random(SJF(), number, 3), func(param.Values) model.Scheduler {
			return &naiveWhenIdle{jobRank: (*model.Grid).MI, resourceRank: noRank}
		})
		fixture.Agree(t, fixture.Random(OPCHATA(), number, 3), func(param.Values) model.Scheduler {
			slowness := func(g *model.Grid, r int) float64 { return 1 / g.Resource(r).MIPS }
			return &naiveWhenIdle{jobRank: noRank, resourceRank: slowness}
		})
	}
}
