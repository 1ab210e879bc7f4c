package scenario_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers"
)

// someValues has a few values of every parameter that may have no effect, and of those that decide whether.
func someValues() map[string][]any {
	return map[string][]any{
		"workload.kind": {"bag", "bag", "trace", "etc", "dag", "file"}, "workload.machines": {nil, 3},
		"workload.file": {
			file("a.csv", "submit,runtime\n0,5\n1,9\n1,2\n"),
			file("l.csv", "submit,runtime,limit\n0,5,60\n1,9,10\n1,2,30\n"),
			file("b.csv", "mi,in_bytes\n9000,70\n500,10\n70,0\n"),
		},
		"workload.gap": {0, 3}, "workload.arrivals": {"poisson", "fixed"},
		"workload.burst": {1, 3}, "workload.deviation": {0, 0.5},
		"workload.long_share": {0, 0.3}, "workload.long_factor": {2, 5}, "workload.ccr": {nil, 1, 4},
		"workload.workflows": {1, 2}, "platform.resources": {1, 3, 3}, "scheduler.bundle_bytes": {80, 900},
		"workload.in_bytes": {0, 0, 500}, "workload.out_bytes": {0, 0, 90}, "workload.bytes_deviation": {0, 0.5},
		"workload.task_spread": {nil, 20}, "workload.task_heterogeneity": {"low", "high"},
		"workload.reference_mips":  {nil, 300, 900},
		"workload.exact_estimates": {false, true},
		"workload.max_stretch":     {nil, nil, 2},
		"workload.machine_spread":  {nil, 2}, "workload.machine_heterogeneity": {"low", "high"},
		"platform.kind": {"cluster", "file", "tree"}, "platform.mips": {1000, 70},
		"platform.file": {
			file("p.csv", "cores,mips,policy\n1,900,time\n2,300,sjf\n1,500,time\n"),
			file("w.csv", "cores,mips,idle_watts,busy_watts\n1,900,1,50\n2,300,2,60\n1,500,3,70\n"),
			file("q.csv", "cores,mips,peak_load,bandwidth\n1,900,0.5,9\n2,300,0,\n1,500,0.2,\n"),
		},
		"platform.idle_watts": {5, 20}, "platform.busy_watts": {100, 200},
		"platform.policy":      {nil, "time", "sjf", "easy", "conservative", "gridsim-space"},
		"platform.queue_order": {"arrival", "longest", "widest"}, "platform.reservations": {0, 1},
		"platform.bandwidth": {nil, nil, 50}, "platform.latency": {nil, nil, 2},
		"platform.max_latency": {0, 3}, "platform.egress": {nil, 30},
		"network.model": {"fair", "serial", "none"}, "network.bandwidth": {nil, nil, 40}, "network.latency": {0, 0, 1},
		"calendar.start": {0, 40000}, "calendar.peak_from": {0, 9}, "calendar.holidays": {"none", "monday"},
		"grid.mean_uptime": {0, 0, 9000}, "grid.mean_downtime": {5, 50}, "grid.leave_share": {0, 1},
		"grid.local_load": {0, 0, 0.1}, "grid.local_run_time": {300, 900},
		"grid.changes":       {nil, nil, file("c.csv", "time,resource,event\n3,0,leave\n9,0,join\n")},
		"launcher.detection": {0, 9}, "launcher.max_attempts": {1, 5},
		"information.refresh": {0, 7}, "information.estimate_error": {0, 0.5}, "scheduler.combine": {"both", "either"},
	}
}

func drawSettings(r *rand.Rand, choices map[string][]any, scheduler string) settings {
	set := settings{
		"scheduler.name": scheduler,
		"workload.jobs":  12, "scheduler.effort": 0, "scheduler.population": 4,
	}
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		set[key] = choices[key][r.IntN(len(choices[key]))]
	}
	if kind := set["workload.kind"]; kind == "etc" || kind == "trace" { // whose runs last for months
		set["grid.local_run_time"] = 100 * set["grid.local_run_time"].(int)
	}
	set["scheduler.bundle"] = r.IntN(3) > 0
	if r.IntN(2) == 0 { // not among the choices, since the metric own_sizes shows whether it is set
		delete(set, "scheduler.bundle_bytes")
	}
	return set
}

func TestAParameterThatIsSaidToHaveNoEffectHasNone(t *testing.T) {
	all := schedulers.All()
	all = all[:len(all)-1] // but the external one
	l, err := scenario.New(all)
	if err != nil {
		t.Fatal(err)
	}
	worker := l.NewWorker()
	choices := someValues()
	found := map[string]bool{}
	defer worker.Close()
	valuesOf := func(set settings) param.Values {
		v, err := l.Values(set)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	run := func(v param.Values) []float64 {
		if outcome, err := worker.Run(t.Context(), v, random.Seed{Seed: 1}, scenario.Options{}); err == nil {
			return slices.Clone(outcome.Values)
		}
		return nil
	}
	keys, r := slices.Sorted(maps.Keys(choices)), rand.New(rand.NewPCG(5, 5))
	for trial := range 300 {
		set := drawSettings(r, choices, all[trial%len(all)].Name)
		v := valuesOf(set)
		want, nulled := run(v), valuesOf(set)
		for _, key := range keys {
			test := l.UseTest(key)
			if want == nil || test == nil || !v.Has(key) || test(v) == nil {
				continue
			}
			found[key] = true
			other := maps.Clone(set)
			other[key] = choices[key][r.IntN(len(choices[key]))]
			if got := run(valuesOf(other)); !slices.EqualFunc(got, want, sameNumber) {
				t.Fatalf("%s is said to have no effect, as %s, but %v changes the results of %v",
					key, test(v).Cause, other[key], set)
			}
			if slot, _ := v.Layout.Slot(key); !test(v).KeepsValue {
				nulled.Slots[slot] = nil
			}
		}
		if !slices.EqualFunc(run(nulled), want, sameNumber) {
			t.Fatalf("without the parameters that have no effect, the results of %v change", set)
		}
	}
	for _, key := range keys {
		if l.UseTest(key) != nil && !found[key] {
			t.Errorf("%s had an effect in every trial", key)
		}
	}
}

func sameNumber(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
