package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// rounding is the relative error that the checks allow.
const rounding = 1e-9

// check verifies a result against the laws that every schedule obeys.
func check(w *model.Workload, p *model.Platform, sites []site, result *Result) error {
	s := &result.Schedule
	if job, fault := checkJobs(w, sites, s); fault != "" {
		return fmt.Errorf("job %s %s: it is %s, with submit %v, start %v, end %v and finish %v",
			w.ID(job), fault, s.State[job], w.SubmitTime(job), s.Start[job], s.End[job], s.Finish[job])
	}
	for r, totals := range result.Resources {
		resource := &p.Resources[r]
		capacity := float64(resource.Cores) * (result.LastFinish - result.FirstSubmit + float64(rounding*result.LastFinish))
		if !(totals.CoreSeconds <= capacity) {
			return fmt.Errorf("%s delivered %v core-seconds, but had only %v", resource.Name, totals.CoreSeconds, capacity)
		}
	}
	return nil
}

func checkJobs(w *model.Workload, sites []site, s *model.Schedule) (job int, fault string) {
	for job, state := range s.State {
		if !state.Ran() {
			if !state.Ended() {
				return job, "has not ended"
			}
			continue
		}
		start, end, finish, r := s.Start[job], s.End[job], s.Finish[job], int(s.Resource[job])
		switch {
		case !(w.SubmitTime(job) <= start && start <= end && end <= finish && finish <= math.MaxFloat64):
			return job, "has its times out of order"
		case state == model.Finished && (end-start+float64(rounding*finish))*sites[r].speed < w.Work(job, r):
			return job, "finished too soon for its length"
		case w.Graph != nil && !followsParents(w.Graph, s, job):
			return job, "started before its parents had finished"
		}
	}
	return 0, ""
}

func followsParents(g *model.Graph, s *model.Schedule, job int) bool {
	return !slices.ContainsFunc(g.Parents(job), func(e model.Edge) bool {
		return s.State[e.Parent] != model.Finished || s.Finish[e.Parent] > s.Start[job]
	})
}
