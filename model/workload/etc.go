package workload

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// etcParams describe a matrix of run times, drawn as by Braun et al. (JPDC 61(6), 2001)
// or Ali et al. (Tamkang Journal of Science and Engineering 3(3), 2000).
func etcParams() []param.Param {
	levels, one := []string{"high", "low"}, param.Bound(1)
	short := map[string]string{"hi": "high", "lo": "low"}
	mean := meanRunTimeParam(1000, "Mean run time of a task on a machine.")
	mean.When = &param.Condition{Key: "workload.method", Values: []string{"cvb"}}
	return []param.Param{
		jobsParam(512),
		{
			Key: "workload.machines", Type: param.Int, Default: int64(16),
			Min: one, Max: param.Bound(model.MaxResources),
			Help: "Machines of the ETC matrix.",
		},
		{
			Key: "workload.method", Type: param.String, Default: "range", Choices: []string{"range", "cvb"},
			Help: "range: a run time is a uniform draw for the task times one for the machine. " +
				"cvb: a task's mean, and then its run times, are gamma-distributed " +
				"with given coefficients of variation.",
		},
		{
			Key: "workload.consistency", Type: param.String, Default: "inconsistent",
			Choices: []string{"consistent", "semi-consistent", "inconsistent"},
			Aliases: map[string]string{"c": "consistent", "s": "semi-consistent", "i": "inconsistent"},
			Help: "Whether a lower-numbered machine is faster for every task: always, among the even-numbered ones, " +
				"or only by chance.",
		},
		{
			Key: "workload.task_heterogeneity", Type: param.String, Default: "high", Choices: levels, Aliases: short,
			Help: "How much tasks differ: a range up to 3000 or 100, or a coefficient of variation of 0.6 or 0.1.",
		},
		{
			Key: "workload.machine_heterogeneity", Type: param.String, Default: "high", Choices: levels, Aliases: short,
			Help: "How much one task's run times differ: a range up to 1000 or 10, " +
				"or a coefficient of variation of 0.6 or 0.1.",
		},
		{
			Key: "workload.task_spread", Type: param.Float, Min: param.Bound(1e-6), Max: param.Bound(1e9),
			Help: "Top of the tasks' range, or their coefficient of variation, " +
				"in place of workload.task_heterogeneity.",
		},
		{
			Key: "workload.machine_spread", Type: param.Float, Min: param.Bound(1e-6), Max: param.Bound(1e9),
			Help: "Top of the machines' range, or their coefficient of variation, " +
				"in place of workload.machine_heterogeneity.",
		},
		mean,
	}
}

func meanRunTimeParam(usual float64, help string) param.Param {
	return param.Param{
		Key: "workload.mean_run_time", Type: param.Float, Unit: param.Seconds, Default: usual,
		Above: param.Bound(0), Max: param.Bound(1e15), Help: help,
	}
}

func buildETC(v param.Values, seed random.Seed) (*model.Workload, error) {
	jobs := v.Int("workload.jobs")
	etc := newMatrix(jobs, v.Int("workload.machines"))
	ofTask, taskErr := etcFactor(v, "task", 3000, 100)
	ofMachine, machineErr := etcFactor(v, "machine", 1000, 10)
	if err := cmp.Or(taskErr, machineErr); err != nil {
		return nil, err
	}
	mean, stream := cmp.Or(v.Float("workload.mean_run_time"), 1), seed.Stream("workload.etc")
	for job := range jobs {
		row, base := etc.Row(job), mean*ofTask(stream)
		for m := range row {
			row[m] = base * ofMachine(stream)
		}
	}
	switch v.String("workload.consistency") {
	case "consistent":
		sortColumns(etc, 1)
	case "semi-consistent":
		sortColumns(etc, 2)
	}
	w := fromETC(etc)
	addArrivals(w, v, seed)
	return w, nil
}

func newMatrix(jobs, machines int) *model.ETC {
	return &model.ETC{Machines: machines, Seconds: make([]float64, jobs*machines)}
}

// etcFactor returns the distribution of the factor by which tasks, or machines, differ.
func etcFactor(v param.Values, of string, highRange, lowRange float64) (func(*random.Stream) float64, error) {
	key := "workload." + of + "_spread"
	top := highRange
	variation := 0.6
	if v.String("workload."+of+"_heterogeneity") == "low" {
		top, variation = lowRange, 0.1
	}
	if v.Has(key) {
		top, variation = v.Float(key), v.Float(key)
	}
	switch byRange := v.String("workload.method") == "range"; {
	case byRange && top < 1:
		return nil, param.ErrorIn(key, "ranges start at 1, so one cannot end at %v; "+
			"for a coefficient of variation, set workload.method to cvb", top)
	case byRange:
		return func(s *random.Stream) float64 { return s.Uniform(1, top) }, nil
	case variation > 10:
		return nil, param.ErrorIn(key, "a coefficient of variation can be at most 10, not %v; "+
			"for a range, set workload.method to range", variation)
	}
	variance := variation * variation
	return func(s *random.Stream) float64 { return s.Gamma(1/variance, variance) }, nil
}

// sortColumns sorts each row's run times in every step-th column.
func sortColumns(etc *model.ETC, step int) {
	chosen := make([]float64, (etc.Machines+step-1)/step)
	for row := range slices.Chunk(etc.Seconds, etc.Machines) {
		for i := range chosen {
			chosen[i] = row[i*step]
		}
		slices.Sort(chosen)
		for i, seconds := range chosen {
			row[i*step] = seconds
		}
	}
}
