package engine

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/calendar"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// Setup is all that one run needs.
type Setup struct {
	// View is what the scheduler sees. The engine supplies all that changes, and the routes and speeds.
	model.View
	// Truth is the workload as it really runs.
	Truth    *model.Workload
	Calendar calendar.Calendar
	Policies PolicyMaker
	// Listeners are told of every transition of every attempt.
	Listeners []model.Listener

	// These come from the scheduler's type.
	Wants       model.EventKind
	Clairvoyant bool
	Outputs     []param.Metric
	MayDraw     bool
	Seed        random.Seed

	// Changes may be nil. Absent lists the resources that start out down.
	Changes Changes
	Absent  []int
	// Detection is how long the broker takes to notice a silent failure.
	Detection   float64
	MaxAttempts int

	// Epoch is the simulator's time at the engine's time 0. All other times here, and
	// in the Result, are the engine's.
	Epoch float64
	// MaxEvents is the most events of a run, besides a fixed number for each job.
	MaxEvents int
	Memory    MemoryGate

	// Itemise keeps each job's cost and core-seconds. RecordJobs keeps those, its other
	// times and the lost attempts. RecordCores, which needs RecordJobs, keeps its cores too.
	Itemise, RecordJobs, RecordCores bool
	RecordOutages                    bool
	// ListsLoneJobs says that a job sent alone gets a bundle's details, and so takes a bundle's memory.
	ListsLoneJobs bool
}

// PolicyMaker makes the policy of each space-shared resource.
type PolicyMaker interface {
	NewPolicy(r *model.Resource) (model.Policy, model.PolicyTraits)
}

// Changes yields what happens to the grid, in order of time. It may never end.
type Changes interface {
	Next() (Change, bool)
	// MayJoin reports whether a resource that is down will come back.
	MayJoin(resource int) bool
}

// Change is one thing that happens to a resource, unasked by the broker.
type Change struct {
	Time     float64
	Resource int
	Kind     ChangeKind
	// Cores and Seconds describe a LocalJob.
	Cores   int
	Seconds float64
}

// ChangeKind says what a Change is.
type ChangeKind uint8

// The kinds of change. A resource that leaves or fails loses all its jobs, but
// one that leaves says so at once.
const (
	Join ChangeKind = iota
	Leave
	Fail
	LocalJob
)

// Result is what a run produced. It is valid until the engine's next run.
type Result struct {
	Schedule model.Schedule
	Notes    *Notes
	// Resources holds the totals of the broker's jobs on each resource.
	Resources []ResourceTotals

	Dispatches, LostAttempts int
	// Forwards counts the dispatches to another broker, or to a peer's resource.
	Forwards int
	// ProviderSurplus is price minus ask, added up over the billed core-seconds.
	ProviderSurplus float64
	// LostWork is the core-seconds of lost attempts, and CancelledWork of cancelled or preempted ones.
	LostWork, CancelledWork float64
	// Preemptions counts the times that a policy sent a running job back to its queue.
	Preemptions int
	// GPUSeconds and ByteSeconds add up what the jobs that ran held of nodes' GPUs and memory.
	GPUSeconds, ByteSeconds float64
	// Outages is in order of time, and empty unless they are recorded.
	Outages []Outage
	// SendTime and ReceiveTime add up what each message would take by itself.
	SendTime, ReceiveTime float64
	// UnsentBytes and UnpaidCost are what dispatches on the scheduler's own terms
	// saved, against the jobs' sizes and the resources' prices.
	UnsentBytes, UnpaidCost float64
	// FirstSubmit and LastFinish bound the makespan, and Available is the
	// core-seconds that were up between them.
	FirstSubmit, LastFinish, Available float64

	// EndReason says why jobs were given up, if the grid never came back.
	EndReason string
}

// Outage says how many of the grid's cores are down, from a time until the next Outage.
type Outage struct {
	From  float64
	Cores int
}

// ResourceTotals adds up the jobs that ran on one resource.
type ResourceTotals struct {
	Jobs              int
	CoreSeconds, Cost float64
	// Available is its core-seconds that were up within the makespan.
	Available float64
	// Consumption is within the makespan too, and is zero without watts.
	Consumption

	// Dedicated says that a job's time from start to end is its run time: nothing
	// shares its cores, and no end is rounded.
	Dedicated bool
	Speed     float64
	Week      *calendar.Week
}
