package mapping

import (
	"errors"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func all() []model.SchedulerType {
	return []model.SchedulerType{OLB(), MET(), MCT(), MinMin(), MaxMin(), MaxStd(), Sufferage(), Duplex()}
}

func TestBenchmarkInstancesGiveTheReferenceMakespans(t *testing.T) {
	byQuantity := map[string]model.SchedulerType{
		"olb": OLB(), "met": MET(), "mct": MCT(), "minmin": MinMin(), "maxmin": MaxMin(), "maxstd": MaxStd(),
		"sufferage_single": Sufferage(), "sufferage_pass": Sufferage(),
	}
	run := fixture.Runner(t, all()...)
	for folder, instances := range map[string]int{"data/braun/": 12, "data/nesmachnow/": 4} {
		reference := fixture.Reference(t, folder)
		if len(reference) != instances {
			t.Fatalf("%s has %d instances", folder, len(reference))
		}
		for instance, want := range reference {
			file := fixture.SharedFile(t, folder+instance)
			for quantity, scheduler := range byQuantity {
				set := map[string]any{"workload.file": file, "workload.format": "etc", "scheduler.name": scheduler.Name}
				if variant, ok := strings.CutPrefix(quantity, "sufferage_"); ok {
					set["scheduler.variant"] = variant
				}
				outcome := run(scenario.Trial{Set: set})
				fixture.Near(t, instance+" "+quantity, outcome.Value("makespan"), want[quantity], 0.00051)
				fixture.Near(t, instance+" bound", outcome.Value("lower_bound")/want["lp_bound"], 1, 2e-5)
			}
		}
	}
}

// Worked by hand from the rules in section V of the heuristics paper.
func TestSectionVRulesOnFourTasks(t *testing.T) {
	etc := &model.ETC{Machines: 2, Seconds: []float64{
		3, 2,
		2, 9,
		7, 8,
		4, 7,
	}}
	w := &model.Workload{InSeconds: true, Length: []float64{2.5, 5.5, 7.5, 5.5}, ETC: etc}
	want := map[string][]int32{
		"olb": {0, 1, 0, 1}, "met": {1, 0, 0, 0}, "mct": {1, 0, 0, 1},
		"min-min": {1, 0, 1, 0}, "max-min": {1, 0, 0, 1},
		"max-std": {1, 0, 1, 0}, "sufferage": {1, 0, 1, 0}, "duplex": {1, 0, 0, 1},
	}
	for _, s := range all() {
		outcome := fixture.Run(t, scenario.Trial{Scheduler: s, Workload: w})
		fixture.Equal(t, s.Name, outcome.Schedule.Resource, want[s.Name])
	}
}

func TestAnIntervalGathersArrivalsIntoOneBatch(t *testing.T) {
	trial := scenario.Trial{
		Scheduler: MinMin(), Platform: fixture.Flat(1, 1),
		Workload: &model.Workload{Length: []float64{30, 20, 10}, Submit: []float64{1, 2, 3}},
	}
	fixture.Equal(t, "at once", fixture.Run(t, trial).Schedule.Start, []float64{1, 31, 51})
	trial.Set = map[string]any{"scheduler.interval": 5}
	fixture.Equal(t, "in batches at 1 and 6", fixture.Run(t, trial).Schedule.Start, []float64{1, 41, 31})
}

func TestNoRunBeatsTheLowerBound(t *testing.T) {
	for number := range trials {
		trial := fixture.Varied(all()[number%len(all())], number)
		policies := model.Policies()
		trial.Set["scheduler.interval"] = number % 3
		trial.Set["network.model"] = []string{"fair", "none"}[number/8%2]
		for r := range trial.Platform.Resources {
			trial.Platform.Resources[r].Policy = policies[number%len(policies)]
		}
		outcome, err := trial.Run()
		if errors.As(err, new(*model.NotApplicableError)) {
			continue
		}
		if err != nil {
			t.Fatalf("trial %d: %v", number, err)
		}
		if gap := outcome.Value("gap"); gap < 0 {
			t.Errorf("trial %d, %s: the gap is %v", number, policies[number%len(policies)], gap)
		}
	}
}
