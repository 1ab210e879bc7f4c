package brokers

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// This file adds and removes legs as jobs move, and tells the brokers at their ends.

func (g *Group) addLeg(job int, sender, receiver, target, previous int32) int32 {
	if previous != none && g.legs.firstOnward(previous) == none {
		g.countHeld(sender, -1)
	}
	id := g.legs.add(job, sender, receiver, target, previous)
	if receiver != none {
		b := &g.brokers[receiver]
		g.legs.at(id).slot = int32(len(b.arrivals))
		b.arrivals = append(b.arrivals, id)
	}
	return id
}

// removeLeg ends a leg that no other continues.
func (g *Group) removeLeg(id int32, reason model.Reason) {
	l := g.legs.at(id)
	if l.receiver != none {
		b := &g.brokers[l.receiver]
		last := b.arrivals[len(b.arrivals)-1]
		b.arrivals[l.slot], g.legs.at(last).slot = last, l.slot
		b.arrivals = b.arrivals[:len(b.arrivals)-1]
	}
	if l.hasArrived {
		g.countHeld(l.receiver, -1)
	}
	if l.message != none {
		g.leaveMessage(l.message)
	}
	if l.sender != none && g.brokers[l.sender].ledger != nil {
		g.brokers[l.sender].book(model.OnReturn, l, reason)
	}
	g.legs.remove(id)
	if l.sender != none && g.legs.firstOnward(l.previous) == none {
		g.countHeld(l.sender, 1)
	}
}

// arrive gives a job to the broker that a leg leads to.
func (g *Group) arrive(id int32) {
	l := g.legs.at(id)
	if l.isLost || g.handBack(id) {
		return
	}
	l.hasArrived = true
	g.countHeld(l.receiver, 1)
	g.brokers[l.receiver].tell(model.Submitted, int(l.job), -1)
	g.announce(id)
}

func (g *Group) announceAll(job int) {
	for id := range g.legs.of(job) {
		g.announce(id)
	}
}

// announce tells the broker at the end of a leg, once, that the job waits there and is ready.
func (g *Group) announce(id int32) {
	l := g.legs.at(id)
	isWaiting := l.hasArrived && !l.isLost && g.legs.firstOnward(id) == none
	if isWaiting && !l.isAnnounced && !g.relay.IsBlocked(int(l.job)) {
		l.isAnnounced = true
		g.brokers[l.receiver].tell(model.Ready, int(l.job), -1)
	}
}

// dismiss tells the broker at the end of a leg, once, that it has no more to do with the job.
func (g *Group) dismiss(id int32, target int32) {
	if l := g.legs.at(id); l.hasArrived && !l.isDismissed {
		l.isDismissed = true
		b := &g.brokers[l.receiver]
		b.hasLostJobs = b.hasLostJobs || b.isDue && (target == model.AtBroker || !g.hasEnded(int(l.job)))
		b.tell(model.Done, int(l.job), int(target))
		if b.level > 0 && target == model.AtBroker {
			b.taken[int(l.job)]++
		}
	}
}

func (g *Group) hasEnded(job int) bool { return g.relay.Setup.State[job].Ended() }

// legTo returns the leg by which a job was sent to a resource, or none.
func (g *Group) legTo(job, resource int) int32 {
	for id := range g.legs.of(job) {
		if l := g.legs.at(id); l.receiver == none && g.brokers[l.sender].targets[l.target] == resource {
			return id
		}
	}
	return none
}

func (g *Group) tellStart(e model.Event) {
	for id := g.legTo(e.Job, e.Resource); id != none && g.legs.at(id).sender != none; id = g.legs.at(id).previous {
		l := g.legs.at(id)
		g.brokers[l.sender].tell(model.Started, e.Job, int(l.target))
	}
}

// finish tells every broker that has a job that it has ended, on a resource or AtBroker.
func (g *Group) finish(job, resource int) {
	first := g.legs.first[job] - 1
	if first == none {
		return
	}
	winner, reason := g.legTo(job, resource), model.ResourceDown
	if state := g.relay.Setup.State[job]; state.Ran() {
		reason = model.Completed
	} else if state == model.Rejected { // all its time was booked in vain
		winner = none
	}
	g.endFrom(first, func(id int32) model.Reason {
		if g.legs.leadsTo(id, winner) {
			return reason
		}
		return model.Cancelled
	})
}

// endFrom removes a leg and all that continue it. A broker hears CopyEnded for each of
// its legs but one, and then Done for that one: the one that was not Cancelled, if any.
func (g *Group) endFrom(id int32, reasonOf func(id int32) model.Reason) {
	reason := reasonOf(id)
	last := int32(none)
	for onward := range g.legs.of(int(g.legs.at(id).job)) {
		if g.legs.at(onward).previous == id && (last == none || reasonOf(onward) != model.Cancelled) {
			last = onward
		}
	}
	target := int32(model.AtBroker)
	for last != none {
		onward := g.legs.otherOnward(last)
		l := *g.legs.at(onward)
		g.endFrom(onward, reasonOf)
		if onward == last {
			target = l.target
			break
		}
		g.brokers[l.sender].tell(model.CopyEnded, int(l.job), int(l.target))
	}
	g.dismiss(id, target)
	g.removeLeg(id, reason)
}

// takeBack ends a leg that has given no result, as kind says: Lost, or CopyEnded if the job goes
// on elsewhere. The job returns to the nearest broker that can do anything with it.
func (g *Group) takeBack(id int32, kind model.EventKind) {
	l := *g.legs.at(id)
	g.removeLeg(id, model.ResourceDown)
	b, job, arrival := &g.brokers[l.sender], int(l.job), g.legs.at(l.previous)
	switch {
	case g.legs.firstOnward(l.previous) != none:
		b.tell(model.CopyEnded, job, int(l.target))
	case b.level > 0 && (kind == model.CopyEnded || arrival.isLost || !b.canRun(job)):
		g.dismiss(l.previous, l.target)
		g.takeBack(l.previous, kind)
	default:
		b.tell(model.Lost, job, int(l.target))
		arrival.isAnnounced = false
		g.announce(l.previous)
	}
}

// sentTogether returns the legs, still under way, of the dispatch that made one.
func (g *Group) sentTogether(id int32) (together []int32) {
	l := g.legs.at(id)
	if l.message != none {
		return slices.Clone(g.legsIn(l.message))
	}
	for _, job := range g.relay.SentWith(int(l.job), g.brokers[l.sender].targets[l.target]) {
		together = append(together, g.legs.to(int(job), l.sender, int(l.target)))
	}
	if together == nil { // its attempt has just ended
		return []int32{id}
	}
	return together
}

// cancel stops the attempts that a leg leads to, and removes it. A job that a lower
// broker bundled with this one returns to that broker, as if it were lost.
func (g *Group) cancel(id int32) {
	job := int(g.legs.at(id).job)
	var bundled []int32
	for last := range g.legs.of(job) {
		l := g.legs.at(last)
		if l.receiver != none || !g.legs.leadsTo(id, last) {
			continue
		}
		if last != id {
			isItself := func(mate int32) bool { return mate == last }
			bundled = append(bundled, slices.DeleteFunc(g.sentTogether(last), isItself)...)
		}
		if r := g.brokers[l.sender].targets[l.target]; g.relay.SentWith(job, r) != nil {
			g.relay.Cancel(job, r)
		}
	}
	g.endFrom(id, func(int32) model.Reason { return model.Cancelled })
	for _, mate := range bundled {
		g.takeBack(mate, model.Lost)
	}
}
