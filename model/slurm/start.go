package slurm

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
	"github.com/gridsweep/gridsweep/model/slurm/accounts"
)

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
