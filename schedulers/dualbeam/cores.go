package dualbeam

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// spareCores is how many cores of a resource the search gets beyond one for each
// task that the starting plan has there.
const spareCores = 8

// cores is a mapping problem as an instance, in which each core is a machine and
// time counts from now.
type cores struct {
	instance
	problem    *mapping.Problem
	resourceOf []int
	start      schedule
}

// splitIntoCores starts from a plan. It returns nil if a task needs several cores.
func splitIntoCores(p *mapping.Problem, plan *mapping.Plan) *cores {
	placed := make([]int, p.Machines())
	for _, placement := range plan.Placements {
		if p.Width(int(placement.Task)) > 1 {
			return nil
		}
		placed[placement.Machine]++
	}
	c := &cores{problem: p}
	c.instance = instance{
		tasks: p.Tasks(), time: c.runTime, unrelated: p.IsMatrix(), stopIfInterrupted: p.StopIfInterrupted,
	}
	free := make([]minheap.Heap[int32], p.Machines())
	for resource := range free {
		free[resource] = c.add(resource, placed[resource]+spareCores, plan.Makespan)
	}
	machineOf := make([]int32, c.tasks)
	for _, placement := range plan.Placements {
		core := free[placement.Machine][0]
		machineOf[placement.Task] = core.Value
		core.Key += c.runTime(int(placement.Task), int(core.Value))
		free[placement.Machine].ReplaceLeast(core)
	}
	c.start = c.evaluate(machineOf)
	return c
}

// add takes up to wanted cores of a resource, earliest first, among those that are
// free by the deadline. It returns them by when they are free.
func (c *cores) add(resource, wanted int, deadline float64) (free minheap.Heap[int32]) {
	for ready, count := range c.problem.ReadyTimes(resource) {
		if ready > deadline || len(free) == wanted {
			break
		}
		for range min(count, wanted-len(free)) {
			free.Push(minheap.Item[int32]{Key: ready - c.problem.Now(), Value: int32(len(c.ready))})
			c.ready = append(c.ready, ready-c.problem.Now())
			c.resourceOf = append(c.resourceOf, resource)
		}
	}
	return free
}

func (c *cores) runTime(task, core int) float64 {
	if resource := c.resourceOf[core]; c.problem.Eligible(task, resource) {
		return c.problem.RunTime(task, resource)
	}
	return never
}

// plan runs each core's tasks shortest first. It sends them in order of their
// start, so that no task starts later on a resource that serves its queue in order.
func (c *cores) plan(s schedule) *mapping.Plan {
	times, free := make([]float64, c.tasks), slices.Clone(c.ready)
	for task, core := range s.machineOf {
		times[task] = c.runTime(task, int(core))
	}
	byLength, starts := rising(times), make([]float64, c.tasks)
	for i, task := range byLength {
		starts[i] = free[s.machineOf[task]]
		free[s.machineOf[task]] += times[task]
	}
	plan := c.problem.NewPlan()
	for _, i := range rising(starts) {
		plan.Place(byLength[i], c.resourceOf[s.machineOf[byLength[i]]])
	}
	return plan
}
