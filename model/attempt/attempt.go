// Package attempt holds the attempts of a run, which the engine and its clusters share.
package attempt

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// ID is short for model.AttemptID.
type ID = model.AttemptID

// None is short for model.NoAttempt.
const None = model.NoAttempt

// Phase is where an attempt is in its life.
type Phase uint8

// The phases, in order.
const (
	// Staging attempts wait for their input, their parents or the attempt planned before them.
	Staging Phase = iota
	Queued
	Running
	// Stopped attempts have left their cluster, and the engine has yet to deal with them.
	Stopped
	// Returning attempts have their output on its way to the broker.
	Returning
	Ended
)

// Attempt is one try at running a job, a bundle or a local user's job on one resource.
type Attempt struct {
	// job is an array so that Pool.Jobs can return it as a slice.
	job      [1]int32
	Resource int32
	Demand   model.Demand
	// Sequence is as in model.Attempt.
	Sequence uint32
	Phase    Phase
	// Reason is why it has ended, or while it runs why it will if left alone.
	Reason model.Reason
	// HoldsData says that input has been sent for it, which an outage would lose.
	HoldsData bool
	// OwnTerms says that the sizes and price in its Extras replace the job's and the resource's.
	OwnTerms bool
	// Awaits counts the transfers, parents and predecessors that it still needs.
	Awaits int32
	// Transfer is the network's number for its input, and later for its output.
	Transfer int32
	// extras is its place in Pool.extras, or 0.
	extras int32
	// previous and next link it into a List.
	previous, next ID

	// Work is per core, in the units of the resource's speed.
	Work float64
	// Estimate is the expected run time, or NaN if no policy reads it. Limit is the time
	// after which it is killed, or infinity.
	Estimate, Limit float64
	// Start is NaN until it starts. End is when it stops computing.
	Start, End float64
	// Used is the seconds of each core that it has consumed by its End.
	Used float64
	// ServedAtStart is a time-shared cluster's virtual clock at Start.
	ServedAtStart float64
}

// Job returns its first job, or model.LocalJob.
func (a *Attempt) Job() int { return int(a.job[0]) }

// IsLocal reports whether it belongs to one of the resource's own users.
func (a *Attempt) IsLocal() bool { return a.job[0] == model.LocalJob }

// HasExtras is false for one job that is sent alone on its usual terms, as most are.
func (a *Attempt) HasExtras() bool { return a.extras != 0 }

// HasStarted reports whether it has begun to compute.
func (a *Attempt) HasStarted() bool { return !math.IsNaN(a.Start) }

// CoreSeconds returns what it has consumed by its End.
func (a *Attempt) CoreSeconds() float64 { return float64(a.Used * float64(a.Demand.Cores)) }

// ExceedsLimit reports whether it is killed even with its cores to itself.
// It leaves the clock out, whose precision falls as it advances.
func (a *Attempt) ExceedsLimit(speed float64) bool { return a.Work/speed > model.Padded(a.Limit) }

// HasLimit reports whether it can be killed.
func (a *Attempt) HasLimit() bool { return a.Limit <= math.MaxFloat64 }

// Arrival is when an attempt's input reaches its resource, or its output the broker.
type Arrival struct {
	Time float64
	ID   ID
	// Round counts the engine's earlier rounds at that time.
	Round int32
}

// Extras is what only some attempts need. It is kept apart, so that a burst of plain jobs stays small.
type Extras struct {
	// Bundle is nil for a single job.
	Bundle *Bundle
	IsCopy bool
	// These count only for an attempt with OwnTerms.
	InBytes, OutBytes, Price, Ask float64
	// Follower is queued only once this attempt has stopped computing, and Leader is the reverse.
	Leader, Follower ID
	// NextCopy is the next younger attempt at the same job.
	NextCopy ID
	// Preemptions counts the attempts that this one has replaced.
	Preemptions int32
	// ParentTransfers are the network's numbers for its parents' data.
	ParentTransfers []int32
}

// Bundle is several jobs that run one after another on one core.
type Bundle struct {
	Jobs []int32
	// Seconds gives the seconds of a core that the bundle has used by each job's end.
	Seconds []float64
	// Times gives when each of those was reached. Only a time-shared cluster, in
	// which a bundle's rate varies, needs to fill it in.
	Times []float64
}

