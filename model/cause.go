package model

import "slices"

// Cause is why a job waits, or why cores stand idle.
type Cause uint8

// The causes.
const (
	// LackOfCores: too few cores are free, or of idle cores, too few on their node for any waiting job.
	LackOfCores Cause = iota
	// LackOfMemory: the cores are free, but not the memory beside them.
	LackOfMemory
	// LackOfGPUs: the cores are free, but not the GPUs beside them.
	LackOfGPUs
	// Priority: there is room, but it is kept for jobs that come first.
	Priority
	// UsageLimit: the user, account or QOS is at a limit.
	UsageLimit
	// Reservation: the nodes are reserved before the job would end, or its own reservation has not begun.
	Reservation
	// NodeOutage: the nodes are down or draining.
	NodeOutage
	// Requeuing: the job ran, was preempted or lost a node, and must not yet start again.
	Requeuing
	// NextPass: there is room, and the scheduler has yet to look.
	NextPass
	// NoDemand: no waiting job could use the node. It is a cause only of idle cores.
	NoDemand

	// Causes is their number.
	Causes = iota
)

// String returns the cause as the result tables name it.
func (c Cause) String() string {
	return [Causes]string{
		"cores", "memory", "gpus", "priority", "limit", "reservation", "outage", "requeue", "next_pass", "no_demand",
	}[c]
}

// ByCause has an amount for each Cause.
type ByCause [Causes]float64

// Explanation holds what policies have said of why jobs waited and cores stood idle.
type Explanation struct {
	// Waits has each job's seconds in the queue of its last resource. It is nil if no policy has said.
	Waits []ByCause
	// Idle is in core-seconds.
	Idle       ByCause
	Rejections []Rejection
}

// Rejection counts the jobs that policies have rejected for one cause.
type Rejection struct {
	Cause       string
	Jobs, First int
}

// AddRejection counts some jobs.
func (e *Explanation) AddRejection(cause string, jobs []int32) {
	at := slices.IndexFunc(e.Rejections, func(r Rejection) bool { return r.Cause == cause })
	if at < 0 {
		at = len(e.Rejections)
		e.Rejections = append(e.Rejections, Rejection{Cause: cause, First: int(jobs[0])})
	}
	e.Rejections[at].Jobs += len(jobs)
}

// SetWait sets the wait of one of so many jobs.
func (e *Explanation) SetWait(jobs, job int, seconds *ByCause) {
	if e.Waits == nil {
		e.Waits = make([]ByCause, jobs)
	}
	e.Waits[job] = *seconds
}
