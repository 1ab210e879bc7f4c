// Package workload builds a run's jobs, from a generator or a file.
package workload

import (
	"slices"
	"sync"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const kindKey = "workload.kind"

// kind declares one value of workload.kind.
type kind struct {
	name string
	// params have full keys. Several kinds may declare the same key.
	params []param.Param
	// takesArrivals adds the parameters of arrivals.go, which then give the
	// built jobs their submit times and users.
	takesArrivals bool
	// takesEdits adds the parameters of edits.go, which build must apply.
	takesEdits bool
	// draws reports whether build uses the seed with these parameters.
	draws func(v param.Values) bool
	build func(v param.Values, seed random.Seed, in inputs) (*model.Workload, error)
}

// inputs are what reading a file needs besides the run's parameters.
type inputs struct {
	files *input.Cache
	own   []model.Column
}

var kinds = sync.OnceValue(func() []kind {
	return []kind{
		bagKind(),
		fileKind(),
		traceKind(),
		etcKind(),
		dagKind(),
	}
})

func alwaysDraws(param.Values) bool { return true }

// Params declares the workload's parameters.
func Params() []param.Param {
	var names, withArrivals, withEdits []string
	var params []param.Param
	for _, k := range kinds() {
		names = append(names, k.name)
		params = append(params, param.Only(kindKey, []string{k.name}, k.params...)...)
		if k.takesArrivals {
			withArrivals = append(withArrivals, k.name)
		}
		if k.takesEdits {
			withEdits = append(withEdits, k.name)
		}
	}
	selector := param.Param{
		Key: kindKey, Type: param.String, Default: "bag", Choices: names,
		Help: "Where the jobs come from: a file, or one of the generators.",
	}
	return slices.Concat([]param.Param{selector}, params,
		param.Only(kindKey, withArrivals, arrivalParams()...), param.Only(kindKey, withEdits, editParams()...))
}

// Draws reports whether the workload differs between replications.
func Draws(v param.Values) bool {
	k := kindOf(v)
	return k.draws(v) || k.takesArrivals && arrivalsDraw(v)
}

// Build returns a run's jobs. Other runs may share them, so the caller must not
// change them. own lists the users' columns, and must be the same for one cache.
func Build(v param.Values, seed random.Seed, files *input.Cache, own []model.Column) (*model.Workload, error) {
	if err := CheckSize(v); err != nil {
		return nil, err
	}
	k := kindOf(v)
	w, err := k.build(v, seed, inputs{files, own})
	if err == nil && k.takesArrivals {
		addArrivals(w, v, seed)
	}
	return w, err
}

// CheckSize refuses a generator whose parameters multiply to more than a limit.
func CheckSize(v param.Values) error {
	jobs := v.Int("workload.jobs") * max(v.Int("workload.workflows"), 1)
	machines := v.Int("workload.machines")
	switch {
	case jobs > model.MaxJobs || jobs*v.Int("workload.parents") > maxEdges:
		return param.ErrorIn("workload.jobs",
			"the workflows would have more than the limit of %d tasks or %d edges", model.MaxJobs, maxEdges)
	case jobs*machines > maxETCTimes:
		return param.ErrorIn("workload.machines",
			"%d jobs on %d machines are more run times than the limit of %d", jobs, machines, maxETCTimes)
	}
	return nil
}

// Shortened returns parameters that show the same faults but build quickly: a
// generator's show in its first few jobs, unless edits need them all or the
// fault is their number.
func Shortened(v param.Values) param.Values {
	const few, cheap = 2, 64
	slot, _ := v.Layout.Slot("workload.jobs")
	e := editsOf(v)
	needsAll := e.from != 0 || e.warmUp != 0 || e.resample
	if v.Int("workload.jobs") > cheap && !needsAll && CheckSize(v) == nil {
		v.Slots = slices.Clone(v.Slots)
		v.Slots[slot] = int64(few)
	}
	return v
}

func kindOf(v param.Values) *kind {
	all, name := kinds(), v.String(kindKey)
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	panic("no workload kind is named " + name)
}

// jobsParam declares the number of jobs that a generator makes.
func jobsParam(usual int64) param.Param {
	return param.Param{
		Key: "workload.jobs", Type: param.Int, Default: usual, Min: param.Bound(1), Max: param.Bound(model.MaxJobs),
		Help: "Number of jobs.",
	}
}

// fromETC returns the jobs of a matrix.
func fromETC(etc *model.ETC) *model.Workload {
	w := &model.Workload{ETC: etc, InSeconds: true, Length: make([]float64, len(etc.Seconds)/etc.Machines)}
	for job := range w.Length {
		for _, seconds := range etc.Row(job) {
			w.Length[job] += seconds
		}
		w.Length[job] /= float64(etc.Machines)
	}
	return w
}
