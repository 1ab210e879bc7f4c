// Package model defines jobs, resources, schedules and the scheduler interface.
// Jobs and resources are numbered from 0 in the order of their input.
//
// Times are seconds, sizes bytes and work MI (million instructions).
package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/model/param"
)

// MaxJobs is the largest workload accepted.
const MaxJobs = 100_000_000

// MaxAmount bounds every time, length, size and price.
const MaxAmount = param.MaxAmount

// Workload holds jobs column by column. Length is required; every other column
// is nil when no job has a value for it. Runs share a workload, so it must not
// change once it is built.
type Workload struct {
	// Length is the work per core: MI, or seconds at ReferenceMIPS if InSeconds.
	// With an ETC matrix it is the mean of the job's row.
	Length    []float64
	InSeconds bool
	// Timed marks the jobs given in seconds among others given in MI.
	// SetReferenceMIPS turns their Length into MI too.
	Timed []bool

	// A job is known by its Name, else its Number, else its position.
	Name   []string
	Number []int64

	// Submit need not be sorted; equal times keep their order.
	Submit []float64
	// Origin is added to every submit time. It may be negative, but no sum is.
	Origin float64
	Cores  []int32
	// Estimate is the user's guess of the run time at ReferenceMIPS, and Limit
	// the run time at which the job is killed. 0 means none.
	Estimate, Limit   []float64
	InBytes, OutBytes []float64
	// LimitsAreRequests says that a job in seconds with a Limit and no Estimate is expected to take its Limit.
	LimitsAreRequests bool
	// HasExactEstimates says that even a policy that plans with limits is shown the estimates, which are exact.
	HasExactEstimates bool
	// Budget is the highest price the user pays per core-second, and Deadline
	// the seconds allowed from submission to finish. 0 means none.
	Budget, Deadline []float64
	// RecordedWait is the wait that a trace logged, or negative if it has none.
	RecordedWait []float64

	// Target is the resource column as written: a name, or a row number.
	Target Labels
	User   Labels
	// Arch and OS are what a job requires of a resource.
	Arch, OS Labels
	// These are read only for a platform that has nodes. Reservation names one that the job runs in.
	Requests                  Requests
	Account, QOS, Reservation Labels
	// Array names the job array that a job is a task of, and Throttle is how many of its tasks may run at once, or 0.
	Array    Labels
	Throttle []int32
	// Held is how long before its Submit, which is when it became eligible, a job took its place in the queue.
	Held []float64
	// RecordedNodes is where a log says that each job ran, as a host list.
	RecordedNodes Labels
	// Withdrawn are a log's jobs that never started, in order of Submit. They are not among the jobs.
	Withdrawn []Withdrawn
	// UnixTime is the date at which Submit is 0, or 0 if the jobs have no dates.
	UnixTime float64
	// UsesZone says that some date in the jobs' file states no zone of its own.
	UsesZone bool
	// OwnOrigin is the time on the jobs' own clock at which Submit is 0. A run sets it before it moves Origin.
	OwnOrigin float64
	// Attributes are the columns that users declare.
	Attributes Attributes

	Graph *Graph
	ETC   *ETC

	// Trace is set when the jobs come from a cluster's log or imitate one.
	Trace *Trace
	// SourceWeeks counts the whole weeks of the file from which the jobs were
	// resampled, or is 0.
	SourceWeeks int
	// Notices tell the user what the reader left unused, each naming its file.
	Notices []string

	// The run's parameters fill in the rest, on a copy.

	// ReferenceMIPS is the speed at which times in seconds hold.
	ReferenceMIPS float64
	// WarmUp leaves the jobs submitted before it, Origin aside, out of the
	// metrics of waiting, turnaround and deadlines.
	WarmUp float64
}

// Trace describes the log that a workload came from.
type Trace struct {
	// Cores is the machine's size by the log's header, or 0.
	Cores int
	// Notes count what the reader dropped, cut or noticed.
	Notes []TraceNote
}

// TraceNote counts the jobs that one thing happened to.
type TraceNote struct {
	Reason string
	Jobs   int
	// Dropped says that these jobs could not be replayed. It is false of those that the sweep chose to leave out.
	Dropped bool
}

// Labels is a column of repeated text.
type Labels struct {
	// Index points into Names for each job, or is -1 for a job without a label.
	Index []int32
	Names []string
	// Lines gives the line of the file on which each name first stands, if known.
	Lines []int
}

// Of returns a job's label, or "".
func (l *Labels) Of(job int) string {
	if l.Index == nil || l.Index[job] < 0 {
		return ""
	}
	return l.Names[l.Index[job]]
}

