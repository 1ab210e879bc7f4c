package dualbeam

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/bound"
)

const (
	// mostOptions is how many machines stay open to a task.
	mostOptions = 8
	// An option stays open if it costs at most reach temperatures more than the cheapest.
	reach = 13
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
	// draw numbers the samples of options, so that each pass has its own.
	draw int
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
			row[machine] = p.time(task, machine)
			if ready+row[machine] >= limit {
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

// rescale makes the machines' time until limit cost 1 per task.
func (m *market) rescale(limit float64) {
	room := 0.0
	for machine, price := range m.price {
		room += float64(price * (limit - m.ready[machine]))
	}
	scale(m.price, float64(m.tasks)/room)
}

// open finds each task's options among those that end before limit, and raises
// the bound. If that reaches the limit, the options are of no use. It returns the
// bound as smoothed by the temperature, which the best prices maximise.
func (m *market) open(limit float64) (smoothed float64) {
	m.options = m.options[:0]
	m.first = append(m.first[:0], 0)
	total, logs := dot(m.price, m.ready), 0.0
	for _, price := range m.price { // idle time
		logs += portable.Log(price)
	}
	for task := range m.tasks {
		least, weight := m.addOptions(task, limit)
		total += least
		if weight != 1 {
			logs -= portable.Log(weight)
		}
		m.first = append(m.first, int32(len(m.options)))
	}
	m.bound = max(m.bound, min(limit, total/sum(m.price)))
	return (total + float64(m.temperature*logs)) / sum(m.price)
}

// addOptions returns the task's least cost, and its options' total weight beside that.
func (m *market) addOptions(task int, limit float64) (least, weight float64) {
	start, margin := len(m.options), float64(reach*m.temperature)
	least = never
	for machine, seconds := range m.etc.Row(task) {
		if cost := float64(seconds * m.price[machine]); cost <= least+margin && m.ready[machine]+seconds < limit {
			least = min(least, cost)
			m.options = append(m.options, option{machine: int32(machine), seconds: seconds, cost: cost})
		}
	}
	options := slices.DeleteFunc(m.options[start:], func(o option) bool { return o.cost > least+margin })
	dearest := never
	if len(options) > mostOptions {
		options, dearest = m.sample(options, task)
	}
	m.options = m.options[:start+len(options)]
	if len(options) == 1 {
		options[0].share = 1
		return least, 1
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	for i := range options {
		options[i].share = portable.Exp((least - min(options[i].cost, dearest)) / m.temperature)
		weight += options[i].share
	}
	for i := range options {
		options[i].share /= weight
	}
	return least, weight
}

// sample keeps mostOptions by priority sampling, with a hash for the draws. If any
// that costs more than dearest is weighed as if it cost that, machines keep their
// expected loads. To keep the cheapest would crowd tasks onto a few of many alike.
func (m *market) sample(options []option, task int) (kept []option, dearest float64) {
	const golden = 0x9e3779b97f4a7c15
	var ranks [mostOptions + 2]float64
	count := 0
	for _, o := range options {
		hash := (uint64(m.draw*m.tasks+task)*golden + uint64(o.machine)) * golden
		hash = (hash ^ hash>>32) * golden
		// A float's bits are near enough to its logarithm.
		log2 := float64(float64(int64(math.Float64bits(float64(int64(hash>>32)+1))))*0x1p-52) - (1023 + 32)
		rank, at := o.cost+float64(m.temperature*math.Ln2*log2), count
		for ; at > 0 && ranks[at-1] > rank; at-- {
			options[at], ranks[at] = options[at-1], ranks[at-1]
		}
		options[at] = o
		ranks[at] = rank
		count = min(count+1, mostOptions+1)
	}
	return options[:mostOptions], ranks[mostOptions]
}
