package mapping

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/segtree"
	"github.com/gridsweep/gridsweep/model"
)

// sortedTasks holds tasks of one class by length, for Min-Min (rising) and Max-Min
// (falling). Where run times follow from speeds, a longer task takes longer on
// every machine, so the winner of a round is the first unplaced task, unless a
// later one makes up for its length by when its data arrives.
type sortedTasks struct {
	direction direction
	entries   []entry
	// head is at or before the first unplaced task.
	head int
	// nextLength is, for each place, where the tasks of another length begin.
	nextLength []int32
	// inputKeys has each task's input size times the direction: of two tasks, the
	// later one cannot win unless its key is less. Placed tasks are cleared when met.
	inputKeys segtree.Tree
	// arrival is the first time at which any task's data can be on each machine, or
	// if falling the last. It is empty if no data takes time.
	arrival []float64
}

// parentDataKey is the input key of a task that waits for its parents' data. Its
// input size does not tell when it can start, so it is never skipped.
var parentDataKey = -never

// sortByLength returns a list for each class and bindingLimit.
func sortByLength(p *Problem, d direction) []*sortedTasks {
	arrival := p.lastArrival
	if d == rising && len(arrival) > 0 {
		arrival = p.firstArrivals()
	}
	var lists []*sortedTasks
	for _, class := range p.tasksByClass() {
		for _, tasks := range p.splitByLimit(class) {
			l := &sortedTasks{direction: d, arrival: arrival}
			l.fill(p, tasks)
			lists = append(lists, l)
		}
	}
	return lists
}

func (p *Problem) firstArrivals() []float64 {
	g, smallest := p.grid, never
	for _, job := range p.jobs {
		smallest = min(smallest, g.InBytes(job))
	}
	arrivals := make([]float64, p.Machines())
	for m := range arrivals {
		arrivals[m] = g.Now() + g.TransferTime(smallest, model.AtBroker, m)
	}
	return arrivals
}

func (l *sortedTasks) fill(p *Problem, tasks []int) {
	l.entries = p.byLength(tasks, l.direction)
	l.nextLength = make([]int32, len(tasks))
	next := len(tasks)
	for at := next - 1; at >= 0; at-- {
		l.nextLength[at] = int32(next)
		if at > 0 && p.length(l.entries[at-1].task()) != p.length(l.entries[at].task()) {
			next = at
		}
	}
	l.inputKeys = segtree.Of(len(tasks), func(at int) float64 {
		switch task := l.entries[at].task(); {
		case len(l.arrival) == 0:
			return 0
		case p.needsParentData(task):
			return parentDataKey
		default:
			return float64(l.direction) * p.grid.InBytes(p.jobs[task])
		}
	})
}

// best returns the task whose earliest completion comes first in the list's direction.
func (l *sortedTasks) best(plan *Plan) choice {
	best := none(l.direction)
	losingKey := never // a later task loses unless its input key is below this
	l.head = l.next(plan, l.head, never)
	for at := l.head; at < len(l.entries); {
		task := l.entries[at].task()
		runTimes := plan.problem.runTimes(task)
		c := plan.earliestWith(task, runTimes)
		bound := l.bound(plan, c, runTimes)
		if best.beats(choice{value: bound, task: -1}, l.direction) {
			break
		}
		if c.beats(best, l.direction) {
			best = c
		}
		key, otherLengths := l.inputKeys.Key(at), int(l.nextLength[at])
		if key == parentDataKey {
			key = never
		} else if c.value != best.value {
			losingKey = key
		}
		// With no lower key, a later task of the same length can only tie, and loses
		// that. One of another length may tie by rounding and have a lower number.
		if c.value != bound {
			at = l.next(plan, at+1, min(key, losingKey))
			if at < otherLengths {
				continue
			}
		}
		at = l.next(plan, otherLengths, losingKey)
	}
	return best
}

// bound returns a completion that neither a task nor any after it can better.
func (l *sortedTasks) bound(plan *Plan, c choice, runTimes []float64) float64 {
	if len(l.arrival) == 0 {
		return c.value
	}
	ready, first := plan.readyFor(int(c.task)), never
	for m, seconds := range runTimes {
		if ready[m]+seconds < first {
			first = min(first, max(ready[m], l.arrival[m])+seconds)
		}
	}
	return first
}

// next returns the first place from this one that has an unplaced task with an
// input key below the limit, or the list's length.
func (l *sortedTasks) next(plan *Plan, from int, limit float64) int {
	atMost := math.Nextafter(limit, -never)
	for {
		at := l.inputKeys.Next(from, atMost)
		if at == segtree.None {
			return len(l.entries)
		}
		if !plan.placed[l.entries[at].task()] {
			return at
		}
		l.inputKeys.Clear(at)
		from = at + 1
	}
}

// length returns a task's work, cut to a limit that stretches with it.
func (p *Problem) length(task int) float64 {
	job := p.jobs[task]
	if limit, stretches := p.grid.Limit(job); stretches && limit > 0 {
		return min(p.grid.Length(job), limit)
	}
	return p.grid.Length(job)
}

// bindingLimit returns a task's limit if that does not stretch, and the task
// would reach it on some machine; otherwise 0. Tasks with different such limits
// are not in the same order on every machine.
func (p *Problem) bindingLimit(task int) float64 {
	limit, stretches := p.grid.Limit(p.jobs[task])
	if limit == 0 || stretches || p.grid.Length(p.jobs[task])/p.slowest <= limit {
		return 0
	}
	return limit
}

// splitByLimit groups tasks by their bindingLimit.
func (p *Problem) splitByLimit(tasks []int) (parts [][]int) {
	if !slices.ContainsFunc(tasks, func(task int) bool { return p.bindingLimit(task) > 0 }) {
		return [][]int{tasks}
	}
	partOf := map[float64]int{}
	for _, task := range tasks {
		limit := p.bindingLimit(task)
		if _, known := partOf[limit]; !known {
			partOf[limit] = len(parts)
			parts = append(parts, nil)
		}
		parts[partOf[limit]] = append(parts[partOf[limit]], task)
	}
	return parts
}

func (p *Problem) byLength(tasks []int, d direction) []entry {
	entries := make([]entry, len(tasks))
	for i, task := range tasks {
		entries[i] = newEntry(task, p.length(task))
	}
	p.sorter.sort(entries, d, p.length)
	return entries
}
