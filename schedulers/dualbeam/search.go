package dualbeam

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/random"
)

// Work is counted in units of about one multiplication and addition.
const (
	// tolerance is the gap to the bound at which the search stops.
	tolerance = 1e-5
	// Where machines differ only in speed, exchanges alone close the gap once there
	// are more than fewTasks for each machine.
	fewTasks = 8
	// mostEnumerated is the most tasks for which branch and bound is tried.
	mostEnumerated = 30
	// mostCells is the largest matrix that is priced: 256 MB.
	mostCells = 32 << 20

	// Passes are added beyond usualPasses only to keep each below mostPassWork.
	usualPasses, mostPassWork = 7, 400_000_000
	// Probes are made only if the work suffices for fewestProbes.
	probeWorkPerTask, fewestProbes = 100_000, 40
	// After the first pass, the temperature is a random share of the gap between the
	// best makespan and the bound, priced at the machines' mean price.
	firstTemperature, leastGapShare, mostGapShare, largestGap = 0.03, 0.19, 0.33, 0.3
)

// improve returns a schedule no worse than start, using about this much work.
func (p *instance) improve(start schedule, work int) schedule {
	switch {
	case p.unrelated || p.tasks <= mostEnumerated:
		start = p.exchange(start, work/50)
	case p.tasks > fewTasks*p.machines():
		return p.exchange(start, work/2)
	default:
		start = p.exchange(start, work/2)
		work /= 8
	}
	if p.tasks*p.machines() > min(mostCells, work/20) || start.makespan <= slices.Max(p.ready) {
		return start
	}
	pr := newPricing(p, start.makespan, work/20)
	if pr == nil {
		return start
	}
	if p.tasks <= mostEnumerated {
		work /= 2
		start = pr.enumerate(start, work)
	}
	return pr.search(start, work)
}

// isNearOptimal reports whether a schedule is as good as optimal.
func (pr *pricing) isNearOptimal(s schedule) bool { return s.makespan <= pr.bound*(1+tolerance) }

// searcher makes passes, each at a temperature that suits the gap left by the last.
type searcher struct {
	*pricing
	best   schedule
	stream *random.Stream
	// next is the next pass's temperature, and pricingWork the work left for prices.
	next        float64
	pricingWork int
}

// search makes passes of growing work. Wider beams soon all find the same
// schedule, so most of a large budget goes on probes instead.
func (pr *pricing) search(best schedule, work int) schedule {
	stream := random.Seed{}.Stream("dual-beam") // the same in every run
	s := searcher{pricing: pr, best: best, stream: stream, next: firstTemperature, pricingWork: work / 2}
	probeWork, probes := probeWorkPerTask*pr.tasks, 0
	if pr.unrelated && work >= fewestProbes*probeWork {
		probes = work / probeWork * 3 / 4
	}
	for _, work := range pr.passes(work - probes*probeWork) {
		s.pass(work)
		if pr.isNearOptimal(s.best) {
			return s.best
		}
	}
	for probes > 0 {
		uncertain := s.uncertain()
		if len(uncertain) == 0 {
			break
		}
		for _, task := range uncertain[:min(probes, len(uncertain))] {
			s.probe(task, probeWork)
		}
		probes -= len(uncertain)
	}
	return s.best
}

// pass balances the prices, and builds and improves one schedule.
func (s *searcher) pass(work int) {
	s.stopIfInterrupted()
	if !s.isNearOptimal(s.best) {
		s.pricingWork -= s.balancePrices(s.next, s.best, s.pricingWork/2)
	}
	if s.isNearOptimal(s.best) {
		return
	}
	if s.unrelated {
		s.best = s.repair(s.construct(s.best.makespan, work/4*3), s.best, work/4, s.stream)
	} else {
		s.best = s.repair(s.best.machineOf, s.best, work, s.stream)
	}
	gap := (s.best.makespan - s.bound) * sum(s.price) / float64(s.machines())
	wanted := min(gap, largestGap) * s.stream.Uniform(leastGapShare, mostGapShare)
	s.next = max(s.temperature/3, min(wanted, s.maxTemperature()))
}

// uncertain returns the tasks that could well go to another machine, largest first.
func (s *searcher) uncertain() []int {
	const certain = 0.98
	s.findOptions(s.best.makespan)
	if s.isNearOptimal(s.best) {
		return nil
	}
	return slices.DeleteFunc(s.largestFirst(), func(task int) bool {
		likeliest := s.optionsOf(task)[0]
		return likeliest.machine == s.best.machineOf[task] && likeliest.share > certain
	})
}

// probe makes a pass with a task barred from its machine in the best schedule.
// The bound that it finds holds only under that bar.
func (s *searcher) probe(task, work int) {
	cell := &s.etc.Row(task)[s.best.machineOf[task]]
	seconds, bound, next := *cell, s.bound, s.next
	*cell = never
	s.pass(work)
	*cell = seconds
	s.bound = bound
	s.next = next
}

// passes divides the work. Small passes come first, to find the temperature and
// a tight target for the large ones.
func (pr *pricing) passes(work int) (passes []int) {
	setUp := 4*len(pr.etc.Seconds) + 400*pr.tasks
	forecast := min(optionsPerMachine*pr.machines(), 2*pr.tasks) * pr.splitWork()
	most := max(mostPassWork, 2*forecast)
	for work > 8*setUp+2*forecast && len(passes) < usualPasses-1 || work > most {
		share := min(work/20*9, most)
		passes = append(passes, share)
		work = max(work-share-setUp, share/2)
	}
	passes = append(passes, work)
	slices.Reverse(passes)
	return passes
}

// never is the run time of a task on a machine that it may not use.
var never = math.Inf(1)

// instance asks for the least makespan of independent tasks on one-core machines.
type instance struct {
	tasks int
	// ready is when each machine is free of earlier work.
	ready []float64
	time  func(task, machine int) float64
	// unrelated says that run times do not just follow from speeds.
	unrelated bool
	// stopIfInterrupted is called in every loop whose length grows with the effort.
	stopIfInterrupted func()
}

func (p *instance) machines() int { return len(p.ready) }

// schedule gives each task a machine.
type schedule struct {
	machineOf []int32
	makespan  float64
}

// loads returns when each machine finishes.
func (p *instance) loads(machineOf []int32) []float64 {
	loads := slices.Clone(p.ready)
	for task, machine := range machineOf {
		loads[machine] += p.time(task, int(machine))
	}
	return loads
}

func (p *instance) evaluate(machineOf []int32) schedule {
	return schedule{machineOf, slices.Max(p.loads(machineOf))}
}
