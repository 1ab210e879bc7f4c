package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/model/param"
)

// intervals is how finely a timeline divides the makespan.
const intervals = 200

// timeline holds what a trace's course over time says of its utilisation.
type timeline struct{ idleEnds, trimmedUtilisation float64 }

// series averages a quantity over each interval. Times are in intervals.
type series struct {
	// partial holds the parts of spans that cover an interval in part, and steps
	// the changes in what covers it whole.
	partial, steps [intervals + 2]float64
}

func (s *series) add(from, to, height float64) {
	first, last := min(int(from), intervals), min(int(to), intervals)
	s.steps[first] += height
	s.steps[last] -= height
	s.partial[first] -= float64(height * (from - float64(first)))
	s.partial[last] += float64(height * (to - float64(last)))
}

func (s *series) means() []float64 {
	means, level := make([]float64, intervals), 0.0
	for i := range means {
		level += s.steps[i]
		means[i] = max(level+s.partial[i], 0)
	}
	return means
}

// axis divides the makespan into intervals.
type axis struct{ origin, width float64 }

func (a axis) position(time float64) float64 { return min(max(time-a.origin, 0)/a.width, intervals) }

func (m *Meter) addTimeline() {
	a := axis{m.Result.FirstSubmit, m.makespan() / intervals}
	if !(a.width > 0) {
		return
	}
	cores := 0.0
	for i := range m.Platform.Resources {
		cores += float64(m.Platform.Resources[i].Cores)
	}
	busy := m.busyShares(a, cores)
	up := m.upShares(a, cores)
	queueLength := m.queueLengths(a)
	// Rounding grows with the clock, and may be much of a makespan that is tiny beside it.
	noise := float64(1e-9 * (1 + m.Result.LastFinish/a.width))
	for i := range intervals {
		if busy[i] > up[i]+noise {
			m.fault = fmt.Errorf("self-check: %v s after the first submit, %v of the cores are in use and %v are up",
				float64(i)*a.width, busy[i], up[i])
		}
		at := m.subject(param.PerTime, strconv.Itoa(i), float64(i)*a.width)
		if up[i] > min(noise, 0.5) {
			at.number("utilisation", share(busy[i], up[i]))
		}
		at.number("queue_length", queueLength[i])
	}
	if m.Workload.Trace != nil {
		from, to := trimIdleEnds(busy)
		m.timeline.idleEnds = float64(intervals-(to-from)) * a.width
		m.timeline.trimmedUtilisation = share(mean(busy[from:to]), mean(up[from:to]))
	}
}

func (m *Meter) queueLengths(a axis) []float64 {
	var waiting series
	s := &m.Result.Schedule
	for job, state := range s.State {
		if state.Ran() {
			waiting.add(a.position(m.Workload.SubmitTime(job)), a.position(s.Start[job]), 1)
		}
	}
	return waiting.means()
}

// upShares returns the share of all cores that is up in each interval.
func (m *Meter) upShares(a axis, cores float64) []float64 {
	var up series
	up.add(0, intervals, 1)
	before := 0
	for _, outage := range m.Result.Outages {
		up.add(a.position(outage.From), intervals, float64(before-outage.Cores)/cores)
		before = outage.Cores
	}
	return up.means()
}

// busyShares returns the share of all cores that the jobs which ran use in each interval.
func (m *Meter) busyShares(a axis, cores float64) []float64 {
	var busy series
	s, shared := &m.Result.Schedule, make([][]demandStep, len(m.Result.Resources))
	for job, state := range s.State {
		if !state.Ran() || s.End[job] == s.Start[job] {
			continue
		}
		if r, width := s.Resource[job], m.Workload.Width(job); m.Result.Resources[r].Dedicated {
			busy.add(a.position(s.Start[job]), a.position(s.End[job]), float64(width)/cores)
		} else {
			shared[r] = append(shared[r], demandStep{s.Start[job], int32(job), int32(width)}, demandStep{s.End[job], int32(job), int32(-width)})
		}
	}
	for r, steps := range shared {
		slices.SortFunc(steps, func(x, y demandStep) int {
			return cmp.Or(cmp.Compare(x.time, y.time), cmp.Compare(y.cores, x.cores), cmp.Compare(x.job, y.job))
		})
		for len(steps) > 0 {
			steps = m.addBusyPeriod(&busy, a, r, steps, cores)
		}
	}
	return busy.means()
}

// demandStep is a job's start, or with negative cores its end.
type demandStep struct {
	time       float64
	job, cores int32
}

// addBusyPeriod adds the steps up to the first time at which a resource has no
// job, and returns the rest. The jobs use the cores that they ask for, as far as
// there are any, less calendar load. Local users and GridSim's rounding take more
// away; that is spread over the period, so that its total is what the jobs consumed.
func (m *Meter) addBusyPeriod(busy *series, a axis, r int, steps []demandStep, allCores float64) []demandStep {
	week, cores := m.Result.Resources[r].Week, m.Platform.Resources[r].Cores
	last, offered, consumed := 0, 0.0, 0.0
	for demand := int(steps[0].cores); demand > 0; demand += int(steps[last].cores) {
		offered += float64(float64(min(demand, cores)) * week.Usable(steps[last].time, steps[last+1].time))
		last++
		if steps[last].cores < 0 {
			consumed += m.Result.Schedule.CoreSeconds[steps[last].job]
		}
	}
	demand := 0
	for i, step := range steps[:last] {
		demand += int(step.cores)
		height := float64(min(demand, cores)) / allCores * share(consumed, offered)
		from, to := a.position(step.time), a.position(steps[i+1].time)
		for from < to && height > 0 {
			next := min(to, float64(int(from)+1))
			begin, end := a.origin+float64(from*a.width), a.origin+float64(next*a.width)
			if end > begin {
				busy.add(from, next, float64(height*(week.Usable(begin, end)/(end-begin))))
			}
			from = next
		}
	}
	return steps[last+1:]
}

// trimIdleEnds returns the bounds of what is left.
func trimIdleEnds(busy []float64) (from, to int) {
	idle := mean(busy) / 10
	for busy[from] < idle {
		from++
	}
	for to = len(busy); busy[to-1] < idle; {
		to--
	}
	return from, to
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
