//go:build unix

package dualbeam

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// compareWithReleased prints each instance's gap to the LP bound beside that of a
// schedule released by Gogos et al., and reports the means.
func compareWithReleased(b *testing.B, folder, released string, effort float64) {
	reference := fixture.Reference(b, folder)
	const lastDigit = 0.001 // of the reference values
	var meanGap, longest, wins, ties float64
	for _, instance := range slices.Sorted(maps.Keys(reference)) {
		outcome, seconds := fixture.Timed(b, scenario.Trial{Scheduler: DualBeam(), Set: map[string]any{
			"workload.file": fixture.SharedFile(b, folder+instance), "workload.format": "etc",
			"scheduler.effort": effort,
		}})
		gapOf := func(makespan float64) float64 { return 100 * (makespan/reference[instance]["lp_bound"] - 1) }
		gap, theirs := gapOf(outcome.Value("makespan")), gapOf(reference[instance][released])
		fmt.Printf("%-20s makespan %12.1f  gap %.4f%%  %s %.4f%%  %5.2f s\n",
			instance, outcome.Value("makespan"), gap, released, theirs, seconds)
		meanGap, longest = meanGap+gap/float64(len(reference)), max(longest, seconds)
		switch lead := reference[instance][released] - outcome.Value("makespan"); {
		case lead > lastDigit:
			wins++
		case lead >= -lastDigit:
			ties++
		}
	}
	b.ReportMetric(meanGap, "mean-gap-%")
	b.ReportMetric(wins, "better")
	b.ReportMetric(ties, "equal")
	b.ReportMetric(longest, "most-cpu-s")
}

func BenchmarkBraun(b *testing.B) {
	for _, effort := range []float64{0.01, 0.1, 1, 10} {
		b.Run(fmt.Sprint("effort=", effort), func(b *testing.B) {
			compareWithReleased(b, "data/braun/", "best_published", effort)
		})
	}
}

func BenchmarkNesmachnow(b *testing.B) { compareWithReleased(b, "data/nesmachnow/", "gogos_cpr", 1) }

// BenchmarkShapes reports the gap to the lower bound, beside Min-Min's, on generated
// instances unlike those of the literature.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []struct {
		name  string
		trial scenario.Trial
	}{
		{"64x16", generated(64, 16, 1, "workload.method", "cvb", "workload.task_heterogeneity", "low")},
		{"512x256", generated(512, 256, 1, "workload.method", "cvb", "workload.task_heterogeneity", "low")},
		{"8192x256-consistent", generated(8192, 256, 1, "workload.consistency", "consistent")},
		{"100000x16", generated(100_000, 16, 1)},
		{"100000x256", generated(100_000, 256, 1)},
		{"100000x256-consistent", generated(100_000, 256, 1, "workload.consistency", "consistent")},
		{"2048x64-identical", generated(2048, 64, 1, "workload.machine_spread", 1)},
		{"100000x16-in-batches-of-50", generated(100_000, 16, 1, "workload.burst", 50, "workload.gap", 250_000)},
		{"1500-jobs-on-450-cores", onMIPS(1500, 100, 8, 1)},
		{"100000-jobs-on-10000-cores", onMIPS(100_000, 100, 200, 1)},
	} {
		b.Run(shape.name, func(b *testing.B) {
			outcome, seconds := fixture.Timed(b, shape.trial)
			b.ReportMetric(100*outcome.Value("gap"), "gap-%")
			b.ReportMetric(100*fixture.Run(b, withMinMin(shape.trial)).Value("gap"), "min-min-gap-%")
			b.ReportMetric(seconds, "cpu-s")
		})
	}
}

func BenchmarkAgainstBruteForce(b *testing.B) {
	b.ReportMetric(float64(missesOfBruteForce(10_000)), "misses-in-10000")
}
