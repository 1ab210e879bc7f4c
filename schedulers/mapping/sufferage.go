package mapping

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Sufferage declares the heuristic of Maheswaran et al. (JPDC 59(2), 1999). Every
// unplaced task claims the machine where it would complete first. Its sufferage is
// how much later it would complete on the second best. A round places the task
// with the greatest sufferage or, by passes, each machine's claimant with the greatest.
func Sufferage() model.SchedulerType {
	const help = "Sufferage: the job that would lose most by going to its second-best resource goes to its best; " +
		"and so on."
	t := batchHeuristic("sufferage", help, nil, param.Param{
		Key: "variant", Type: param.String, Default: "single", Choices: []string{"single", "pass"},
		Help: "What a round places: the one job that would suffer most (single), " +
			"or for each resource the one of its claimants that would (pass).",
	})
	t.New = func(v param.Values) model.Scheduler {
		if v.String("scheduler.variant") == "pass" {
			return NewScheduler(v, solveByPasses)
		}
		return NewScheduler(v, solveSingly)
	}
	return t
}

// claims visits the claims of one round, with sufferages as their values. It may
// leave out those that cannot win.
type claims func(visit func(choice))

func placeSingly(plan *Plan, round claims) {
	var best choice
	consider := func(c choice) {
		if c.beats(best, falling) {
			best = c
		}
	}
	for !plan.done() {
		best = none(falling)
		round(consider)
		plan.take(best)
	}
}

func placeByPasses(plan *Plan, round claims) {
	winners := make([]choice, plan.problem.Machines())
	consider := func(c choice) {
		if c.beats(winners[c.machine], falling) {
			winners[c.machine] = c
		}
	}
	for !plan.done() {
		for m := range winners {
			winners[m] = none(falling)
		}
		round(consider)
		for _, winner := range winners {
			if winner != none(falling) {
				plan.take(winner)
			}
		}
	}
}

// allClaims works out the claim of every unplaced task.
func (s *Plan) allClaims(visit func(choice)) {
	for task := range s.unplaced {
		machine := 0
		first, second := never, never
		ready := s.readyFor(task)
		for m, seconds := range s.problem.runTimes(task) {
			if ready[m]+seconds >= second { // its data could only make it later
				continue
			}
			if end := s.start(task, m, ready[m]) + seconds; end < first {
				machine = m
				first, second = end, first
			} else if end < second {
				second = end
			}
		}
		visit(choice{second - first, int32(task), int32(machine)})
	}
}

func solveSingly(p *Problem, plan *Plan)   { placeSingly(plan, claimsOf(p, plan, false)) }
func solveByPasses(p *Problem, plan *Plan) { placeByPasses(plan, claimsOf(p, plan, true)) }
