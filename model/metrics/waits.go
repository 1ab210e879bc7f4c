package metrics

import (
	"math"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/engine"
)

// shortestRun bounds the slowdown of very short jobs, in seconds.
const shortestRun = 10

// waitTotals adds up how a set of jobs waited.
type waitTotals struct {
	jobs, recorded                           int
	wait, turnaround, slowdown, recordedWait float64
	longestWait, longestTurnaround           float64
	// replayedWait is the wait of the jobs that have a recorded one.
	replayedWait float64
}

func (t *waitTotals) add(w *model.Workload, result *engine.Result, job int) (wait float64) {
	s := &result.Schedule
	submit := w.SubmitTime(job)
	wait = s.Start[job] - submit
	turnaround := s.Finish[job] - submit
	// With its cores to itself, a job's run time has the turnaround's rounding error, which cancels in the slowdown.
	runTime, r := s.End[job]-s.Start[job], int(s.Resource[job])
	if totals := &result.Resources[r]; !totals.Dedicated {
		runTime = minheap.Earlier(w.Work(job, r)/totals.Speed, w.TimeLimit(job, totals.Speed))
	}
	t.jobs++
	t.wait += wait
	t.turnaround += turnaround
	t.slowdown += minheap.Later(1, turnaround/minheap.Later(runTime, shortestRun))
	t.longestWait = minheap.Later(t.longestWait, wait)
	t.longestTurnaround = minheap.Later(t.longestTurnaround, turnaround)
	if w.RecordedWait != nil && w.RecordedWait[job] >= 0 {
		t.recorded++
		t.recordedWait += w.RecordedWait[job]
		t.replayedWait += wait
	}
	return wait
}

func (t *waitTotals) mean(sum float64) float64 { return ratio(sum, float64(t.jobs)) }

func (t *waitTotals) meanRecordedWait() float64 { return ratio(t.recordedWait, float64(t.recorded)) }

func (t *waitTotals) waitRatio() float64 { return ratio(t.replayedWait, t.recordedWait) }

// ifAny is null for an empty set of jobs.
func (t *waitTotals) ifAny(value float64) float64 {
	if t.jobs == 0 {
		return math.NaN()
	}
	return value
}
