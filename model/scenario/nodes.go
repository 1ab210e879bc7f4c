package scenario

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// shapeJobs gives a run its own copy of a platform that has nodes, which knows the jobs' shapes.
func (run *preparedRun) shapeJobs() {
	if !run.Platform.HasNodes() {
		return
	}
	run.jobs.AddPlainRequests()
	run.Platform = new(*run.Platform)
	run.Platform.Resources = slices.Clone(run.Platform.Resources)
	// The resources of one run take turns, so those with the same machine can share its shapes.
	byMachine := map[*nodes.Machine]*nodes.Shapes{}
	for i := range run.Platform.Resources {
		if r := &run.Platform.Resources[i]; r.Nodes != nil {
			if byMachine[r.Nodes] == nil {
				byMachine[r.Nodes] = r.Nodes.NewShapes(run.jobs.Requests.Distinct)
			}
			r.Shapes = byMachine[r.Nodes]
			r.Slurm = withWholeDrains(r.Slurm, r.Nodes, &run.jobs)
		}
	}
}

// requestsMatter reports whether some job does not fit a resource that has enough cores for it.
func (run *preparedRun) requestsMatter() bool {
	requests := run.jobs.Requests.Distinct
	return requests != nil && run.hasResource(func(r *model.Resource) bool {
		for i := range requests {
			fits := r.Shapes == nil && !requests[i].NeedsNodes() || r.Shapes != nil && r.Shapes.ByRequest[i] != nil
			if !fits && requests[i].AllCores() <= r.Cores {
				return true
			}
		}
		return false
	})
}

// drawsJobs reports whether a run may have other jobs than its preview, which has few and its own seed.
func (run *preparedRun) drawsJobs(v param.Values) bool {
	return !run.hasOwnInputs && (!v.Has("workload.file") || run.jobs.SourceWeeks > 0)
}

// misfits says why jobs are rejected that fit no resource's nodes.
func (run *preparedRun) misfits() []model.Rejection {
	resources, requests := run.Platform.Resources, &run.jobs.Requests
	first := slices.IndexFunc(resources, func(r model.Resource) bool { return r.Shapes != nil })
	if first < 0 {
		return nil
	}
	var misfits model.Explanation
	causes, isKnown := map[int32]string{}, make([]bool, len(requests.Distinct))
	for job, request := range requests.Index {
		isNew := !isKnown[request] && len(causes) < mostMisfits
		if isNew && !run.hasResource(func(r *model.Resource) bool { return r.Fits(&run.jobs, job) }) &&
			resources[first].Shapes.ByRequest[request] == nil {
			causes[request] = resources[first].Shapes.Misfit(requests.Distinct[request]).Error()
		}
		isKnown[request] = true
		if cause := causes[request]; cause != "" {
			misfits.AddRejection(cause, []int32{int32(job)})
		}
	}
	return misfits.Rejections
}

// mostMisfits bounds the distinct requests whose rejections are explained.
const mostMisfits = 10_000

func (run *preparedRun) rejectionNotices(rejections []model.Rejection, withCounts bool) (notices []string) {
	const mostNotices = 10
	for _, r := range rejections[:min(len(rejections), mostNotices)] {
		if !withCounts {
			notices = append(notices, "some jobs are rejected, as "+r.Cause)
			continue
		}
		const notice = "%s rejected, as %s; the first is %s"
		jobs := english.Plural(r.Jobs, "job is", "jobs are")
		notices = append(notices, fmt.Sprintf(notice, jobs, r.Cause, run.jobs.ID(r.First)))
	}
	if len(rejections) > mostNotices {
		notices = append(notices, "more jobs are rejected, for other such causes")
	}
	return notices
}