// Pool holds the attempts under way. A pointer into it is valid until the next Add.
type Pool struct {
	attempts []Attempt
	unused   []ID
	// extras[0] stands for every attempt that has none.
	extras       []Extras
	unusedExtras []int32
	spareBundles []*Bundle
	sequence     uint32

	// Stopped collects the attempts that leave their clusters, for the engine to take.
	Stopped []ID
}

// Reset empties the pool, keeping its memory.
func (p *Pool) Reset() {
	p.attempts = p.attempts[:0]
	p.unused = p.unused[:0]
	p.extras = append(p.extras[:0], Extras{Leader: None, Follower: None, NextCopy: None})
	p.unusedExtras = p.unusedExtras[:0]
	p.sequence = 0
	p.Stopped = p.Stopped[:0]
}

// Reserve makes room for more attempts at once, where Add would copy them many times.
func (p *Pool) Reserve(count int) {
	p.attempts = slices.Grow(p.attempts, max(count-len(p.unused), 0))
	p.unused = slices.Grow(p.unused, cap(p.attempts)-len(p.unused))
}

// Add returns a new one-core attempt without a limit, which is Staging.
func (p *Pool) Add(job, resource int) (ID, *Attempt) {
	id := ID(len(p.attempts))
	if last := len(p.unused) - 1; last >= 0 {
		id = p.unused[last]
		p.unused = p.unused[:last]
	} else {
		p.attempts = append(p.attempts, Attempt{})
	}
	a := &p.attempts[id]
	*a = Attempt{}
	a.job[0] = int32(job)
	a.Resource = int32(resource)
	a.Demand.Cores = 1
	a.Limit = math.Inf(1)
	a.Estimate = math.NaN()
	a.Start = math.NaN()
	return id, a
}

// Remove frees an attempt's number.
func (p *Pool) Remove(id ID) {
	if at := p.attempts[id].extras; at != 0 {
		p.removeExtras(at)
	}
	p.unused = append(p.unused, id)
}

func (p *Pool) removeExtras(at int32) {
	if bundle := p.extras[at].Bundle; bundle != nil {
		p.spareBundles = append(p.spareBundles, bundle)
	}
	p.unusedExtras = append(p.unusedExtras, at)
}

// At returns an attempt.
func (p *Pool) At(id ID) *Attempt { return &p.attempts[id] }

// Holds reports whether a number has been given out.
func (p *Pool) Holds(id ID) bool { return uint(id) < uint(len(p.attempts)) }

// NextSequence returns a number above all that it has returned in this run.
func (p *Pool) NextSequence() uint32 {
	p.sequence++
	return p.sequence
}

// Jobs returns an attempt's job, or its bundle's.
func (p *Pool) Jobs(a *Attempt) []int32 {
	if a.HasExtras() && p.Extras(a).Bundle != nil {
		return p.Extras(a).Bundle.Jobs
	}
	return a.job[:]
}

// Extras returns an attempt's extras, to be read only.
func (p *Pool) Extras(a *Attempt) *Extras { return &p.extras[a.extras] }

// OwnExtras returns an attempt's extras, to be changed. The pointer is valid until the next call.
func (p *Pool) OwnExtras(a *Attempt) *Extras {
	if a.extras != 0 {
		return &p.extras[a.extras]
	}
	if last := len(p.unusedExtras) - 1; last >= 0 {
		a.extras = p.unusedExtras[last]
		p.unusedExtras = p.unusedExtras[:last]
	} else {
		a.extras = int32(len(p.extras))
		p.extras = append(p.extras, Extras{})
	}
	own := &p.extras[a.extras]
	memory := own.ParentTransfers[:0]
	*own = p.extras[0]
	own.ParentTransfers = memory
	return own
}

// AddBundle gives an attempt an empty bundle, with room for a number of jobs.
func (p *Pool) AddBundle(a *Attempt, jobs int) *Bundle {
	var bundle *Bundle
	if last := len(p.spareBundles) - 1; last >= 0 {
		bundle = p.spareBundles[last]
		p.spareBundles = p.spareBundles[:last]
	} else {
		bundle = new(Bundle)
	}
	bundle.Jobs = slices.Grow(bundle.Jobs[:0], jobs)
	bundle.Seconds = slices.Grow(bundle.Seconds[:0], jobs)
	bundle.Times = bundle.Times[:0]
	p.OwnExtras(a).Bundle = bundle
	return bundle
}
