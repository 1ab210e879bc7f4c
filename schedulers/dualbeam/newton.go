package dualbeam

import "slices"

const (
	// mostNewtonMachines is the most machines whose prices take Newton steps.
	mostNewtonMachines = 512
	mostRounds         = 40
	// Steps are damped as if this share of the tasks could go to any machine. It
	// falls after a step that helps, and rises after one that does not.
	firstDamping = 0.02
	// A step's gain is in temperatures for each machine. Below finalGain the steps
	// end, and below roughGain the temperature may fall.
	finalGain, roughGain = 0.3, 5
	// The temperature is kept low enough for about this many second and later
	// options a machine, which bounds the size of the search whatever the tasks.
	optionsPerMachine = 80
	minTemperature    = 1e-5
)

// balancePrices finds the options at a temperature, or a lower one if there would be
// too many. It maximises the smoothed bound by the Levenberg-Marquardt method, which
// makes the expected loads level. It returns the work that it did.
func (pr *pricing) balancePrices(temperature float64, best schedule, work int) (done int) {
	machines := pr.machines()
	pr.rescale(best.makespan)
	pr.temperature = temperature
	pr.draw++
	accepted := slices.Clone(pr.price)
	highest := -never
	damping := firstDamping
	for round := 0; ; round++ {
		smoothed := pr.findOptions(best.makespan)
		done += 3*len(pr.etc.Seconds) + 100*len(pr.options) + machines*machines*machines/6
		if smoothed < highest { // the last step did harm
			copy(pr.price, accepted)
			highest = -never
			damping *= 16
			continue
		}
		exhausted := round >= mostRounds || round > 0 && done > work
		if exhausted || !pr.unrelated || machines > mostNewtonMachines || pr.isNearOptimal(best) {
			return done
		}
		step, gain := pr.newtonStep(damping)
		highest = smoothed
		damping /= 4
		if limit := pr.maxTemperature(); limit < 0.7*pr.temperature && gain < roughGain {
			pr.temperature = max(pr.temperature/2, limit)
			highest = -never
		} else if gain < finalGain {
			return done
		}
		copy(accepted, pr.price)
		pr.movePrices(step)
	}
}

// maxTemperature returns about the highest temperature at which the options stay few.
func (pr *pricing) maxTemperature() float64 {
	allowed := optionsPerMachine * float64(pr.machines())
	present := float64(len(pr.options) - pr.tasks + 1)
	return max(minTemperature, pr.temperature*min(2, allowed/present))
}

// newtonStep returns the relative changes in price after which all machines can
// expect to finish together, and the gain that they promise. It solves
//
//	(response + damping)·step = load - λ·p,  with λ such that p·step = 0.
func (pr *pricing) newtonStep(damping float64) (step []float64, gain float64) {
	load, response := pr.expectedLoads()
	for machine, row := range response {
		row[machine] += damping * float64(pr.tasks) / (float64(pr.machines()) * pr.temperature)
	}
	step, evenRise := slices.Clone(load), slices.Clone(pr.price)
	response.factorise()
	response.solve(step)
	response.solve(evenRise)
	addScaled(step, -dot(pr.price, step)/dot(pr.price, evenRise), evenRise) // keeps the sum of the prices
	gain = dot(step, load) / (pr.temperature * float64(pr.machines()))
	if !(gain > 0) {
		return nil, 0
	}
	return step, gain
}

// movePrices at most halves or doubles each price, and keeps their sum.
func (pr *pricing) movePrices(step []float64) {
	total := sum(pr.price)
	for machine, change := range step {
		pr.price[machine] *= 1 + max(-0.5, min(1, change))
	}
	scale(pr.price, total/sum(pr.price))
}

// expectedLoads returns each machine's priced load, with T for its idle time, and
// how fast those fall as the logarithm of each price rises:
//
//	load[j]  = T + p[j]·r[j] + Σi s[i,j]·c[i,j]
//	response = T·I + Σi V[i]/T
//
// V[i] is the covariance of the priced loads that task i adds to the machines.
func (pr *pricing) expectedLoads() (load []float64, response matrix) {
	load, response = make([]float64, pr.machines()), newMatrix(pr.machines())
	for machine, price := range pr.price {
		response[machine][machine] = pr.temperature
		load[machine] = pr.temperature + float64(price*pr.ready[machine])
	}
	for task := range pr.tasks {
		options := pr.optionsOf(task)
		for _, a := range options {
			expected := float64(a.share * a.cost)
			load[a.machine] += expected
			row := response[a.machine]
			row[a.machine] += expected * a.cost / pr.temperature
			for _, b := range options {
				row[b.machine] -= expected * float64(b.share*b.cost) / pr.temperature
			}
		}
	}
	return load, response
}
