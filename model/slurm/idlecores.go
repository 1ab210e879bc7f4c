package slurm

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// idleCores keeps account of why cores stand idle. A node's cause is that of the waiting job
// which comes nearest to using it.
type idleCores struct {
	// idleNow has the cores of each cause, since a time.
	idleNow   [model.Causes]int32
	idleSince float64
	// awaitsPass says that some job has room, and no pass has looked at it yet.
	awaitsPass bool
	// nodesOf is the memory for the nodes that each cause applies to, and usable for one job's.
	nodesOf             [model.Causes]nodes.Set
	unexplained, usable nodes.Set
	// visited has, by need, the last assessment in which it counted.
	visited     []int
	assessments int
}

func newIdleCores(p *controller) (c idleCores) {
	for cause := range c.nodesOf {
		c.nodesOf[cause] = p.machine.NewSet()
	}
	c.nodesOf[model.NoDemand] = p.machine.AllNodes()
	c.unexplained, c.usable, c.idleSince = p.machine.NewSet(), p.machine.NewSet(), p.now
	return c
}

// countIdle notes the time since it was last called.
func (c *causes) countIdle() {
	if c.now == c.idleSince {
		return
	}
	for cause, cores := range c.idleNow {
		if cores > 0 {
			c.cluster.NoteIdle(model.Cause(cause), float64(float64(cores)*(c.now-c.idleSince)))
		}
	}
	c.idleSince = c.now
}

// assessIdle finds the causes from now on, by some of the waiting classes.
func (c *causes) assessIdle(classes []*class) {
	clear(c.idleNow[:])
	left := c.cluster.FreeCores()
	if len(c.waiting) == 0 && c.calendar.isEmpty() || left == 0 {
		c.idleNow[model.NoDemand] = left
		return
	}
	for _, set := range c.nodesOf[:model.NoDemand] {
		clear(set)
	}
	c.assessments++
	for _, own := range classes {
		for i := range own.options {
			c.addNodesOf(own, &own.options[i])
		}
	}
	c.nodesOf[model.NodeOutage].AddAll(c.calendar.closed)
	c.nodesOf[model.Reservation].AddAll(c.calendar.reserved)
	copy(c.unexplained, c.nodesOf[model.NoDemand])
	for _, cause := range [...]model.Cause{
		model.NodeOutage, model.NextPass, model.Priority, model.Reservation, model.UsageLimit,
		model.LackOfMemory, model.LackOfGPUs, model.LackOfCores,
	} {
		set := c.nodesOf[cause]
		set.Keep(c.unexplained)
		c.unexplained.RemoveAll(set)
		c.idleNow[cause] = c.free.FreeCores(set)
		if left -= c.idleNow[cause]; left == 0 {
			break
		}
	}
	c.idleNow[model.NoDemand] = left
}

func (c *causes) addNodesOf(own *class, o *option) {
	cause := model.Priority
	if own.cause == model.UsageLimit || own.cause == model.NextPass {
		cause = own.cause
	}
	if need := o.shape.Need(); cause == model.Priority && o.shape.With == nil && len(c.calendar.reservations) == 0 {
		for need >= len(c.visited) {
			c.visited = append(c.visited, 0)
		}
		if c.visited[need] == c.assessments {
			return
		}
		c.visited[need] = c.assessments
	}
	if barred := c.barredFor(o); barred == nil || cause == model.UsageLimit {
		c.free.AddUsable(c.nodesOf[cause], o.shape)
	} else {
		clear(c.usable)
		c.free.AddUsable(c.usable, o.shape)
		if o.job.reservation != nil { // the other nodes are not idle because of it
			c.usable.RemoveAll(barred)
			c.nodesOf[cause].AddAll(c.usable)
			return
		}
		c.nodesOf[model.Reservation].AddAll(c.usable)
		c.usable.RemoveAll(barred)
		c.nodesOf[cause].AddAll(c.usable)
	}
	c.free.AddUsable(c.nodesOf[model.LackOfMemory], o.withoutMemory)
	c.free.AddUsable(c.nodesOf[model.LackOfGPUs], o.onlyCores)
	c.nodesOf[model.LackOfCores].AddAll(o.shape.Hosts())
}
