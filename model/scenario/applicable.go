package scenario

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

func featuresOf(w *model.Workload) (features model.Feature) {
	if slices.ContainsFunc(w.Cores, func(cores int32) bool { return cores > 1 }) {
		features |= model.ParallelJobs
	}
	if w.Graph != nil {
		features |= model.Dependencies
	}
	if w.ETC != nil {
		features |= model.ETCMatrices
	}
	if w.Arch.Index != nil || w.OS.Index != nil {
		features |= model.Requirements
	}
	if w.Jobs() > 0 && (w.Target.Index == nil || slices.Contains(w.Target.Index, -1)) {
		features |= model.UntargetedJobs
	}
	return features
}

func (run *preparedRun) checkApplicable(scheduler *registeredScheduler) error {
	if unhandled := run.Features & scheduler.Cannot; unhandled != 0 {
		return &model.NotApplicableError{Subject: scheduler.Name, Features: unhandled}
	}
	if run.Features&model.ETCMatrices != 0 && run.layout.HasLower() {
		return &model.NotApplicableError{Subject: "a tree of brokers", Features: model.ETCMatrices}
	}
	for i := range run.Platform.Resources {
		switch r := &run.Platform.Resources[i]; {
		case !model.SharingOf(r.Policy).ImitatesGridSim():
		case run.Features&model.ParallelJobs != 0:
			return &model.NotApplicableError{Subject: "the policy " + r.Policy, Features: model.ParallelJobs}
		case r.Shapes != nil && !r.Shapes.AreLikePool():
			const other = "nodes, unless every job needs only one core and can have any; fcfs and time do"
			return &model.NotApplicableError{Subject: "the policy " + r.Policy, Other: other}
		}
	}
	return nil
}
