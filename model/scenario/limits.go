package scenario

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/bound"
)

// checkEvents fails at once a run whose seeded changes would take it past its limit of events.
func (run *preparedRun) checkEvents() error {
	if run.changes == nil || run.changes.Rate() == 0 {
		return nil
	}
	seconds := 0.0
	if run.runsEveryJob() {
		seconds = min(bound.Makespan(run.Truth, run.Platform), run.changes.LeastTimeToFail(run.MaxAttempts))
	}
	if submits := run.jobs.Submit; len(submits) > 0 {
		seconds = max(seconds, slices.Max(submits)-slices.Min(submits))
	}
	if events, limit := run.changes.Rate()*seconds, run.EventLimit(); events > float64(limit) {
		return fmt.Errorf("outages and local jobs would make about %.2g events in the %.3g s that the jobs need, "+
			"and the limit is %d; %s raises that", events, seconds, limit, maxEventsKey)
	}
	return nil
}

// runsEveryJob reports whether no job can be rejected or lose a parent, outages aside.
func (run *preparedRun) runsEveryJob() bool {
	widest := int32(1)
	if len(run.jobs.Cores) > 0 {
		widest = slices.Max(run.jobs.Cores)
	}
	return run.Features&model.Requirements == 0 && (run.jobs.Graph == nil || run.jobs.Limit == nil) &&
		run.hasResource(func(r *model.Resource) bool { return r.Cores >= int(widest) })
}
