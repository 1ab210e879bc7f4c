package dualbeam

import "slices"

// mostCandidates is how many of a machine's tasks are tried in one exchange.
const mostCandidates = 48

// exchanger lowers the machine that finishes last, by moving one of its tasks to
// another machine or swapping it for one there. It needs no prices, so it serves
// where machines are alike or too many for a matrix.
type exchanger struct {
	*instance
	loads   []float64
	tasksOn [][]int32
	// turn rotates the partners and the tasks that are tried.
	turn, work  int
	given, back []candidate
}

// candidate is a task, by its place in its machine's list, with its run time there
// and on the other machine.
type candidate struct {
	at          int
	here, there float64
}

// exchange improves a schedule until no exchange helps or the work is spent.
func (p *instance) exchange(start schedule, work int) schedule {
	e := exchanger{instance: p, loads: p.loads(start.machineOf), tasksOn: make([][]int32, p.machines())}
	for task, machine := range start.machineOf {
		e.tasksOn[machine] = append(e.tasksOn[machine], int32(task))
	}
	for improved := true; improved && e.work < work; {
		e.stopIfInterrupted()
		improved = e.lowerLast(work)
	}
	machineOf := make([]int32, p.tasks)
	for machine, tasks := range e.tasksOn {
		for _, task := range tasks {
			machineOf[task] = int32(machine)
		}
	}
	return p.evaluate(machineOf)
}

// lowerLast tries the machine that finishes first as a partner, then the others.
func (e *exchanger) lowerLast(work int) bool {
	first, last := 0, 0
	for machine, load := range e.loads {
		if load < e.loads[first] {
			first = machine
		} else if load > e.loads[last] {
			last = machine
		}
	}
	e.work += 2 * len(e.loads)
	for tried, partner := 0, first; tried <= len(e.loads) && e.work < work; tried++ {
		e.work += 2
		e.turn++
		if e.loads[partner] < e.loads[last]*(1-tolerance) && e.bestExchange(last, partner) {
			return true
		}
		partner = e.turn % len(e.loads)
	}
	return false
}

// bestExchange makes the exchange between two machines after which both end soonest.
func (e *exchanger) bestExchange(last, partner int) bool {
	nothing := candidate{at: -1}
	e.given = e.candidates(e.given[:0], last, partner)
	e.back = e.candidates(append(e.back[:0], nothing), partner, last)
	e.work += 2*len(e.given)*len(e.back) + 10*(len(e.given)+len(e.back))
	given, back := nothing, nothing
	least := e.loads[last] * (1 - tolerance/10)
	for _, g := range e.given {
		without, with := e.loads[last]-g.here, e.loads[partner]+g.there
		for _, b := range e.back {
			if x, y := without+b.there, with-b.here; x < least && y < least {
				given, back = g, b
				least = max(x, y)
			}
		}
	}
	if given == nothing {
		return false
	}
	e.transfer(given, last, partner)
	if back != nothing {
		e.transfer(back, partner, last)
	}
	return true
}

func (e *exchanger) candidates(candidates []candidate, from, to int) []candidate {
	tasks := e.tasksOn[from]
	count := min(len(tasks), mostCandidates)
	for i := range count {
		at := (e.turn + i*len(tasks)/count) % len(tasks)
		candidates = append(candidates, candidate{at, e.time(int(tasks[at]), from), e.time(int(tasks[at]), to)})
	}
	return candidates
}

func (e *exchanger) transfer(c candidate, from, to int) {
	e.loads[from] -= c.here
	e.loads[to] += c.there
	e.tasksOn[to] = append(e.tasksOn[to], e.tasksOn[from][c.at])
	e.tasksOn[from] = slices.Delete(e.tasksOn[from], c.at, c.at+1)
}
