package bound

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
)

const (
	mostSteps, fewestSteps = 1000, 30
	// cellBudget caps steps x matrix cells.
	cellBudget = 200_000_000
	firstStep  = 0.1
	momentum   = 0.8
)

func affordableSteps(etc *model.ETC) int {
	return min(max(cellBudget/max(len(etc.Seconds), 1), fewestSteps), mostSteps)
}

// DualWeightsAfter returns machine weights that sum to 1, and the lower bound on the
// makespan that they prove: the sum over tasks of their least weighted run time,
// plus the weighted ready times. Its maximum is the optimum when tasks may be
// split among machines, which the weights approach by steps of subgradient ascent.
//
// An infinite run time bars a task from a machine; each task needs one that is
// finite. ready, if not nil, is when each machine is free, and then the bound is
// on the time at which all machines are.
func DualWeightsAfter(steps int, etc *model.ETC, ready []float64) (weights []float64, bound float64) {
	// The step shrinks until the last is the first over their number.
	step, decay := firstStep, portable.Pow(1/float64(steps), 1/float64(steps))
	a := ascent{etc: etc, weights: startingWeights(etc), picks: make([]pick, len(etc.Seconds)/etc.Machines), drift: 1}
	a.loads = make([]float64, etc.Machines)
	a.velocity = make([]float64, etc.Machines)
	weights = slices.Clone(a.weights)
	for range steps {
		value := a.evaluate(ready)
		if value == 0 {
			break
		}
		if value > bound {
			bound = value
			copy(weights, a.weights)
		}
		a.move(step, value)
		step *= decay
	}
	return weights, bound
}

type ascent struct {
	etc                      *model.ETC
	weights, loads, velocity []float64
	picks                    []pick
	// drift is the most by which any ratio of two weights can have grown.
	drift float64
}

// pick caches a task's cheapest machine. No other can be cheaper until the drift has
// grown by the ratio of the second least cost to the least, to expiry.
type pick struct {
	machine         int
	seconds, expiry float64
}

// evaluate loads each task onto its cheapest machine, and returns the weighted load.
func (a *ascent) evaluate(ready []float64) (value float64) {
	clear(a.loads)
	copy(a.loads, ready)
	for task := range a.picks {
		p := &a.picks[task]
		if !(a.drift < p.expiry) {
			*p = a.cheapest(a.etc.Row(task))
		}
		a.loads[p.machine] += p.seconds
	}
	for m, load := range a.loads {
		value += float64(a.weights[m] * load)
	}
	return value
}

func (a *ascent) cheapest(row []float64) pick {
	machine := 0
	least := math.Inf(1)
	second := math.Inf(1)
	for m, weight := range a.weights[:len(row)] {
		if cost := weight * row[m]; cost < second {
			second = cost
			if cost < least {
				second = least
				machine, least = m, cost
			}
		}
	}
	return pick{machine, row[machine], a.drift * (second / least)}
}

// move raises the weights of the machines that are loaded above the mean.
func (a *ascent) move(step, mean float64) {
	for m, load := range a.loads {
		a.velocity[m] = float64(momentum*a.velocity[m]) + float64((1-momentum)*min(1, load/mean-1))
		a.weights[m] *= 1 + float64(step*a.velocity[m])
	}
	a.drift *= (1 + float64(step*slices.Max(a.velocity))) / (1 + float64(step*slices.Min(a.velocity)))
	normalise(a.weights)
}

// startingWeights are inverse to the machines' mean run times.
func startingWeights(etc *model.ETC) []float64 {
	weights, sums := make([]float64, etc.Machines), make([]float64, etc.Machines)
	for row := range slices.Chunk(etc.Seconds, etc.Machines) {
		for m, seconds := range row {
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

func normalise(weights []float64) {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	for m := range weights {
		weights[m] /= sum
	}
}
