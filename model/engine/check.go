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
func check(w *model.Workload, p *model.Platform, result *Result, sums []resourceSums) error {
	if job, fault := checkJobs(w, result, sums); fault != "" {
		s := &result.Schedule
		return fmt.Errorf("job %s %s: it is %s, with submit %v, start %v, end %v and finish %v",
			w.ID(job), fault, s.State[job], w.SubmitTime(job), s.Start[job], s.End[job], s.Finish[job])
	}
	for r := range result.Resources {
		if err := checkResource(&p.Resources[r], &result.Resources[r], sums[r], result.LastFinish); err != nil {
			return err
		}
	}
	return nil
}

// resourceSums adds up, in core-seconds, the rows of the jobs that ran on a resource.
type resourceSums struct {
	// held is from their starts to their ends.
	held float64
	// finished is the finished ones' lengths, and limits the killed ones' limits.
	finished, limits float64
}

// checkJobs returns the first job that breaks a law, and adds up the others' rows.
func checkJobs(w *model.Workload, result *Result, sums []resourceSums) (job int, fault string) {
	s, count := &result.Schedule, w.Jobs()
	starts, ends, finishes, places := s.Start[:count], s.End[:count], s.Finish[:count], s.Resource[:count]
	for job, state := range s.State[:count] {
		if !state.Ran() {
			if !state.Ended() {
				return job, "has not ended"
			}
			continue
		}
		start, end, finish := starts[job], ends[job], finishes[job]
		r := int(places[job])
		totals, sum := &result.Resources[r], &sums[r]
		cores := float64(s.Cores(w, job))
		runTime := w.Work(job, r) / totals.Speed
		if state == model.Killed {
			runTime = killedAfter(w, s, job, totals.Speed)
			sum.limits += float64(runTime * cores)
		} else {
			sum.finished += float64(runTime * cores)
		}
		sum.held += float64((end - start) * cores)
		switch slack := float64(rounding * finish); {
		case !(w.SubmitTime(job) <= start && start <= end && end <= finish && finish <= result.LastFinish):
			return job, "has its times out of order"
		case end-start+slack < runTime || finish > math.MaxFloat64:
			return job, "ended too soon for its length and limit"
		case totals.Dedicated && end-start-slack > runTime:
			return job, "took longer than its run time, with its cores to itself"
		case w.Limit != nil && runTime > w.TimeLimit(job, totals.Speed)*(1+rounding):
			return job, "finished although it is longer than its limit"
		case w.Graph != nil && !followsParents(w.Graph, s, job):
			return job, "started before its parents had finished"
		}
	}
	return 0, ""
}

// killedAfter returns the least seconds for which a killed job has run.
func killedAfter(w *model.Workload, s *model.Schedule, job int, speed float64) float64 {
	if s.Terminated != nil && s.Terminated[job] {
		return min(w.TimeLimit(job, speed), s.End[job]-s.Start[job])
	}
	return w.TimeLimit(job, speed)
}

func checkResource(resource *model.Resource, totals *ResourceTotals, sum resourceSums, lastFinish float64) error {
	name, delivered := resource.Name, totals.CoreSeconds
	slack := float64(float64(resource.Cores) * rounding * lastFinish)
	switch capacity := totals.Available + slack; {
	case !(delivered <= capacity):
		return fmt.Errorf("%s delivered %v core-seconds, but had only %v", name, delivered, totals.Available)
	case sum.held > capacity && !model.SharingOf(resource.Policy).Oversubscribes():
		return fmt.Errorf("jobs held %v core-seconds of %s, which had only %v", sum.held, name, totals.Available)
	case delivered < sum.finished-slack || delivered > sum.finished+sum.limits+slack:
		const fault = "%s delivered %v core-seconds, but its finished jobs are %v long"
		return fmt.Errorf(fault, name, delivered, sum.finished)
	}
	return nil
}

func followsParents(g *model.Graph, s *model.Schedule, job int) bool {
	return !slices.ContainsFunc(g.Parents(job), func(e model.Edge) bool {
		return s.State[e.Parent] != model.Finished || s.Finish[e.Parent] > s.Start[job]
	})
}