// ETC is a matrix of run times in seconds, job by machine.
type ETC struct {
	Machines int
	Seconds  []float64 // row by row
}

// Row returns one job's run time on each machine.
func (e *ETC) Row(job int) []float64 {
	return slices.Clip(e.Seconds[job*e.Machines : (job+1)*e.Machines])
}

// Jobs returns the number of jobs.
func (w *Workload) Jobs() int { return len(w.Length) }

// ID returns the name by which the user knows a job.
func (w *Workload) ID(job int) string {
	if w.Name != nil {
		return w.Name[job]
	}
	return string(w.AppendID(nil, job))
}

// AppendID appends ID(job) to text.
func (w *Workload) AppendID(text []byte, job int) []byte {
	switch {
	case w.Name != nil:
		return append(text, w.Name[job]...)
	case w.Number != nil:
		return strconv.AppendInt(text, w.Number[job], 10)
	}
	return strconv.AppendInt(text, int64(job), 10)
}

// SubmitTime returns when a job is submitted, with Origin added.
func (w *Workload) SubmitTime(job int) float64 { return Optional(w.Submit, job) + w.Origin }

// SiteTimeAtZero returns a run's time 0 on the clock of a site's reservations and outages: as a
// date, or on the jobs' own clock if they have none.
func (w *Workload) SiteTimeAtZero() float64 { return cmp.Or(w.UnixTime, w.OwnOrigin) - w.Origin }

// Due returns when a job should have finished, or infinity if it has no deadline.
func (w *Workload) Due(job int) float64 {
	if deadline := Optional(w.Deadline, job); deadline > 0 {
		return w.SubmitTime(job) + deadline
	}
	return math.Inf(1)
}

// Width returns the number of cores that a job needs.
func (w *Workload) Width(job int) int {
	if w.Cores == nil {
		return 1
	}
	return int(w.Cores[job])
}

// Demand returns what a job needs while it computes.
func (w *Workload) Demand(job int) Demand { return Demand{Cores: int32(w.Width(job))} }

// SetReferenceMIPS fixes the speed at which times in seconds hold, once, on a
// run's own copy of a workload.
func (w *Workload) SetReferenceMIPS(mips float64) {
	w.ReferenceMIPS = mips
	if w.Timed != nil {
		w.Length = slices.Clone(w.Length)
	}
	for job, timed := range w.Timed {
		if timed {
			w.Length[job] *= mips
		}
	}
}

// IsTimed reports whether a job's length was given as a run time in seconds, at ReferenceMIPS.
func (w *Workload) IsTimed(job int) bool {
	return w.ETC == nil && (w.InSeconds || w.Timed != nil && w.Timed[job])
}

// MIPerLength returns how many MI one unit of Length stands for.
func (w *Workload) MIPerLength() float64 {
	if w.InSeconds {
		return w.ReferenceMIPS
	}
	return 1
}

// Speed returns how much Work one core of a resource does in a second. Times in
// seconds stay exact at the reference speed, where this is 1.
func (w *Workload) Speed(r *Resource) float64 {
	if w.ETC != nil {
		return 1
	}
	return r.MIPS / w.MIPerLength()
}

// Work returns a job's length on a resource, in the units of Speed.
func (w *Workload) Work(job, resource int) float64 {
	if w.ETC != nil {
		return w.ETC.Seconds[job*w.ETC.Machines+resource]
	}
	return w.Length[job]
}

// LimitsStretch reports whether limits hold at ReferenceMIPS, and not on the wall
// clock. A trace's do: its users would have asked a slower machine for more time.
func (w *Workload) LimitsStretch() bool { return w.Trace != nil }

// TimeLimit returns the seconds after which a job is killed on a core of the
// given Speed, or infinity.
func (w *Workload) TimeLimit(job int, speed float64) float64 {
	limit := Optional(w.Limit, job)
	switch {
	case limit == 0:
		return math.Inf(1)
	case w.LimitsStretch():
		return limit / speed
	}
	return limit
}

// RunTime returns how long a job computes on a resource of the given Speed with
// its cores to itself, at most its limit. It is infinite at the speed 0 of a router.
func (w *Workload) RunTime(job, resource int, speed float64) float64 {
	if speed == 0 {
		return math.Inf(1)
	}
	seconds := w.Work(job, resource) / speed
	if w.Limit != nil {
		return min(seconds, w.TimeLimit(job, speed))
	}
	return seconds
}

// Optional returns a job's value in a column that may be nil.
func Optional(column []float64, job int) float64 {
	if column == nil {
		return 0
	}
	return column[job]
}
