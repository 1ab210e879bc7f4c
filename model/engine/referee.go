package engine

import (
	"fmt"
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Referee checks one broker's decisions against what that broker sees. A check that
// reports false has refused the decision, which fails the run.
type Referee struct {
	View *model.View
	Grid *model.Grid
}

// IsJob checks a job's number.
func (r Referee) IsJob(job int) bool {
	count := r.Grid.Jobs()
	return job >= 0 && job < count || r.Refuse("it named job %d, but jobs are numbered 0 to %d", job, count-1)
}

// IsAtBroker checks a job that the scheduler has sent or rejected, as the verb says.
func (r Referee) IsAtBroker(job int, verb string) bool {
	return r.IsJob(job) && (isAtBroker(r.Grid.State(job)) || r.refuseState(job, verb, "the broker"))
}

func isAtBroker(s model.State) bool { return s == model.Waiting || s == model.Blocked }

// IsSent checks a job that the scheduler has copied or cancelled. It is false after any
// refusal, since a refused dispatch leaves its jobs sent, but nowhere.
func (r Referee) IsSent(job int, verb string) bool {
	return r.View.Refusal == nil && r.IsJob(job) &&
		(r.Grid.State(job) == model.Sent || r.refuseState(job, verb, "a resource"))
}

func (r Referee) refuseState(job int, verb, place string) bool {
	return r.Refuse("it %s job %s, which is %s and so not at %s", verb, r.View.Jobs.ID(job), r.Grid.State(job), place)
}

// Fits checks the resource that a job is sent to.
func (r Referee) Fits(job, resource int) bool {
	if count := r.Grid.Resources(); resource < 0 || resource >= count {
		const fault = "it sent job %s to resource %d, but resources are numbered 0 to %d"
		return r.Refuse(fault, r.View.Jobs.ID(job), resource, count-1)
	}
	const fault = "it sent job %s to %s, which lacks the cores, nodes, architecture or OS for it"
	return r.Grid.Fits(job, resource) || r.Refuse(fault, r.View.Jobs.ID(job), r.Grid.Resource(resource).Name)
}

// HasJobs checks that a dispatch has any.
func (r Referee) HasJobs(d *model.Dispatch) bool {
	return len(d.Jobs) > 0 || r.Refuse("it dispatched no jobs")
}

// Term returns a value that a dispatch may replace.
func (r Referee) Term(name string, given *float64, usual float64) float64 {
	if given == nil {
		return usual
	}
	if !(*given >= 0) || math.IsInf(*given, 1) {
		r.Refuse("it gave a dispatch the %s %v", name, *given)
	}
	return *given
}

// RefuseRepeat refuses a copy to a resource that has the job.
func (r Referee) RefuseRepeat(job, resource int) {
	r.Refuse("it copied job %s to %s, which has it already", r.View.Jobs.ID(job), r.Grid.Resource(resource).Name)
}

// RefuseCancel refuses to cancel a job on a resource that does not have it.
func (r Referee) RefuseCancel(job, resource int) {
	r.Refuse("it cancelled job %s on resource %d, which does not have it", r.View.Jobs.ID(job), resource)
}

// RefuseStream refuses random numbers to a scheduler that has not declared them.
func (r Referee) RefuseStream() {
	r.Refuse("it draws random numbers, but its type does not set Random")
}

// FindOutput returns the place of an output among those declared, or -1.
func (r Referee) FindOutput(outputs []param.Metric, scope param.Scope, name string) int {
	for at := range outputs {
		if outputs[at].Name == name && outputs[at].Scope == scope {
			return at
		}
	}
	r.Refuse("it noted %q, which is not among its declared outputs of that scope", name)
	return -1
}

// Refuse notes an illegal decision, and returns false.
func (r Referee) Refuse(format string, args ...any) bool {
	if r.View.Refusal == nil {
		r.View.Refusal = fmt.Errorf("illegal decision: "+format, args...)
	}
	return false
}
