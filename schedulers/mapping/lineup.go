package mapping

import "github.com/gridsweep/gridsweep/model"

// lineup holds tasks of one class whose run times are in the same order on
// every machine, as they are when they follow from speeds. So the task with the
// first best completion, or if falling the last, is near its head.
type lineup struct {
	direction direction
	entries   []entry
	head      int
	// nextLength is, for each place, where the tasks of another length begin.
	nextLength []int32
	// handicaps has each task's input size times the direction: of two tasks, the
	// later one cannot win unless its handicap is less. A placed task's is never.
	handicaps minTree
	// arrival is the first time at which a task's data can be on each machine, or
	// if falling the last. It is empty if no data takes time.
	arrival []float64
}

// unrivalled is the handicap of a task that waits for its parents' data, as that
// says nothing about when any other task's data comes.
var unrivalled = -never

func lineupsOf(p *Problem, d direction) []*lineup {
	arrival := p.lastArrival
	if d == rising && len(arrival) > 0 {
		arrival = p.firstArrivals()
	}
	var lineups []*lineup
	for _, class := range p.tasksByClass() {
		for _, tasks := range p.splitByLimit(class) {
			l := &lineup{direction: d, arrival: arrival}
			l.fill(p, tasks)
			lineups = append(lineups, l)
		}
	}
	return lineups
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

func (l *lineup) fill(p *Problem, tasks []int) {
	l.entries, l.nextLength = p.byLength(tasks, l.direction), make([]int32, len(tasks))
	next := len(tasks)
	for at := next - 1; at >= 0; at-- {
		l.nextLength[at] = int32(next)
		if at > 0 && p.length(l.entries[at-1].task()) != p.length(l.entries[at].task()) {
			next = at
		}
	}
	l.handicaps = newMinTree(len(tasks), func(at int) float64 {
		switch task := l.entries[at].task(); {
		case len(l.arrival) == 0:
			return 0
		case p.needsParentData(task):
			return unrivalled
		default:
			return float64(l.direction) * p.grid.InBytes(p.jobs[task])
		}
	})
}

// best returns the task whose best completion comes first in the lineup's direction.
func (l *lineup) best(plan *Plan) choice {
	best, beaten := none(l.direction), never
	l.head = l.next(plan, l.head, never)
	for at := l.head; at < len(l.entries); {
		task := l.entries[at].task()
		runTimes := plan.problem.runTimes(task)
		c := plan.earliest(task, runTimes)
		reach := l.reach(plan, c, runTimes)
		if best.beats(choice{value: reach, task: -1}, l.direction) {
			break
		}
		if c.beats(best, l.direction) {
			best = c
		}
		handicap, others := l.handicaps.at(at), int(l.nextLength[at])
		if handicap == unrivalled {
			handicap = never
		} else if c.value != best.value {
			beaten = handicap
		}
		// Later tasks of the same length lose a tie, while others may win one by rounding.
		if c.value != reach {
			at = l.next(plan, at+1, min(handicap, beaten))
			if at < others {
				continue
			}
		}
		at = l.next(plan, others, beaten)
	}
	return best
}

// reach returns a completion that neither a task nor any after it can better.
func (l *lineup) reach(plan *Plan, c choice, runTimes []float64) float64 {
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

// next returns the first place from this one that has an unplaced task with a
// handicap below the limit, or the lineup's length.
func (l *lineup) next(plan *Plan, from int, limit float64) int {
	for {
		at := min(l.handicaps.firstBelow(from, limit), len(l.entries))
		if at == len(l.entries) || !plan.placed[l.entries[at].task()] {
			return at
		}
		l.handicaps.set(at, never)
		from = at + 1
	}
}
