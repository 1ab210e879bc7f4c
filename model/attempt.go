package model

// Demand is what an attempt needs of its resource while it computes.
type Demand struct {
	Cores int32
}

// CoreRange is the cores of one resource from First up to, but not including, End.
type CoreRange struct{ First, End int32 }

// Allocation is the cores that meet a Demand, in rising order. On a resource that
// shares its cores it is all of them.
type Allocation []CoreRange

// AttemptID numbers an attempt while it lasts. A later attempt may get the same number,
// and one that replaces a preempted attempt always does.
type AttemptID int32

// NoAttempt stands where there is no attempt.
const NoAttempt AttemptID = -1

// LocalJob stands for the job of a resource's own user, where a job's number is expected.
const LocalJob = -1

// Attempt is one try at running a job, a bundle or a local user's job on one
// resource, as that resource's policy sees it.
type Attempt struct {
	// Job is its first job, or LocalJob.
	Job int
	// Demand counts all the cores that it holds once it runs, which on nodes may be more than it asked for.
	Demand Demand
	// Sequence orders waiting attempts by arrival, and running ones by start. No
	// two attempts of a run ever have the same, and it is 0 once the attempt has left.
	Sequence uint32
	// Estimate is its expected run time, at most its limit.
	Estimate float64
	// Start is NaN while it waits.
	Start float64
}

// Reason says why an attempt ended.
type Reason uint8

// The reasons.
const (
	// Completed: it computed to its end, and its output is back.
	Completed Reason = iota + 1
	// OverLimit: it was killed at its limit.
	OverLimit
	// ResourceDown: it was lost with its resource.
	ResourceDown
	// Cancelled: the scheduler took it back, another copy ended its job, or a parent failed.
	Cancelled
	// Preempted: the policy took its cores away. A new attempt joins the same queue.
	Preempted
	// Terminated: the policy killed it.
	Terminated
	// Refused: the policy rejected it while it waited.
	Refused
)

func (r Reason) String() string {
	return [...]string{"", "completed", "killed", "lost", "cancelled", "preempted", "terminated", "refused"}[r]
}

// EndsJob reports whether an attempt that ends for this reason gives its jobs their results.
func (r Reason) EndsJob() bool { return r == Completed || r == OverLimit || r == Terminated }

// Transition is a step in the life of an attempt.
type Transition uint8

// The transitions, in order. An attempt that is cut short skips to OnEnd. A local
// user's job, or one that was preempted, begins at OnQueue.
const (
	// OnDispatch: the broker has sent it.
	OnDispatch Transition = iota
	// OnQueue: its resource has it, with all its input.
	OnQueue
	// OnStart: it has begun to compute.
	OnStart
	// OnStop: it has computed to its end or its limit.
	OnStop
	// OnEnd: it has ended, for a Reason.
	OnEnd
	// OnReturn: the broker knows that it has ended. That is later only after a
	// silent failure, and never for a local job or a preempted attempt.
	OnReturn
)

// AttemptEvent describes one transition of one attempt.
type AttemptEvent struct {
	Kind Transition
	// Time is on the clock of the result tables.
	Time float64
	ID   AttemptID
	// Jobs is empty for a local user's job.
	Jobs     []int32
	Resource int
	Demand   Demand
	// IsCopy says that it was sent by Grid.Copy.
	IsCopy            bool
	InBytes, OutBytes float64
	// Reason and CoreSeconds hold from OnStop on.
	Reason      Reason
	CoreSeconds float64
}

// Listener follows the attempts of a run as they really go. It decides nothing.
type Listener interface {
	// Listen is called in order of time. The event is valid only during the call.
	Listen(e *AttemptEvent)
}
