package metrics

import (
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

func (m *Meter) addTimeline() {
	width, origin := m.makespan()/intervals, m.Result.FirstSubmit
	if !(width > 0) {
		return
	}
	cores := 0.0
	for i := range m.Platform.Resources {
		cores += float64(m.Platform.Resources[i].Cores)
	}
	var busy, waiting series
	s := &m.Result.Schedule
	for job, state := range s.State {
		if !state.Ran() {
			continue
		}
		start := (s.Start[job] - origin) / width
		waiting.add((m.Workload.SubmitTime(job)-origin)/width, start, 1)
		if seconds := s.End[job] - s.Start[job]; seconds > 0 {
			busy.add(start, (s.End[job]-origin)/width, s.CoreSeconds[job]/seconds/cores)
		}
	}
	utilisation, queueLength := busy.means(), waiting.means()
	for i := range intervals {
		at := m.subject(param.PerTime, strconv.Itoa(i), float64(i)*width)
		at.number("utilisation", utilisation[i])
		at.number("queue_length", queueLength[i])
	}
	if m.Workload.Trace != nil {
		busyPart := trimIdleEnds(utilisation)
		m.timeline = timeline{idleEnds: float64(intervals-len(busyPart)) * width, trimmedUtilisation: mean(busyPart)}
	}
}

func trimIdleEnds(utilisation []float64) []float64 {
	idle := mean(utilisation) / 10
	for utilisation[0] < idle {
		utilisation = utilisation[1:]
	}
	for utilisation[len(utilisation)-1] < idle {
		utilisation = utilisation[:len(utilisation)-1]
	}
	return utilisation
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
