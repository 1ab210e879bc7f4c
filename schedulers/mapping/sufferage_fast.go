package mapping

import (
	"math"
	"slices"
)

// claimsOf returns the quickest way to a batch's claims.
func claimsOf(p *Problem, plan *Plan, byPasses bool) claims {
	if p.Tasks() <= smallBatch {
		return plan.allClaims
	}
	if p.Tasks() >= fewestIndexed*len(p.classes) {
		if index := newLengthIndex(p, plan); index != nil {
			return index.claims
		}
	}
	if byPasses {
		return newClaimCache(p, plan).all
	}
	return newClaimCache(p, plan).greatest
}

// claimCache keeps each unplaced task's claim from round to round. A claim stands
// until its best or second machine gets a task.
type claimCache struct {
	plan       *Plan
	claims     []claim
	shortlists []shortlist
	// lastChanged is the machine that got the last task, when tasks are placed singly.
	lastChanged int32
	// changed marks the machines that got a task in the last pass.
	changed []bool
}

// claim is a task's best and second machines, with its sufferage as the value.
// Unless it is exact, the value is an upper bound.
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

// newClaimCache lists long tasks first, as they tend to suffer most.
func newClaimCache(p *Problem, plan *Plan) *claimCache {
	c := &claimCache{
		plan: plan, claims: make([]claim, 0, p.Tasks()), shortlists: make([]shortlist, p.Tasks()),
		changed: make([]bool, p.Machines()), lastChanged: -1,
	}
	for task := range p.TasksByFalling(p.LeastRunTime) {
		p.StopIfInterrupted()
		i := len(c.claims)
		c.claims = append(c.claims, claim{choice: choice{task: int32(task)}, shortlist: int32(i)})
		plan.rescan(&c.claims[i], &c.shortlists[i], never)
	}
	return c
}

// greatest visits only the claim with the greatest sufferage, which must then be taken.
func (c *claimCache) greatest(visit func(choice)) {
	best, winner := none(falling), 0
	for i := c.nextToCheck(0, best.value); i < len(c.claims); i = c.nextToCheck(i+1, best.value) {
		claim := &c.claims[i]
		if !claim.exact || claim.machine == c.lastChanged || claim.second == c.lastChanged {
			c.revise(claim, best.value)
		}
		if claim.beats(best, falling) {
			best, winner = claim.choice, i
		}
	}
	c.claims = without(c.claims, winner)
	c.lastChanged = best.machine
	visit(best)
}

// nextToCheck returns the next claim that is out of date or not below the limit.
func (c *claimCache) nextToCheck(from int, limit float64) int {
	claims, changed := c.claims[from:], c.lastChanged
	for i := range claims {
		if claim := &claims[i]; claim.machine == changed || claim.second == changed || claim.value >= limit {
			return from + i
		}
	}
	return len(c.claims)
}

// all visits the exact claim of every unplaced task.
func (c *claimCache) all(visit func(choice)) {
	clear(c.changed)
	placedBefore := len(c.plan.placed) - len(c.claims)
	for _, placement := range c.plan.Placements[placedBefore:] {
		c.changed[placement.Machine] = true
	}
	c.claims = slices.DeleteFunc(c.claims, func(claim claim) bool { return c.plan.placed[claim.task] })
	for i := range c.claims {
		claim := &c.claims[i]
		if c.changed[claim.machine] || c.changed[claim.second] {
			c.revise(claim, -never)
		}
		visit(claim.choice)
	}
}

// revise brings a claim up to date from its shortlist, and makes it exact unless
// it is below the limit.
func (c *claimCache) revise(claim *claim, limit float64) {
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
			second, runnerUp = first, machine
			first, machine = end, m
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
	m := firstSooner(ready, runTimes, 0, cutOff)
	for ; m < len(runTimes); m = firstSooner(ready, runTimes, m+1, ends[shortlistLength]) {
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

// firstSooner returns the first machine from this one on which a task could
// complete before the limit, its data aside, or the number of machines.
func firstSooner(ready, runTimes []float64, from int, limit float64) int {
	ready = ready[:len(runTimes)]
	for m := uint(from); m < uint(len(runTimes)); m++ {
		if ready[m]+runTimes[m] < limit {
			return int(m)
		}
	}
	return len(runTimes)
}
