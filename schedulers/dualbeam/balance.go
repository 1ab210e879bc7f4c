package dualbeam

import (
	"math"
	"slices"
)

const (
	// mostBalanced is the most machines whose prices take Newton steps.
	mostBalanced = 512
	mostRounds   = 20
	// Loads are level when the mean step is below this many temperatures.
	levelStep = 0.3
	// A step is damping times Newton's, and at most largestStep of the price.
	damping, largestStep = 0.7, 0.2
	// The temperature is kept low enough for about this many second and later
	// options a machine, which bounds the size of the search whatever the tasks.
	optionsPerMachine = 80
	coldest           = 1e-5
)

// settle opens the options at a temperature, or a lower one if there would be too
// many, and adjusts the prices until the expected loads are level. It returns the
// work that it did.
func (m *market) settle(temperature float64, best schedule, work int, salt uint64) (done int) {
	machines := m.machines()
	last, level := make([]float64, machines), !m.unrelated || machines > mostBalanced
	for round := 0; ; round++ {
		m.open(temperature, best.makespan, salt)
		done += 3*len(m.etc.Seconds) + 100*len(m.options)
		if level || m.isClosed(best) || round == mostRounds || round > 0 && done > work {
			return done
		}
		done += machines * machines * machines / 6
		level = m.adjustPrices(last) < levelStep*temperature
		if hottest := m.hottest(); hottest < 0.7*temperature {
			temperature, level = max(temperature/2, hottest), false
		}
	}
}

// hottest returns about the highest temperature at which the options stay few.
func (m *market) hottest() float64 {
	return max(coldest, m.temperature*min(2, optionsPerMachine*float64(m.machines())/float64(len(m.options)-m.tasks+1)))
}

// adjustPrices takes a damped Newton step and returns its mean size. Shares change
// fast with prices, so a step is small unless it goes the way of the last.
func (m *market) adjustPrices(last []float64) float64 {
	moved := 0.0
	for machine, step := range m.newtonStep() {
		if math.IsNaN(step) {
			continue
		}
		most := 2 * m.temperature
		if step*last[machine] > 0 {
			most = max(most, 2*math.Abs(last[machine]))
		}
		last[machine] = math.Copysign(min(damping*math.Abs(step), most, largestStep), step)
		moved += float64(m.price[machine] * math.Abs(last[machine]))
		m.price[machine] *= 1 + last[machine]
	}
	return moved / sum(m.price)
}

// newtonStep returns the relative changes in price after which all machines can
// expect to finish together.
func (m *market) newtonStep() []float64 {
	response, load := newSquare(m.machines()), make([]float64, m.machines())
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
	perSecond := slices.Clone(m.price)
	response.factorise()
	response.solve(load)
	response.solve(perSecond)
	addScaled(load, -dot(m.price, load)/dot(m.price, perSecond), perSecond)
	return load
}
