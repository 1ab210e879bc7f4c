package workload

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// extendPreempted gives each job that was cancelled by preemption a whole run time, which the log lacks:
// the median of the jobs that requested the same time and ran longer. A replay preempts jobs itself, so
// with the runs as they were cut it would lose that work twice.
func extendPreempted(w *model.Workload, rows []sacctRow, jobs []int32) {
	requestOf := func(job int32) float64 {
		if w.Estimate == nil {
			return model.Optional(w.Limit, int(job))
		}
		return w.Estimate[job]
	}
	isPreempted := func(job int32) bool { return rows[job].remarks&wasPreempted != 0 }
	if !slices.ContainsFunc(jobs, isPreempted) {
		return
	}
	byRequest := map[float64][]float64{}
	for _, job := range jobs {
		if rows[job].remarks&(wasInterrupted|wasRunning) == 0 {
			byRequest[requestOf(job)] = append(byRequest[requestOf(job)], w.Length[job])
		}
	}
	for _, lengths := range byRequest {
		slices.Sort(lengths)
	}
	for _, job := range jobs {
		if !isPreempted(job) {
			continue
		}
		lengths := byRequest[requestOf(job)]
		shorter, _ := slices.BinarySearch(lengths, math.Nextafter(w.Length[job], math.Inf(1)))
		if longer := lengths[shorter:]; len(longer) > 0 {
			w.Length[job] = longer[(len(longer)-1)/2]
		}
		if limit := model.Optional(w.Limit, int(job)); limit > 0 {
			w.Length[job] = min(w.Length[job], limit)
		}
	}
}
