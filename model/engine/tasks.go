package engine

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/policy"
)

// none marks a missing task or job.
const none = -1

// tasks is a pool with an entry for each dispatch under way. What only some
// dispatches need is kept apart, so that a burst of plain jobs stays small.
type tasks struct {
	policy.Floor
	trips  []trip
	unused []int32

	terms       []terms
	unusedTerms []int32
	// ofJob gives 1 + the task of each job that is sent and has not stopped computing.
	ofJob   []int32
	bundles int32
}

// trip is the engine's part of a task.
type trip struct {
	// job is the first job, or none for a local user's.
	job, resource int32
	// awaits counts the messages, parents and predecessors that the task still needs.
	awaits int32
	// terms is 0 for one job on its usual terms.
	terms int32
}

type terms struct {
	// bundle is empty for a single job.
	bundle []int32
	// ends has the end of each job of a bundle that has reached its resource.
	ends            *policy.Marks
	outBytes, price float64
	// follower is the task that waits for this one to stop computing, or none.
	follower int32
}

func (p *tasks) reset(jobs int) {
	p.Reset()
	p.trips = p.trips[:0]
	p.unused = p.unused[:0]
	p.unusedTerms = p.unusedTerms[:0]
	p.bundles = 0
	p.terms = append(p.terms[:0], terms{follower: none})
	p.ofJob = buffer.Zeroed(p.ofJob, jobs)
}

// reserve makes room for more tasks at once, where appending would copy them many times.
func (p *tasks) reserve(count int) {
	count = max(count-len(p.unused), 0)
	p.Tasks, p.trips = slices.Grow(p.Tasks, count), slices.Grow(p.trips, count)
	p.unused = slices.Grow(p.unused, cap(p.trips)-len(p.unused))
}

func (p *tasks) add(job, resource int) (id int32, task *policy.Task) {
	if last := len(p.unused) - 1; last >= 0 {
		id, p.unused = p.unused[last], p.unused[:last]
	} else {
		id = int32(len(p.trips))
		p.Tasks = append(p.Tasks, policy.Task{})
		p.trips = append(p.trips, trip{})
	}
	p.trips[id] = trip{job: int32(job), resource: int32(resource)}
	p.Tasks[id] = policy.Task{Cores: 1, Limit: math.Inf(1), Start: math.NaN()}
	return id, &p.Tasks[id]
}

func (p *tasks) remove(id int32) {
	if at := p.trips[id].terms; at != 0 {
		p.unusedTerms = append(p.unusedTerms, at)
	}
	p.unused = append(p.unused, id)
}

// ownTerms returns a task's terms, first giving it an entry of its own.
func (e *Engine) ownTerms(id int32) *terms {
	p := &e.tasks
	if p.trips[id].terms == 0 {
		at := int32(len(p.terms))
		if last := len(p.unusedTerms) - 1; last >= 0 {
			at, p.unusedTerms = p.unusedTerms[last], p.unusedTerms[:last]
		} else {
			p.terms = append(p.terms, terms{})
		}
		t := p.trips[id]
		old := &p.terms[at]
		*old = terms{bundle: old.bundle[:0], ends: old.ends, outBytes: e.outBytesOf(t), price: e.priceOf(t), follower: none}
		p.trips[id].terms = at
	}
	return &p.terms[p.trips[id].terms]
}

func (e *Engine) outBytesOf(t trip) float64 {
	if t.terms == 0 {
		return model.Optional(e.jobs.OutBytes, int(t.job))
	}
	return e.tasks.terms[t.terms].outBytes
}

func (e *Engine) priceOf(t trip) float64 {
	if t.terms == 0 {
		return e.sites[t.resource].price
	}
	return e.tasks.terms[t.terms].price
}

func (p *tasks) isBundle(t trip) bool { return t.terms != 0 && len(p.terms[t.terms].bundle) > 0 }

// jobsOf returns the jobs of one of the broker's tasks; single is the memory for one.
func (p *tasks) jobsOf(t trip, single *[1]int32) []int32 {
	if p.isBundle(t) {
		return p.terms[t.terms].bundle
	}
	single[0] = t.job
	return single[:]
}
