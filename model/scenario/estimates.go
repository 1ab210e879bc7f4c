package scenario

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
)

// estimated returns the workload as schedulers and policies see it: with the
// users' estimates in place of the lengths, and then the information service's error.
func estimated(truth *model.Workload, p *model.Platform, variation float64, seed random.Seed) model.Workload {
	w := *truth
	w.Estimate, w.RecordedWait = nil, nil // a user's estimate could give away the true time
	w.RecordedNodes = model.Labels{}
	if truth.Estimate == nil && !truth.LimitsAreRequests && variation == 0 {
		return w
	}
	w.Length = slices.Clone(w.Length)
	lengthPerSecond := w.ReferenceMIPS / w.MIPerLength()
	if truth.LimitsAreRequests {
		expectLimits(&w, p)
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

// expectLimits gives each job that has a limit the length that fills it. A job in MI must not depend
// on the reference speed, so it gets what the fastest core does, and is expected to reach its limit on any.
func expectLimits(w *model.Workload, p *model.Platform) {
	fastest := 0.0
	for r := range p.Resources {
		fastest = max(fastest, w.Speed(&p.Resources[r]))
	}
	for job, limit := range w.Limit {
		switch {
		case limit == 0:
		case w.IsTimed(job):
			w.Length[job] = limit * (w.ReferenceMIPS / w.MIPerLength())
		default:
			w.Length[job] = limit * fastest
		}
	}
}
