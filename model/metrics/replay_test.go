package metrics

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// replayedRun is smallRun, whose jobs wait 0, 80 and 40 s, with a log in which they waited 10, 40 and 100 s.
func replayedRun() Run {
	run := smallRun()
	run.Workload.RecordedWait = []float64{10, 40, 100, 7}
	return run
}

// runOnNodes puts that on two nodes of one core and 100 bytes, of which the second has two GPUs.
func runOnNodes() Run {
	run := replayedRun()
	run.Platform.Resources[0].Nodes = nodes.NewMachine(
		[]nodes.Node{
			{Name: "a", Amount: nodes.Amount{Cores: 1, Memory: 100}},
			{Name: "b", Amount: nodes.Amount{Cores: 1, Memory: 100, GPUs: 2}},
		},
		[]nodes.Partition{{Name: "gpu", Nodes: []int32{1}}, {Name: "all", Nodes: []int32{0, 1}, IsDefault: true}})
	run.Workload.Requests = model.Requests{
		Index:    []int32{0, 1, 2, 3},
		Distinct: []nodes.Request{{}, {Partition: "GPU"}, {Partition: "all"}, {Partition: "gpu,all"}},
	}
	run.Workload.Account = model.Labels{Index: []int32{0, 0, -1, 0}, Names: []string{"physics"}}
	return run
}

func expectDetails(t *testing.T, details []model.Detail, scope param.Scope, want map[string]float64) {
	t.Helper()
	for key, value := range want {
		got := math.NaN()
		for _, d := range details {
			if d.Scope == scope && d.Name+": "+d.Metric == key {
				got = d.Value
			}
		}
		if !near(got, value) {
			t.Errorf("%s %s is %v, want %v", scope, key, got, value)
		}
	}
}

func TestAReplayIsMeasuredOverTheJobsThatHaveBothWaits(t *testing.T) {
	run, null := replayedRun(), math.NaN()
	// The deviations from the means are -40, 40, 0 and -40, -10, 50.
	expectMetrics(t, new(Meter), run, map[string]float64{
		"wait_ratio": 120.0 / 150, "wait_correlation": 1200 / math.Sqrt(3200*4200), "replayed_share": 0.75,
		"changed_settings": null, "gpu_utilisation": null,
	})
	run.Workload.RecordedWait[0] = -1
	expectMetrics(t, new(Meter), run, map[string]float64{"wait_ratio": 120.0 / 140, "wait_correlation": -1})
	run.Workload.RecordedWait[0], run.Workload.WarmUp = 10, 60
	expectMetrics(t, new(Meter), run, map[string]float64{
		"wait_ratio": 0.4, "wait_correlation": null, "replayed_share": 0.5,
	})
	run.Workload.RecordedWait, run.Workload.WarmUp = []float64{0.1, 0.1, 0.1, 0.1}, 0
	expectMetrics(t, new(Meter), run, map[string]float64{"wait_correlation": null})
	expectMetrics(t, new(Meter), smallRun(), map[string]float64{"wait_ratio": null, "replayed_share": null})
}

func TestAPoolHasWeeksButNoFurtherRowsInOldScopes(t *testing.T) {
	details := expectMetrics(t, new(Meter), replayedRun(), nil)
	expectDetails(t, details, param.PerWeek, map[string]float64{
		"minute 1: mean_wait": 40, "minute 1: mean_recorded_wait": 25, "minute 2: wait_ratio": 0.4,
	})
	expectDetails(t, details, param.PerUser, map[string]float64{
		"ann: wait_ratio": math.NaN(), "ann: killed_jobs": math.NaN(),
	})
}

