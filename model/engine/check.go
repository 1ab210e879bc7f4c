package engine

import (
	"fmt"
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// rounding is the relative error that the checks allow.
const rounding = 1e-9

// check verifies a result against the laws that every schedule obeys.
func check(w *model.Workload, p *model.Platform, result *Result) error {
	s := &result.Schedule
	for job, state := range s.State {
		if !state.Ended() {
			return fmt.Errorf("job %s is left %s", w.ID(job), state)
		}
		if state.Ran() {
			if err := checkJob(w, p, s, job); err != nil {
				return fmt.Errorf("job %s %w", w.ID(job), err)
			}
		}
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

func checkJob(w *model.Workload, p *model.Platform, s *model.Schedule, job int) error {
	submit, start, end, finish := w.SubmitTime(job), s.Start[job], s.End[job], s.Finish[job]
	if !(submit <= start && start <= end && end <= finish && finish <= math.MaxFloat64) {
		return fmt.Errorf("has its times out of order: submit %v, start %v, end %v, finish %v", submit, start, end, finish)
	}
	r := int(s.Resource[job])
	delivered := (end - start + float64(rounding*finish)) * w.Speed(&p.Resources[r])
	if s.State[job] == model.Finished && delivered < w.Work(job, r) {
		return fmt.Errorf("finished after %v s, too soon for its length", end-start)
	}
	for _, edge := range w.Graph.Parents(job) {
		if s.State[edge.Parent] != model.Finished || s.Finish[edge.Parent] > start {
			return fmt.Errorf("started before its parent %s had finished", w.ID(int(edge.Parent)))
		}
	}
	return nil
}
