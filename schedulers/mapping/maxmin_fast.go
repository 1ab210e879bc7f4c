package mapping

// maxMinFast sorts the tasks by length if that gives a few long lists. Otherwise it
// keeps an upper bound for each task.
func maxMinFast(p *Problem, plan *Plan) {
	const shortestList = 16 // on average; sorting saves nothing below this
	var lists []*sortedTasks
	if !p.IsMatrix() && p.Tasks() >= shortestList*len(p.classes) {
		lists = sortByLength(p, falling)
	}
	if lists == nil || p.Tasks() < shortestList*len(lists) {
		placeByUpperBounds(p, plan)
		return
	}
	for !plan.done() {
		best := none(falling)
		for _, list := range lists {
			if c := list.best(plan); c.beats(best, falling) {
				best = c
			}
		}
		plan.take(best)
	}
}

// placeByUpperBounds remembers each task's completion on just one machine. That
// bounds its earliest completion from above until the machine gets a task, and a
// task whose bound is below the round's best so far cannot win. Long tasks come
// first, so that the best is found early.
func placeByUpperBounds(p *Problem, plan *Plan) {
	bounds := make([]choice, 0, p.Tasks())
	for task := range p.TasksByFalling(p.LeastRunTime) {
		bounds = append(bounds, choice{value: never, task: int32(task)})
	}
	changed := int32(-1) // the machine that got the last task
	for len(bounds) > 0 {
		best, winner := none(falling), 0
		for i := range bounds {
			bound := &bounds[i]
			if bound.machine != changed && bound.value < best.value {
				continue
			}
			*bound = plan.renewBound(*bound, best.value)
			if bound.beats(best, falling) {
				best, winner = *bound, i
			}
		}
		plan.take(best)
		bounds = without(bounds, winner)
		changed = best.machine
	}
}

// renewBound returns the next machine in a cycle on which a task completes before
// the limit, or else the one on which it completes first.
func (s *Plan) renewBound(old choice, limit float64) choice {
	task := int(old.task)
	runTimes := s.problem.runTimes(task)
	ready := s.readyFor(task)[:len(runTimes)]
	m := int(old.machine)
	for range runTimes {
		m++
		if m >= len(runTimes) {
			m = 0
		}
		if ready[m]+runTimes[m] < limit {
			if end := s.start(task, m, ready[m]) + runTimes[m]; end < limit {
				return choice{end, old.task, int32(m)}
			}
		}
	}
	return s.earliestWith(task, runTimes)
}
