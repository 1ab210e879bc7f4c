package source

import (
	"fmt"
	"math"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

// maxRows limits the jobs or details of one item, and so the report's memory.
const maxRows = 2_500_000

// ErrTooLarge is the error for an item that needs more rows than a report holds.
var ErrTooLarge = fmt.Errorf("it covers more than %d rows; choose fewer runs with where", maxRows)

// Rows returns the rows of a scope, with some metrics, for at least the runs that meet a filter.
func (r *Results) Rows(scope param.Scope, metrics []string, filter frame.Filter) (*Rows, error) {
	if scope == param.PerRun {
		return r.Runs, nil
	}
	runs := r.Runs.Keep(r.Runs.All(), filter.Without(string(scope)))
	c := &collector{metrics: metrics, runs: r.rowsByID(runs)}
	c.numbers = map[string][]float64{}
	c.texts = map[string][]string{}
	c.repeats = map[string]map[int32][]float64{}
	only := ""
	if len(runs) == 1 {
		only = r.RunID(runs[0])
	}
	var err error
	if scope == param.PerJob {
		c.reserveJobs(frame.Gather(r.Runs.Numbers("jobs"), runs))
		for _, name := range metrics {
			c.jobMetrics = append(c.jobMetrics, r.Metric(scope, name))
		}
		err = r.ScanRun(results.JobsFolder, only, jobColumns(c.jobMetrics), c.addJobs)
		c.Renamed = numberDuplicates(c.labels.Values)
	} else {
		c.rows = map[[2]int32]int{}
		err = r.ScanDetails(scope, only, func(t *frame.Table) error { return c.addDetails(t, scope) })
	}
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		if r.Status(run) != results.OK { // it has no rows, but its cells must be marked
			c.add(run, frame.None)
		}
	}
	if r.Manifest.Catalog.GroupsJobs(scope) {
		c.addEmptyGroups(runs, r.Recorded("unfinished_digest"))
	}
	c.averageRepeats()
	c.finish(r.Runs.Frame, string(scope))
	return &c.Rows, c.checkSize()
}

// collector gathers the rows of a scope.
type collector struct {
	Rows
	metrics []string
	// jobMetrics declares them, for the scope of jobs.
	jobMetrics []param.Metric
	runs       map[string][]int32
	// labels is the scope's axis, and positions orders its values.
	labels    frame.Axis
	positions []float64
	// listed counts each run's jobs so far.
	listed map[int32]int32
	// rows finds a row by its run and label, since details come a metric at a time.
	rows map[[2]int32]int
	// repeated counts the values that share a row with an earlier one.
	repeated int
}

func (c *collector) add(run, label int32) (row int) {
	c.Run = append(c.Run, run)
	c.labels.Codes = append(c.labels.Codes, label)
	for _, metric := range c.metrics {
		c.numbers[metric] = append(c.numbers[metric], math.NaN())
	}
	return len(c.Run) - 1
}

func (c *collector) checkSize() error {
	if len(c.Run)+c.repeated > maxRows {
		return ErrTooLarge
	}
	return nil
}

// finish gives the rows their own axis and those of their runs.
func (c *collector) finish(runs *frame.Frame, scope string) {
	labels := &frame.Axis{Values: c.labels.Values, Codes: c.labels.Codes}
	labels.Positions = make([]float64, len(labels.Values))
	for code := range labels.Positions { // jobs keep their order
		labels.Positions[code] = float64(code)
	}
	copy(labels.Positions, c.positions)
	// The frame outlives the indexes, which are large.
	c.labels = frame.Axis{}
	c.rows = nil
	c.runs = nil
	c.Frame = &frame.Frame{Len: len(c.Run), Varied: runs.Varied, Load: func(name string) *frame.Axis {
		if name == scope {
			return labels
		}
		if axis := runs.Axis(name); axis.Codes != nil {
			return &frame.Axis{Values: axis.Values, Codes: frame.Gather(axis.Codes, c.Run)}
		}
		return nil
	}}
}
