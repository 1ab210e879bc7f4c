package metrics

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
)

// shortestRun bounds the slowdown of very short jobs, in seconds.
const shortestRun = 10

// tally adds up how a set of jobs waited.
type tally struct {
	jobs, recorded                           int
	wait, turnaround, slowdown, recordedWait float64
	longestWait, longestTurnaround           float64
}

func (t *tally) add(w *model.Workload, s *model.Schedule, job int) (wait float64) {
	submit := w.SubmitTime(job)
	wait = s.Start[job] - submit
	turnaround := s.Finish[job] - submit
	t.jobs++
	t.wait += wait
	t.turnaround += turnaround
	t.slowdown += larger(1, turnaround/larger(s.End[job]-s.Start[job], shortestRun))
	t.longestWait, t.longestTurnaround = larger(t.longestWait, wait), larger(t.longestTurnaround, turnaround)
	if w.RecordedWait != nil && w.RecordedWait[job] >= 0 {
		t.recorded++
		t.recordedWait += w.RecordedWait[job]
	}
	return wait
}

// larger is max for numbers that are not negative, at a third of the cost.
func larger(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

func (t *tally) mean(sum float64) float64 { return ratio(sum, float64(t.jobs)) }

func (t *tally) meanRecordedWait() float64 { return ratio(t.recordedWait, float64(t.recorded)) }

func (t *tally) ifAny(value float64) float64 {
	if t.jobs == 0 {
		return math.NaN()
	}
	return value
}
