package dualbeam

import "slices"

// enumerator is a depth-first branch and bound.
type enumerator struct {
	*market
	best  schedule
	order []int
	// least is each task's least cost.
	least []float64
	// twin is an earlier machine with the same run times, or -1.
	twin       []int
	machineOf  []int32
	loads      []float64
	totalPrice float64
	work       int
}

// enumerate tries every schedule that could beat best. If the work is enough for
// that, it raises the bound to the makespan that it returns.
func (m *market) enumerate(best schedule, work int) schedule {
	e := enumerator{
		market: m, best: best, machineOf: make([]int32, m.tasks), loads: slices.Clone(m.ready),
		totalPrice: sum(m.price), work: work,
	}
	for task := range m.tasks {
		least := never
		for machine, seconds := range m.etc.Row(task) {
			least = min(least, seconds*m.price[machine])
		}
		e.least = append(e.least, least)
	}
	e.order = rising(e.least)
	slices.Reverse(e.order)
	for machine := range m.machines() {
		e.twin = append(e.twin, m.twinOf(machine))
	}
	e.branch(0, dot(m.price, m.ready)+sum(e.least))
	if e.work > 0 {
		m.bound = e.best.makespan
	}
	return e.best
}

func (m *market) twinOf(machine int) int {
	for twin := machine - 1; twin >= 0; twin-- {
		task := 0
		for task < m.tasks && m.etc.Row(task)[twin] == m.etc.Row(task)[machine] {
			task++
		}
		if task == m.tasks {
			return twin
		}
	}
	return -1
}

// branch places the tasks from depth on. cost is the price of all loads, with
// those tasks at their least.
func (e *enumerator) branch(depth int, cost float64) {
	e.work -= 4*len(e.loads) + 10
	if slices.Max(e.loads) >= e.best.makespan {
		return
	}
	if depth == e.tasks {
		e.best = schedule{slices.Clone(e.machineOf), slices.Max(e.loads)}
		return
	}
	if depth%4 == 0 {
		e.checkpoint()
	}
	task := e.order[depth]
	for machine, seconds := range e.etc.Row(task) {
		load, raised := e.loads[machine], cost+float64(seconds*e.price[machine])-e.least[task]
		if load+seconds >= e.best.makespan || raised >= e.best.makespan*e.totalPrice || e.work <= 0 {
			continue
		}
		if twin := e.twin[machine]; twin < 0 || e.loads[twin] != load {
			e.loads[machine], e.machineOf[task] = load+seconds, int32(machine)
			e.branch(depth+1, raised)
			e.loads[machine] = load
		}
	}
}
