// Package bound computes lower bounds on the makespan, which hold for every
// scheduler, so that a report can show the gap to the optimum.
package bound

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// Makespan returns a time that no schedule of all the jobs can beat, but for
// rounding, or 0 if it knows none. Jobs may be killed at their limits.
// Transfers, queues, failures and other users' work only ever add time, so they
// are left out.
func Makespan(w *model.Workload, p *model.Platform) float64 {
	switch {
	case w.Jobs() == 0 || w.ETC != nil && w.Limit != nil:
		return 0
	case w.ETC != nil:
		return max(dualBound(w.ETC, p), criticalPath(w, func(job int) float64 { return slices.Min(w.ETC.Row(job)) }))
	}
	s := speedsOf(w, p)
	if s.total == 0 {
		return 0
	}
	bound := s.independent(w)
	if w.Graph != nil {
		bound = max(bound, criticalPath(w, func(job int) float64 { return s.leastTime(w, job) }))
	}
	return bound
}

// speeds sums up a platform's cores, in the units of Workload.Speed.
type speeds struct {
	slowest, fastest, total float64
	// shared says that some job may have to share its cores.
	shared bool
}

func speedsOf(w *model.Workload, p *model.Platform) speeds {
	s := speeds{slowest: math.Inf(1)}
	for r := range p.Resources {
		if resource := &p.Resources[r]; resource.Cores > 0 {
			speed := w.Speed(resource)
			s.slowest, s.fastest = min(s.slowest, speed), max(s.fastest, speed)
			s.total += float64(speed * float64(resource.Cores))
			s.shared = s.shared || model.SharingOf(resource.Policy).Oversubscribes()
		}
	}
	return s
}

func (s speeds) leastTime(w *model.Workload, job int) float64 {
	return min(w.Length[job]/s.fastest, w.TimeLimit(job, s.fastest))
}

// leastWork returns what a job with a limit takes of each of its cores. On a
// shared core it may be killed with next to nothing done.
func (s speeds) leastWork(w *model.Workload, job int) float64 {
	if s.shared && w.Limit[job] > 0 {
		return 0
	}
	return min(w.Length[job], w.TimeLimit(job, s.slowest)*s.slowest)
}

// independent bounds the makespan by each job alone on the fastest core, and by
// each tail of the job list spread over all cores from its first submission.
func (s speeds) independent(w *model.Workload) float64 {
	var work, end float64
	first := math.Inf(1)
	perSpeed := 1 / s.fastest
	perCapacity := 1 / s.total
	for job := w.Jobs() - 1; job >= 0; job-- {
		length, submit := w.Length[job], w.SubmitTime(job)
		alone := float64(length * perSpeed)
		if w.Limit != nil {
			alone, length = s.leastTime(w, job), s.leastWork(w, job)
		}
		work += float64(length * float64(w.Width(job)))
		if submit < first {
			first = submit
		}
		if needed := submit + alone; needed > end {
			end = needed
		}
		if needed := first + float64(work*perCapacity); needed > end {
			end = needed
		}
	}
	return end - first
}

// criticalPath returns the makespan on unlimited cores, with each job at its
// least run time.
func criticalPath(w *model.Workload, leastTime func(job int) float64) float64 {
	first, last := math.Inf(1), 0.0
	ends := make([]float64, w.Jobs())
	for job := range ends {
		if w.Graph != nil {
			job = int(w.Graph.Order()[job])
		}
		start := w.SubmitTime(job)
		first = min(first, start)
		for _, e := range w.Graph.Parents(job) {
			start = max(start, ends[e.Parent])
		}
		ends[job] = start + leastTime(job)
		last = max(last, ends[job])
	}
	return last - first
}

// dualBound takes a machine of several cores as one that is that much faster.
func dualBound(etc *model.ETC, p *model.Platform) float64 {
	if slices.ContainsFunc(p.Resources, func(r model.Resource) bool { return r.Cores != 1 }) {
		etc = &model.ETC{Machines: etc.Machines, Seconds: slices.Clone(etc.Seconds)}
		for at := range etc.Seconds {
			etc.Seconds[at] /= float64(p.Resources[at%etc.Machines].Cores)
		}
	}
	_, bound := DualWeightsAfter(affordableSteps(etc), etc, nil)
	return bound
}
