package results

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func lostAttemptFields() []Field {
	return []Field{
		runIDField, {"job_id", param.String}, {"resource", param.String}, {"dispatch_time", param.Float},
		{"starting_time", param.Float}, {"loss_time", param.Float}, {"core_seconds", param.Float},
	}
}

func (b *batch) addLostAttempts(jobs *Jobs) {
	c := b.columns
	for _, lost := range jobs.Schedule.Lost {
		c[1].built(jobs.Workload.AppendID, lost.Job)
		c[2].text(jobs.Platform.Resources[lost.Resource].Name)
		c[3].float(lost.Dispatch)
		c[4].float(lost.Start)
		c[5].float(lost.Loss)
		c[6].float(lost.CoreSeconds)
	}
}

// fixedJobFields are named as evalys and Batsim do, where they have the column.
func fixedJobFields() []Field {
	return []Field{
		runIDField, {"job_id", param.String}, {"resource", param.String},
		{"submission_time", param.Float}, {"dispatch_time", param.Float}, {"arrival_time", param.Float},
		{"starting_time", param.Float}, {"end_time", param.Float}, {"finish_time", param.Float},
		{"requested_time", param.Float}, {"requested_number_of_resources", param.Int},
		{"allocated_resources", param.String}, {"user", param.String}, {"bundle", param.Int},
		{"cost", param.Float}, {"final_state", param.String},
	}
}

// jobFields has every scheduler's own columns, whatever the sweep uses, so that
// stored files stay alike as it grows.
func jobFields(catalog *param.Catalog) []Field {
	fields := fixedJobFields()
	for _, m := range catalog.Metrics {
		if m.Scope == param.PerJob {
			fields = append(fields, metricField(m))
		}
	}
	return fields
}

// addJobs adds the rows of jobs from..to-1, column by column.
func (b *batch) addJobs(jobs *Jobs, from, to int) {
	w, s := jobs.Workload, jobs.Schedule
	each := func(column int, add func(v *vector, job int)) {
		for job := from; job < to; job++ {
			add(&b.columns[column], job)
		}
	}
	ifRan := func(column int, add func(v *vector, job int)) {
		for v, job := &b.columns[column], from; job < to; job++ {
			if s.State[job].Ran() {
				add(v, job)
			} else {
				v.null()
			}
		}
	}
	each(1, func(v *vector, job int) { v.built(w.AppendID, job) })
	ifRan(2, func(v *vector, job int) { v.text(jobs.Platform.Resources[s.Resource[job]].Name) })
	each(3, func(v *vector, job int) { v.float(w.SubmitTime(job)) })
	for i, times := range [][]float64{s.Dispatch, s.Arrival, s.Start, s.End, s.Finish} {
		ifRan(4+i, func(v *vector, job int) { v.float(times[job]) })
	}
	each(9, func(v *vector, job int) { v.float(requestedTime(w, job)) })
	each(10, func(v *vector, job int) { v.int(int64(w.Width(job))) })
	ifRan(11, func(v *vector, job int) { v.built(jobs.Allocations, job) })
	each(12, func(v *vector, job int) { v.label(w.User.Of(job)) })
	ifRan(13, func(v *vector, job int) {
		if s.Bundle[job] < 0 {
			v.null()
		} else {
			v.int(int64(s.Bundle[job]))
		}
	})
	ifRan(14, func(v *vector, job int) { v.float(s.Cost[job]) })
	each(15, func(v *vector, job int) { v.text(s.State[job].String()) })

	for column := 16; column < len(b.fields); column++ {
		field := b.fields[column]
		if at := slices.IndexFunc(jobs.Columns, func(c model.JobColumn) bool { return c.Name == field.Name }); at >= 0 {
			each(column, func(v *vector, job int) { v.number(field.Type, jobs.Columns[at].Values[job]) })
		} else {
			b.columns[column].nulls(to - from)
		}
	}
}

func requestedTime(w *model.Workload, job int) float64 {
	for _, column := range [][]float64{w.Limit, w.Estimate} {
		if seconds := model.Optional(column, job); seconds > 0 {
			return seconds
		}
	}
	return math.NaN()
}
