package slurm

import (
	"cmp"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

func (p *controller) newJob(id model.AttemptID) *job {
	a := p.cluster.Attempt(id)
	j := &job{id: id, sequence: a.Sequence, number: a.Job, user: p.cluster.User(id), shape: p.cluster.Shape(id)}
	p.submit(j, p.cluster.Submission(id), p.now)
	return j
}

func (p *controller) submit(j *job, s model.Submission, time float64) {
	j.submission, j.submitted, j.eligible = s, time-s.Held, time
	if s.Array != "" {
		j.array = cmp.Or(p.arrays[s.Array], &array{throttle: s.Throttle})
		p.arrays[s.Array] = j.array
	}
	if p.site.Priority.AccrueAlways {
		j.eligible = j.submitted
	}
}

// readmit queues a requeued job, which Slurm takes to be submitted anew.
func (p *controller) readmit(j *job) {
	j.eligible = p.now
	if p.site.Priority.Multifactor {
		j.submitted = p.now - requeueDelay
	}
	p.admit(j)
}

// admit queues a job in each of its partitions in which it could ever start, or else rejects it.
func (p *controller) admit(j *job) {
	j.state, j.options = arrived, nil
	submission, refusal := &j.submission, ""
	j.reservation = p.calendar.reservationFor(submission.Reservation, j.shape, p.idle, p.now)
	for shape := j.shape; shape != nil; shape = shape.Or {
		o := option{job: j, shapeFacts: p.factsOf(shape), limit: submission.TimeLimit, isQueued: true}
		o.terms = p.accounts.Terms(j.user, submission.Account, submission.QOS, shape.Partition)
		p.capNodes(&o)
		if !submission.HasLimit {
			o.assumeLimit()
		}
		if refusal = p.refusal(&o); refusal == "" {
			o.limit = min(o.limit, year)
			o.tier, o.mayPreempt = o.terms.Partition.Tier, p.preemption.mayPreempt(&o)
			o.precedence = p.preemption.precedence(&o)
			atFirst := p.accounts.FixedPriority(o.terms, o.asked, o.limit)
			o.priority = p.accounts.Priority(o.terms, atFirst, p.now-j.eligible)
			// Once Slurm has tested an exclusive job, it counts the cores of its nodes.
			later := o.asked
			later.Cores = o.size.All.Cores
			o.fixedPriority = p.accounts.FixedPriority(o.terms, later, o.limit)
			j.options = append(j.options, o)
		}
	}
	if len(j.options) == 0 {
		if j.id != model.NoAttempt {
			p.cluster.Reject(j.id, refusal)
		}
		return
	}
	j.state = waiting
	p.queue.add(j)
	p.causes.join(j)
	p.timers.request(p.now)
}

// assumeLimit is for a job that states no time limit. The default must not cut short what a log says really ran.
func (o *option) assumeLimit() {
	usual := o.terms.MaxTime()
	if !o.job.submission.IsLogged && o.terms.Partition.DefaultTime > 0 {
		usual = min(usual, o.terms.Partition.DefaultTime)
	}
	if usual < year {
		o.limit, o.isDefaultLimit = usual, true
	}
}

// capNodes keeps a job that takes any number of nodes within its limits on them.
func (p *controller) capNodes(o *option) {
	r, most := o.shape.Request, o.terms.MaxNodes()
	if r.Nodes > 0 || o.shape.With != nil || most < 1 || most >= float64(r.Cores/r.CoresPerTask) {
		return
	}
	r.Nodes, r.Uneven = int32(most), true
	switch capped := p.cluster.Resource().Shapes.Of(r); {
	case capped == nil || capped.Partition != o.shape.Partition:
	case o.size.All.Nodes >= most:
		o.shapeFacts = p.factsOf(capped)
	default:
		o.capped = p.factsOf(capped)
	}
}

// year is what Slurm plans with for a job without a time limit.
const year = 365 * 86400

func (p *controller) refusal(o *option) string {
	if o.limit > model.Padded(o.terms.MaxTime()) && o.job.reservation == nil {
		return "the requested time is more than the partition, association or QOS allows " +
			"(workload.max_limit would lower it)"
	}
	limit := min(o.limit, year)
	if refusal := p.accounts.Refusal(o.terms, &o.size, limit); refusal != "" {
		return refusal
	}
	lost := p.calendar.lostTo(o, p.now)
	if lost == nil {
		return ""
	}
	placement, fits := p.idle.Place(o.shape, lost, nil)
	if o.capped != nil && o.hasTooManyNodes(placement) {
		placement, fits = p.idle.Place(o.capped.shape, lost, nil)
	}
	if !fits {
		return "too few nodes ever come back"
	}
	return p.accounts.Refusal(o.terms, new(accounts.SizeOf(p.machine, placement)), limit)
}

func (o *option) hasTooManyNodes(p nodes.Placement) bool { return float64(len(p)) > o.terms.MaxNodes() }

func (p *controller) dequeue(j *job) {
	p.queue.remove(j)
	p.causes.leave(j)
}
