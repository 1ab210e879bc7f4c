package dualbeam

import "slices"

const (
	// mostBalanced is the most machines whose prices take Newton steps.
	mostBalanced = 512
	mostRounds   = 40
	// Steps are damped as if this share of the tasks could go to any machine. It
	// falls after a step that helps, and rises after one that does not.
	firstCaution = 0.02
	// Prices will do when a step promises less than this many temperatures a machine,
	// and will do to cool further at roughGain.
	levelGain, roughGain = 0.3, 5
	// The temperature is kept low enough for about this many second and later
	// options a machine, which bounds the size of the search whatever the tasks.
	optionsPerMachine = 80
	coldest           = 1e-5
)

// settle opens the options at a temperature, or a lower one if there would be too
// many, and adjusts the prices by the Levenberg-Marquardt method until the expected
// loads are level. It returns the work that it did.
func (m *market) settle(temperature float64, best schedule, work int) (done int) {
	machines := m.machines()
	m.rescale(best.makespan)
	m.temperature, m.draw = temperature, m.draw+1
	accepted := slices.Clone(m.price)
	highest := -never
	caution := firstCaution
	for round := 0; ; round++ {
		smoothed := m.open(best.makespan)
		done += 3*len(m.etc.Seconds) + 100*len(m.options) + machines*machines*machines/6
		if smoothed < highest {
			copy(m.price, accepted)
			highest, caution = -never, 16*caution
			continue
		}
		if !m.unrelated || machines > mostBalanced || m.isClosed(best) || round >= mostRounds || round > 0 && done > work {
			return done
		}
		step, gain := m.newtonStep(caution)
		highest, caution = smoothed, caution/4
		if hottest := m.hottest(); hottest < 0.7*m.temperature && gain < roughGain {
			m.temperature, highest = max(m.temperature/2, hottest), -never
		} else if gain < levelGain {
			return done
		}
		copy(accepted, m.price)
		m.movePrices(step)
	}
}

// hottest returns about the highest temperature at which the options stay few.
func (m *market) hottest() float64 {
	return max(coldest, m.temperature*min(2, optionsPerMachine*float64(m.machines())/float64(len(m.options)-m.tasks+1)))
}

// newtonStep returns the relative changes in price after which all machines can
// expect to finish together, and the gain that they promise, in temperatures a machine.
func (m *market) newtonStep(caution float64) (step []float64, gain float64) {
	load, response := m.expectedLoads()
	for machine, row := range response {
		row[machine] += caution * float64(m.tasks) / (float64(m.machines()) * m.temperature)
	}
	step, evenRise := slices.Clone(load), slices.Clone(m.price)
	response.factorise()
	response.solve(step)
	response.solve(evenRise)
	addScaled(step, -dot(m.price, step)/dot(m.price, evenRise), evenRise) // keeps the sum of the prices
	gain = dot(step, load) / (m.temperature * float64(m.machines()))
	if !(gain > 0) {
		return nil, 0
	}
	return step, gain
}

// movePrices at most halves or doubles each price, and keeps their sum.
func (m *market) movePrices(step []float64) {
	total := sum(m.price)
	for machine, change := range step {
		m.price[machine] *= 1 + max(-0.5, min(1, change))
	}
	scale(m.price, total/sum(m.price))
}

// expectedLoads returns each machine's priced load, and how fast those fall as
// each price rises.
func (m *market) expectedLoads() (load []float64, response square) {
	load, response = make([]float64, m.machines()), newSquare(m.machines())
	for machine, price := range m.price {
		response[machine][machine] = m.temperature
		load[machine] = m.temperature + float64(price*m.ready[machine])
	}
	for task := range m.tasks {
		options := m.optionsOf(task)
		for _, a := range options {
			expected := float64(a.share * a.cost)
			load[a.machine] += expected
			row := response[a.machine]
			row[a.machine] += expected * a.cost / m.temperature
			for _, b := range options {
				row[b.machine] -= expected * float64(b.share*b.cost) / m.temperature
			}
		}
	}
	return load, response
}
