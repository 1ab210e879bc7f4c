package model

import (
	"iter"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
)

// Policy chooses which of the attempts at one resource run. It only chooses: the
// Cluster keeps the queue, hands out the cores and runs what is started. One Policy
// serves one resource in one run.
type Policy interface {
	// Schedule is called while any attempt waits: after each instant in which one
	// has arrived or left, and at a time given to WakeAt.
	Schedule(c Cluster)
}

// Tracker is a Policy that keeps an index of its own, so that a long queue need
// not be searched. Its Schedule is called even if nothing waits, and is the only
// method that may start or preempt.
type Tracker interface {
	Policy
	// Queued is called when an attempt has joined the queue.
	Queued(c Cluster, id AttemptID)
	// Left is called when a waiting or running attempt leaves, but for an outage.
	Left(c Cluster, id AttemptID)
	// Down is called when the resource goes down and all attempts leave. It returns
	// waiting ones in the order in which the broker should get them back. Any others
	// follow in order of arrival.
	Down(c Cluster) []AttemptID
}

// Cluster is a policy's view of its resource. It holds estimates, never the true
// run times. Its times count from the whole second in which the run begins.
//
// An illegal decision fails the run at once.
type Cluster interface {
	Now() float64
	// Epoch is what turns its times into those of the inputs and tables, when added.
	Epoch() float64
	// Resource describes the resource. The caller must not change it.
	Resource() *Resource
	// Columns lists the attributes of jobs and resources. The caller must not change it.
	Columns() []Column
	// ResourceNumber and ResourceText read one of the resources' Columns.
	ResourceNumber(column string) (value float64, given bool)
	ResourceText(column string) string
	FreeCores() int32
	// Nodes returns what is free on each node, or nil for a pool. The policy may ask it
	// anything, but must undo any Take or Release before it decides.
	Nodes() *nodes.State
	// UnixTime turns its times into dates, when added. If the jobs have none, it turns them into the jobs' own.
	UnixTime() float64
	// Carbon returns the run's carbon intensity on its clock, future values included.
	Carbon() Carbon

	// Queue yields the waiting attempts in order of arrival. The loop may start any of them.
	Queue() iter.Seq[AttemptID]
	// Head returns the first of them, or NoAttempt.
	Head() AttemptID
	// Running returns the running attempts in order of start.
	Running() []AttemptID
	Attempt(id AttemptID) Attempt
	// HasFinished reports, in a Tracker's Left, whether the attempt ran to its end or its limit.
	HasFinished(id AttemptID) bool
	// Shape is what an attempt needs of the nodes, and Placement what it holds of them once it
	// has started. Both are nil in a pool. The caller must not change them.
	Shape(id AttemptID) *nodes.Shape
	Placement(id AttemptID) nodes.Placement

	// These describe an attempt's first job. A local user's job has no values, and
	// its submit time is NaN.

	SubmitTime(id AttemptID) float64
	User(id AttemptID) string
	Submission(id AttemptID) Submission
	// Number and Text read one of the jobs' Columns.
	Number(id AttemptID, column string) (value float64, given bool)
	Text(id AttemptID, column string) string

	// Withdrawn returns the log's jobs that never started, and what turns their times into its own
	// when added. There are none unless the resource is the platform's only one.
	Withdrawn() (jobs []Withdrawn, origin float64)

	// Fits reports whether there is room for an attempt now. It is false of NoAttempt.
	Fits(id AttemptID) bool
	// Start starts a waiting attempt that Fits.
	Start(id AttemptID)
	// StartOn starts a waiting attempt on free nodes of the policy's choice, as Nodes().Place gives them.
	StartOn(id AttemptID, p nodes.Placement)
	// StartInOrder starts the waiting attempts in order of arrival, until one does not fit.
	StartInOrder()
	// StartAsPlanned is Start for a policy that plans ahead. If the attempt's end
	// differs from the planned one only by rounding, it ends exactly then.
	StartAsPlanned(id AttemptID, end float64)
	// StartOnAsPlanned is the same for StartOn.
	StartOnAsPlanned(id AttemptID, p nodes.Placement, end float64)
	// Preempt frees a running attempt's cores at once. Its work is lost, and after
	// Schedule returns its jobs join the end of the queue as a new attempt.
	Preempt(id AttemptID)
	// Kill ends a running attempt, and its job as Killed. It preempts a bundle instead, and then reports false.
	Kill(id AttemptID) bool
	// Reject ends a waiting attempt that can never start, and its jobs as Rejected. The user is
	// told how many were, "as" and the cause, such as "the partition is closed".
	Reject(id AttemptID, cause string)
	// WakeAt asks for Schedule to be called at a time that is not past; for the present,
	// an instant later. The request lapses if Schedule is called before then.
	WakeAt(time float64)
	// AwaitsEnd reports whether a running attempt will end so soon that only rounding
	// parts that from now, as 0.1 + 0.2 is parted from 0.3. A policy that then does
	// nothing is called again at that end, and so sees both moments as one.
	AwaitsEnd() bool

	// NoteWait says why an attempt has waited, and NoteIdle why cores have stood idle.
	NoteWait(id AttemptID, seconds *ByCause)
	NoteIdle(cause Cause, coreSeconds float64)
}

