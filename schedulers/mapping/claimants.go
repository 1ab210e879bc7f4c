package mapping

import "slices"

// claim is a task's best machine, with its sufferage as the value. Unless it is
// exact, the value is an upper bound.
type claim struct {
	choice
	second int32
	exact  bool
}

const shortlistLength = 6

// shortlist has the machines on which a task completed first when all were last
// compared. On the others it cannot complete before floor.
type shortlist struct {
	machines [shortlistLength]int32
	runTimes [shortlistLength]float64
	floor    float64
}

// claimants keeps the sufferage of the unplaced tasks. A claim stands until its
// best or second machine gets a task.
type claimants struct {
	plan       *Plan
	claims     []claim
	shortlists []shortlist
}

// newClaimants lists long tasks first, as they tend to suffer most.
func newClaimants(p *Problem, plan *Plan) *claimants {
	c := &claimants{plan, make([]claim, p.Tasks()), make([]shortlist, p.Tasks())}
	for i, e := range p.tasksByFalling(func(task int) float64 { return slices.Min(p.runTimes(task)) }) {
		c.claims[i].task = int32(e.task())
		c.rescan(&c.claims[i])
	}
	return c
}

// nextDoubtful returns the next claim that is out of date or not below the limit.
func (c *claimants) nextDoubtful(from int, loaded int32, limit float64) int {
	claims := c.claims[from:]
	for i := range claims {
		if claim := &claims[i]; claim.machine == loaded || claim.second == loaded || claim.value >= limit {
			return from + i
		}
	}
	return len(c.claims)
}

// revise brings a claim up to date from its shortlist.
func (c *claimants) revise(claim *claim) {
	task := int(claim.task)
	list, ready := &c.shortlists[task], c.plan.readyFor(task)
	first, second := never, never
	for i, m := range list.machines {
		switch end := c.plan.start(task, int(m), ready[m]) + list.runTimes[i]; {
		case end > second:
		case end < first || end == first && m < claim.machine:
			first, second, claim.machine, claim.second = end, first, m, claim.machine
		default:
			second, claim.second = end, m
		}
	}
	claim.value, claim.exact = second-min(first, list.floor), first < list.floor && second <= list.floor
}

// rescan makes a claim exact, and draws up its shortlist anew.
func (c *claimants) rescan(claim *claim) {
	task := int(claim.task)
	runTimes := c.plan.problem.runTimes(task)
	ready := c.plan.readyFor(task)[:len(runTimes)]
	var machines [shortlistLength + 1]int32
	var ends [shortlistLength + 1]float64
	for i := range ends {
		ends[i] = never
	}
	for m, seconds := range runTimes {
		if ready[m]+seconds >= ends[shortlistLength] {
			continue
		}
		end, at := c.plan.start(task, m, ready[m])+seconds, shortlistLength
		if end >= ends[at] {
			continue
		}
		for ; at > 0 && end < ends[at-1]; at-- {
			ends[at], machines[at] = ends[at-1], machines[at-1]
		}
		ends[at], machines[at] = end, int32(m)
	}
	list := &c.shortlists[task]
	list.floor = ends[shortlistLength]
	for i := range list.machines {
		if list.machines[i], list.runTimes[i] = machines[i], runTimes[machines[i]]; ends[i] == never {
			list.runTimes[i] = never
		}
	}
	claim.value, claim.machine, claim.second, claim.exact = ends[1]-ends[0], machines[0], machines[1], true
}
