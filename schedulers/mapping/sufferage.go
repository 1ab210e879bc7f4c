package mapping

import (
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// Sufferage declares the heuristic of Maheswaran et al. (JPDC 59(2), 1999).
func Sufferage() model.SchedulerType {
	const help = "Sufferage: the job that would lose most by going to its second-best resource goes to its best; and so on."
	variant := param.Param{
		Key: "variant", Type: param.String, Default: "single", Choices: []string{"single", "pass"},
		Help: "What a round places: the one job that would suffer most (single), or for each resource the one of its claimants that would (pass).",
	}
	return heuristic("sufferage", help, func(v param.Values) model.Scheduler {
		if v.String("scheduler.variant") == "pass" {
			return NewScheduler(v, solveSufferageByPasses)
		}
		return NewScheduler(v, solveSufferage)
	}, variant)
}

func solveSufferage(p *Problem, plan *Plan) {
	c := newClaimants(p, plan)
	for loaded := int32(-1); len(c.claims) > 0; {
		best, winner := none(falling), 0
		for i := c.nextDoubtful(0, loaded, best.value); i < len(c.claims); i = c.nextDoubtful(i+1, loaded, best.value) {
			claim := &c.claims[i]
			if claim.machine == loaded || claim.second == loaded {
				c.revise(claim)
			}
			if !claim.exact && claim.value >= best.value {
				c.rescan(claim)
			}
			if claim.beats(best, falling) {
				best, winner = claim.choice, i
			}
		}
		plan.take(best)
		copy(c.claims[1:], c.claims[:winner])
		c.claims, loaded = c.claims[1:], best.machine
	}
}

func solveSufferageByPasses(p *Problem, plan *Plan) {
	c := newClaimants(p, plan)
	winners, loaded := make([]choice, p.Machines()), make([]bool, p.Machines())
	for len(c.claims) > 0 {
		for m := range winners {
			winners[m] = none(falling)
		}
		for i := range c.claims {
			claim := &c.claims[i]
			if loaded[claim.machine] || loaded[claim.second] {
				c.revise(claim)
			}
			if !claim.exact {
				c.rescan(claim)
			}
			if claim.beats(winners[claim.machine], falling) {
				winners[claim.machine] = claim.choice
			}
		}
		for m, winner := range winners {
			if loaded[m] = winner != none(falling); loaded[m] {
				plan.take(winner)
			}
		}
		c.claims = slices.DeleteFunc(c.claims, func(claim claim) bool { return plan.placed[claim.task] })
	}
}
