package dualbeam

import "slices"

// branchAndBound places the costliest tasks first, depth first. It cuts a branch
// whose bound and extra cost (see pricing) already reach the best makespan.
type branchAndBound struct {
	*pricing
	best  schedule
	order []int
	// least is each task's least cost.
	least []float64
	// identical is an earlier machine with the same run times, or -1.
	identical  []int
	machineOf  []int32
	loads      []float64
	totalPrice float64
	work       int
}

// enumerate tries every schedule that could beat best. If the work is enough for
// that, it raises the bound to the makespan that it returns.
func (pr *pricing) enumerate(best schedule, work int) schedule {
	e := branchAndBound{
		pricing: pr, best: best, machineOf: make([]int32, pr.tasks), loads: slices.Clone(pr.ready),
		totalPrice: sum(pr.price), work: work,
	}
	for task := range pr.tasks {
		least := never
		for machine, seconds := range pr.etc.Row(task) {
			least = min(least, seconds*pr.price[machine])
		}
		e.least = append(e.least, least)
	}
	e.order = rising(e.least)
	slices.Reverse(e.order)
	for machine := range pr.machines() {
		e.identical = append(e.identical, pr.identicalTo(machine))
	}
	e.branch(0, dot(pr.price, pr.ready)+sum(e.least))
	if e.work > 0 {
		pr.bound = e.best.makespan
	}
	return e.best
}

func (pr *pricing) identicalTo(machine int) int {
	for other := machine - 1; other >= 0; other-- {
		task := 0
		for task < pr.tasks && pr.etc.Row(task)[other] == pr.etc.Row(task)[machine] {
			task++
		}
		if task == pr.tasks {
			return other
		}
	}
	return -1
}

// branch places the tasks from depth on. cost is the price of all loads, with
// those tasks at their least.
func (e *branchAndBound) branch(depth int, cost float64) {
	e.work -= 4*len(e.loads) + 10
	if slices.Max(e.loads) >= e.best.makespan {
		return
	}
	if depth == e.tasks {
		e.best = schedule{slices.Clone(e.machineOf), slices.Max(e.loads)}
		return
	}
	if depth%4 == 0 {
		e.stopIfInterrupted()
	}
	task := e.order[depth]
	for machine, seconds := range e.etc.Row(task) {
		load := e.loads[machine]
		raised := cost + float64(seconds*e.price[machine]) - e.least[task]
		if load+seconds >= e.best.makespan || raised >= e.best.makespan*e.totalPrice || e.work <= 0 {
			continue
		}
		if other := e.identical[machine]; other < 0 || e.loads[other] != load {
			e.loads[machine] = load + seconds
			e.machineOf[task] = int32(machine)
			e.branch(depth+1, raised)
			e.loads[machine] = load
		}
	}
}
