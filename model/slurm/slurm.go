// Package slurm is the policy that follows Slurm's rules. docs/nodes.md states them.
//
// Two passes go over one queue, each on its own timer (timers.go). The main scheduler
// starts jobs in order (mainpass.go), and backfill those that delay no job before
// them (backfill.go). Package accounts supplies the priorities and limits.
package slurm

import (
	"errors"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/abort"
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

// Type declares the policy.
func Type() model.PolicyType {
	return model.PolicyType{
		Name: model.Slurm,
		Help: "Slurm's main scheduler and backfill, with the priorities, limits, preemption and reservations " +
			"of platform.slurm_conf and its files, or else with Slurm's defaults.",
		Traits:        func(param.Values) model.PolicyTraits { return model.PolicyTraits{BytesPerJob: 600} },
		SelfContained: true,
		New:           func(param.Values) model.Policy { return new(controller) },
	}
}

// controller schedules one resource. Its times are the cluster's.
type controller struct {
	cluster model.Cluster
	site    *site.Site
	machine *nodes.Machine
	// free is the cluster's own state, and idle that of the machine without jobs.
	free, idle *nodes.State
	now        float64
	// unixTime turns its times into the site's.
	unixTime float64

	// jobs is by attempt.
	jobs []*job
	// arrivals have yet to be admitted, and requeued jobs to become eligible again.
	arrivals []*job
	requeued minheap.Heap[model.AttemptID]
	queue    queue
	running  endings
	// kills holds when the jobs that have only their partition's time limit reach it.
	kills minheap.Heap[model.AttemptID]
	// exemptions holds when running jobs may first be preempted.
	exemptions minheap.Heap[model.AttemptID]
	// shapes is by the shape's ID.
	shapes []*shapeFacts
	arrays map[string]*array

	accounts   *accounts.Accounts
	timers     timers
	calendar   calendar
	withdrawn  withdrawn
	main       mainPass
	backfill   backfill
	preemption preemption
	causes     causes
	// placement is the memory for the job that is about to start.
	placement nodes.Placement
	// plain switches off every shortcut, for tests.
	plain bool
}

func (p *controller) begin(c model.Cluster) {
	r := c.Resource()
	if r.Nodes == nil {
		panic(abort.Signal{Err: errors.New("the policy slurm needs nodes, and " + r.Name + " has none")})
	}
	p.cluster, p.machine, p.site = c, r.Nodes, r.Slurm
	if p.site == nil {
		p.site = site.Default(len(p.machine.Partitions))
	}
	p.free, p.idle = c.Nodes(), p.machine.NewState()
	p.now, p.unixTime = c.Now(), c.UnixTime()
	p.timers = newTimers(p.site, p.now, p.unixTime)
	p.accounts = accounts.New(p.site, p.machine, p.timers.lastPriorities)
	p.calendar = newCalendar(p.site, p.machine, p.unixTime)
	p.withdrawn.coming, p.withdrawn.origin = c.Withdrawn()
	p.arrays = map[string]*array{}
	p.queue.inPartition = make([]int, len(p.machine.Partitions)+1)
	p.main = newMainPass(p)
	p.backfill = newBackfill(p)
	p.preemption = newPreemption(p)
	p.causes = newCauses(p)
}

// advance moves the clock. It comes before any change, which passes and priorities that were due earlier must not see.
func (p *controller) advance(c model.Cluster) {
	if p.cluster == nil {
		p.begin(c)
	}
	// The controller sleeps while it has no job, and the calendar still tells why cores stand idle.
	for p.calendar.next < c.Now() && p.queue.jobs == 0 && len(p.running) == 0 {
		p.now = max(p.now, p.calendar.next)
		p.causes.countIdle()
		p.calendar.advance(p.now)
		p.causes.assessIdle(nil)
	}
	p.now = c.Now()
	p.causes.countIdle()
	p.timers.skipEmptyPasses(p.now)
	if first, periods := p.timers.takePriorityPeriods(p.now); periods > 0 {
		p.accounts.Recalculate(first, periods)
		p.reprioritise(p.timers.lastPriorities)
	}
}

func (p *controller) Queued(c model.Cluster, id model.AttemptID) {
	p.advance(c)
	for int(id) >= len(p.jobs) {
		p.jobs = append(p.jobs, nil)
	}
	// A preempted copy may have been cancelled instead, and its ID given to another job.
	if j := p.jobs[id]; j != nil && j.state == preempted && j.number == c.Attempt(id).Job {
		j.sequence = c.Attempt(id).Sequence
		j.state = delayed
		p.requeued.Push(j.at(p.now + requeueDelay))
		return
	}
	p.jobs[id] = p.newJob(id)
	p.arrivals = append(p.arrivals, p.jobs[id])
}

func (p *controller) Left(c model.Cluster, id model.AttemptID) {
	p.advance(c)
	j := p.jobs[id]
	switch j.state {
	case waiting:
		p.dequeue(j)
	case running:
		p.stopped(j)
	case delayed:
		p.causes.noteRequeue(j)
	}
	j.state = gone
	p.timers.request(p.now)
}

func (p *controller) Down(c model.Cluster) (waitingInOrder []model.AttemptID) {
	if p.cluster == nil {
		return nil
	}
	for _, o := range p.queue.options {
		if o.isQueued && o == &o.job.options[0] && o.job.id != model.NoAttempt {
			waitingInOrder = append(waitingInOrder, o.job.id)
		}
	}
	for id, j := range p.jobs {
		if j != nil && j.state != gone {
			p.Left(c, model.AttemptID(id))
		}
	}
	p.causes.isStale = true // the cluster has yet to free the cores
	return waitingInOrder
}

func (p *controller) Schedule(c model.Cluster) {
	p.advance(c)
	p.update()
	isFull, isMainDue := p.timers.takeMainPass(p.now)
	if isMainDue {
		p.main.run(isFull)
	}
	isBackfillDue := p.timers.takeBackfill(p.now)
	if isBackfillDue {
		if len(p.causes.waiting) > mostClasses || !p.areAllStuck(p.queue.jobs) {
			p.backfill.run()
		}
		p.timers.hasBacklog = p.queue.jobs > 0
	}
	if p.causes.easing > 0 && len(p.running) > 0 && (isMainDue || isBackfillDue) {
		p.timers.noteChange(p.now + 1)
		p.causes.isStale = true
	}
	p.causes.assess(isMainDue || isBackfillDue)
	p.wakeUp()
}

// update does all that is due before the passes.
func (p *controller) update() {
	p.followCalendar()
	for p.kills.Least() <= p.now {
		if j := p.current(p.kills.Pop()); j != nil {
			p.evict(j, false)
		}
	}
	for p.exemptions.Least() <= p.now {
		if p.current(p.exemptions.Pop()) != nil && p.queue.jobs > 0 {
			p.timers.noteChange(p.now)
		}
	}
	for p.requeued.Least() <= p.now {
		if j := p.current(p.requeued.Pop()); j != nil {
			p.causes.noteRequeue(j)
			p.readmit(j)
		}
	}
	for _, j := range p.arrivals {
		if j.state == arrived {
			p.admit(j)
		}
	}
	p.arrivals = p.arrivals[:0]
	p.followWithdrawn()
}

// current returns the job of an entry in a heap, unless it has moved on since.
func (p *controller) current(item minheap.Item[model.AttemptID]) *job {
	if j := p.jobs[item.Value]; j.sequence == item.Tie && (j.state == running || j.state == delayed) {
		return j
	}
	return nil
}

func (p *controller) wakeUp() {
	next := min(p.kills.Least(), p.requeued.Least())
	if p.queue.jobs > 0 {
		next = min(next, p.timers.nextPass(), p.exemptions.Least())
	}
	if p.queue.jobs > 0 || len(p.running) > 0 {
		next = min(next, p.calendar.next, p.withdrawn.next())
	}
	// New priorities alone start nothing on an empty machine, and would hide a stall for ever.
	if p.queue.jobs > 0 && (len(p.running) > 0 || !math.IsInf(next, 1)) {
		next = min(next, p.timers.nextPriorities())
	}
	if !math.IsInf(next, 1) {
		p.cluster.WakeAt(max(next, p.now))
	}
}

// followCalendar begins and ends the reservations and outages that are due.
func (p *controller) followCalendar() {
	if p.calendar.next > p.now {
		return
	}
	lost, isLostForGood := p.calendar.advance(p.now)
	if lost != nil {
		for _, j := range slices.Clone(p.running) {
			if j.placement.Touches(lost) {
				p.evict(j.job, p.site.Preemption.Requeues)
			}
		}
	}
	for _, o := range slices.Clone(p.queue.options) {
		// The next period of a job's reservation may be one that has no end, and no room for it.
		j := o.job
		isInDoubt := j.reservation != nil && (j.reservation.isOver(p.now) || len(p.calendar.endless) > 0)
		if o.isQueued && (isLostForGood || isInDoubt) {
			p.dequeue(j)
			p.admit(j)
		}
	}
	p.timers.request(p.now)
	p.causes.isStale = true
}
