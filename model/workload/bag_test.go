package workload_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model/workload"
)

func TestJavaSeedGivesTheGroupingPapersJobs(t *testing.T) {
	paper := settings{"jobs": 2, "mean_mi": 20, "deviation": 0.1, "java_seed": 1062348}
	w := paper.with(settings{"in_bytes": 500, "out_bytes": 500, "bytes_deviation": 0.1}).jobs(t)
	same(t, "lengths", w.Length, []float64{18.93095735835548, 21.233232825818618})
	same(t, "sizes", [][]float64{w.InBytes, w.OutBytes}, [][]float64{{540, 457}, {521, 530}})
	same(t, "lengths without sizes", paper.jobs(t).Length, w.Length)
}

func TestDistributionsHaveTheirMeanAndDeviation(t *testing.T) {
	for _, c := range []struct {
		set       settings
		variation float64
	}{
		{settings{"distribution": "uniform", "deviation": 0.6}, 0.6 / math.Sqrt(3)},
		{settings{"distribution": "exponential"}, 1},
		{settings{"distribution": "normal", "deviation": 0.2}, 0.2},
		{settings{"distribution": "lognormal", "deviation": 0.8}, 0.8},
		{settings{"distribution": "gamma", "deviation": 1.5}, 1.5},
		{settings{"distribution": "lognormal"}, 0.5},
		{settings{"distribution": "gamma", "shape": 16}, 0.25},
		{settings{"distribution": "weibull", "deviation": 1.5}, 1.5},
		{settings{"distribution": "weibull", "shape": 2}, math.Sqrt(4/math.Pi - 1)},
		{settings{"distribution": "pareto", "deviation": 0.2}, 0.2},
		{settings{"distribution": "pareto", "shape": 8}, 1 / math.Sqrt(48)},
	} {
		lengths := c.set.with(settings{"jobs": 100_000, "mean_mi": 50}).jobs(t).Length
		mean, variation := meanAndVariation(lengths)
		within(t, fmt.Sprint("mean of ", c.set), mean, 50, 0.6)
		within(t, fmt.Sprint("deviation of ", c.set), variation, c.variation, 0.03*c.variation)
		same(t, fmt.Sprint("negative lengths in ", c.set), slices.Min(lengths) < 0, false)
	}
	settings{"deviation": 10}.refused(t, "workload.deviation: 10 would make uniform lengths negative")
	settings{"distribution": "pareto", "shape": 1}.refused(t, "workload.shape")
	settings{"distribution": "gamma", "java_seed": 1}.refused(t, "workload.java_seed")
}

func TestGeneratorsTakeOnlyWhatTheyRead(t *testing.T) {
	for key, s := range map[string]settings{
		"shape":         {"distribution": "lognormal"},
		"deviation":     {"distribution": "exponential"},
		"mean_run_time": {"kind": "etc", "method": "range"},
	} {
		same(t, fmt.Sprint(key, " in ", s), s.with(settings{key: 1}).values(t).Has("workload."+key), false)
	}
}

func TestAFewLongJobs(t *testing.T) {
	w := settings{"jobs": 200, "mean_mi": 1, "long_share": 0.02, "long_factor": 1000}.jobs(t)
	same(t, "total", total(w.Length), 196+4*1000.0)
}

func TestArrivalsAndUsers(t *testing.T) {
	w := settings{"jobs": 7, "arrivals": "fixed", "gap": 60, "burst": 3, "users": 2}.jobs(t)
	same(t, "bursts", w.Submit, []float64{0, 0, 0, 60, 60, 60, 120})
	same(t, "users", w.User.Index, []int32{0, 1, 0, 1, 0, 1, 0})

	submits := settings{"jobs": 50_000, "gap": 4}.jobs(t).Submit
	gaps := make([]float64, len(submits)-1)
	for i := range gaps {
		gaps[i] = submits[i+1] - submits[i]
	}
	mean, variation := meanAndVariation(gaps)
	within(t, "mean Poisson gap", mean, 4, 0.06)
	within(t, "its deviation", variation, 1, 0.02)
}

func TestEachAspectHasItsOwnStream(t *testing.T) {
	full := settings{"deviation": 0.5, "gap": 3, "in_bytes": 1000, "bytes_deviation": 0.5, "max_cores": 12}
	w := full.jobs(t)
	other := full.with(settings{"distribution": "gamma", "out_bytes": 10}).jobs(t)
	same(t, "all but lengths", []any{other.Submit, other.InBytes, other.Cores}, []any{w.Submit, w.InBytes, w.Cores})
	same(t, "first lengths alone", settings{"deviation": 0.5, "jobs": 10}.jobs(t).Length, w.Length[:10])
	same(t, "widths", slices.Compact(slices.Sorted(slices.Values(w.Cores))), []int32{1, 2, 4, 8})
}

func TestDrawsSaysWhetherReplicationsDiffer(t *testing.T) {
	for _, s := range []settings{
		{}, {"deviation": 0.1}, {"deviation": 0.1, "mean_mi": 0}, {"distribution": "exponential"},
		{"distribution": "gamma"}, {"distribution": "weibull", "shape": 2}, {"shape": 2}, {"bytes_deviation": 0.5},
		{"bytes_deviation": 0.5, "out_bytes": 99}, {"java_seed": 0, "deviation": 0.1}, {"java_seed": 1, "gap": 1},
		{"gap": 1, "arrivals": "fixed"}, {"long_share": 0.1}, {"max_cores": 2},
		{"kind": "trace"}, saved("log.swf", swfSample), weeklyJobs().with(settings{"resample": true}),
	} {
		same(t, fmt.Sprint(s), workload.Draws(s.values(t)), !reflect.DeepEqual(s.replicate(t, 0), s.replicate(t, 1)))
	}
}
