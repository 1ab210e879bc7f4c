package dualbeam

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/portable"
)

// descend moves tasks to machines that run them faster, within the makespan.
// When a few long tasks set the makespan, the search has no reason to place the
// rest well, and later batches would wait for the time that they waste.
//
// Each task in turn goes where it adds least to Σj exp(L[j]/scale). The longer the
// backlog, the larger the scale, and the more short run times matter beside level loads.
func (p *instance) descend(s schedule) schedule {
	const mostSweeps, leastScale = 3, 1.5 // in mean run times
	machineOf, loads := slices.Clone(s.machineOf), p.loads(s.machineOf)
	mean := (sum(loads) - sum(p.ready)) / float64(p.tasks)
	if !(mean > 0) {
		return s
	}
	d := descent{instance: p, loads: loads, terms: make([]float64, len(loads)), limit: s.makespan}
	d.scale = max(leastScale*mean, math.Sqrt(mean*slices.Min(p.ready)))
	for machine := range loads {
		d.add(machine, 0)
	}
	for sweep, moved := 0, true; moved && sweep < mostSweeps; sweep++ {
		moved = false
		for task, from := range machineOf {
			machineOf[task] = int32(d.replace(task, int(from)))
			moved = moved || machineOf[task] != from
		}
	}
	return p.evaluate(machineOf)
}

type descent struct {
	*instance
	// terms holds each machine's term of the sum.
	loads, terms []float64
	limit, scale float64
}

func (d *descent) add(machine int, seconds float64) {
	d.loads[machine] += seconds
	d.terms[machine] = portable.Exp((d.loads[machine] - d.limit) / d.scale)
}

// rise estimates how much more work on a machine adds to the sum, by exp(x) - 1 ≈ x + x²/2 + x³/6.
func (d *descent) rise(machine int, seconds float64) float64 {
	x := seconds / d.scale
	return d.terms[machine] * x * (1 + float64(x*(0.5+x/6)))
}

// replace takes a task off its machine and returns where it adds least.
func (d *descent) replace(task, from int) (to int) {
	d.add(from, -d.time(task, from))
	to, least := from, d.rise(from, d.time(task, from))
	for machine, load := range d.loads {
		if seconds := d.time(task, machine); load+seconds < d.limit && d.rise(machine, seconds) < least {
			to, least = machine, d.rise(machine, seconds)
		}
	}
	d.add(to, d.time(task, to))
	return to
}
