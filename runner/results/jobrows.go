package results

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results/parquet"
)

// Jobs is what a run's job rows are made from.
type Jobs struct {
	Workload *model.Workload
	Platform *model.Platform
	Schedule *model.Schedule
	Columns  []model.JobColumn
	// Allocations appends the cores that a job ran on.
	Allocations func(text []byte, job int) []byte
}

// LostAttemptFields are the columns of the table of lost attempts.
func LostAttemptFields() []frame.Field {
	return []frame.Field{
		parquet.Key, textField("job_id"), textField("resource"), numberField("dispatch_time"),
		numberField("starting_time"), numberField("loss_time"), numberField("core_seconds"),
	}
}

// AddLostAttempts adds a run's rows, but for their key.
func AddLostAttempts(b *parquet.Batch, jobs *Jobs) {
	c := b.Columns
	for _, lost := range jobs.Schedule.Lost {
		c[1].Built(jobs.Workload.AppendID, lost.Job)
		c[2].Text(jobs.Platform.Resources[lost.Resource].Name)
		c[3].Float(lost.Dispatch)
		c[4].Float(lost.Start)
		c[5].Float(lost.Loss)
		c[6].Float(lost.CoreSeconds)
	}
}

// fixedJobFields are named as evalys and Batsim do, where they have the column.
func fixedJobFields() []frame.Field {
	return []frame.Field{
		parquet.Key, textField("job_id"), textField("resource"),
		numberField("submission_time"), numberField("dispatch_time"), numberField("arrival_time"),
		numberField("starting_time"), numberField("end_time"), numberField("finish_time"),
		numberField("requested_time"), wholeField("requested_number_of_resources"),
		textField("allocated_resources"), textField("user"), wholeField("bundle"),
		numberField("cost"), textField("final_state"),
	}
}

// JobFields has every scheduler's own columns, whatever the sweep uses, so that
// stored files stay alike as it grows.
func JobFields(catalog *param.Catalog) []frame.Field {
	fields := fixedJobFields()
	for _, m := range catalog.Metrics {
		if m.Scope == param.PerJob {
			fields = append(fields, metricField(m))
		}
	}
	return fields
}

// AddJobs adds the rows of jobs from..to-1, but for their key. It goes column by column, in the
// order of JobFields, and fills whole stretches where it can.
func AddJobs(b *parquet.Batch, jobs *Jobs, from, to int) {
	w := jobs.Workload
	s := jobs.Schedule
	rows := to - from
	ran := make([]bool, rows)
	for row, state := range s.State[from:to] {
		ran[row] = state.Ran()
	}
	column := 0
	next := func() *parquet.Vector {
		column++
		return &b.Columns[column]
	}
	each := func(add func(v *parquet.Vector, job int)) {
		for v, job := next(), from; job < to; job++ {
			add(v, job)
		}
	}
	ifRan := func(add func(v *parquet.Vector, job int)) {
		for v, job := next(), from; job < to; job++ {
			if s.State[job].Ran() {
				add(v, job)
			} else {
				v.Null()
			}
		}
	}
	optional := func(present bool, add func(v *parquet.Vector, job int)) {
		if present {
			each(add)
		} else {
			next().Nulls(rows)
		}
	}

	each(func(v *parquet.Vector, job int) { v.Built(w.AppendID, job) })
	ifRan(func(v *parquet.Vector, job int) { v.Text(jobs.Platform.Resources[s.Resource[job]].Name) })
	each(func(v *parquet.Vector, job int) { v.Float(w.SubmitTime(job)) })
	for _, times := range [][]float64{s.Dispatch, s.Arrival, s.Start, s.End, s.Finish} {
		next().FloatsIf(times[from:to], ran)
	}
	hasRequests := w.Limit != nil || w.Estimate != nil
	optional(hasRequests, func(v *parquet.Vector, job int) { v.Float(requestedTime(w, job)) })
	each(func(v *parquet.Vector, job int) { v.Int(int64(w.Width(job))) })
	ifRan(func(v *parquet.Vector, job int) { v.Built(jobs.Allocations, job) })
	optional(w.User.Index != nil, func(v *parquet.Vector, job int) { v.Label(w.User.Of(job)) })
	hasBundles := rows > 0 && slices.Max(s.Bundle[from:to]) >= 0
	optional(hasBundles, func(v *parquet.Vector, job int) { v.Number(param.Int, bundleOf(s, job)) })
	next().FloatsIf(s.Cost[from:to], ran)
	each(func(v *parquet.Vector, job int) { v.Text(s.State[job].String()) })

	for _, field := range b.Fields[column+1:] {
		at := slices.IndexFunc(jobs.Columns, func(c model.JobColumn) bool { return c.Name == field.Name })
		optional(at >= 0, func(v *parquet.Vector, job int) { v.Number(field.Type, jobs.Columns[at].Values[job]) })
	}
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