// Submission is what a job's user told the resource, besides its Shape.
type Submission struct {
	// TimeLimit is the time that it requested, or unless HasLimit its estimate.
	TimeLimit float64
	HasLimit  bool
	// IsLogged says that the job is from a real cluster's log, where it had a limit even if the log lacks it.
	IsLogged bool
	// The rest are as in a Workload.
	Held                             float64
	Account, QOS, Reservation, Array string
	Throttle                         int
}

// PolicyType declares a policy.
type PolicyType struct {
	// Name is the value of platform.policy, or of a platform file's policy column, that selects it.
	Name string
	// Help gives the rule in a sentence or two.
	Help string
	// Params have keys without the "platform." prefix, and are read with it.
	Params []param.Param
	// Traits describes it with these parameters. It may be nil.
	Traits func(p param.Values) PolicyTraits
	// SelfContained is as for a SchedulerType.
	SelfContained bool
	// New returns a policy for one resource in one run.
	New func(p param.Values) Policy
	// NewOnNodes takes the place of New for a resource that has nodes. It may be nil.
	NewOnNodes func(p param.Values) Policy
	// Program takes the place of both for a policy that runs as another program.
	Program PolicyProgram
}

// TraitsWith returns the policy's traits with a run's parameters.
func (t *PolicyType) TraitsWith(p param.Values) PolicyTraits {
	if t.Traits == nil {
		return PolicyTraits{}
	}
	return t.Traits(p)
}

// PolicyTraits are promises that spare the simulator work. The zero value is always safe.
type PolicyTraits struct {
	// IgnoresEstimates says that it never reads Attempt.Estimate, which may then be NaN.
	IgnoresEstimates bool
	// NeverPreempts also spares it the calls in which no core is free, unless it is a Tracker.
	NeverPreempts bool
	// NeverStarves says that later arrivals cannot keep an attempt waiting for ever.
	NeverStarves bool
	// Isolated says that it shares nothing with other resources' policies, and calls neither
	// Reject nor NoteIdle. Resources may then be simulated one after another, each on its own clock.
	Isolated bool
	// StartsOnArrival has an attempt that fits, and finds nobody waiting, start
	// without the policy being asked or told.
	StartsOnArrival bool
	// StartsInOrder says that Schedule only ever calls Cluster.StartInOrder, so that it need not be asked.
	StartsInOrder bool
	// BytesPerJob is about the memory that it takes for each job at the resource.
	BytesPerJob int
}

// The built-in values of platform.policy. Those up to Slurm are policies, and the
// rest select another way of Sharing.
const (
	FCFS         = "fcfs"
	SJF          = "sjf"
	EASY         = "easy"
	Conservative = "conservative"
	Predictive   = "predictive"
	Predictsim   = "predictsim"
	RLScheduler  = "rlscheduler"
	Slurm        = "slurm"
	TimeShared   = "time"
	GridSimTime  = "gridsim-time"
	GridSimSpace = "gridsim-space"
)

// Policies returns the built-in values of platform.policy, but for Slurm, which needs nodes.
func Policies() []string {
	return []string{
		FCFS, TimeShared, SJF, EASY, Conservative, GridSimTime, GridSimSpace, Predictive, Predictsim, RLScheduler,
	}
}

// Sharing is how a resource divides its cores among attempts.
type Sharing uint8

// The ways of sharing. Only the first leaves a Policy anything to choose.
const (
	// SpaceSharing gives an attempt its cores to itself, from its start to its end.
	SpaceSharing Sharing = iota
	// TimeSharing runs all attempts at once, each at the same share of a core.
	TimeSharing
	// These two repeat GridSim 5. They bill residence time, and run only one-core jobs.
	GridSimTimeSharing
	GridSimSpaceSharing
)

// SharingOf returns the way of sharing that a value of platform.policy selects.
func SharingOf(policy string) Sharing {
	switch policy {
	case TimeShared:
		return TimeSharing
	case GridSimTime:
		return GridSimTimeSharing
	case GridSimSpace:
		return GridSimSpaceSharing
	}
	return SpaceSharing
}

// Oversubscribes reports whether more attempts may run than there are cores.
func (s Sharing) Oversubscribes() bool { return s == TimeSharing || s == GridSimTimeSharing }

// ImitatesGridSim reports whether it is one of GridSim's two.
func (s Sharing) ImitatesGridSim() bool { return s == GridSimTimeSharing || s == GridSimSpaceSharing }
