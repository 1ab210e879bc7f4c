package scenario_test

import (
	"maps"
	"slices"
	"testing"
)

func TestATablesLimitStandsInForAMissingEstimate(t *testing.T) {
	// The third job is backfilled only if the first is expected to take its whole limit.
	requested, exact := []float64{0, 502, 2}, []float64{0, 100, 200}
	const inSeconds = "submit,runtime,cores,walltime\n0,100,3,1000\n1,100,4,1000\n2,500,1,600\n"
	const inMI = "submit,mi,cores,limit\n0,7000,3,1000\n1,7000,4,1000\n2,35000,1,600\n"
	const withEstimates = "submit,runtime,cores,limit,estimate\n"
	for name, c := range map[string]struct {
		jobs string
		more settings
		want []float64
	}{
		"seconds": {inSeconds, nil, requested},
		"MI":      {inMI, nil, exact},
		"both units": {"submit,runtime,mi,cores,limit\n0,100,,3,1000\n1,,7000,4,1000\n2,,35000,1,600\n",
			nil, requested},
		"a cap that no job reaches": {inSeconds, settings{"workload.max_limit": 9000}, requested},
		"a cap, and a job without a limit": {"submit,runtime,cores,limit\n0,100,3,\n1,100,4,1000\n2,500,1,600\n",
			settings{"workload.max_limit": 9000}, exact},
		"an empty estimate": {withEstimates + "0,100,3,1000,\n1,100,4,1000,100\n2,500,1,600,500\n", nil, requested},
		"its own estimate":  {withEstimates + "0,100,3,1000,100\n1,100,4,1000,\n2,500,1,600,\n", nil, exact},
		"exact estimates":   {inSeconds, settings{"workload.exact_estimates": true}, exact},
		"only a cap": {"submit,runtime,cores\n0,100,3\n1,100,4\n2,500,1\n",
			settings{"workload.max_limit": 600}, exact},
	} {
		set := settings{
			"workload.file": file("j.csv", c.jobs), "platform.cores": 4, "platform.mips": 70, "platform.policy": "easy",
		}
		maps.Copy(set, c.more)
		if got := run(t, set).Schedule.Start; !slices.Equal(got, c.want) {
			t.Errorf("%s: the jobs start at %v, want %v", name, got, c.want)
		}
	}
}

func TestSlurmPlansWithExactEstimatesOfATable(t *testing.T) {
	// The third job fits before the second only by its true run time.
	const jobs = "submit,runtime,cores,limit\n0,1000,1,1000\n1,10,2,10\n2,10,1,6000\n"
	for isExact, want := range map[bool]float64{false: 1010, true: 30} {
		set := settings{
			"workload.file": file("j.csv", jobs), "platform.cores": 2, "platform.policy": "slurm",
			"workload.exact_estimates": isExact,
		}
		if got := run(t, set).Schedule.Start[2]; got != want {
			t.Errorf("exact %v: the third job starts at %v, want %v", isExact, got, want)
		}
	}
}
