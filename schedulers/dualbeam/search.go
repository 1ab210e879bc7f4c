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

// search makes passes of growing work, each at a temperature that suits the gap
// left by the one before.
func (m *market) search(best schedule, work int) schedule {
	stream := random.Seed{}.Stream("dual-beam") // the same in every run
	temperature, settling := firstTemperature, work/2
	for _, work := range m.passes(work) {
		if !m.isClosed(best) {
			settling -= m.settle(temperature, best, settling/2)
		}
		if m.isClosed(best) {
			break
		}
		if m.unrelated {
			best = m.repair(m.construct(best.makespan, work/4*3), best, work/4, stream)
		} else {
			best = m.repair(best.machineOf, best, work, stream)
		}
		gap := (best.makespan - m.bound) * sum(m.price) / float64(m.machines())
		temperature = max(m.temperature/3, min(min(gap, largestGap)*stream.Uniform(coolShare, hotShare), m.hottest()))
	}
	return best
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
