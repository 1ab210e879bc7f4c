package model

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model/param"
)

// State is where a job is in its life.
type State uint8

// The states. Every job ends as Finished, Killed, Rejected or Failed.
const (
	Unsubmitted State = iota
	// Blocked jobs are at the broker and wait for their parents.
	Blocked
	// Waiting jobs are at the broker and ready.
	Waiting
	Sent
	Finished
	// Killed jobs ran until their limit, or until a policy killed them.
	Killed
	// Rejected jobs fit no resource, or the scheduler or a policy refused them.
	Rejected
	// Failed jobs were lost too often, had a parent that did not finish, or were
	// left without a resource.
	Failed
	// Elsewhere is how one of several brokers sees a job that it does not have: another's,
	// or one that was taken from it.
	Elsewhere
)

func (s State) String() string {
	return [...]string{
		"unsubmitted", "blocked", "waiting", "sent", "finished", "killed", "rejected", "failed", "elsewhere",
	}[s]
}

// Ended reports whether the broker has no more to do with the job.
func (s State) Ended() bool { return s >= Finished }

// Ran reports whether a job that ended in this state has times and a resource.
func (s State) Ran() bool { return s == Finished || s == Killed }

// Schedule is what happened to each job. Times, Resource and Cost mean
// something only for a job whose State Ran.
type Schedule struct {
	State    []State
	Resource []int32
	// Start and End bound the computing; at Finish the output is back.
	Start, End, Finish []float64

	// HeldCores is nil unless the platform has nodes, on which a job may hold more cores than it asks for.
	HeldCores []int32
	// Terminated marks the Killed jobs that a policy killed. It is nil if there are none.
	Terminated  []bool
	Explanation Explanation

	// The rest are nil unless jobs are recorded.

	// Dispatch is when the broker sent the job, and Arrival when the resource had
	// it with all its input.
	Dispatch, Arrival []float64
	Cost, CoreSeconds []float64
	// Bundle numbers the bundles from 0, and is -1 for a job sent alone.
	Bundle []int32

	// Lost lists the attempts that were lost with their resource, and those that
	// were cancelled or preempted once they had started.
	Lost []LostAttempt

	// Allocations is empty unless cores are recorded.
	Allocations Allocations
}

// Cores returns the cores that a job held while it ran.
func (s *Schedule) Cores(w *Workload, job int) int {
	if s.HeldCores == nil {
		return w.Width(job)
	}
	return int(s.HeldCores[job])
}

// LostAttempt is a job's stay on a resource, ended by an outage, a cancellation or a preemption.
type LostAttempt struct {
	Job, Resource int
	Reason        Reason
	// Start is NaN if the job had not begun to compute.
	Dispatch, Start, Loss float64
	CoreSeconds           float64
	// Cores is nil if it had not started, or if cores are not recorded.
	Cores Allocation
}

// Allocations holds the cores that each job had.
type Allocations struct {
	// ofJob gives each job's part of ranges.
	ofJob  []struct{ from, to uint32 }
	ranges []CoreRange
}

// Reset makes room for a number of jobs, reusing memory.
func (a *Allocations) Reset(jobs int) {
	a.ofJob = buffer.Zeroed(a.ofJob, jobs)
	a.ranges = slices.Grow(a.ranges[:0], jobs)
}

// Add records the cores of one job, or of a bundle's jobs.
func (a *Allocations) Add(jobs []int32, cores Allocation) {
	from := len(a.ranges)
	a.ranges = append(a.ranges, cores...)
	for _, job := range jobs {
		a.ofJob[job].from = uint32(from)
		a.ofJob[job].to = uint32(len(a.ranges))
	}
}

// Ranges returns the number of ranges that are recorded.
func (a *Allocations) Ranges() int { return len(a.ranges) }

// Of returns the cores of a job that ran.
func (a *Allocations) Of(job int) Allocation { return a.ranges[a.ofJob[job].from:a.ofJob[job].to] }

// Detail is one value of a run for a resource, user, bundle, step or the like.
type Detail struct {
	Scope param.Scope
	// Name says which resource or user, and Position where it goes on an axis:
	// its number in order, or its time, size or quantile.
	Name     string
	Position float64
	Metric   string
	// Value is NaN for a metric of type String, which has Text instead.
	Value float64
	Text  string
}

// JobColumn is one of a scheduler's own outputs per job. NaN marks no value.
type JobColumn struct {
	Name   string
	Values []float64
}