func TestGroupsAndUseOnNodes(t *testing.T) {
	run := runOnNodes()
	run.Result.GPUSeconds, run.Result.ByteSeconds, run.Result.Preemptions = 100, 4000, 3
	run.Result.Schedule.Terminated = []bool{false, false, true, false}
	run.Platform.Settings = []model.Setting{{Name: "A", Honoured: true, Changed: true}, {Name: "B"}}
	run.Workload.UnixTime, run.Workload.Origin, run.Epoch = 1000, 0, 30
	details := expectMetrics(t, new(Meter), run, map[string]float64{
		"gpu_utilisation": 0.25, "memory_utilisation": 0.1, "terminated": 1, "preemptions": 3, "changed_settings": 1,
		"clock_zero": 970,
	})
	expectDetails(t, details, param.PerPartition, map[string]float64{
		"all: jobs": 2, "all: wait_ratio": 40.0 / 110, "all: killed_jobs": 1, "gpu: mean_wait": 80,
	})
	expectDetails(t, details, param.PerAccount, map[string]float64{"physics: mean_wait": 40})
	var treatments []string
	for _, d := range details {
		if d.Scope == param.PerSetting {
			treatments = append(treatments, d.Text)
		}
	}
	if want := []string{"changed, honoured", "not modelled"}; !slices.Equal(treatments, want) {
		t.Errorf("the settings are %q", treatments)
	}
}

func TestCausesLeaveOutTheWarmUp(t *testing.T) {
	run := runOnNodes()
	run.Result.Schedule.Explanation = model.Explanation{
		Waits: []model.ByCause{
			{}, {model.LackOfGPUs: 60, model.Priority: 20}, {model.Priority: 40}, {model.Priority: 9},
		},
		Idle: model.ByCause{model.NoDemand: 95},
	}
	expectDetails(t, expectMetrics(t, new(Meter), run, nil), param.PerCause, map[string]float64{
		"gpus: mean_wait": 20, "priority: wait_share": 0.5, "memory: mean_wait": 0, "no_demand: idle_cores": 0.475,
	})
	run.Workload.WarmUp = 60
	expectDetails(t, expectMetrics(t, new(Meter), run, nil), param.PerCause, map[string]float64{
		"gpus: mean_wait": 0, "priority: mean_wait": 40,
	})
}

func TestJobColumnsOnNodes(t *testing.T) {
	run := runOnNodes()
	node := func(name string) nodes.Node { return nodes.Node{Name: name, Amount: nodes.Amount{Cores: 4}} }
	machine := &run.Platform.Resources[0].Nodes
	*machine = nodes.NewMachine([]nodes.Node{node("a"), node("b"), node("c"), node("d")}, (*machine).Partitions)
	s := &run.Result.Schedule
	s.Allocations.Reset(4)
	s.Allocations.Add([]int32{0}, model.Allocation{{First: 0, End: 1}, {First: 3, End: 5}, {First: 12, End: 16}})
	s.Allocations.Add([]int32{1}, model.Allocation{{First: 4, End: 12}})
	jobs := Jobs{Workload: run.Workload, Platform: run.Platform, Schedule: s}
	names, partition := jobs.Values("allocated_nodes").Append, jobs.Values("partition").Text
	got := fmt.Sprintf("%s; %s; %s; %s; %s; %v", names(nil, 0), names(nil, 1),
		partition(0), partition(1), partition(3), jobs.Values("recorded_start").Number(2))
	if want := "a b d; b c; all; gpu; gpu,all; 160"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if jobs.Values("wait_gpus").Number != nil {
		t.Error("there are causes that no policy gave")
	}
}

func TestALogHasAtLeastThreePeriodsAndNotTooMany(t *testing.T) {
	const day = 86400
	for span, want := range map[float64]string{
		0: "1 minute 1", 599: "10 minute 10", 1800: "4 minutes 31-40", 4 * 3600: "5 hour 5", 2 * day: "9 hours 49-54",
		20.5 * day: "21 day 21", 21 * day: "4 week 4", 7 * 2500 * day: "834 weeks 2500-2502",
	} {
		if names, _ := periods(span); fmt.Sprint(len(names), " ", names[len(names)-1]) != want {
			t.Errorf("%v s has %d periods, up to %s; want %s", span, len(names), names[len(names)-1], want)
		}
	}
}
