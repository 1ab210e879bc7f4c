package scenario

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
)

// estimated returns the workload as schedulers and policies see it: with the
// users' estimates in place of the lengths, and then the information service's error.
func estimated(truth *model.Workload, variation float64, seed random.Seed) model.Workload {
	w := *truth
	w.Estimate, w.RecordedWait = nil, nil // a user's estimate could give away the true time
	w.RecordedNodes = model.Labels{}
	if truth.Estimate == nil && !truth.LimitsAreRequests && variation == 0 {
		return w
	}
	w.Length = slices.Clone(w.Length)
	lengthPerSecond := w.ReferenceMIPS / w.MIPerLength()
	for job, limit := range truth.Limit {
		// A limit in seconds says nothing of a length in MI, and would hide the resources' speeds.
		if truth.LimitsAreRequests && limit > 0 && w.IsTimed(job) {
			w.Length[job] = limit * lengthPerSecond
		}
	}
	for job, estimate := range truth.Estimate {
		if estimate > 0 {
			w.Length[job] = estimate * lengthPerSecond
		}
	}
	if variation == 0 {
		return w
	}
	stream := seed.Stream("information/estimates")
	addError := func(values []float64) {
		for i := range values {
			values[i] *= stream.LogNormal(1, variation)
		}
	}
	addError(w.Length)
	if w.ETC != nil {
		w.ETC = &model.ETC{Machines: w.ETC.Machines, Seconds: slices.Clone(w.ETC.Seconds)}
		addError(w.ETC.Seconds)
	}
	return w
}
