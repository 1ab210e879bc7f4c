package dualbeam

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/bound"
	"github.com/gridsweep/gridsweep/model/portable"
)

const (
	// mostOptions is how many machines stay open to a task.
	mostOptions = 8
	// An option stays open if it costs at most reach temperatures more than the
	// cheapest. Where too many do, costs are blurred by up to blur temperatures.
	reach, blur = 13, 5
	// The dual ascent takes this many steps, with at least leastSample tasks a machine.
	fewestSteps, mostSteps, leastSample = 20, 300, 32
)

// market puts a price on each machine's time, such that the machines are about
// equally loaded when every task goes where it costs least. A schedule's makespan
// is then the bound, plus what its tasks pay above their least cost, plus the
// price of its idle time. So a good one uses only options that cost little more.
//
// Prices are scaled so that a task costs about 1.
type market struct {
	*instance
	etc   model.ETC
	price []float64
	// bound is a makespan that no schedule beats.
	bound float64

	// temperature is the extra cost that makes an option e times less likely.
	temperature float64
	// options holds those of each task, cheapest first, from first[task] on.
	options []option
	first   []int32
}

// option is a machine that a task may well go to.
type option struct {
	machine       int32
	seconds, cost float64
	// share is the probability that the task goes there.
	share float64
}

// newMarket prices the machines for schedules that end before limit. It returns
// nil if some task cannot.
func newMarket(p *instance, limit float64, work int) *market {
	machines := p.machines()
	m := &market{instance: p, bound: slices.Max(p.ready), etc: model.ETC{Machines: machines, Seconds: make([]float64, p.tasks*machines)}}
	for task := range p.tasks {
		row := m.etc.Row(task)
		for machine, ready := range p.ready {
			if row[machine] = p.time(task, machine); ready+row[machine] >= limit {
				row[machine] = never
			}
		}
		if slices.Min(row) == never {
			return nil
		}
	}
	m.price = m.dualWeights(work)
	return m
}

// dualWeights uses a sample of the tasks if all would take too much work.
func (m *market) dualWeights(work int) []float64 {
	machines := m.machines()
	tasks := min(m.tasks, max(leastSample*machines, work/(mostSteps*machines)))
	sample, ready := model.ETC{Machines: machines}, slices.Clone(m.ready)
	for i := range tasks {
		sample.Seconds = append(sample.Seconds, m.etc.Row(i*m.tasks/tasks)...)
	}
	earliest := slices.Min(ready)
	for machine := range ready {
		ready[machine] = (ready[machine] - earliest) * float64(tasks) / float64(m.tasks)
	}
	weights, _ := bound.DualWeightsAfter(min(max(work/len(sample.Seconds), fewestSteps), mostSteps), &sample, ready)
	return weights
}

func (m *market) optionsOf(task int) []option { return m.options[m.first[task]:m.first[task+1]] }

// open finds each task's options among those that end before limit, and raises
// the bound. If that reaches the limit, the options are of no use.
func (m *market) open(temperature, limit float64, salt uint64) {
	m.rescale(limit)
	m.temperature, m.options, m.first = temperature, m.options[:0], append(m.first[:0], 0)
	total := dot(m.price, m.ready)
	for task := range m.tasks {
		total += m.addOptions(task, limit, salt)
		m.first = append(m.first, int32(len(m.options)))
	}
	m.bound = max(m.bound, min(limit, total/sum(m.price)))
}

// rescale makes the machines' time until limit cost 1 per task.
func (m *market) rescale(limit float64) {
	room := 0.0
	for machine, price := range m.price {
		room += float64(price * (limit - m.ready[machine]))
	}
	for machine := range m.price {
		m.price[machine] *= float64(m.tasks) / room
	}
}

// addOptions returns the task's least cost.
func (m *market) addOptions(task int, limit float64, salt uint64) float64 {
	start, least, margin := len(m.options), never, float64(reach*m.temperature)
	for machine, seconds := range m.etc.Row(task) {
		if cost := float64(seconds * m.price[machine]); cost <= least+margin && m.ready[machine]+seconds < limit {
			least = min(least, cost)
			m.options = append(m.options, option{machine: int32(machine), seconds: seconds, cost: cost})
		}
	}
	options := slices.DeleteFunc(m.options[start:], func(o option) bool { return o.cost > least+margin })
	if len(options) > mostOptions {
		options = m.thin(options, salt+uint64(task))
	}
	m.options = m.options[:start+len(options)]
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	total := 0.0
	for i := range options {
		options[i].share = portable.Exp((options[0].cost - options[i].cost) / m.temperature)
		total += options[i].share
	}
	for i := range options {
		options[i].share /= total
	}
	return least
}

// thin keeps the cheapest options. It blurs their costs by a hash, or else tasks
// on near-identical machines would all keep the same ones.
func (m *market) thin(options []option, salt uint64) []option {
	const golden = 0x9e3779b97f4a7c15
	kept := 0
	for _, o := range options {
		hash := (salt*golden + uint64(o.machine)) * golden
		hash = (hash ^ hash>>32) * golden
		o.share = o.cost + float64(blur*m.temperature*0x1p-53*float64(hash>>11)) // its rank, for now
		at := kept
		for ; at > 0 && options[at-1].share > o.share; at-- {
			options[at] = options[at-1]
		}
		options[at], kept = o, min(kept+1, mostOptions)
	}
	return options[:kept]
}
