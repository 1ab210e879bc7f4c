package metrics

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/bins"
	"github.com/gridsweep/gridsweep/model/param"
)

// intervals is how finely a timeline divides the makespan.
const intervals = 200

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
	// Rounding error grows with the clock, so it is large in a short run that starts late.
	noise := float64(1e-9 * (1 + m.Result.LastFinish/a.width))
	for i := range intervals {
		if busy[i] > up[i]+noise {
			m.selfCheckErr = fmt.Errorf(
				"self-check: %v s after the first submit, %v of the cores are in use and %v are up",
				float64(i)*a.width, busy[i], up[i])
		}
		d := m.detailsOf(param.PerTime, strconv.Itoa(i), float64(i)*a.width)
		if up[i] > min(noise, 0.5) {
			d.number("utilisation", share(busy[i], up[i]))
		}
		d.number("queue_length", queueLength[i])
	}
	if m.Workload.Trace != nil {
		from, to := trimIdleEnds(busy)
		m.idleEnds = float64(intervals-(to-from)) * a.width
		m.trimmedUtilisation = share(mean(busy[from:to]), mean(up[from:to]))
	}
}

func (m *Meter) queueLengths(a axis) []float64 {
	waiting := bins.New(intervals)
	s := &m.Result.Schedule
	for job, state := range s.State {
		if state.Ran() {
			waiting.Add(a.position(m.Workload.SubmitTime(job)), a.position(s.Start[job]), 1)
		}
	}
	return waiting.Means()
}

// upShares returns the share of all cores that is up in each interval.
func (m *Meter) upShares(a axis, cores float64) []float64 {
	up := bins.New(intervals)
	up.Add(0, intervals, 1)
	before := 0
	for _, outage := range m.Result.Outages {
		up.Add(a.position(outage.From), intervals, float64(before-outage.Cores)/cores)
		before = outage.Cores
	}
	return up.Means()
}

// busyShares returns the share of all cores that the jobs which ran use in each interval.
func (m *Meter) busyShares(a axis, cores float64) []float64 {
	busy := bins.New(intervals)
	s := &m.Result.Schedule
	shared := make([][]demandStep, len(m.Result.Resources))
	for job, state := range s.State {
		if !state.Ran() || s.End[job] == s.Start[job] {
			continue
		}
		r, width := s.Resource[job], s.Cores(m.Workload, job)
		if m.Result.Resources[r].Dedicated {
			busy.Add(a.position(s.Start[job]), a.position(s.End[job]), float64(width)/cores)
		} else {
			start := demandStep{s.Start[job], int32(job), int32(width)}
			end := demandStep{s.End[job], int32(job), int32(-width)}
			shared[r] = append(shared[r], start, end)
		}
	}
	for r, steps := range shared {
		slices.SortFunc(steps, func(x, y demandStep) int {
			return cmp.Or(cmp.Compare(x.time, y.time), cmp.Compare(y.cores, x.cores), cmp.Compare(x.job, y.job))
		})
		for len(steps) > 0 {
			steps = m.addBusyPeriod(busy, a, r, steps, cores)
		}
	}
	return busy.Means()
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
func (m *Meter) addBusyPeriod(busy *bins.Series, a axis, r int, steps []demandStep, allCores float64) []demandStep {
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
				busy.Add(from, next, float64(height*(week.Usable(begin, end)/(end-begin))))
			}
			from = next
		}
	}
	return steps[last+1:]
}

// trimIdleEnds returns the range of intervals without those at each end that are under a tenth of the mean.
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
