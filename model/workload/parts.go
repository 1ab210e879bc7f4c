package workload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// maxParts is Slurm's limit on the parts of a heterogeneous job.
const maxParts = 128

// joinParts makes the first of some jobs stand for all, which then start together and end with the longest.
// The caller removes the others.
func joinParts(w *model.Workload, requests *requestBuilder, parts []int32) error {
	if len(parts) > maxParts {
		return fmt.Errorf("the job has more parts than the limit of %d", maxParts)
	}
	whole, cores := int(parts[0]), int64(0)
	for _, part := range parts {
		cores += int64(w.Width(int(part)))
	}
	if cores > model.MaxCores {
		return fmt.Errorf("the job's parts have more cores than the limit of %d", model.MaxCores)
	}
	if w.Cores == nil {
		w.Cores = slices.Repeat([]int32{1}, w.Jobs())
	}
	w.Cores[whole] = int32(cores)
	requests.join(parts)
	for _, part := range parts[1:] {
		if w.Timed != nil && w.Timed[part] != w.Timed[whole] {
			return errors.New("some of the job's parts have mi and others runtime")
		}
		joinTimes(w, whole, int(part))
		for _, bytes := range [][]float64{w.InBytes, w.OutBytes} {
			if bytes != nil {
				bytes[whole] += bytes[part]
			}
		}
	}
	return nil
}

func joinTimes(w *model.Workload, whole, part int) {
	if w.Length[part] > w.Length[whole] {
		copyRun(w, whole, part)
	}
	if w.Submit != nil && w.Submit[part] > w.Submit[whole] {
		moveSubmit(w, whole, w.Submit[part])
	}
}

// copyRun gives a job another's length, limit and estimate.
func copyRun(w *model.Workload, to, from int) {
	for _, column := range [][]float64{w.Length, w.Limit, w.Estimate} {
		if column != nil {
			column[to] = column[from]
		}
	}
}

// moveSubmit keeps a job's recorded start.
func moveSubmit(w *model.Workload, job int, submit float64) {
	if w.RecordedWait != nil && w.RecordedWait[job] >= 0 {
		w.RecordedWait[job] = max(w.RecordedWait[job]+w.Submit[job]-submit, 0)
	}
	w.Submit[job] = submit
}

// joinByLabel makes one job of those that have the same label. It waits for all that its parts waited for.
// With an error it returns the job at fault.
func joinByLabel(w *model.Workload, requests *requestBuilder, labels *model.Labels) (job int, err error) {
	if labels.Index == nil {
		return 0, nil
	}
	groups, places := make([][]int32, len(labels.Names)), make([]int32, w.Jobs())
	var kept []int32
	for job, label := range labels.Index {
		if label >= 0 {
			groups[label] = append(groups[label], int32(job))
		}
		if label >= 0 && len(groups[label]) > 1 {
			places[job] = places[groups[label][0]]
		} else {
			places[job], kept = int32(len(kept)), append(kept, int32(job))
		}
	}
	for _, parts := range groups {
		if err := joinParts(w, requests, parts); err != nil {
			return int(parts[0]), err
		}
	}
	parents := make([][]int32, len(kept))
	for job, place := range places {
		for _, e := range w.Graph.Parents(job) {
			parents[place] = append(parents[place], places[e.Parent])
		}
	}
	var edges []model.Edge
	for child := range parents {
		edges = appendEdges(edges, parents[child], child)
	}
	w.Graph = nil
	selectJobs(w, kept)
	job, err = setGraph(w, edges)
	return int(kept[job]), err
}
