package scenario

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/calendar"
	"github.com/gridsweep/gridsweep/model/churn"
)

// setClock has the engine count from the whole second in which the run begins.
// A float holds a time like 1.7e9 only to 2e-7 s, and which of two events came
// first would depend on where the user's clock starts.
//
// start is simulator.start, and earliest the first time in the inputs.
func (run *preparedRun) setClock(start, earliest float64) churn.Clock {
	// The epoch is the sum of what is subtracted from each.
	startOffset, inputsOffset := start, math.Floor(earliest)
	if run.hasResource(func(r *model.Resource) bool { return model.SharingOf(r.Policy).ImitatesGridSim() }) {
		// GridSim's rounding depends on its clock, and these policies are there to repeat it.
		const span = 1e6
		startOffset = start - math.Mod(start, span)
		inputsOffset = earliest - math.Mod(earliest, span)
	}
	run.Epoch = startOffset + inputsOffset
	run.jobs.OwnOrigin = run.jobs.Origin
	run.jobs.Origin = (start - startOffset) + (run.jobs.Origin - inputsOffset)
	if run.jobs.UnixTime != 0 && run.Calendar.Start == 0 {
		run.Calendar.Start = calendar.UnixEpoch + run.jobs.SiteTimeAtZero() + start
	} else {
		run.Calendar.Start += run.Epoch
	}
	return churn.Clock{LeftOut: inputsOffset, Start: start - startOffset, JobsOrigin: run.jobs.Origin}
}

// firstSecond returns the whole second in which the first job is submitted.
func firstSecond(w *model.Workload) float64 {
	if len(w.Submit) == 0 || w.Submit[0] < 1 {
		return w.Origin
	}
	return w.Origin + math.Floor(slices.Min(w.Submit))
}

// restoreClock turns the times of a schedule and of its workload into the simulator's.
func (run *preparedRun) restoreClock(schedule *model.Schedule) {
	if run.Epoch == 0 {
		return
	}
	submits := make([]float64, run.jobs.Jobs())
	for job := range submits {
		submits[job] = run.jobs.SubmitTime(job)
	}
	run.jobs.Submit, run.jobs.Origin = submits, 0
	columns := [][]float64{submits, schedule.Dispatch, schedule.Arrival, schedule.Start, schedule.End}
	if len(submits) > 0 && &schedule.Finish[0] != &schedule.End[0] {
		columns = append(columns, schedule.Finish)
	}
	for _, times := range columns {
		for job := range times {
			times[job] += run.Epoch
		}
	}
	for i := range schedule.Lost {
		lost := &schedule.Lost[i]
		lost.Dispatch += run.Epoch
		lost.Start += run.Epoch
		lost.Loss += run.Epoch
	}
}
