package main

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// mine declares the scheduler. Its parameters are then checked, swept and listed
// like the built-in ones.
func mine() model.SchedulerType {
	return model.SchedulerType{
		Name: "mine",
		Help: "Like mct, but reluctant to use a resource on which the job runs slowly.",
		Params: []param.Param{
			{Key: "weight", Type: param.Float, Default: 1.0, Min: param.Bound(0),
				Help: "Extra weight on the job's own run time."},
		},
		// If it reads no file or environment variable, add SelfContained: true, and its stored runs are reused.
		New: func(p param.Values) model.Scheduler {
			weight := p.Float("scheduler.weight")
			return model.Immediate(func(g *model.Grid, job int) int { return choose(g, job, weight) })
		},
	}
}

// choose returns a job's resource. Your rule goes here.
func choose(g *model.Grid, job int, weight float64) (best int) {
	least := math.Inf(1)
	for r := range g.Resources() {
		if !g.CanRun(job, r) {
			continue
		}
		// float64() keeps the product from being fused, which some processors round differently.
		if score := g.Ledger().Completion(job, r) + float64(weight*g.RunTime(job, r)); score < least {
			best, least = r, score
		}
	}
	return best
}
