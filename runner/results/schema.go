package results

import (
	"fmt"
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

// addDetails, like addJobs and addLostAttempts, leaves run_id to nameRun.
func (b *batch) addDetails(details []model.Detail) {
	c := b.columns
	for i := range details {
		d := &details[i]
		c[1].text(string(d.Scope))
		c[2].label(d.Name)
		c[3].float(d.Position)
		c[4].text(d.Metric)
		c[5].float(d.Value)
		c[6].label(d.Text)
	}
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
	// sources has the position in Result.Values of each metric's column.
	sources []int
}

// NewSchema lays out the runs table, with those of the catalog's metrics that
// apply to any run. It refuses names that DuckDB could not tell apart.
func NewSchema(s *sweep.Sweep, catalog *param.Catalog, applies []bool) (*Schema, error) {
	schema := &Schema{sweep: s, fields: runFields()}
	for _, axis := range s.CaseAxes {
		schema.fields = append(schema.fields, Field{param.Column(axis), param.String})
	}
	for _, p := range s.Params {
		schema.fields = append(schema.fields, paramField(p))
	}
	for position, m := range catalog.Metrics {
		if !applies[position] {
			continue
		}
		schema.catalog.Metrics = append(schema.catalog.Metrics, m)
		if m.Scope == param.PerRun {
			schema.fields = append(schema.fields, metricField(m))
			schema.sources = append(schema.sources, position)
		}
	}
	if name := repeatedName(schema.fields); name != "" {
		return nil, param.ErrorAt(s.File, 0, "two columns of the runs table would be named %s; rename the cases or the parameter", name)
	}
	if name := repeatedName(jobFields(catalog)); name != "" {
		return nil, fmt.Errorf("a scheduler's output per job is named %s, as another column of the jobs table is", name)
	}
	return schema, nil
}

func repeatedName(fields []Field) string {
	taken := map[string]bool{}
	for _, field := range fields {
		name := strings.ToLower(field.Name)
		if taken[name] {
			return field.Name
		}
		taken[name] = true
	}
	return ""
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
	for _, position := range s.sources {
		c[next].number(s.fields[next].Type, r.value(position))
		next++
	}
	return nil
}
