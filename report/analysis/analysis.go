// Package analysis computes an item's numbers: estimates, paired comparisons,
// ranks, and the verdicts on published values and claims.
package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Analysis is one item laid over a folder's results. It is not safe for concurrent use.
type Analysis struct {
	*spec.Selection
	Results *source.Results
	Data    *source.Rows

	metrics map[string]*metric
	// caveats is nil if no run has any, and weeks if none was resampled.
	caveats *caveatColumns
	weeks   func(run int32) (drawn, source int)
	// instances are the input files and seeds that vary within a cell.
	instances []string
	figures   map[spec.Measure][]Figure

	// Scratch memory.
	estimator stats.Estimator
	sample    []stats.Observation
	pairs     []pair
	seen      numberSet
}

// metric is one of the item's metrics, in the unit that the item shows.
type metric struct {
	param.Metric
	// values are by row. They are the stored ones over divisor.
	values  []float64
	divisor float64
	rule    *Rule
}

// New selects an item's rows. The error wraps spec.ErrNoRuns or
// source.ErrTooLarge if the item cannot be shown, though the folder is sound.
func New(r *source.Results, it spec.Item) (*Analysis, error) {
	if it.Scope == param.PerTime && !slices.Contains(slices.Concat(it.Where.Axes(), it.Placed()), spec.ReplicationAxis) {
		it.Where = slices.Concat(it.Where, frame.Is(spec.ReplicationAxis, "0")) // each run has spans of its own
	}
	data, err := r.Rows(it.Scope, it.Metrics, it.Where.Without(it.Baseline.Axes()...))
	if err != nil {
		return nil, err
	}
	a := &Analysis{Results: r, Data: data, metrics: map[string]*metric{}, figures: map[spec.Measure][]Figure{}}
	for _, name := range it.Metrics {
		a.load(r.Metric(it.Scope, name), it.Unit)
	}
	if a.Selection, err = it.Select(data.Frame); err != nil {
		return nil, cmp.Or(r.Err(), err)
	}
	a.caveats, a.weeks, a.instances = readCaveats(r), readWeeks(r), a.instanceKeys()
	if a.Shape == spec.Profile {
		a.Among = a.Series
	} else if a.Among == nil && a.Kind != spec.Claim {
		a.Among = a.defaultAmong()
	}
	return a, r.Err()
}

func (a *Analysis) load(declared param.Metric, unit spec.TimeUnit) {
	m := &metric{Metric: declared, values: a.Data.Numbers(declared.Name), divisor: 1,
		rule: newRule(a.Results, declared)}
	if seconds := unit.Seconds(); m.Unit == param.Seconds && seconds != 1 {
		m.Unit = string(unit)
		m.values = slices.Clone(m.values)
		m.divisor = seconds
		for row := range m.values {
			m.values[row] /= seconds
		}
	}
	a.metrics[m.Name] = m
}

func isNumber(x float64) bool { return !math.IsNaN(x) }

// Metric returns the declaration of one of the item's metrics.
func (a *Analysis) Metric(name string) param.Metric { return a.metrics[name].Metric }

// HasValues reports whether any of the item's rows has a value of a metric.
func (a *Analysis) HasValues(metric string) bool {
	values := a.metrics[metric].values
	return slices.ContainsFunc(a.Groups.Rows, func(row int32) bool {
		return isNumber(values[row]) || a.Data.Text(metric, row) != ""
	})
}

// Divisor returns what a metric's stored values are divided by, to be in the item's unit.
func (a *Analysis) Divisor(metric string) float64 { return a.metrics[metric].divisor }

func (a *Analysis) defaultAmong() []string {
	var among []string
	for _, axis := range a.Placed() {
		if a.Groups.Level(axis) == nil || slices.Contains(a.Each, axis) {
			continue
		}
		if (a.Baseline != nil && !slices.Contains(a.Pairing, axis)) || (a.Baseline == nil && Contends(a.Results, axis)) {
			among = append(among, axis)
		}
	}
	if among == nil && slices.Contains(a.Show, spec.Rank) {
		return slices.Concat(a.Rows, a.X)
	}
	return among
}

// Contends reports whether an axis chooses or tunes the scheduling, and so
// sets rivals side by side, instead of changing the problem that they solve.
func Contends(r *source.Results, axis string) bool {
	keys := r.Sets(axis)
	return keys != nil && !slices.ContainsFunc(keys, func(key string) bool {
		return !strings.HasPrefix(key, "scheduler.") && key != "platform.policy" && key != "platform.queue_order"
	})
}

// Peers sorts cells into sets of rivals: those that differ only on the Among axes.
func (a *Analysis) Peers(cells []int32) [][]int32 {
	return a.Groups.Split(cells, slices.DeleteFunc(a.Placed(), func(axis string) bool { return slices.Contains(a.Among, axis) }))
}

// Health says what became of a cell's runs.
type Health struct {
	Runs, Failed, NotApplicable int
	// Reason is that of a failed run, or else of one that is not applicable.
	Reason string
}

// Health counts a cell's runs.
func (a *Analysis) Health(cell int32) Health {
	from, to := a.Groups.Entries(cell)
	h := Health{Runs: to - from}
	if !a.Results.Troubled() {
		return h
	}
	for entry := from; entry < to; entry++ {
		switch run := a.run(entry); a.Results.Status(run) {
		case results.Failed:
			h.Failed++
			if h.Failed == 1 {
				h.Reason = a.Results.Reason(run)
			}
		case results.NotApplicable:
			h.NotApplicable++
			if h.Reason == "" {
				h.Reason = a.Results.Reason(run)
			}
		}
	}
	return h
}

func (a *Analysis) run(entry int) int32 { return a.Data.RunOf(a.Groups.Rows[entry]) }

// Run returns the first of a cell's runs.
func (a *Analysis) Run(cell int32) int32 { return a.Data.RunOf(a.Groups.Row(cell)) }
