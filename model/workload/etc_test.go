package workload_test

import (
	"slices"
	"testing"
)

func TestRangeBasedClassesHaveBraunsMeans(t *testing.T) {
	for tasks, taskMean := range map[string]float64{"high": 1500.5, "low": 50.5} {
		for machines, machineMean := range map[string]float64{"high": 500.5, "low": 5.5} {
			heterogeneity := settings{"task_heterogeneity": tasks, "machine_heterogeneity": machines}
			w := settings{"kind": "etc", "jobs": 5000}.with(heterogeneity).jobs(t)
			mean, _ := meanAndVariation(w.ETC.Seconds)
			within(t, tasks+" and "+machines, mean/(taskMean*machineMean), 1, 0.03)
		}
	}
}

func TestCoefficientsOfVariation(t *testing.T) {
	w := settings{
		"kind": "etc", "method": "cvb", "jobs": 2000, "machines": 400, "mean_run_time": 50, "machine_spread": 0.3,
	}.jobs(t)
	mean, amongTasks := meanAndVariation(w.Length)
	_, amongMachines := meanAndVariation(w.ETC.Row(0))
	within(t, "mean", mean, 50, 2)
	within(t, "among tasks", amongTasks, 0.6, 0.03)
	within(t, "among machines", amongMachines, 0.3, 0.03)
}

func TestConsistencyOnlyReordersARow(t *testing.T) {
	row := func(consistency string) []float64 {
		return settings{"kind": "etc", "machines": 7, "consistency": consistency}.jobs(t).ETC.Row(5)
	}
	drawn := row("inconsistent")
	same(t, "consistent", row("consistent"), slices.Sorted(slices.Values(drawn)))
	even := slices.Sorted(slices.Values([]float64{drawn[0], drawn[2], drawn[4], drawn[6]}))
	interleaved := []float64{even[0], drawn[1], even[1], drawn[3], even[2], drawn[5], even[3]}
	same(t, "semi-consistent", row("semi-consistent"), interleaved)
}

func TestImpossibleMatricesAreRefused(t *testing.T) {
	settings{"kind": "etc", "jobs": 1_000_000, "machines": 1000}.refused(t, "than the limit")
	settings{"kind": "etc", "task_spread": 0.3}.refused(t, "set workload.method to cvb")
	settings{"kind": "etc", "method": "cvb", "task_spread": 3000}.refused(t, "set workload.method to range")
}
