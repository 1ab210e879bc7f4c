package mapping

import "slices"

// ladder holds tasks that differ only in length, with one rung for each length.
// Completion on each machine is then a line in the length, and so is sufferage
// between two rungs with the same best two machines. Its maximum is therefore at
// the end of such a stretch, and a round need not look at the other tasks.
type ladder struct {
	plan *Plan
	// rungs has the first unplaced task of each length, or never.
	rungs minTree
}

// ladders are sufferers, with a ladder for each class.
type ladders struct {
	plan    *Plan
	byClass []ladder
	// rungOf and next, the following task of the same length or 0, are by task.
	rungOf, next []int32
}

// shortestLadder is the mean length from which ladders are used. They give a tie
// to the first task even where rounding would part it, as on machines of one speed.
const shortestLadder = 1000

// laddersOf returns nil unless the tasks of each class differ only in length.
func laddersOf(p *Problem, plan *Plan) *ladders {
	l := &ladders{plan: plan, rungOf: make([]int32, p.Tasks()), next: make([]int32, p.Tasks())}
	for _, tasks := range p.tasksByClass() {
		if !p.differOnlyInLength(tasks) {
			return nil
		}
		var heads []int
		entries := p.byLength(tasks, rising)
		for i, e := range entries {
			if i > 0 && p.length(entries[i-1].task()) == p.length(e.task()) {
				l.next[entries[i-1].task()] = int32(e.task())
			} else {
				heads = append(heads, e.task())
			}
			l.rungOf[e.task()] = int32(len(heads) - 1)
		}
		rungs := newMinTree(len(heads), func(at int) float64 { return float64(heads[at]) })
		l.byClass = append(l.byClass, ladder{plan, rungs})
	}
	return l
}

func (p *Problem) differOnlyInLength(tasks []int) bool {
	bytes := p.grid.InBytes(p.jobs[tasks[0]])
	return !p.IsMatrix() && !slices.ContainsFunc(tasks, func(task int) bool {
		return p.bindingLimit(task) > 0 || len(p.lastArrival) > 0 && (p.grid.InBytes(p.jobs[task]) != bytes || p.needsParentData(task))
	})
}

func (l *ladders) take(c choice) {
	head := never
	if l.next[c.task] > 0 {
		head = float64(l.next[c.task])
	}
	l.byClass[l.plan.problem.classOf[c.task]].rungs.set(int(l.rungOf[c.task]), head)
	l.plan.take(c)
}

func (l *ladders) most() choice {
	best := none(falling)
	l.visit(func(c choice) {
		if c.beats(best, falling) {
			best = c
		}
	})
	return best
}

func (l *ladders) visit(visit func(choice)) {
	for _, class := range l.byClass {
		if t := class.rungs; t[root] != never {
			class.search(root, class.claimAt(t.firstUnder(root)), class.claimAt(t.lastUnder(root)), visit)
		}
	}
}

// claimAt returns the claim of the first task under a node.
func (l ladder) claimAt(node int) (c claim) {
	c.task = int32(l.rungs[node])
	l.plan.rescan(&c, new(shortlist), never)
	return c
}

// search covers the rungs under a node, given the claims of the first and last.
func (l ladder) search(node int, short, long claim, visit func(choice)) {
	t, speed := l.rungs, l.plan.problem.speed
	switch left, right := 2*node, 2*node+1; {
	case short.machine == long.machine && short.second == long.second:
		if speed[short.machine] == speed[short.second] || short.value == never {
			visit(l.claimAt(node).choice)
		} else {
			visit(short.choice)
			visit(long.choice)
		}
	case t[left] == never:
		l.search(right, short, long, visit)
	case t[right] == never:
		l.search(left, short, long, visit)
	default:
		l.search(left, short, l.claimAt(t.lastUnder(left)), visit)
		l.search(right, l.claimAt(t.firstUnder(right)), long, visit)
	}
}
