//go:build unix

package autogrouping

import (
	"maps"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// BenchmarkAgainstGranularitySweep reports the share of random trials in which
// the total time is no worse than the best of a sweep, and its ratio to that.
func BenchmarkAgainstGranularitySweep(b *testing.B) {
	const first, trials = 2000, 200 // the scheduler was developed on earlier ones
	for _, f := range families() {
		b.Run(f.name, func(b *testing.B) {
			ratios, wins := make([]float64, trials), 0.0
			for number := range ratios {
				ratios[number] = f.ratio(b, first+number, 1.5)
				if ratios[number] <= 1+1e-9 {
					wins++
				}
			}
			slices.Sort(ratios)
			b.ReportMetric(100*wins/trials, "%-no-worse")
			b.ReportMetric(ratios[trials/2], "median-ratio")
			b.ReportMetric(ratios[trials-1], "worst-ratio")
		})
	}
}

// BenchmarkMillionJobs reports the CPU time of whole runs on 100 resources.
func BenchmarkMillionJobs(b *testing.B) {
	for _, c := range []struct {
		name string
		set  map[string]any
	}{
		{"flat", nil},
		{"tree", map[string]any{"platform.kind": "tree"}},
		{"no-overhead", map[string]any{"platform.overhead": 0}},
		{"stream", map[string]any{"workload.gap": 0.002}},
		{"stream-no-overhead", map[string]any{"workload.gap": 0.002, "platform.overhead": 0}},
		{"bursts", map[string]any{"workload.gap": 2, "workload.burst": 1000, "platform.overhead": 0.001}},
		{"failures", map[string]any{"grid.mean_uptime": 2000, "grid.mean_downtime": 200}},
	} {
		b.Run(c.name, func(b *testing.B) {
			set := map[string]any{
				"workload.jobs": 1_000_000, "workload.mean_mi": 1000, "workload.deviation": 0.9,
				"workload.in_bytes": 1e5, "workload.out_bytes": 1e4,
				"platform.kind": "random", "platform.resources": 100, "platform.overhead": 0.1,
				"network.bandwidth": 125e6,
			}
			maps.Copy(set, c.set)
			o, seconds := fixture.Timed(b, scenario.Trial{Scheduler: AutoGrouping(), Set: set})
			b.ReportMetric(seconds, "cpu-s")
			b.ReportMetric(o.Value("dispatches"), "dispatches")
			b.ReportMetric(o.Value("total_time"), "total_time")
		})
	}
}
