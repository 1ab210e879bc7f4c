package results

import (
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results/parquet"
)

// LostAttemptFields are the columns of the table of lost attempts.
func LostAttemptFields() []frame.Field {
	return []frame.Field{
		parquet.Key, textField("job_id"), textField("resource"), numberField("dispatch_time"),
		numberField("starting_time"), numberField("loss_time"), numberField("core_seconds"), textField("reason"),
	}
}

// AddLostAttempts adds a run's rows, but for their key.
func AddLostAttempts(b *parquet.Batch, jobs *metrics.Jobs) {
	c := b.Columns
	for _, lost := range jobs.Schedule.Lost {
		c[1].Built(jobs.Workload.AppendID, lost.Job)
		c[2].Text(jobs.Platform.Resources[lost.Resource].Name)
		c[3].Float(lost.Dispatch)
		c[4].Float(lost.Start)
		c[5].Float(lost.Loss)
		c[6].Float(lost.CoreSeconds)
		c[7].Text(lost.Reason.String())
	}
}

// JobFields has every scheduler's own columns, whatever the sweep uses, so that
// stored files stay alike as it grows.
func JobFields(catalog *param.Catalog) []frame.Field {
	fields := []frame.Field{parquet.Key}
	for _, m := range catalog.Of(param.PerJob) {
		if m.From == "" {
			fields = append(fields, metricField(m))
		}
	}
	return fields
}

// AddJobs adds the rows of jobs from..to-1, but for their key, to a batch with the JobFields.
func AddJobs(b *parquet.Batch, jobs *metrics.Jobs, from, to int) {
	all := slices.Repeat([]bool{true}, to-from)
	ran := make([]bool, to-from)
	for row, state := range jobs.Schedule.State[from:to] {
		ran[row] = state.Ran()
	}
	for column := 1; column < len(b.Fields); column++ {
		values := jobs.Values(b.Fields[column].Name)
		present := all
		if values.IfRan {
			present = ran
		}
		addJobValues(&b.Columns[column], b.Fields[column].Type, values, from, present)
	}
}

// addJobValues adds a row for each job from the first on, which is null unless it is present.
func addJobValues(v *parquet.Vector, t param.Type, values metrics.JobValues, first int, present []bool) {
	each := func(add func(job int)) {
		for row, isPresent := range present {
			if isPresent {
				add(first + row)
			} else {
				v.Null()
			}
		}
	}
	switch {
	case values.Numbers != nil && t == param.Float:
		v.FloatsIf(values.Numbers[first:first+len(present)], present)
	case values.Numbers != nil:
		each(func(job int) { v.Number(t, values.Numbers[job]) })
	case values.Number != nil:
		each(func(job int) { v.Number(t, values.Number(job)) })
	case values.Text != nil:
		each(func(job int) { v.Label(values.Text(job)) })
	case values.Append != nil:
		each(func(job int) { v.Built(values.Append, job) })
	default:
		v.Nulls(len(present))
	}
}
