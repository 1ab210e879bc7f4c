package workload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model"
)

// capLimits lowers the requested times that are above workload.max_limit.
func (e edits) capLimits(w *model.Workload) {
	most := e.maxLimit
	limits, estimates := make([]float64, w.Jobs()), requestedTimes(w)
	lowered, killed := 0, 0
	for job, length := range w.Length {
		limit, estimate := model.Optional(w.Limit, job), model.Optional(estimates, job)
		isLonger := w.IsTimed(job) && length > most
		isCapped := limit == 0 || limit > most
		switch {
		case w.Trace != nil: // the estimate is the request, and the limit may be where the log ended the job
			isCapped = isCapped && cmp.Or(estimate, length) > most
		case limit == 0 && e.onNodes && w.IsTimed(job): // a partition might refuse the cap as a request
			isCapped = isLonger
		}
		if limits[job] = limit; isCapped {
			limits[job] = most
		}
		if estimate > most || isCapped && w.Trace != nil && estimates != nil {
			estimates[job] = most
		}
		if estimate > most || isCapped && limit > most {
			lowered++
		}
		if isCapped && isLonger {
			killed++
		}
	}
	if w.Trace != nil && estimates == nil {
		estimates = limits
	}
	w.Limit, w.Estimate, w.LimitsAreRequests = limits, estimates, false // the cap is nobody's request
	w.Withdrawn = slices.Clone(w.Withdrawn)
	for i := range w.Withdrawn {
		w.Withdrawn[i].TimeLimit = min(w.Withdrawn[i].TimeLimit, most)
	}
	note(w.Trace, "requested time lowered to workload.max_limit", lowered, false)
	note(w.Trace, "cut at workload.max_limit", killed, false)
	if w.Trace == nil && lowered+killed > 0 {
		const notice = "workload.max_limit of %v s lowers the requested time of %s, and cuts %s short"
		jobs := func(count int) string { return english.Plural(count, "job", "") }
		w.Notices = append(slices.Clip(w.Notices), fmt.Sprintf(notice, most, jobs(lowered), jobs(killed)))
	}
}

// requestedTimes returns a copy of the estimates, with the limits that stand in for missing ones.
func requestedTimes(w *model.Workload) []float64 {
	if !w.LimitsAreRequests {
		return slices.Clone(w.Estimate)
	}
	estimates := make([]float64, w.Jobs())
	copy(estimates, w.Estimate)
	for job, limit := range w.Limit {
		if w.IsTimed(job) {
			estimates[job] = cmp.Or(estimates[job], limit)
		}
	}
	return estimates
}
