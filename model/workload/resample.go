package workload

import (
	"cmp"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const (
	hour     = 3600
	day      = 24 * hour
	week     = 7 * day
	maxWeeks = 100_000
)

// resample replaces the jobs with whole weeks of them, drawn with replacement.
// A job keeps its time of the week, and is then known by its position.
func resample(w *model.Workload, count int, stream *random.Stream) error {
	first, last := submitRange(w)
	switch {
	case w.Graph != nil:
		return param.ErrorIn("workload.resample", "jobs that depend on each other cannot be resampled")
	case last-first < 2*week || last-first > maxWeeks*week:
		return param.ErrorIn("workload.resample",
			"it needs from 2 to %d whole weeks of jobs, but these span %.1f days", maxWeeks, (last-first)/day)
	}
	weekOf := func(submit float64) int { return int((submit - first) / week) }
	weeks := make([][]int32, weekOf(last)+1)
	for job, submit := range w.Submit {
		weeks[weekOf(submit)] = append(weeks[weekOf(submit)], int32(job))
	}
	weeks, partial := weeks[:len(weeks)-1], weeks[len(weeks)-1]
	note(w.Trace, "in the last, partial week", len(partial), true)

	drawn, total := drawWeeks(weeks, cmp.Or(count, len(weeks)), stream)
	if total > model.MaxJobs {
		return param.ErrorIn("workload.weeks",
			"these weeks hold %d jobs, more than the limit of %d", total, model.MaxJobs)
	}
	jobs, submits := make([]int32, 0, total), make([]float64, 0, total)
	for place, source := range drawn {
		jobs = append(jobs, weeks[source]...)
		for _, job := range weeks[source] {
			submits = append(submits, w.Submit[job]+float64((place-source)*week))
		}
	}
	w.Submit, w.RecordedWait, w.Withdrawn, w.RecordedNodes = nil, nil, nil, model.Labels{}
	selectJobs(w, jobs)
	w.Submit = submits
	w.Name = nil
	w.Number = nil
	w.SourceWeeks = len(weeks)
	return nil
}

// drawWeeks draws again if it gets only empty weeks. The first never is.
func drawWeeks(weeks [][]int32, count int, stream *random.Stream) (drawn []int, jobs int) {
	drawn = make([]int, count)
	for jobs == 0 {
		for i := range drawn {
			drawn[i] = stream.Int(len(weeks))
			jobs += len(weeks[drawn[i]])
		}
	}
	return drawn, jobs
}
