package workload

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// ExactKey is the parameter that replaces estimates with the true run times.
const ExactKey = "workload.exact_estimates"

func editParams() []param.Param {
	zero, one := param.Bound(0), param.Bound(1)
	return []param.Param{
		{
			Key: "workload.from", Type: param.Float, Unit: param.Seconds, Min: zero,
			Help: "Keeps the jobs submitted this long or more after the first.",
		},
		{
			Key: "workload.until", Type: param.Float, Unit: param.Seconds, Above: zero,
			Help: "Keeps the jobs submitted less than this long after the first.",
		},
		{
			Key: "workload.skip", Type: param.Int, Min: zero,
			Help: "Leaves out this many jobs, the earliest in the window.",
		},
		{
			Key: "workload.first", Type: param.Int, Min: one,
			Help: "Keeps at most this many jobs, the earliest in the window after those skipped.",
		},
		{
			Key: "workload.resample", Type: param.Bool,
			Help: "Builds each replication from whole weeks of the jobs, drawn with replacement. " +
				"Without it, only if workload.weeks is set.",
		},
		{
			Key: "workload.weeks", Type: param.Int, Min: one, Max: param.Bound(maxWeeks),
			Help: "Weeks that resampling draws. Without it, as many as there are.",
		},
		{
			Key: "workload.load_scale", Type: param.Float, Default: 1.0, Min: param.Bound(1e-6), Max: param.Bound(1e6),
			Help: "Multiplies the load, by dividing the times between submissions.",
		},
		{
			Key: "workload.max_limit", Type: param.Float, Unit: param.Seconds, Min: zero,
			Help: "Lowers every requested time and estimate above this, and kills longer jobs there. 0 is no cap.",
		},
		{
			Key: jitterKey, Type: param.Float, Min: zero, Max: param.Bound(0.5),
			Help: "Moves each run time by up to this share of it, in every replication but the first. " +
				"Without it, 0.01 if platform.slurm_conf is set, and otherwise 0.",
		},
		{
			Key: ExactKey, Type: param.Bool, Default: false,
			Help: "Replaces users' estimates with the true run times. Limits stay.",
		},
	}
}

func warmUpParam() param.Param {
	return param.Param{
		Key: "workload.warm_up", Type: param.Float, Unit: param.Seconds, Min: param.Bound(0),
		Help: "Jobs submitted within this time of the first still run, " +
			"but are left out of the metrics of waiting, turnaround and deadlines.",
	}
}

// edits are what a sweep does to a trace, in the order of the fields.
type edits struct {
	window
	hasCCR           bool
	ccr              float64
	resample         bool
	weeks            int
	loadScale        float64
	maxLimit, jitter float64
	exactEstimates   bool
	warmUp           float64
	onNodes          bool
}

func editsOf(v param.Values) edits {
	resample, stated := v.Get("workload.resample").(bool)
	return edits{
		window: windowOf(v), hasCCR: v.Has(CCRKey), ccr: v.Float(CCRKey),
		resample: resample || !stated && v.Has("workload.weeks"),
		weeks:    v.Int("workload.weeks"), loadScale: v.Float("workload.load_scale"),
		exactEstimates: v.Bool(ExactKey), warmUp: v.Float("workload.warm_up"),
		maxLimit: v.Float("workload.max_limit"), jitter: jitterOf(v), onNodes: onNodes(v),
	}
}

// jitters leaves the first replication as the log has it, so that the two can be compared.
func (e edits) jitters(seed random.Seed) bool { return e.jitter > 0 && seed.Replication > 0 }

// apply returns an edited copy, which shares the columns that stay the same.
// order finds the original's order of submission, which only a window needs.
func (e edits) apply(original *model.Workload, order orderFunc, seed random.Seed) (*model.Workload, error) {
	if e.until > 0 && e.until <= e.from {
		return nil, param.ErrorIn("workload.until",
			"it must be above workload.from: both count from the first submission")
	}
	if e.jitter > 0 && original.ETC != nil {
		return nil, param.ErrorIn(jitterKey, "it does not apply to an ETC matrix")
	}
	w := new(*original)
	if w.Trace != nil {
		w.Trace = &model.Trace{Cores: w.Trace.Cores, Notes: slices.Clone(w.Trace.Notes)}
	}
	if err := e.keep(w, order); err != nil {
		return nil, err
	}
	if e.hasCCR {
		if err := setCCR(w, e.ccr); err != nil {
			return nil, err
		}
	}
	if e.resample {
		if err := resample(w, e.weeks, seed.Stream("workload.resample")); err != nil {
			return nil, err
		}
	}
	if e.loadScale != 1 {
		if err := scaleLoad(w, e.loadScale); err != nil {
			return nil, err
		}
	}
	if w.Trace != nil {
		noteLimits(w, e.onNodes)
	}
	if e.maxLimit > 0 {
		e.capLimits(w)
	}
	if e.jitters(seed) {
		jitter(w, e.jitter, seed.Stream(jitterKey))
	}
	if e.exactEstimates {
		makeEstimatesExact(w)
	}
	return w, setWarmUp(w, e.warmUp)
}

func scaleLoad(w *model.Workload, scale float64) error {
	first, last := submitRange(w)
	if first == last {
		return param.ErrorIn("workload.load_scale", "all jobs are submitted at once, so this would have no effect")
	}
	w.RecordedWait, w.RecordedNodes = nil, model.Labels{} // those belong to the recorded load
	w.Submit, w.Held, w.Withdrawn = slices.Clone(w.Submit), slices.Clone(w.Held), slices.Clone(w.Withdrawn)
	for job, submit := range w.Submit {
		w.Submit[job] = first + (submit-first)/scale
	}
	for job := range w.Held {
		w.Held[job] /= scale
	}
	for i := range w.Withdrawn { // a user's patience stays the same
		job := &w.Withdrawn[i]
		submit := first + max(job.Submit-first, 0)/scale
		job.Submit, job.Until, job.Held = submit, submit+(job.Until-job.Submit), job.Held/scale
	}
	return nil
}

func setWarmUp(w *model.Workload, seconds float64) error {
	if seconds == 0 {
		return nil
	}
	first, last := submitRange(w)
	w.WarmUp = first + seconds
	if w.WarmUp > last {
		return param.ErrorIn("workload.warm_up",
			"it covers every job: the last is submitted %v s after the first", last-first)
	}
	return nil
}

func submitRange(w *model.Workload) (first, last float64) {
	if len(w.Submit) == 0 {
		return 0, 0
	}
	return slices.Min(w.Submit), slices.Max(w.Submit)
}

// makeEstimatesExact relies on this: a job with no estimate is known by its length.
func makeEstimatesExact(w *model.Workload) {
	w.Estimate, w.LimitsAreRequests, w.HasExactEstimates = nil, false, true
	if !w.LimitsStretch() {
		return
	}
	w.Estimate = slices.Clone(w.Length)
	for job, limit := range w.Limit {
		if limit > 0 {
			w.Estimate[job] = min(w.Length[job], limit)
		}
	}
}
