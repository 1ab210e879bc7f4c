package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// MaxMin declares Max-Min.
func MaxMin() model.SchedulerType {
	const help = "Max-Min: of all unmapped jobs, the one whose earliest completion is latest goes to the resource where it completes first; and so on."
	return batchHeuristic("max-min", help, func(v param.Values) model.Scheduler { return NewScheduler(v, solveMaxMin) })
}

// shortestLineup is the mean length below which lineups save nothing.
const shortestLineup = 16

func solveMaxMin(p *Problem, plan *Plan) {
	if !p.IsMatrix() && p.Tasks() >= shortestLineup*len(p.classes) {
		if lineups := lineupsOf(p, falling); p.Tasks() >= shortestLineup*len(lineups) {
			placeLastOf(lineups, plan)
			return
		}
	}
	placeByWitnesses(p, plan)
}

func placeLastOf(lineups []*lineup, plan *Plan) {
	for !plan.done() {
		best := none(falling)
		for _, l := range lineups {
			if offer := l.best(plan); offer.beats(best, falling) {
				best = offer
			}
		}
		plan.take(best)
	}
}

// placeByWitnesses rules a task out of a round by one machine, its witness, on
// which it completes before the round's best so far. A witness mostly serves
// until it gets a task. Long tasks come first, so that the best is found early.
func placeByWitnesses(p *Problem, plan *Plan) {
	witnesses := make([]choice, p.Tasks())
	for i, e := range p.tasksByFalling(p.leastRunTime) {
		witnesses[i] = choice{value: never, task: int32(e.task())}
	}
	for loaded := int32(-1); len(witnesses) > 0; {
		best, winner := none(falling), 0
		for i := nextDoubtful(witnesses, 0, loaded, best.value); i < len(witnesses); i = nextDoubtful(witnesses, i+1, loaded, best.value) {
			witnesses[i] = plan.witness(witnesses[i], best.value)
			if witnesses[i].beats(best, falling) {
				best, winner = witnesses[i], i
			}
		}
		plan.take(best)
		witnesses, loaded = without(witnesses, winner), best.machine
	}
}

// nextDoubtful returns the next witness that is out of date or not below the limit.
func nextDoubtful(witnesses []choice, from int, loaded int32, limit float64) int {
	for i, w := range witnesses[from:] {
		if w.machine == loaded || w.value >= limit {
			return from + i
		}
	}
	return len(witnesses)
}

// witness returns the next machine in a cycle on which a task completes before
// the limit, or else the one on which it completes first.
func (s *Plan) witness(old choice, limit float64) choice {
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
	return s.earliest(task, runTimes)
}
