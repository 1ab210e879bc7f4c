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
	// mostOptions is how many options a task keeps.
	mostOptions = 8
	// An option costs at most this many temperatures more than the cheapest.
	optionWindow = 13
	// The dual ascent takes this many steps, with at least leastSample tasks a machine.
	fewestSteps, mostSteps, leastSample = 20, 300, 32
)

// pricing is an instance with a price p[j] > 0 on each machine's time. Task i costs
// c[i,j] = p[j]·t[i,j] on machine j, and c[i] where that is least. For any schedule,
//
//	C·Σp[j] = Σp[j]·r[j] + Σc[i]  +  Σ(c[i,j] - c[i])  +  Σp[j]·(C - L[j])
//	          the bound × Σp[j]      tasks' extra cost    price of idle time
//
// Neither of the last two is negative, so a schedule near the bound uses only
// machines of little extra cost. At a temperature T, task i is expected to go to j
// with a probability, its share,
//
//	s[i,j] = exp(-c[i,j]/T) / Σk exp(-c[i,k]/T).
//
// Prices are scaled so that a task costs about 1.
type pricing struct {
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

// newPricing prices the machines for schedules that end before limit. It returns
// nil if some task cannot.
func newPricing(p *instance, limit float64, work int) *pricing {
	machines := p.machines()
	etc := model.ETC{Machines: machines, Seconds: make([]float64, p.tasks*machines)}
	pr := &pricing{instance: p, etc: etc, bound: slices.Max(p.ready)}
	for task := range p.tasks {
		row := pr.etc.Row(task)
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
	pr.price = pr.dualWeights(work)
	return pr
}

// dualWeights uses a sample of the tasks if all would take too much work.
func (pr *pricing) dualWeights(work int) []float64 {
	machines := pr.machines()
	tasks := min(pr.tasks, max(leastSample*machines, work/(mostSteps*machines)))
	sample, ready := model.ETC{Machines: machines}, slices.Clone(pr.ready)
	for i := range tasks {
		sample.Seconds = append(sample.Seconds, pr.etc.Row(i*pr.tasks/tasks)...)
	}
	earliest := slices.Min(ready)
	for machine := range ready {
		ready[machine] = (ready[machine] - earliest) * float64(tasks) / float64(pr.tasks)
	}
	steps := min(max(work/len(sample.Seconds), fewestSteps), mostSteps)
	weights, _ := bound.DualWeightsAfter(steps, &sample, ready)
	return weights
}

func (pr *pricing) optionsOf(task int) []option { return pr.options[pr.first[task]:pr.first[task+1]] }

// rescale scales the prices so that all the machines' time until limit costs as much
// as there are tasks.
func (pr *pricing) rescale(limit float64) {
	room := 0.0
	for machine, price := range pr.price {
		room += float64(price * (limit - pr.ready[machine]))
	}
	scale(pr.price, float64(pr.tasks)/room)
}

// findOptions finds each task's options among the machines where it ends before
// limit, and raises the bound. If that reaches the limit, the options are of no
// use. It returns the bound as smoothed by the temperature,
//
//	(Σp[j]·r[j] - T·Σi log Σj exp(-c[i,j]/T) + T·Σlog p[j]) / Σp[j].
func (pr *pricing) findOptions(limit float64) (smoothed float64) {
	pr.options = pr.options[:0]
	pr.first = append(pr.first[:0], 0)
	total, logs := dot(pr.price, pr.ready), 0.0
	for _, price := range pr.price { // the term for idle time
		logs += portable.Log(price)
	}
	for task := range pr.tasks {
		least, weight := pr.addOptions(task, limit)
		total += least
		if weight != 1 {
			logs -= portable.Log(weight)
		}
		pr.first = append(pr.first, int32(len(pr.options)))
	}
	pr.bound = max(pr.bound, min(limit, total/sum(pr.price)))
	return (total + float64(pr.temperature*logs)) / sum(pr.price)
}

// addOptions returns the task's least cost c[i], and its weight Σj exp((c[i] - c[i,j])/T).
func (pr *pricing) addOptions(task int, limit float64) (least, weight float64) {
	start, margin := len(pr.options), float64(optionWindow*pr.temperature)
	least = never
	for machine, seconds := range pr.etc.Row(task) {
		if cost := float64(seconds * pr.price[machine]); cost <= least+margin && pr.ready[machine]+seconds < limit {
			least = min(least, cost)
			pr.options = append(pr.options, option{machine: int32(machine), seconds: seconds, cost: cost})
		}
	}
	options := slices.DeleteFunc(pr.options[start:], func(o option) bool { return o.cost > least+margin })
	threshold := never
	if len(options) > mostOptions {
		options, threshold = pr.sample(options, task)
	}
	pr.options = pr.options[:start+len(options)]
	if len(options) == 1 {
		options[0].share = 1
		return least, 1
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	for i := range options {
		options[i].share = portable.Exp((least - min(options[i].cost, threshold)) / pr.temperature)
		weight += options[i].share
	}
	for i := range options {
		options[i].share /= weight
	}
	return least, weight
}

// sample keeps mostOptions by priority sampling: those with the least cost + T·log u,
// for a uniform u that comes from a hash. The threshold is that sum for the first
// one dropped. If no kept option's share is worked out from a cost above it, machines
// keep their expected loads. To keep the cheapest would crowd tasks onto a few of
// many similar machines.
func (pr *pricing) sample(options []option, task int) (kept []option, threshold float64) {
	const golden = 0x9e3779b97f4a7c15
	var ranks [mostOptions + 2]float64
	count := 0
	for _, o := range options {
		hash := (uint64(pr.draw*pr.tasks+task)*golden + uint64(o.machine)) * golden
		hash = (hash ^ hash>>32) * golden
		// A float's bits are near enough to its logarithm.
		log2 := float64(float64(int64(math.Float64bits(float64(int64(hash>>32)+1))))*0x1p-52) - (1023 + 32)
		rank, at := o.cost+float64(pr.temperature*math.Ln2*log2), count
		for ; at > 0 && ranks[at-1] > rank; at-- {
			options[at], ranks[at] = options[at-1], ranks[at-1]
		}
		options[at] = o
		ranks[at] = rank
		count = min(count+1, mostOptions+1)
	}
	return options[:mostOptions], ranks[mostOptions]
}
