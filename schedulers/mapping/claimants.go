package mapping

import (
	"math"
	"slices"
)

// claim is a task's best machine, with its sufferage as the value. Unless it is
// exact, the value is an upper bound.
type claim struct {
	choice
	second    int32
	shortlist int32
	exact     bool
}

const shortlistLength = 4

// shortlist has the machines on which a task completed first when all were last
// compared. On the others it cannot complete before floor.
type shortlist struct {
	machines [shortlistLength]int32
	runTimes [shortlistLength]float64
	floor    float64
}

// claimants are sufferers of any kind, each with a claim. A claim stands until its
// best or second machine gets a task.
type claimants struct {
	plan       *Plan
	claims     []claim
	shortlists []shortlist
	// loaded marks the machines that got a task since the last round, and last is the latest.
	loaded []bool
	last   int32
}

// newClaimants lists long tasks first, as they tend to suffer most.
func newClaimants(p *Problem, plan *Plan) *claimants {
	c := &claimants{
		plan: plan, claims: make([]claim, p.Tasks()), shortlists: make([]shortlist, p.Tasks()),
		loaded: make([]bool, p.Machines()), last: -1,
	}
	for i, e := range p.tasksByFalling(p.leastRunTime) {
		c.claims[i].task, c.claims[i].shortlist = int32(e.task()), int32(i)
		p.StopIfInterrupted()
		plan.rescan(&c.claims[i], &c.shortlists[i], never)
	}
	return c
}

func (c *claimants) take(choice choice) {
	c.plan.take(choice)
	c.loaded[choice.machine], c.last = true, choice.machine
}

// most drops the winner's claim, as it will be taken.
func (c *claimants) most() choice {
	best, winner := none(falling), 0
	for i := c.nextDoubtful(0, best.value); i < len(c.claims); i = c.nextDoubtful(i+1, best.value) {
		claim := &c.claims[i]
		if !claim.exact || claim.machine == c.last || claim.second == c.last {
			c.revise(claim, best.value)
		}
		if claim.beats(best, falling) {
			best, winner = claim.choice, i
		}
	}
	c.claims = without(c.claims, winner)
	return best
}

func (c *claimants) visit(visit func(choice)) {
	c.claims = slices.DeleteFunc(c.claims, func(claim claim) bool { return c.plan.placed[claim.task] })
	for i := range c.claims {
		claim := &c.claims[i]
		if c.loaded[claim.machine] || c.loaded[claim.second] {
			c.revise(claim, -never)
		}
		visit(claim.choice)
	}
	clear(c.loaded)
}

// nextDoubtful returns the next claim that is out of date or not below the limit.
func (c *claimants) nextDoubtful(from int, limit float64) int {
	claims, loaded := c.claims[from:], c.last
	for i := range claims {
		if claim := &claims[i]; claim.machine == loaded || claim.second == loaded || claim.value >= limit {
			return from + i
		}
	}
	return len(c.claims)
}

// revise brings a claim up to date from its shortlist, and makes it exact unless
// it is below the limit.
func (c *claimants) revise(claim *claim, limit float64) {
	task := int(claim.task)
	machine := claim.machine
	runnerUp := claim.second
	list := &c.shortlists[claim.shortlist]
	ready := c.plan.readyFor(task)
	staged := len(c.plan.problem.lastArrival) > 0
	first, second := never, never
	for i, m := range list.machines {
		start := ready[m]
		if staged {
			start = c.plan.start(task, int(m), start)
		}
		switch end := start + list.runTimes[i]; {
		case end > second:
		case end < first || end == first && m < machine:
			first, second, machine, runnerUp = end, first, m, machine
		default:
			second, runnerUp = end, m
		}
	}
	claim.machine = machine
	claim.second = runnerUp
	claim.exact = first < list.floor && second <= list.floor
	if first > list.floor {
		first = list.floor
	}
	claim.value = second - first
	if !claim.exact && claim.value >= limit {
		c.plan.rescan(claim, list, math.Nextafter(second, never))
	}
}

// rescan makes a claim exact, and draws up its shortlist anew from the machines
// that complete the task before a cut-off, of which there must be two.
func (s *Plan) rescan(claim *claim, list *shortlist, cutOff float64) {
	task := int(claim.task)
	runTimes := s.problem.runTimes(task)
	ready := s.readyFor(task)[:len(runTimes)]
	var machines [shortlistLength + 1]int32
	var ends [shortlistLength + 1]float64
	for i := range ends {
		ends[i] = cutOff
	}
	for m := firstSooner(ready, runTimes, 0, cutOff); m < len(runTimes); m = firstSooner(ready, runTimes, m+1, ends[shortlistLength]) {
		end, at := s.start(task, m, ready[m])+runTimes[m], shortlistLength
		if end >= ends[at] {
			continue
		}
		for ; at > 0 && end < ends[at-1]; at-- {
			ends[at], machines[at] = ends[at-1], machines[at-1]
		}
		ends[at], machines[at] = end, int32(m)
	}
	list.floor = ends[shortlistLength]
	for i := range list.machines {
		list.machines[i], list.runTimes[i] = machines[i], runTimes[machines[i]]
		if ends[i] == cutOff {
			list.runTimes[i] = never
		}
	}
	claim.value = ends[1] - ends[0]
	claim.machine = machines[0]
	claim.second = machines[1]
	claim.exact = true
}
