package scenario

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/bound"
)

// checkEvents fails at once a run whose seeded changes would take it past its limit of events.
func (s *preparedRun) checkEvents() error {
	if s.changes == nil || s.changes.Rate() == 0 {
		return nil
	}
	seconds := 0.0
	if s.runsEveryJob() {
		seconds = min(bound.Makespan(s.Truth, s.Platform), s.changes.LeastTimeToFail(s.MaxAttempts))
	}
	if submits := s.jobs.Submit; len(submits) > 0 {
		seconds = max(seconds, slices.Max(submits)-slices.Min(submits))
	}
	if events, limit := s.changes.Rate()*seconds, s.EventLimit(); events > float64(limit) {
		return fmt.Errorf("outages and local jobs would make about %.2g events in the %.3g s that the jobs need, and the limit is %d; "+
			"%s raises that", events, seconds, limit, maxEventsKey)
	}
	return nil
}

// runsEveryJob reports whether no job can be rejected or lose a parent, outages aside.
func (s *preparedRun) runsEveryJob() bool {
	widest := int32(1)
	if len(s.jobs.Cores) > 0 {
		widest = slices.Max(s.jobs.Cores)
	}
	return s.Features&model.Requirements == 0 && (s.jobs.Graph == nil || s.jobs.Limit == nil) &&
		s.hasResource(func(r *model.Resource) bool { return r.Cores >= int(widest) })
}
