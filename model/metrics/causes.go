package metrics

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// waitColumns has a column of the jobs table for each cause of waiting. Pages and
// the command why take their words for a cause from these declarations.
func waitColumns() (columns []jobColumn) {
	for cause, words := range [model.NoDemand][2]string{
		model.LackOfCores:  {"Cores", "too few cores were free on the nodes that could run it"},
		model.LackOfMemory: {"Memory", "cores were free, but not the memory beside them"},
		model.LackOfGPUs:   {"GPUs", "cores were free, but not the GPUs beside them"},
		model.Priority:     {"Priority", "there was room, but it was kept for jobs that came first"},
		model.UsageLimit:   {"Limit", "its user, account or QOS was at a limit"},
		model.Reservation:  {"Reservation", "its nodes were reserved, or its own reservation had not begun"},
		model.NodeOutage:   {"Outage", "nodes that it needed were down or draining"},
		model.Requeuing:    {"Requeue", "it ran in vain until it was stopped, or could not yet start again"},
		model.NextPass:     {"Next pass", "there was room, and the scheduler had yet to look"},
	} {
		declared := param.Metric{
			Name: "wait_" + model.Cause(cause).String(), Label: words[0], Unit: seconds, Better: lower,
			Help: "The job's wait while " + words[1] + ".",
		}
		columns = append(columns, jobColumn{declared, func(j *Jobs) JobValues {
			waits := j.Schedule.Explanation.Waits
			if waits == nil {
				return JobValues{}
			}
			return JobValues{Number: func(job int) float64 { return waits[job][cause] }, IfRan: true}
		}})
	}
	return columns
}

func causeMetrics() []param.Metric {
	return []param.Metric{
		{Scope: param.PerCause, Name: "mean_wait", Label: "Mean wait", Unit: seconds, Better: lower,
			Help: "The part of the mean wait that has this cause."},
		{Scope: param.PerCause, Name: "wait_share", Label: "Share of waiting",
			Help: "That part over the whole."},
		{Scope: param.PerCause, Name: "idle_time", Label: "Idle time", Unit: coreSeconds,
			Help: "Core-seconds that stood idle for this cause. Like utilisation, it includes the warm-up."},
		{Scope: param.PerCause, Name: "idle_cores", Label: "Idle cores",
			Help: "The idle time over the makespan: how many cores stood idle for this cause, on average."},
	}
}

func (m *Meter) addCauses() {
	explanation := &m.Result.Schedule.Explanation
	if explanation.Waits == nil && explanation.Idle == (model.ByCause{}) {
		return
	}
	var waits model.ByCause
	for job := range explanation.Waits {
		if m.isMeasured(job) {
			for cause, part := range &explanation.Waits[job] {
				waits[cause] += part
			}
		}
	}
	for cause := range model.Cause(model.Causes) {
		d := m.detailsOf(param.PerCause, cause.String(), float64(cause))
		if cause != model.NoDemand {
			d.number("mean_wait", m.all.mean(waits[cause]))
			d.number("wait_share", share(waits[cause], m.all.wait))
		}
		d.number("idle_time", explanation.Idle[cause])
		d.number("idle_cores", ratio(explanation.Idle[cause], m.makespan()))
	}
}
