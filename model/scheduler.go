package model

import (
	"context"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
)

// Scheduler is the broker: it decides where and when jobs are sent. A
// resource's policy then decides their order there. One Scheduler serves one
// run. Immediate and Batch build one from a single function.
type Scheduler interface {
	// Decide is called with all that happened in an instant, in order, and
	// again if its decisions make more happen in that instant. The events are
	// valid only during the call. An error fails the run.
	Decide(g *Grid, events []Event) error
}

// Finisher is a Scheduler that has values to note once every job has ended.
type Finisher interface {
	Finish(g *Grid) error
}

// Notifier is a Scheduler that can say, once its run has ended, which of its
// inputs had no effect. The user is told.
type Notifier interface {
	Notices() []string
}

// EventKind says what happened. Kinds combine into a set with |.
type EventKind uint32

// The kinds of event.
const (
	// Submitted: Job has reached the broker. It may still wait for its parents.
	Submitted EventKind = 1 << iota
	// Ready: Job is at the broker and its parents have finished. It follows
	// Submitted or Lost, at once if nothing holds the job back.
	Ready
	// Done: Job has ended, in the State that the grid now gives. Resource is
	// where it ran or a policy rejected it, or AtBroker. There is none for a job the scheduler rejects.
	Done
	// Lost: Resource went down with Job, which is back at the broker.
	Lost
	// Up: Resource is now reported to be available.
	Up
	// Down: Resource is now reported to be unavailable.
	Down
	// Refreshed: the information service has taken a new snapshot.
	Refreshed
	// Timer: a time given to WakeAt has come.
	Timer
	// CopyEnded: Job's copy on Resource is gone, though the scheduler did not cancel it.
	// It was lost or reached its limit while the job had another, or another ended the job.
	CopyEnded
	// Started: Job, or the bundle that it is in, has begun to compute on Resource.
	// Only a scheduler that Wants it is told.
	Started

	// UsualEvents is what a scheduler is told of unless it Wants otherwise.
	UsualEvents = Submitted | Ready | Done | Lost | Up | Down | Refreshed | Timer | CopyEnded
)

// Event is one thing that happened. Job and Resource are -1 where they do not apply.
type Event struct {
	Kind          EventKind
	Job, Resource int
}

// Feature is something that a run asks of its scheduler. Features combine into
// a set with |.
type Feature uint32

// The features.
const (
	ParallelJobs Feature = 1 << iota
	Dependencies
	ETCMatrices
	// ChangingGrids have resources that join, leave or fail.
	ChangingGrids
	// Requirements are jobs' demands for an architecture or operating system, or for nodes
	// that some resource with enough cores lacks.
	Requirements
	// UntargetedJobs name no resource.
	UntargetedJobs
	// SeveralBrokers each have only some of the run's jobs.
	SeveralBrokers
	// CopiedJobs have been sent to several brokers by the one above them. No run has this from its start.
	CopiedJobs
)

// String lists the features in words.
func (f Feature) String() string {
	var words []string
	for bit, name := range []string{
		"parallel jobs", "dependent jobs", "ETC matrices", "resources that join, leave or fail",
		"jobs that require an architecture, OS or kind of node", "jobs that name no resource", "several brokers",
		"copies of a job",
	} {
		if f&(1<<bit) != 0 {
			words = append(words, name)
		}
	}
	return strings.Join(words, ", ")
}

// NotApplicableError says that a scheduler or policy makes no sense for a run.
type NotApplicableError struct {
	Subject  string
	Features Feature
	// Other says what it does not handle, if that is no Feature.
	Other string
}

func (e *NotApplicableError) Error() string {
	return e.Subject + " does not handle " + e.Features.String() + e.Other
}

// Terms are the parts of a Dispatch that replace what the workload and platform
// say. They combine into a set with |.
type Terms uint8

// The terms.
const (
	Sizes Terms = 1 << iota
	Prices
)

