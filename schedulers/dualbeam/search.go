package dualbeam

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/random"
)

// Work is counted in units of about one multiplication and addition.
const (
	// tolerance is the gap to the bound at which the search stops.
	tolerance = 1e-5
	// fewTasks is the most tasks a machine for which exchanges alone leave a gap,
	// where machines differ only in speed.
	fewTasks = 8
	// mostEnumerated is the most tasks for which branch and bound is tried.
	mostEnumerated = 30
	// mostCells is the largest matrix that is priced: 256 MB.
	mostCells = 32 << 20

	// Passes are added beyond usualPasses only to keep each below mostPassWork.
	usualPasses, mostPassWork = 7, 400_000_000
	// A budget with room for fewestProbes probes is large.
	probeWorkPerTask, fewestProbes = 100_000, 40
	// A pass's temperature is a share of the gap, in tasks a machine, but for the first.
	firstTemperature, coolShare, hotShare, largestGap = 0.03, 0.19, 0.33, 0.3
)

// improve returns a schedule no worse than start, using about this much work.
func (p *instance) improve(start schedule, work int) schedule {
	switch {
	case p.unrelated || p.tasks <= mostEnumerated:
		start = p.exchange(start, work/50)
	case p.tasks > fewTasks*p.machines():
		return p.exchange(start, work/2)
	default:
		start, work = p.exchange(start, work/2), work/8
	}
	if p.tasks*p.machines() > min(mostCells, work/20) || start.makespan <= slices.Max(p.ready) {
		return start
	}
	m := newMarket(p, start.makespan, work/20)
	if m == nil {
		return start
	}
	if p.tasks <= mostEnumerated {
		work /= 2
		start = m.enumerate(start, work)
	}
	return m.search(start, work)
}

// isClosed reports whether a schedule is as good as optimal.
func (m *market) isClosed(s schedule) bool { return s.makespan <= m.bound*(1+tolerance) }

// searcher makes passes, each at a temperature that suits the gap left by the last.
type searcher struct {
	*market
	best   schedule
	stream *random.Stream
	// next is the next pass's temperature, and settling the work left for prices.
	next     float64
	settling int
}

// search makes passes of growing work. Wider beams soon all find the same
// schedule, so most of a large budget goes on probes instead.
func (m *market) search(best schedule, work int) schedule {
	s := searcher{m, best, random.Seed{}.Stream("dual-beam"), firstTemperature, work / 2} // the same stream in every run
	probeWork, probes := probeWorkPerTask*m.tasks, 0
	if m.unrelated && work >= fewestProbes*probeWork {
		probes = work / probeWork * 3 / 4
	}
	for _, work := range m.passes(work - probes*probeWork) {
		s.pass(work)
		if m.isClosed(s.best) {
			return s.best
		}
	}
	for probes > 0 {
		contested := s.contested()
		if len(contested) == 0 {
			break
		}
		for _, task := range contested[:min(probes, len(contested))] {
			s.probe(task, probeWork)
		}
		probes -= len(contested)
	}
	return s.best
}

func (s *searcher) pass(work int) {
	s.checkpoint()
	if !s.isClosed(s.best) {
		s.settling -= s.settle(s.next, s.best, s.settling/2)
	}
	if s.isClosed(s.best) {
		return
	}
	if s.unrelated {
		s.best = s.repair(s.construct(s.best.makespan, work/4*3), s.best, work/4, s.stream)
	} else {
		s.best = s.repair(s.best.machineOf, s.best, work, s.stream)
	}
	gap := (s.best.makespan - s.bound) * sum(s.price) / float64(s.machines())
	s.next = max(s.temperature/3, min(min(gap, largestGap)*s.stream.Uniform(coolShare, hotShare), s.hottest()))
}

// contested returns the tasks that could well go to another machine, largest first.
func (s *searcher) contested() []int {
	const settled = 0.98
	s.open(s.best.makespan)
	if s.isClosed(s.best) {
		return nil
	}
	return slices.DeleteFunc(s.largestFirst(), func(task int) bool {
		likeliest := s.optionsOf(task)[0]
		return likeliest.machine == s.best.machineOf[task] && likeliest.share > settled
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
func (m *market) passes(work int) (passes []int) {
	setUp := 4*len(m.etc.Seconds) + 400*m.tasks
	forecast := min(optionsPerMachine*m.machines(), 2*m.tasks) * m.forkWork()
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
