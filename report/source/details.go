package source

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
)

// ByPosition reports whether a scope's axis is a quantity instead of a set of names.
func ByPosition(scope param.Scope) bool { return scope == param.PerTime || scope == param.PerQuantile }

// maxKeptDetails is the longest details table that is kept in memory. A twin's page would read it some forty times.
const maxKeptDetails = 200_000

// ScanDetails is ScanRun for the details of a scope. Rows of other scopes may come too.
func (r *Results) ScanDetails(scope param.Scope, runID string, visit func(*frame.Table) error) error {
	isShort := func(f parquet.File) bool { return f.Path == results.DetailsFile && f.Rows <= maxKeptDetails }
	if !slices.ContainsFunc(r.Manifest.Files, isShort) {
		return r.ScanRun(results.DetailsFile, runID, nil, visit)
	}
	if r.details == nil {
		all, err := parquet.Read(filepath.Join(r.Dir, results.DetailsFile))
		if err != nil {
			return err
		}
		r.details = all
	}
	filter := frame.Is("scope", string(scope))
	if runID != "" {
		filter = append(filter, frame.Is("run_id", runID)...)
	}
	return visit(r.details.Matching(filter))
}

func (c *collector) addDetails(t *frame.Table, scope param.Scope) error {
	ids := t.Column("run_id")
	scopes := t.Column("scope")
	metrics := t.Column("metric")
	names := t.Column("name")
	positions := t.Column("position")
	values := t.Column("value")
	texts := t.Column("text")
	for i := range t.Rows {
		metric := metrics.Text(i)
		if scopes.Text(i) != string(scope) || !slices.Contains(c.metrics, metric) || c.runs[ids.Text(i)] == nil {
			continue
		}
		name := names.Text(i)
		if ByPosition(scope) || name == "" {
			name = param.Format(positions.Float(i))
		}
		label := c.labels.Intern(name)
		if int(label) == len(c.positions) {
			c.positions = append(c.positions, positions.Float(i))
		}
		for _, run := range c.runs[ids.Text(i)] {
			c.setDetail(run, label, metric, values.Float(i), texts.Text(i))
		}
	}
	return c.checkSize()
}

func (c *collector) setDetail(run, label int32, metric string, value float64, text string) {
	row, ok := c.rows[[2]int32{run, label}]
	if !ok {
		row = c.add(run, label)
		c.rows[[2]int32{run, label}] = row
	}
	if text != "" {
		c.setText(metric, row, text)
	}
	switch first := &c.numbers[metric][row]; {
	case math.IsNaN(value):
	case math.IsNaN(*first):
		*first = value
	default:
		if c.repeats[metric] == nil {
			c.repeats[metric] = map[int32][]float64{}
		}
		all := c.repeats[metric][int32(row)]
		if all == nil {
			all = []float64{*first}
		}
		c.repeats[metric][int32(row)] = append(all, value)
		c.repeated++
	}
}

// setText keeps a row's texts sorted, which is the one order that a query can give them too.
func (c *collector) setText(metric string, row int, text string) {
	texts := append(c.texts[metric], make([]string, len(c.Run)-len(c.texts[metric]))...)
	if texts[row] != "" {
		all := append(strings.Split(texts[row], TextSeparator), text)
		slices.Sort(all)
		text = strings.Join(all, TextSeparator)
	}
	texts[row] = text
	c.texts[metric] = texts
}

// TextSeparator joins the texts that a run recorded under one name.
const TextSeparator = "; "

func (c *collector) averageRepeats() {
	for metric, rows := range c.repeats {
		for row, values := range rows {
			c.numbers[metric][row] = stats.Mean(values)
		}
	}
}

// addEmptyGroups gives a run that left jobs unfinished a row for each group of
// jobs that it lacks. Otherwise, dropping a whole group would hide the run.
func (c *collector) addEmptyGroups(runs []int32, unfinished []float64) {
	for _, run := range runs {
		if unfinished == nil || math.IsNaN(unfinished[run]) {
			continue
		}
		for label := range int32(len(c.labels.Values)) {
			if _, found := c.rows[[2]int32{run, label}]; !found && c.checkSize() == nil {
				c.add(run, label)
			}
		}
	}
}

// Names returns those in a scope whose number or text of a metric passes a test, in some run that meets
// a filter. A nil test passes all. If the rows cannot be read there are none, and Rows says why.
func (r *Results) Names(scope param.Scope, metric string, runs frame.Filter, test func(float64, string) bool) []string {
	rows, err := r.Rows(scope, []string{metric}, runs)
	if err != nil {
		return nil
	}
	fails := func(row int32) bool { return test != nil && !test(rows.Numbers(metric)[row], rows.Text(metric, row)) }
	return rows.Distinct(slices.DeleteFunc(rows.All(), fails), string(scope))
}