// Aspect is something that a scheduler could look at. Aspects combine into a set with |.
type Aspect uint8

// The aspects.
const (
	// IdleLinks are links while the jobs have no data, and the jobs' sizes while
	// transfers take no time.
	IdleLinks Aspect = 1 << iota
	// IdleReports are the information service's on a grid with no outages or local users.
	IdleReports
	// Targets are the resources that jobs name.
	Targets
	// Estimates are the jobs' lengths.
	Estimates

	// Incidentals is what most schedulers ignore.
	Incidentals = IdleLinks | IdleReports | Targets
)

// SchedulerType declares a scheduler.
type SchedulerType struct {
	// Name is the value of scheduler.name that selects it.
	Name string
	// Aliases are other values that select it, unless a scheduler has that Name.
	Aliases []string
	// Yields has it left out of a program in which another scheduler has its Name, or one
	// of its parameters with another type. So a new built-in one breaks no user's program.
	Yields bool
	// Help gives the rule in a sentence or two.
	Help string
	// Params have keys without the "scheduler." prefix, and are read with it.
	Params []param.Param
	// Outputs are the values that it notes on the Grid.
	Outputs []param.Metric
	// Wants is the kinds of event that it is told of; 0 means UsualEvents. A
	// scheduler built by Immediate or Batch needs only ReadyEvents.
	Wants EventKind
	// Cannot lists the features that it does not handle. A run that has one is
	// not applicable.
	Cannot Feature
	// Clairvoyant lets it read jobs that have not been submitted, which fails any
	// other scheduler's run. Reports mark it wherever it is compared.
	Clairvoyant bool
	// ClairvoyantIf is Clairvoyant for some parameters only.
	ClairvoyantIf func(p param.Values) bool
	// RelativeTime gives it times that count from the beginning of the run, and not
	// the simulator's. Its rounding then cannot depend on where that clock starts.
	RelativeTime bool
	// Ignores lists what makes no difference to its decisions, so that a sweep can
	// tell the user of an input that has no effect. 0 is always safe.
	Ignores Aspect
	// Unused returns why one of its parameters, by its full key, has no effect with
	// these values of the others, or "". It may be nil.
	Unused func(p param.Values, key string) string
	// BytesPerJob is about the most memory that it takes for each job that it holds
	// or plans. It helps to refuse a run that would not fit.
	BytesPerJob int
	// OwnTerms says which terms it sets by design with these parameters; nil means
	// none. A run that sends or pays less than the workload and platform say is
	// compared only with one whose scheduler, like its own, declares that.
	OwnTerms func(p param.Values) Terms
	// Bundles reports whether it sends its jobs in bundles with these parameters; nil means
	// never. The form then shows a table of them.
	Bundles func(p param.Values) bool
	// Random reports whether it draws from Grid.Stream with these parameters;
	// nil means never. A run that draws nothing is not replicated.
	Random func(p param.Values) bool
	// Check finds faults that no single parameter's bounds do. It may be nil.
	Check func(p param.Values) error
	// SelfContained states that its decisions depend only on its parameters and the
	// Grid: it reads no other file, and no environment variable. Only then are its
	// stored runs reused.
	SelfContained bool
	// New returns a scheduler for one run.
	New func(p param.Values) Scheduler
	// Program takes the place of New for a scheduler that runs as another program.
	Program Program
}

// Program is a kind of scheduler that needs a process of its own.
type Program interface {
	// Command returns what a run would start.
	Command(p param.Values) []string
	// Reusable reports whether the parameters identify all that the program depends on.
	Reusable(p param.Values) bool
	// Open returns a session for one worker. It starts nothing yet.
	Open() Session
}

// Session serves one run after another.
type Session interface {
	New(ctx context.Context, p param.Values) Scheduler
	// Close leaves no process behind.
	Close()
}

// AlwaysRandom is a SchedulerType.Random for a scheduler that always draws.
func AlwaysRandom(param.Values) bool { return true }
