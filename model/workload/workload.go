// Package workload builds a run's jobs, from a generator or a file.
package workload

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
)

// The values of workload.kind.
const (
	kindKey   = "workload.kind"
	bagKind   = "bag"
	fileKind  = "file"
	traceKind = "trace"
	etcKind   = "etc"
	dagKind   = "dag"
)

// Params declares the workload's parameters. Several kinds may declare the same key.
func Params() []param.Param {
	only := func(params []param.Param, kinds ...string) []param.Param {
		return param.Only(kindKey, kinds, params...)
	}
	return slices.Concat(
		[]param.Param{{
			Key: kindKey, Type: param.String, Default: bagKind,
			Choices: []string{bagKind, fileKind, traceKind, etcKind, dagKind},
			Help:    "Where the jobs come from: a file, or one of the generators.",
		}},
		only(bagParams(), bagKind),
		only(fileParams(), fileKind),
		only([]param.Param{ccrParam()}, fileKind),
		only(traceParams(), traceKind),
		only(etcParams(), etcKind),
		only(dagParams(), dagKind),
		only(arrivalParams(), bagKind, etcKind),
		only(editParams(), fileKind, traceKind),
		[]param.Param{warmUpParam()},
		deadlineParams(),
	)
}

// PlatformKeys are the parameters, besides its own, on which a workload depends.
var PlatformKeys = append([]string{platform.NodesKey, policyKey}, datedFileKeys...)

const policyKey = "platform.policy"

func onNodes(v param.Values) bool {
	return platform.HasNodeFile(v) || v.String(policyKey) == model.Slurm
}

// Draws reports whether the workload differs between replications.
func Draws(v param.Values) bool {
	if rangeOf(v, stretchKeys).varies() || rangeOf(v, budgetKeys).varies() {
		return true
	}
	switch v.String(kindKey) {
	case bagKind:
		return bagDraws(v) || arrivalsDraw(v)
	case fileKind:
		e := editsOf(v)
		return e.resample || e.jitter > 0
	}
	return true
}

// Build returns a run's jobs. Other runs may share them, so the caller must not
// change them. own lists the users' columns, and must be the same for one cache.
func Build(v param.Values, seed random.Seed, files *input.Cache, own []model.Column) (*model.Workload, error) {
	if err := CheckSize(v); err != nil {
		return nil, err
	}
	build := buildBag
	switch v.String(kindKey) {
	case fileKind:
		return buildFile(v, seed, files, own)
	case traceKind:
		return buildTrace(v, seed)
	case etcKind:
		build = buildETC
	case dagKind:
		build = buildDAG
	}
	w, err := build(v, seed)
	if err != nil {
		return nil, err
	}
	return w, setWarmUp(w, v.Float("workload.warm_up"))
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
	needsAll := e.from != 0 || e.skip != 0 || e.warmUp != 0 || e.resample
	if v.Int("workload.jobs") > cheap && !needsAll && CheckSize(v) == nil {
		v.Slots = slices.Clone(v.Slots)
		v.Slots[slot] = int64(few)
		if scale, known := v.Layout.Slot("workload.load_scale"); known && v.Slots[scale] != nil {
			v.Slots[scale] = 1.0 // so few jobs may well arrive at once, and then could not be scaled
		}
	}
	return v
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

var errTooManyJobs = fmt.Errorf("there are more jobs than the limit of %d", model.MaxJobs)
