package source

import (
	"fmt"
	"math"
	"slices"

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

// Rows are runs, or the jobs, resources or the like of some runs.
type Rows struct {
	*frame.Frame
	// Run gives the row of the runs table that each row belongs to. It is nil for runs.
	Run []int32
	// Renamed says that some jobs share an id, and were numbered apart.
	Renamed bool

	// numbers holds metrics; load, if set, supplies those that it lacks.
	numbers map[string][]float64
	load    func(metric string) []float64
	texts   map[string][]string
	repeats map[string]map[int32][]float64
}

// Numbers returns a metric's value in each row, with NaN for none.
func (r *Rows) Numbers(metric string) []float64 {
	if r.numbers[metric] == nil && r.load != nil {
		r.numbers[metric] = r.load(metric)
	}
	if r.numbers[metric] == nil {
		r.numbers[metric] = nulls(r.Len)
	}
	return r.numbers[metric]
}

// Forget frees the memory of a metric of the runs. Numbers reads it again if it is asked to.
func (r *Rows) Forget(metric string) { delete(r.numbers, metric) }

// Repeats returns all the values of the rows that have several, since their run
// recorded one name more than once. Numbers has the mean of each row's.
func (r *Rows) Repeats(metric string) map[int32][]float64 { return r.repeats[metric] }

// Text returns a row's value of a metric that is text.
func (r *Rows) Text(metric string, row int32) string {
	if texts := r.texts[metric]; int(row) < len(texts) {
		return texts[row]
	}
	return ""
}

// RunOf returns the run that a row belongs to.
func (r *Rows) RunOf(row int32) int32 {
	if r.Run == nil {
		return row
	}
	return r.Run[row]
}

func nulls(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
