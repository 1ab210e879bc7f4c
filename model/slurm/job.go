package slurm

import (
	"cmp"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

// requeueDelay is how long Slurm keeps a requeued job back, so that its old credential expires.
const requeueDelay = 121

type state uint8

const (
	arrived state = iota
	waiting
	running
	// preempted jobs come back as delayed ones, and wait again after the requeueDelay.
	preempted
	delayed
	gone
)

// job is an attempt as the controller knows it.
type job struct {
	// id is model.NoAttempt for a withdrawn job.
	id       model.AttemptID
	sequence uint32
	state    state
	// number breaks ties, as Slurm's job id does.
	number     int
	user       string
	shape      *nodes.Shape
	submission model.Submission
	// submitted orders it in the queue, and its age counts from eligible.
	submitted, eligible float64
	reservation         *namedReservation
	// array is nil unless it is a task of one.
	array *array
	// options has an entry for each partition that it may run in.
	options []option

	class *class
	// waitedBefore is its class's total when it joined.
	waitedBefore model.ByCause

	// These hold once it has started. The end is the expected one.
	chosen     *option
	placement  nodes.Placement
	releases   []nodes.Release
	start, end float64
	charge     accounts.Charge
}

// at returns the job's entry in a heap of times.
func (j *job) at(time float64) minheap.Item[model.AttemptID] {
	return minheap.Item[model.AttemptID]{Key: time, Tie: j.sequence, Value: j.id}
}

// array is what the tasks of a job array share.
type array struct {
	// throttle is how many may run at once, or 0.
	throttle, running int
	// tested counts the tasks that backfill has looked at and left waiting.
	tested count
}

// option is a job in one partition. The queue holds these.
type option struct {
	job *job
	*shapeFacts
	terms *accounts.Terms
	// capped is nil, or is the shape on as many nodes as it may have, for when the usual choice has more.
	capped *shapeFacts
	// limit is the time that it requests. If isDefaultLimit, the controller must enforce that.
	limit          float64
	isDefaultLimit bool
	// isQueued turns false for good, since a job that is queued again has new options.
	isQueued, mayPreempt bool
	// counts is for backfill.
	counts *[4]*count
	// precedence comes before all else in the queue's order.
	precedence                    int
	tier, priority, fixedPriority float64
}

// shapeFacts are worked out once for all the jobs of a shape.
type shapeFacts struct {
	shape *nodes.Shape
	// size is what it holds on the idle machine, and asked what counts for its priority at first.
	size  accounts.Size
	asked site.TRES
	// These ask for less, to tell what is lacking.
	withoutMemory, onlyCores *nodes.Shape
	hopeless                 hopeless
}

func (p *controller) factsOf(shape *nodes.Shape) *shapeFacts {
	for shape.ID >= len(p.shapes) {
		p.shapes = append(p.shapes, nil)
	}
	if p.shapes[shape.ID] != nil {
		return p.shapes[shape.ID]
	}
	shapes := p.cluster.Resource().Shapes
	facts := &shapeFacts{shape: shape, withoutMemory: shapes.Relaxed(shape, true)}
	facts.onlyCores = shapes.Relaxed(shape, false)
	p.placement, _ = p.idle.Place(shape, nil, p.placement[:0])
	facts.size = accounts.SizeOf(p.machine, p.placement)
	facts.asked = facts.size.All
	facts.asked.Cores, facts.asked.Nodes = 0, 0
	for part := shape; part != nil; part = part.With {
		facts.asked.Cores += float64(part.Request.Cores)
		facts.asked.Nodes += float64(max(part.Request.Nodes, 1))
	}
	p.shapes[shape.ID] = facts
	return facts
}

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

// isEligible reports whether the passes look at a job.
func (p *controller) isEligible(o *option) bool {
	return o.isQueued && (o.job.reservation == nil || o.job.reservation.holdsAt(p.now))
}

func (p *controller) isOverLimit(o *option) bool {
	if a := o.job.array; a != nil && isPast(a.running+1, a.throttle) {
		return true
	}
	return o.terms.HasLimits() && !p.accounts.Allows(o.terms, &o.size, o.limit, p.now)
}

// outcome is what came of an attempt to start a job.
type outcome uint8

const (
	noRoom outcome = iota
	// overLimit: the nodes that it would get take it past a limit.
	overLimit
	// vanished: it is a withdrawn job, of which nobody knows how long it would have run.
	vanished
	started
)

// startIfRoom starts a job without some nodes, preempting others if it must and may.
func (p *controller) startIfRoom(o *option, without nodes.Set) outcome {
	victims, fits := p.findRoom(o, without)
	if fits && o.capped != nil && o.hasTooManyNodes(p.placement) {
		capped := *o
		capped.shapeFacts = o.capped
		victims, fits = p.findRoom(&capped, without)
	}
	if !fits {
		return noRoom
	}
	size := accounts.SizeOf(p.machine, p.placement)
	if p.accounts.IsTooLarge(o.terms, &size) || !p.accounts.Allows(o.terms, &size, o.limit, p.now) {
		return overLimit
	}
	if o.job.id == model.NoAttempt {
		p.withdraw(o.job)
		return vanished
	}
	for _, victim := range victims {
		p.evict(victim, p.preemption.modeOf(victim.chosen) == site.Requeue && p.site.Preemption.Requeues)
	}
	p.start(o, p.placement, &size)
	return started
}

// findRoom leaves a job's nodes in placement, and returns the jobs that must give way.
func (p *controller) findRoom(o *option, without nodes.Set) (victims []*job, fits bool) {
	p.placement, fits = p.free.Place(o.shape, without, p.placement[:0])
	if !fits && o.mayPreempt {
		p.placement, victims, fits = p.preemption.makeRoom(o, without, p.placement)
	}
	return victims, fits
}

func (p *controller) start(o *option, placement nodes.Placement, size *accounts.Size) {
	j := o.job
	p.dequeue(j)
	p.cluster.StartOn(j.id, placement)
	j.state, j.chosen, j.placement = running, o, p.cluster.Placement(j.id)
	j.sequence, j.start, j.end = p.cluster.Attempt(j.id).Sequence, p.now, p.now+o.limit
	j.releases = p.machine.AppendReleases(nil, placement)
	p.running.add(j)
	p.accounts.Start(&j.charge, o.terms, size, p.now, j.end)
	if j.array != nil {
		j.array.running++
	}
	p.preemption.started(j)
	if o.isDefaultLimit {
		p.kills.Push(j.at(j.end))
	}
	p.timers.noteChange(p.now)
	p.causes.isStale = true
}

func (p *controller) stopped(j *job) {
	p.running.remove(j)
	p.accounts.Stop(&j.charge, p.now)
	if j.array != nil {
		j.array.running--
	}
	p.preemption.stopped(j)
	p.causes.isStale = true
}

// evict takes a running job off its nodes, for good or to be queued again.
func (p *controller) evict(j *job, requeue bool) {
	if requeue {
		p.cluster.Preempt(j.id)
	} else if p.cluster.Kill(j.id) {
		return
	}
	j.state = preempted
}
