package slurm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// calendar holds the site's reservations and outages. Slurm plans around a reservation
// from the beginning, but learns of an outage only as it begins and ends.
type calendar struct {
	machine *nodes.Machine
	// These are in order of start, and lose the periods that are over.
	reservations, outages []*period
	byName                map[string]*namedReservation
	// next is when a period next begins or ends.
	next float64
	// closed has the nodes that are down or draining now, lostForGood those that will stay so,
	// and reserved those in a reservation now. Each is nil if it is empty.
	closed, lostForGood, reserved nodes.Set
	// endless are the reservations that have no end.
	endless []*period
}

type period struct {
	start, end       float64
	nodes            []int32
	set              nodes.Set
	isDown, hasBegun bool
	// owner is nil for an outage.
	owner *namedReservation
}

// namedReservation has several periods if it recurs or was changed.
type namedReservation struct{ periods []*period }

func (r *namedReservation) isOver(now float64) bool { return r.from(now) == nil }

func (r *namedReservation) holdsAt(time float64) bool {
	p := r.from(time)
	return p != nil && p.start <= time
}

// from returns the first period that is not over at a time, or nil.
func (r *namedReservation) from(time float64) *period {
	for _, p := range r.periods {
		if p.end > time {
			return p
		}
	}
	return nil
}

func newCalendar(s *site.Site, m *nodes.Machine, unixTime float64) calendar {
	c := calendar{machine: m, byName: map[string]*namedReservation{}, next: math.Inf(1)}
	for _, r := range s.Reservations {
		name := strings.ToLower(r.Name)
		c.byName[name] = cmp.Or(c.byName[name], new(namedReservation))
		c.reservations = append(c.reservations, &period{
			start: r.Start - unixTime, end: r.End - unixTime, set: m.SetOf(r.Nodes), owner: c.byName[name],
		})
	}
	for _, o := range s.Outages {
		c.outages = append(c.outages, &period{
			start: o.Start - unixTime, end: o.End - unixTime, nodes: o.Nodes, isDown: o.Down,
		})
	}
	for _, periods := range [][]*period{c.reservations, c.outages} {
		slices.SortStableFunc(periods, func(a, b *period) int { return cmp.Compare(a.start, b.start) })
		if len(periods) > 0 {
			c.next = math.Inf(-1)
		}
	}
	for _, p := range c.reservations {
		p.owner.periods = append(p.owner.periods, p)
		if math.IsInf(p.end, 1) {
			c.endless = append(c.endless, p)
		}
	}
	return c
}

// advance returns the nodes that have just gone down, and whether any have just been closed for good.
func (c *calendar) advance(now float64) (down nodes.Set, isLostForGood bool) {
	c.next, c.closed, c.reserved = math.Inf(1), nil, nil
	for _, p := range c.begun(&c.reservations, now) {
		c.reserved = c.with(c.reserved, nil)
		c.reserved.AddAll(p.set)
		isLostForGood = isLostForGood || !p.hasBegun && math.IsInf(p.end, 1)
		p.hasBegun = true
	}
	for _, p := range c.begun(&c.outages, now) {
		c.closed = c.with(c.closed, p.nodes)
		if !p.hasBegun && math.IsInf(p.end, 1) {
			c.lostForGood, isLostForGood = c.with(c.lostForGood, p.nodes), true
		}
		if !p.hasBegun && p.isDown {
			down = c.with(down, p.nodes)
		}
		p.hasBegun = true
	}
	return down, isLostForGood
}

// begun drops the periods that are over, returns those that hold now, and notes the next change.
func (c *calendar) begun(periods *[]*period, now float64) []*period {
	all, count := *periods, 0
	for count < len(all) && all[count].start <= now {
		count++
	}
	if count < len(all) {
		c.next = min(c.next, all[count].start)
	}
	first := count
	for _, p := range slices.Backward(all[:count]) {
		if p.end > now {
			first--
			all[first] = p
			c.next = min(c.next, p.end)
		}
	}
	*periods = all[first:]
	return all[first:count]
}

func (c *calendar) with(set nodes.Set, added []int32) nodes.Set {
	if set == nil {
		set = c.machine.NewSet()
	}
	for _, node := range added {
		set.Add(node)
	}
	return set
}

// reservationFor returns the reservation that a job names. If that is unknown, over or too small
// it returns nil, and the job is like any other.
func (c *calendar) reservationFor(name string, shape *nodes.Shape, idle *nodes.State, now float64) *namedReservation {
	r := c.byName[strings.ToLower(name)]
	if name == "" || r == nil {
		return nil
	}
	for _, p := range r.periods {
		outside := c.machine.AllNodes()
		outside.RemoveAll(p.set)
		if p.end > now && idle.FirstFit(shape, outside) != nil {
			return r
		}
	}
	return nil
}

// lostTo returns the nodes that a job can never have from now on, or nil.
func (c *calendar) lostTo(o *option, now float64) nodes.Set {
	if len(c.endless) == 0 {
		return c.lostForGood
	}
	lost := c.machine.NewSet()
	for _, p := range c.endless {
		if own := o.job.reservation; own == nil && p.start <= now {
			lost.AddAll(p.set)
		} else if own != nil && own.from(now) == p {
			lost = c.machine.AllNodes()
			lost.RemoveAll(p.set)
		}
	}
	lost.AddAll(c.lostForGood)
	return lost
}

func (c *calendar) isEmpty() bool { return c.closed == nil && len(c.reservations) == 0 }

// addBarred adds to a set the nodes that a job may not use if it starts at a time. It returns
// when it might next use others, or infinity.
func (c *calendar) addBarred(barred nodes.Set, o *option, start float64) (later float64) {
	barred.AddAll(c.closed)
	later = math.Inf(1)
	if own := o.job.reservation; own != nil {
		outside := c.machine.AllNodes()
		if p := own.from(start); p != nil && p.start > start {
			later = p.start
		} else if p != nil {
			outside.RemoveAll(p.set)
			later = p.end
		}
		barred.AddAll(outside)
		return later
	}
	for _, p := range c.reservations {
		if p.start >= start+o.limit {
			break
		}
		if p.end > start && p.set.Overlaps(o.shape.Hosts()) {
			barred.AddAll(p.set)
			later = min(later, p.end)
		}
	}
	return later
}
