package engine

import (
	"fmt"

	"github.com/gridsweep/gridsweep/internal/buffer"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// nodeChecker is the listener that checks every start on nodes: the job gets what it
// asked for, and no node gives more cores, memory or GPUs than it has. It keeps its
// own account, apart from the one by which jobs are placed.
type nodeChecker struct {
	engine *Engine
	// used is by resource and node.
	used [][]nodes.Amount
	// counted says, by attempt, that its placement is in used.
	counted []bool
}

func (c *nodeChecker) reset(e *Engine) {
	resources := e.setup.Platform.Resources
	*c = nodeChecker{engine: e, used: make([][]nodes.Amount, len(resources)), counted: c.counted[:0]}
	for r := range resources {
		if machine := resources[r].Nodes; machine != nil && !e.resources[r].sharing.ImitatesGridSim() {
			c.used[r] = make([]nodes.Amount, len(machine.Nodes))
		}
	}
}

func (c *nodeChecker) listen(kind model.Transition, id attempt.ID) {
	e := c.engine
	a := e.attempt(id)
	if c.used[a.Resource] == nil {
		return
	}
	if kind != model.OnStart {
		if *buffer.Entry(&c.counted, int(id)) {
			c.count(id, a, -1)
		}
		return
	}
	fault := c.count(id, a, 1)
	if fault == "" && !a.IsLocal() {
		fault = c.shortfall(id, a)
	}
	if fault != "" {
		const message = "self-check: at %v s a job started on %s, and %s"
		e.fail(fmt.Errorf(message, e.simulatorTime(), e.resourceName(int(a.Resource)), fault))
	}
}

// count adds an attempt's placement to the account, or with the sign -1 takes it off.
func (c *nodeChecker) count(id attempt.ID, a *attempt.Attempt, sign int32) (fault string) {
	e := c.engine
	machine := e.setup.Platform.Resources[a.Resource].Nodes
	*buffer.Entry(&c.counted, int(id)) = sign > 0
	for _, share := range e.common.Placement(id) {
		used, node := &c.used[a.Resource][share.Node], &machine.Nodes[share.Node]
		if !e.resources[a.Resource].sharing.Oversubscribes() {
			used.Cores += sign * share.Cores
		}
		used.GPUs += sign * share.GPUs
		used.Memory += int64(sign) * share.Memory
		if !node.Holds(*used) {
			fault = fmt.Sprintf("the node %s then gave %+v, but has %+v", node.Name, *used, node.Amount)
		}
	}
	return fault
}

// shortfall compares a placement with the requests of its jobs.
func (c *nodeChecker) shortfall(id attempt.ID, a *attempt.Attempt) string {
	e := c.engine
	machine, placement := e.setup.Platform.Resources[a.Resource].Nodes, e.common.Placement(id)
	for _, job := range e.jobsOf(a) {
		request := e.jobs.Request(int(job))
		if int(placement.Cores()) < request.AllCores() {
			return fmt.Sprintf("job %s has too few cores", e.jobs.ID(int(job)))
		}
		for part := &request; part != nil; part = part.With {
			var count, cores int32
			for _, share := range placement {
				if suits(machine, share, part) {
					count++
					cores += share.Cores
				}
			}
			if count < part.Nodes || cores < part.Cores {
				return fmt.Sprintf("job %s has too few nodes with the memory and GPUs it needs", e.jobs.ID(int(job)))
			}
		}
	}
	return ""
}

// suits reports whether a share of a node is of use to one part of a job.
func suits(machine *nodes.Machine, share nodes.Share, r *nodes.Request) bool {
	node, memory := &machine.Nodes[share.Node], r.Memory
	switch {
	case memory == nodes.AllMemory:
		memory = node.Memory
	case memory == 0 && (node.Threads > 1 || share.Cores == node.Cores): // it may hold cores that it does not use
		memory = r.MemoryPerCore
	case memory == 0:
		memory = r.MemoryPerCore * int64(share.Cores)
	}
	if machine.SharesMemory {
		share.Memory = node.Memory
	}
	return share.Memory >= memory && share.GPUs >= r.GPUs && (!r.Exclusive || share.Cores == node.Cores)
}
