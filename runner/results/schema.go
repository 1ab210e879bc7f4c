package results

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

var runIDField = Field{"run_id", param.String}

// runFields are the columns of the runs table that come before the cases, the
// parameters and the metrics.
func runFields() []Field {
	return []Field{
		runIDField, {"study", param.String}, {"seed", param.Int}, {"replication", param.Int},
		{"status", param.String}, {"error", param.String}, {"end_reason", param.String},
	}
}

func timingFields() []Field {
	return []Field{runIDField, {"cpu_time", param.Float}, {"scheduler_time", param.Float}}
}

func detailFields() []Field {
	return []Field{
		runIDField, {"scope", param.String}, {"name", param.String}, {"position", param.Float},
		{"metric", param.String}, {"value", param.Float}, {"text", param.String},
	}
}

func (b *batch) addDetails(runID string, details []model.Detail) {
	c := b.columns
	for i := range details {
		d := &details[i]
		c[0].text(runID)
		c[1].text(string(d.Scope))
		c[2].label(d.Name)
		c[3].float(d.Position)
		c[4].text(d.Metric)
		c[5].float(d.Value)
		c[6].label(d.Text)
	}
}

func lostAttemptFields() []Field {
	return []Field{
		runIDField, {"job_id", param.String}, {"resource", param.String}, {"dispatch_time", param.Float},
		{"starting_time", param.Float}, {"loss_time", param.Float}, {"core_seconds", param.Float},
	}
}

func (b *batch) addLostAttempts(runID string, jobs *Jobs) {
	c := b.columns
	for _, lost := range jobs.Schedule.Lost {
		c[0].text(runID)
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
		if m.Scope == param.PerJob && !slices.ContainsFunc(fields, func(f Field) bool { return f.Name == m.Name }) {
			fields = append(fields, metricField(m))
		}
	}
	return fields
}

// addJobs adds the rows of jobs from..to-1, column by column.
func (b *batch) addJobs(runID string, jobs *Jobs, from, to int) {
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
	each(0, func(v *vector, _ int) { v.text(runID) })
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

func metricField(m param.Metric) Field {
	if m.Type == param.Int {
		return Field{m.Name, param.Int}
	}
	return Field{m.Name, param.Float}
}

func paramField(p param.Param) Field {
	if p.Type == param.Bool || p.Type == param.Int || p.Type == param.Float {
		return Field{param.Column(p.Key), p.Type}
	}
	return Field{param.Column(p.Key), param.String}
}

// Schema lays out a sweep's runs table.
type Schema struct {
	sweep   *sweep.Sweep
	catalog param.Catalog
	fields  []Field
	// sources has, for each metric's column, the positions in Result.Values that
	// may fill it: several schedulers can declare one name.
	sources [][]int
}

// NewSchema lays out the runs table, with those of the catalog's metrics that
// apply to any run. It refuses names that DuckDB could not tell apart.
func NewSchema(s *sweep.Sweep, catalog *param.Catalog, applies []bool) (*Schema, error) {
	schema := &Schema{sweep: s, catalog: param.Catalog{Params: s.Params}, fields: runFields()}
	for _, axis := range s.CaseAxes {
		schema.fields = append(schema.fields, Field{param.Column(axis), param.String})
	}
	for _, p := range s.Params {
		schema.fields = append(schema.fields, paramField(p))
	}
	first := len(schema.fields)
	for position, m := range catalog.Metrics {
		if !applies[position] {
			continue
		}
		schema.catalog.Metrics = append(schema.catalog.Metrics, m)
		if m.Scope != param.PerRun {
			continue
		}
		if at := slices.Index(schema.fields[first:], metricField(m)); at >= 0 {
			schema.sources[at] = append(schema.sources[at], position)
			continue
		}
		schema.fields = append(schema.fields, metricField(m))
		schema.sources = append(schema.sources, []int{position})
	}
	taken := map[string]bool{}
	for _, field := range schema.fields {
		name := strings.ToLower(field.Name)
		if taken[name] {
			return nil, param.ErrorAt(s.File, 0, "two columns of the results would be named %s; rename the cases or the parameter", field.Name)
		}
		taken[name] = true
	}
	return schema, nil
}

// addRun adds a run's row to a batch with the schema's fields.
func (s *Schema) addRun(b *batch, run *sweep.Run, r *record) error {
	c := b.columns
	c[0].hex(run.ID[:])
	c[1].text(run.Study.Name)
	if run.Draws {
		c[2].int(run.Seed.Seed)
	} else {
		c[2].null()
	}
	c[3].int(int64(run.Seed.Replication))
	c[4].text(r.status())
	c[5].label(string(r.cause))
	c[6].label(string(r.endReason))
	next := 7
	for _, label := range run.Cases {
		c[next].label(label)
		next++
	}
	for _, value := range run.Values.Slots {
		if err := c[next].value(s.fields[next], value); err != nil {
			return err
		}
		next++
	}
	for _, positions := range s.sources {
		c[next].number(s.fields[next].Type, r.value(positions))
		next++
	}
	return nil
}
