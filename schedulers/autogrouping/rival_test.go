package autogrouping

import (
	"maps"
	"testing"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/grouping"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// paperTrial is the setting of the grouping paper's Tables 3 to 7.
func paperTrial(jobs int) scenario.Trial {
	return scenario.Trial{Scheduler: AutoGrouping(), Platform: paperPlatform(), Set: map[string]any{
		"workload.jobs": jobs, "workload.mean_mi": 20, "workload.deviation": 0.1, "workload.java_seed": 1062348,
		"workload.in_bytes": 500, "workload.out_bytes": 500, "workload.bytes_deviation": 0.1,
		"platform.overhead": 5, "network.model": "serial", "network.bandwidth": 500,
		"simulator.start": 1.59, "scheduler.bundle_bytes": 1000,
	}}
}

func paperPlatform() *model.Platform {
	p := fixture.Flat(2, 10, 2, 12, 3, 13, 8, 15)
	for r := range p.Resources {
		p.Resources[r].Policy = model.GridSimTime
	}
	return p
}

// family is a kind of random trial.
type family struct {
	name, platform    string
	arrivals, failing bool
}

func families() []family {
	return []family{
		{"flat", "random", false, false}, {"tree", "tree", false, false},
		{"flat-arrivals", "random", true, false}, {"tree-arrivals", "tree", true, false},
		{"flat-failures", "random", false, true},
	}
}

// trial draws a platform, a policy, a network, an overhead and a bag. Its scales
// span those in which cores, links or the overhead set the total time.
func (f family) trial(number int) scenario.Trial {
	seed := random.Seed{Replication: number}
	stream := seed.Stream(f.name)
	between := func(low, high float64) float64 { return low * portable.Pow(high/low, stream.Float()) }
	resources := int(between(2, 40))
	cores := int(between(1, 16))
	jobs := int(between(50, 3000))
	mi := between(10, 1000)
	bytes := between(1e2, 1e6)
	bandwidth := between(1e5, 1e7)
	policies := model.Policies()
	set := map[string]any{
		"workload.jobs": jobs, "workload.mean_mi": mi, "workload.deviation": stream.Uniform(0, 0.9),
		"workload.bytes_deviation": 0.5,
		"workload.distribution":    []string{"uniform", "uniform", "exponential"}[stream.Int(3)],
		"workload.in_bytes":        bytes, "workload.out_bytes": bytes * []float64{0, 0.1, 1, 3}[stream.Int(4)],
		"platform.kind": f.platform, "platform.resources": resources, "platform.max_cores": cores,
		"platform.min_mips": 100, "platform.max_mips": between(101, 2000),
		"platform.policy":        policies[stream.Int(len(policies))],
		"platform.min_bandwidth": bandwidth, "platform.max_bandwidth": bandwidth * between(1, 30),
		"platform.max_latency": between(1e-3, 1),
		"platform.overhead":    between(0.003, 10) * float64(min(stream.Int(8), 1)),
		"network.model":        []string{"fair", "fair", "fair", "serial", "delay", "none"}[stream.Int(6)],
	}
	if stream.Int(2) == 0 {
		uplink := map[string]string{"random": "network.bandwidth", "tree": "platform.egress"}[f.platform]
		set[uplink] = bandwidth * between(1, 30)
	}
	if stream.Int(3) == 0 {
		set["scheduler.bundle_bytes"] = 2 * bytes
	}
	span := float64(jobs) * mi / float64(200*resources*cores)
	if f.arrivals {
		burst := int(between(1, 30))
		set["workload.burst"], set["workload.gap"] = burst, between(0.3, 10)*span*float64(burst)/float64(jobs)
	}
	if f.failing {
		uptime := between(0.3, 10) * max(span, mi/10)
		set["grid.mean_uptime"], set["grid.mean_downtime"], set["launcher.max_attempts"] = uptime, uptime/4, 100
	}
	return scenario.Trial{Scheduler: AutoGrouping(), Set: set, Seed: seed}
}

// bestGrouping returns the least total time in which the paper's scheduler finishes
// every job of a trial, over granularities and batch intervals.
func bestGrouping(t testing.TB, trial scenario.Trial, granularities, intervals []float64) float64 {
	trial.Scheduler, trial.Set = grouping.Grouping(), maps.Clone(trial.Set)
	least := never
	for _, granularity := range granularities {
		for _, interval := range intervals {
			trial.Set["scheduler.granularity"], trial.Set["scheduler.interval"] = granularity, interval
			if o := fixture.Run(t, trial); o.Value("finished") == o.Value("jobs") {
				least = min(least, o.Value("total_time"))
			}
		}
	}
	return least
}

// ratio returns auto-grouping's total time over that of the best of a sweep,
// whose granularities rise by a factor from one job to a group to all jobs in one.
func (f family) ratio(t testing.TB, number int, factor float64) float64 {
	trial := f.trial(number)
	o := fixture.Run(t, trial)
	if o.Value("finished") != o.Value("jobs") {
		t.Fatalf("%s %d: only %v of %v jobs finished", f.name, number, o.Value("finished"), o.Value("jobs"))
	}
	total, mi := o.Value("total_time"), trial.Set["workload.mean_mi"].(float64)
	granularities, intervals := []float64{}, []float64{0}
	for g := mi / 30_000; g < 2*total; g *= factor {
		granularities = append(granularities, g)
	}
	for interval := total / 200; f.arrivals && interval < total; interval *= 3 {
		intervals = append(intervals, interval)
	}
	return total / bestGrouping(t, trial, granularities, intervals)
}
