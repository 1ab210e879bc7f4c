package bound

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/portable"
)

const (
	mostSteps, fewestSteps = 1000, 10
	// cellBudget caps steps x matrix cells.
	cellBudget          = 100_000_000
	firstStep, lastStep = 0.1, 0.0001
	momentum            = 0.8
)

// DualWeights returns machine weights that sum to 1, and the lower bound on the
// makespan that they prove: the sum over tasks of their least weighted run time,
// plus the weighted ready times. Its maximum is the optimum when tasks may be
// split among machines, which the weights approach by subgradient ascent.
//
// An infinite run time bars a task from a machine; each task needs one that is
// finite. ready, if not nil, is when each machine is free, and then the bound is
// on the time at which all machines are.
func DualWeights(etc *model.ETC, ready []float64) (weights []float64, bound float64) {
	return DualWeightsAfter(min(max(cellBudget/max(len(etc.Seconds), 1), fewestSteps), mostSteps), etc, ready)
}

// DualWeightsAfter is DualWeights for a caller that sets the number of steps.
func DualWeightsAfter(steps int, etc *model.ETC, ready []float64) (weights []float64, bound float64) {
	step, decay := firstStep, portable.Pow(lastStep/firstStep, 1/float64(steps))
	w := startingWeights(etc)
	weights = slices.Clone(w)
	loads, velocity := make([]float64, etc.Machines), make([]float64, etc.Machines)
	for range steps {
		clear(loads)
		copy(loads, ready)
		loadCheapest(etc, w, loads)
		value := 0.0
		for m, load := range loads {
			value += float64(w[m] * load)
		}
		if value == 0 {
			break
		}
		if value > bound {
			bound = value
			copy(weights, w)
		}
		for m, load := range loads {
			velocity[m] = float64(momentum*velocity[m]) + float64((1-momentum)*min(1, load/value-1))
			w[m] *= 1 + float64(step*velocity[m])
		}
		normalise(w)
		step *= decay
	}
	return weights, bound
}

// startingWeights are inverse to the machines' mean run times.
func startingWeights(etc *model.ETC) []float64 {
	weights, sums := make([]float64, etc.Machines), make([]float64, etc.Machines)
	for task := range len(etc.Seconds) / etc.Machines {
		for m, seconds := range etc.Row(task) {
			if !math.IsInf(seconds, 1) {
				weights[m]++
				sums[m] += seconds
			}
		}
	}
	const tiny = 1e-100 // keeps every weight positive and finite
	for m, sum := range sums {
		weights[m] = max(weights[m]/max(sum, tiny), tiny)
	}
	normalise(weights)
	return weights
}

// loadCheapest adds each task to the machine where its weighted time is least.
func loadCheapest(etc *model.ETC, weights, loads []float64) {
	for task := range len(etc.Seconds) / etc.Machines {
		row := etc.Row(task)[:len(weights)]
		cheapest, least := 0, math.Inf(1)
		for m, weight := range weights {
			if cost := weight * row[m]; cost < least {
				cheapest, least = m, cost
			}
		}
		loads[cheapest] += row[cheapest]
	}
}

func normalise(weights []float64) {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	for m := range weights {
		weights[m] /= sum
	}
}
