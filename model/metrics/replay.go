package metrics

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// replayMetrics say how well a run matches the waits that its log recorded.
func replayMetrics() []runMetric {
	return []runMetric{
		measure("wait_ratio", "Simulated over recorded", "", neither,
			"Simulated mean wait over the recorded one, for the jobs that have both.",
			func(m *Meter) float64 { return m.all.waitRatio() }),
		measure("wait_correlation", "Correlation of waits", "", neither,
			"Pearson's correlation of those jobs' simulated and recorded waits. Null if either are all equal.",
			(*Meter).waitCorrelation),
		{param.Metric{Name: "replayed_share", Type: param.Float, Label: "Share replayed",
			Help: "Of the jobs with a recorded wait, the share that ran."}, (*Meter).replayedShare},
		{param.Metric{Name: "clock_zero", Type: param.Float, Label: "Date of time 0", Unit: seconds,
			Help: "The Unix time at which the simulator's clock shows 0. Null unless a run on nodes has dates."},
			(*Meter).clockZero},
	}
}

// recordedWait returns the wait that the log has for a job, or NaN.
func recordedWait(w *model.Workload, job int) float64 {
	if w.RecordedWait == nil || w.RecordedWait[job] < 0 {
		return math.NaN()
	}
	return w.RecordedWait[job]
}

func (m *Meter) waitCorrelation() float64 {
	if m.all.recorded == 0 {
		return math.NaN()
	}
	simulatedMean, recordedMean := m.all.replayedWait/float64(m.all.recorded), m.all.meanRecordedWait()
	var simulated, recorded, both float64
	for job, wait := range m.Workload.RecordedWait {
		if wait >= 0 && m.isMeasured(job) {
			x := m.Result.Schedule.Start[job] - m.Workload.SubmitTime(job) - simulatedMean
			y := wait - recordedMean
			simulated += float64(x * x)
			recorded += float64(y * y)
			both += float64(x * y)
		}
	}
	// Equal waits differ from their mean by its rounding, which must not be correlated.
	varies := func(squares, mean float64) bool {
		return math.Sqrt(squares/float64(m.all.recorded)) > mean*model.Rounding
	}
	if !varies(simulated, simulatedMean) || !varies(recorded, recordedMean) {
		return math.NaN()
	}
	return min(max(both/math.Sqrt(simulated*recorded), -1), 1)
}

func (m *Meter) replayedShare() float64 {
	logged := 0
	for job, wait := range m.Workload.RecordedWait {
		if wait >= 0 && m.isAfterWarmUp(job) {
			logged++
		}
	}
	return ratio(float64(m.all.recorded), float64(logged))
}

func (m *Meter) clockZero() float64 {
	if m.Workload.UnixTime == 0 || !m.onNodes {
		return math.NaN()
	}
	return m.Workload.UnixTime - m.Workload.Origin - m.Epoch
}

func recordedStarts(j *Jobs) JobValues {
	w := j.Workload
	if w.RecordedWait == nil {
		return JobValues{}
	}
	return JobValues{Number: func(job int) float64 { return w.SubmitTime(job) + recordedWait(w, job) }}
}
