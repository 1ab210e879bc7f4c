package mapping

import "slices"

// minMinFast keeps the tasks in sorted lists, each of which finds its own first
// task to complete near its head.
func minMinFast(p *Problem, plan *Plan) {
	if p.IsMatrix() {
		placeFirstOf(columnsOf(p), plan)
	} else {
		placeFirstOf(sortByLength(p, rising), plan)
	}
}

// placeFirstOf keeps placing the best of the lists' choices. Completions only get
// later, so a list is asked again only when its last choice could still win.
func placeFirstOf[List interface{ best(*Plan) choice }](lists []List, plan *Plan) {
	choices, stale := make([]choice, len(lists)), make([]bool, len(lists))
	for i, list := range lists {
		choices[i] = list.best(plan)
	}
	last := none(rising)
	for !plan.done() {
		best := none(rising)
		for i := range choices {
			c := &choices[i]
			if c.task == last.task || c.machine == last.machine {
				stale[i] = true
			}
			if c.value > best.value {
				continue
			}
			if stale[i] {
				*c = lists[i].best(plan)
				stale[i] = false
			}
			if c.beats(best, rising) {
				best = *c
			}
		}
		plan.take(best)
		last = best
	}
}

// column holds the tasks of one class by their run time on one machine of an
// ETC matrix, so that the one to complete first there is near its head.
type column struct {
	machine int
	entries []entry
}

func columnsOf(p *Problem) []*column {
	var columns []*column
	for c, tasks := range p.tasksByClass() {
		byMachine := transposed(p, tasks)
		for m, ready := range p.classes[c].ready {
			if ready != never {
				p.StopIfInterrupted()
				col := &column{m, byMachine[m]}
				p.sorter.sort(col.entries, rising, func(task int) float64 { return p.RunTime(task, m) })
				columns = append(columns, col)
			}
		}
	}
	return columns
}

// transposed returns the tasks' entries machine by machine.
func transposed(p *Problem, tasks []int) [][]entry {
	entries := make([][]entry, p.Machines())
	stride := len(tasks) | 8 // a power of two would put every column in one cache set
	all := make([]entry, len(entries)*stride)
	for m := range entries {
		entries[m] = all[m*stride:][:len(tasks)]
	}
	for i, task := range tasks {
		for m, seconds := range p.runTimes(task) {
			entries[m][i] = newEntry(task, seconds)
		}
	}
	return entries
}

// best returns the task that would complete first. It looks past the head, as a
// longer task may have its data sooner, or tie by rounding.
func (c *column) best(plan *Plan) choice {
	for len(c.entries) > 0 && plan.placed[c.entries[0].task()] {
		c.entries = c.entries[1:]
	}
	best := none(rising)
	if len(c.entries) == 0 {
		return best
	}
	ready := plan.readyFor(c.entries[0].task())[c.machine]
	for rest := c.entries; len(rest) > 0 && ready+rest[0].floor() <= best.value; {
		e := rest[0]
		rest = rest[1:]
		if plan.placed[e.task()] {
			continue
		}
		start := plan.start(e.task(), c.machine, ready)
		seconds := plan.problem.RunTime(e.task(), c.machine)
		if next := (choice{start + seconds, int32(e.task()), int32(c.machine)}); next.beats(best, rising) {
			best = next
		}
		// Later tasks with the same run time can at best tie with this one.
		if start == ready && len(rest) > 0 && rest[0].floor() == e.floor() {
			rest = c.longerThan(seconds, rest, plan.problem)
		}
	}
	return best
}

func (c *column) longerThan(seconds float64, entries []entry, p *Problem) []entry {
	at, _ := slices.BinarySearchFunc(entries, seconds, func(e entry, seconds float64) int {
		if e.floor() > seconds || p.RunTime(e.task(), c.machine) > seconds {
			return 1
		}
		return -1
	})
	return entries[at:]
}
