package grouping

import (
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func TestSection71FirstRowOfTable1(t *testing.T) {
	platform := fixture.Flat(2, 10, 2, 12, 3, 13)
	for r := range platform.Resources {
		platform.Resources[r].Policy = model.GridSimTime
		platform.Resources[r].Price = float64(100 * (r + 1))
	}
	o := fixture.Run(t, scenario.Trial{Scheduler: Grouping(), Platform: platform, Set: map[string]any{
		"workload.jobs": 100, "workload.mean_mi": 10, "workload.deviation": 0.1, "workload.java_seed": 1062348,
		"network.model": model.Serial, "network.bandwidth": 500, "platform.overhead": 4, "simulator.start": 1.362,
		"scheduler.granularity": 10, "scheduler.bundle_bytes": 1000,
	}})
	sizes, _ := fixture.Details(o, param.PerBundle, "jobs")
	fixture.Equal(t, "group sizes", sizes, []float64{21, 25, 39, 15})
	fixture.Near(t, "total time", o.Value("total_time"), 54.25, 0.005)
	fixture.Near(t, "cost", o.Value("cost"), 16935.6, 0.05)
}

// The cost is that of a reference model of the paper's listing, which subtracts the job that it hands back.
func TestABundleOfOneKeepsTheLengthThatWasAddedUp(t *testing.T) {
	platform := fixture.Flat(2, 10, 2, 12, 3, 13, 8, 15)
	for r, price := range []float64{100, 200, 300, 210} {
		platform.Resources[r].Price, platform.Resources[r].Policy = price, model.GridSimTime
	}
	o := fixture.Run(t, scenario.Trial{Scheduler: Grouping(), Platform: platform, Set: map[string]any{
		"workload.jobs": 37, "workload.mean_mi": 170, "workload.deviation": 0.25, "workload.java_seed": 1062348,
		"workload.in_bytes": 500, "workload.out_bytes": 500, "workload.bytes_deviation": 0.1,
		"network.model": model.Serial, "network.bandwidth": 500, "simulator.start": 1.59,
		"scheduler.granularity": 7, "scheduler.bundle_bytes": 1000,
	}})
	fixture.Near(t, "cost", o.Value("cost"), 95647.63, 0.005)
}

func TestTheDetailsPerBundleCanHaveEveryJob(t *testing.T) {
	// Jobs of 20 MI go to the first resource singly, and to the second in threes or singly.
	for granularity, want := range map[float64][]float64{1: {3, 3, 1, 1, 1}, 0.1: {1, 1, 1, 1, 1, 1, 1, 1, 1}} {
		platform := fixture.Flat(1, 10, 1, 50)
		o := fixture.Run(t, scenario.Trial{Scheduler: Grouping(), Platform: platform, Set: map[string]any{
			"workload.jobs": 9, "workload.mean_mi": 20, "scheduler.granularity": granularity,
			scenario.LoneJobsKey: true,
		}})
		sizes, _ := fixture.Details(o, param.PerBundle, "jobs")
		fixture.Equal(t, "group sizes", sizes, want)
	}
}

func TestGroupsOfOneCountTowardsTheMemoryLimit(t *testing.T) {
	for _, listed := range []bool{true, false} {
		_, err := scenario.Trial{Scheduler: Grouping(), Set: map[string]any{
			"workload.jobs": 20_000, "scheduler.granularity": 0.1, scenario.LoneJobsKey: listed,
			"simulator.max_memory": 20e6,
		}}.Run()
		if stopped := err != nil && strings.Contains(err.Error(), "recorded bundles"); stopped != listed {
			t.Errorf("with them listed (%v), the error is %v", listed, err)
		}
	}
}

func TestSection73CountsTheFirstRoundOneTooLow(t *testing.T) {
	for _, c := range []struct{ jobs, assigned, printed float64 }{{5, 5, 5}, {6, 6, 6}, {7, 6, 5}} {
		platform := fixture.Flat(1, 2, 2, 2)
		o := fixture.Run(t, scenario.Trial{Scheduler: Grouping(), Platform: platform, Set: map[string]any{
			"workload.jobs": int(c.jobs), "workload.mean_mi": 10, "scheduler.slack": 0,
		}})
		capacities, _ := fixture.Details(o, param.PerResource, "capacity_mi")
		fixture.Equal(t, "capacities", capacities, []float64{20, 40})
		got := []float64{o.Value("first_round_jobs"), o.Value("first_round_jobs_as_printed")}
		fixture.Equal(t, "first round", got, []float64{c.assigned, c.printed})
	}
}

// naiveGroups follows steps 3 to 18 of section 6.4, and returns each job's group.
func naiveGroups(lengths, capacities []float64, slack float64) (groups []int) {
	for group, next := 0, 0; next < len(lengths); group++ {
		capacity, total := capacities[group%len(capacities)], 0.0
		if capacity <= lengths[next] {
			groups = append(groups, group)
			next = next + 1
			continue
		}
		for total <= capacity && next < len(lengths) {
			total += lengths[next]
			groups = append(groups, group)
			next = next + 1
		}
		if total-capacity > slack {
			groups, next = groups[:next-1], next-1
		}
	}
	return groups
}

func TestSection64AgreesWithTheNaiveVersion(t *testing.T) {
	stream := random.Seed{}.Stream("grouping")
	for range 200 {
		lengths := make([]float64, 1+stream.Int(80))
		slack := float64(stream.Int(30))
		bundle := stream.Int(2) == 0
		for job := range lengths {
			lengths[job] = float64(5 * stream.Int(12))
		}
		o := fixture.Run(t, scenario.Trial{
			Scheduler: Grouping(), Platform: fixture.Flat(1, 3, 4, 5, 2, 4), Workload: &model.Workload{Length: lengths},
			Set: map[string]any{"scheduler.slack": slack, "scheduler.bundle": bundle},
		})
		groups, resources := naiveGroups(lengths, []float64{30, 200, 80}, slack), []int32{}
		for _, group := range groups {
			resources = append(resources, int32(group%3))
		}
		fixture.Equal(t, "resources", o.Schedule.Resource, resources)
		messages := len(lengths)
		if bundle {
			messages = groups[len(groups)-1] + 1
		}
		fixture.Near(t, "dispatches", o.Value("dispatches"), float64(messages), 0)
	}
}

func TestAStreamIsSpreadOrCollected(t *testing.T) {
	trial := scenario.Trial{
		Scheduler: Grouping(), Platform: fixture.Flat(1, 10, 1, 10),
		Workload: &model.Workload{Length: []float64{1, 1, 1, 1}, Submit: []float64{1, 2, 3, 5}},
	}
	fixture.Equal(t, "at once", fixture.Run(t, trial).Schedule.Resource, []int32{0, 1, 0, 1})
	trial.Set = map[string]any{"scheduler.interval": 5}
	fixture.Equal(t, "every 5 s from the first", fixture.Run(t, trial).Schedule.Resource, []int32{0, 1, 1, 1})
}

func TestAParallelJobTravelsAlone(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: Grouping(), Platform: fixture.Flat(2, 10, 1, 10),
		Workload: &model.Workload{Length: []float64{1, 1, 1, 1, 1}, Cores: []int32{1, 1, 2, 1, 1}},
	})
	fixture.Equal(t, "bundles", o.Schedule.Bundle, []int32{0, 0, -1, 1, 1})
	fixture.Equal(t, "resources", o.Schedule.Resource, []int32{0, 0, 0, 1, 1})
}
