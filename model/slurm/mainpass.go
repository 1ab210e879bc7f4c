package slurm

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// mainPass is Slurm's main scheduler. It walks the queue and starts what fits. The first
// job that does not fit closes its partition, whose nodes no later job then gets.
type mainPass struct {
	*controller
	// These are by partition, from nodes.AnyPartition on.
	members  []nodes.Set
	isClosed []bool
	seen     []int
	// closedNodes are those of the closed partitions, and barred is the memory for one job's.
	closedNodes, barred nodes.Set
	closedReservations  []*namedReservation
}

func newMainPass(p *controller) mainPass {
	m := mainPass{controller: p, members: []nodes.Set{p.machine.AllNodes()}}
	for _, partition := range p.machine.Partitions {
		m.members = append(m.members, p.machine.SetOf(partition.Nodes))
	}
	m.isClosed, m.seen = make([]bool, len(m.members)), make([]int, len(m.members))
	m.closedNodes, m.barred = p.machine.NewSet(), p.machine.NewSet()
	return m
}

func (m *mainPass) run(isFull bool) {
	settings := &m.site.Scheduler
	clear(m.isClosed)
	clear(m.seen)
	clear(m.closedNodes)
	m.closedReservations = m.closedReservations[:0]
	position, depth, starts := 0, 0, 0
	for ; position < len(m.queue.options) && !m.isRestInVain(position); position++ {
		o := m.queue.options[position]
		if !m.isEligible(o) {
			continue
		}
		partition := o.shape.Partition + 1
		if m.seen[partition]++; isPast(m.seen[partition], settings.PartitionDepth) {
			continue
		}
		if !isFull && isPast(depth, settings.QueueDepth) || isPast(starts+1, settings.MaxStarts) {
			break
		}
		depth++
		if m.isClosed[partition] && o.job.reservation == nil {
			continue
		}
		if m.try(o) {
			starts++
		} else if m.isClosed[partition] && !m.plain && len(m.calendar.reservations) == 0 && m.areAllClosed() {
			break
		}
	}
	m.queue.tidy(position)
}

// isRestInVain reports whether a pass that has come to a position would surely start nothing more.
// It looks only at powers of two.
func (p *controller) isRestInVain(position int) bool {
	return position&(position-1) == 0 && p.areAllStuck(position)
}

// areAllStuck is true only if no waiting job can start. It does not look if walking so many jobs costs less.
func (p *controller) areAllStuck(walk int) bool {
	if walk < 2*len(p.causes.waiting)+8 || p.plain {
		return false
	}
	room := cmp.Or(p.preemption.ifPreempted, p.free)
	for _, own := range p.causes.waiting {
		for i := range own.options {
			if o := &own.options[i]; !p.isOverLimit(o) && room.MayFit(o.shape, nil) {
				return false
			}
		}
	}
	return true
}

// isPast reports whether a count is above a limit, of which 0 is none.
func isPast(count, limit int) bool { return limit > 0 && count > limit }

func (m *mainPass) areAllClosed() bool {
	for partition, waiting := range m.queue.inPartition {
		if waiting > 0 && !m.isClosed[partition] {
			return false
		}
	}
	return true
}

func (m *mainPass) try(o *option) (hasStarted bool) {
	reservation := o.job.reservation
	if reservation != nil && slices.Contains(m.closedReservations, reservation) {
		return false
	}
	result := overLimit
	switch {
	case m.isOverLimit(o):
	case o.shape.With != nil && m.site.Scheduler.Backfill.Enabled: // only backfill starts a job of several parts
		result = noRoom
	default:
		copy(m.barred, m.closedNodes)
		m.calendar.addBarred(m.barred, o, m.now)
		result = m.startIfRoom(o, m.barred)
	}
	switch {
	case result == started:
		return true
	case result == vanished, result == overLimit && !m.site.Scheduler.LimitStops:
	case reservation != nil:
		m.closedReservations = append(m.closedReservations, reservation)
	case result == overLimit || m.holdsUpPartition(o):
		m.isClosed[o.shape.Partition+1] = true
		m.closedNodes.AddAll(m.members[o.shape.Partition+1])
	}
	return false
}

// holdsUpPartition reports whether a job that has no room closes its partition. One that waits
// for reserved or drained nodes does not, unless the partition has fewer nodes left than it needs.
func (m *mainPass) holdsUpPartition(o *option) bool {
	if !m.calendar.isEmpty() {
		clear(m.barred)
		m.calendar.addBarred(m.barred, o, m.now)
		if !m.idle.MayFit(o.shape, m.barred) {
			copy(m.barred, m.members[o.shape.Partition+1])
			m.barred.RemoveAll(m.closedNodes)
			m.barred.RemoveAll(m.calendar.closed)
			return m.barred.Count() < int(o.asked.Nodes)
		}
	}
	return m.mayReserve(o)
}

// mayReserve reports whether a job is old and important enough for others to wait for it.
func (p *controller) mayReserve(o *option) bool {
	settings := &p.site.Scheduler.Backfill
	return o.priority >= settings.MinPriorityToReserve && p.now-o.job.eligible >= settings.MinAgeToReserve
}
