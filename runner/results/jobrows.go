package results

import (
	"encoding/binary"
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

// addJobs adds the rows of jobs from..to-1. It goes column by column, in the
// order of jobFields, and fills whole stretches where it can.
func (b *batch) addJobs(jobs *Jobs, from, to int) {
	w := jobs.Workload
	s := jobs.Schedule
	rows := to - from
	states, column := s.State[from:to], 0
	next := func() *vector {
		column++
		return &b.columns[column]
	}
	each := func(add func(v *vector, job int)) {
		for v, job := next(), from; job < to; job++ {
			add(v, job)
		}
	}
	ifRan := func(add func(v *vector, job int)) {
		for v, job := next(), from; job < to; job++ {
			if s.State[job].Ran() {
				add(v, job)
			} else {
				v.null()
			}
		}
	}
	optional := func(present bool, add func(v *vector, job int)) {
		if present {
			each(add)
		} else {
			next().nulls(rows)
		}
	}

	each(func(v *vector, job int) { v.built(w.AppendID, job) })
	ifRan(func(v *vector, job int) { v.text(jobs.Platform.Resources[s.Resource[job]].Name) })
	each(func(v *vector, job int) { v.float(w.SubmitTime(job)) })
	for _, times := range [][]float64{s.Dispatch, s.Arrival, s.Start, s.End, s.Finish} {
		next().floatsIfRan(times[from:to], states)
	}
	optional(w.Limit != nil || w.Estimate != nil, func(v *vector, job int) { v.float(requestedTime(w, job)) })
	each(func(v *vector, job int) { v.int(int64(w.Width(job))) })
	ifRan(func(v *vector, job int) { v.built(jobs.Allocations, job) })
	optional(w.User.Index != nil, func(v *vector, job int) { v.label(w.User.Of(job)) })
	optional(rows > 0 && slices.Max(s.Bundle[from:to]) >= 0, func(v *vector, job int) { v.number(param.Int, bundleOf(s, job)) })
	next().floatsIfRan(s.Cost[from:to], states)
	each(func(v *vector, job int) { v.text(s.State[job].String()) })

	for _, field := range b.fields[column+1:] {
		at := slices.IndexFunc(jobs.Columns, func(c model.JobColumn) bool { return c.Name == field.Name })
		optional(at >= 0, func(v *vector, job int) { v.number(field.Type, jobs.Columns[at].Values[job]) })
	}
}

// floatsIfRan is float for many jobs at once, with null for those that never ran.
func (v *vector) floatsIfRan(values []float64, states []model.State) {
	v.nulls(len(values))
	defined := v.defined[len(v.defined)-len(values):]
	data := slices.Grow(v.data, 8*len(values))
	for i, value := range values {
		if states[i].Ran() && !math.IsNaN(value) {
			defined[i], data = 1, binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	v.data = data
}

func bundleOf(s *model.Schedule, job int) float64 {
	if s.Bundle[job] < 0 || !s.State[job].Ran() {
		return math.NaN()
	}
	return float64(s.Bundle[job])
}

func requestedTime(w *model.Workload, job int) float64 {
	for _, column := range [][]float64{w.Limit, w.Estimate} {
		if seconds := model.Optional(column, job); seconds > 0 {
			return seconds
		}
	}
	return math.NaN()
}
