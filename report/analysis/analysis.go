// Package analysis computes an item's numbers: estimates, paired comparisons,
// ranks, and the verdicts on published values and claims.
package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Analysis is one item laid over a folder's results. It is not safe for concurrent use.
type Analysis struct {
	*item.Selection
	Results *source.Results
	Data    *source.Rows

	// declared and values are by metric, in the unit that the item shows.
	declared map[string]param.Metric
	values   map[string][]float64
	// digests tell which jobs each run left unfinished; nil if all runs finished all.
	digests   []float64
	estimator stats.Estimator
	sample    []stats.Observation
	pairs     []pair
	figures   map[item.Measure][]Figure
}

// New selects an item's rows. The error wraps item.ErrNoRuns or
// source.ErrTooLarge if the item cannot be shown, though the folder is sound.
func New(r *source.Results, it item.Item) (*Analysis, error) {
	if it.Scope == param.PerTime && !slices.Contains(slices.Concat(it.Where.Axes(), it.Placed()), item.ReplicationAxis) {
		it.Where = slices.Concat(it.Where, frame.Is(item.ReplicationAxis, "0")) // each run has spans of its own
	}
	data, err := r.Rows(it.Scope, it.Metrics, it.Where.Without(it.Baseline.Axes()...))
	if err != nil {
		return nil, err
	}
	a := &Analysis{Results: r, Data: data, declared: map[string]param.Metric{}, values: map[string][]float64{}, figures: map[item.Measure][]Figure{}}
	for _, name := range it.Metrics {
		a.load(r.Metric(it.Scope, name), it.Unit)
	}
	if a.Selection, err = it.Select(data.Frame); err != nil {
		return nil, cmp.Or(r.Err(), err)
	}
	if digests := r.Runs.Numbers("unfinished_digest"); slices.ContainsFunc(digests, isNumber) {
		a.digests = digests
	}
	if a.Among == nil && a.Kind != item.Claim {
		a.Among = a.defaultAmong()
	}
	return a, r.Err()
}

func (a *Analysis) load(metric param.Metric, unit item.TimeUnit) {
	values := a.Data.Numbers(metric.Name)
	if seconds := unit.Seconds(); metric.Unit == param.Seconds && seconds != 1 {
		metric.Unit, values = string(unit), slices.Clone(values)
		for row := range values {
			values[row] /= seconds
		}
	}
	a.declared[metric.Name], a.values[metric.Name] = metric, values
}

func isNumber(x float64) bool { return !math.IsNaN(x) }

// Metric returns the declaration of one of the item's metrics.
func (a *Analysis) Metric(name string) param.Metric { return a.declared[name] }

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
	switch {
	case among != nil:
		return among
	case a.Shape == item.Profile:
		return a.Series
	case slices.Contains(a.Show, item.Rank):
		return slices.Concat(a.Rows, a.X)
	}
	return nil
}

// Contends reports whether an axis chooses or tunes the scheduling, and so
// sets rivals side by side, instead of changing the problem that they solve.
func Contends(r *source.Results, axis string) bool {
	keys := r.Sets(axis)
	return keys != nil && !slices.ContainsFunc(keys, func(key string) bool {
		return !strings.HasPrefix(key, "scheduler.") && key != "platform.policy" && key != "platform.queue_order"
	})
}

// Replications returns the most that any of some cells has.
func (a *Analysis) Replications(cells []int32) int {
	most := 1
	if len(a.Groups.Inner[len(a.Over)].Values) < 2 {
		return most
	}
	for _, cell := range cells {
		for s := range a.spans(cell) {
			most = max(most, s.to-s.from)
		}
		if a.Baselines != nil && a.Baselines[cell] != frame.None {
			first := a.spanAt(a.Groups.Entries(a.Baselines[cell]))
			most = max(most, first.to-first.from)
		}
	}
	return most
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
			if h.Failed++; h.Failed == 1 {
				h.Reason = a.Results.Reason(run)
			}
		case results.NotApplicable:
			if h.NotApplicable++; h.Reason == "" {
				h.Reason = a.Results.Reason(run)
			}
		}
	}
	return h
}

func (a *Analysis) run(entry int) int32 { return a.Data.RunOf(a.Groups.Rows[entry]) }

// Run returns the first of a cell's runs.
func (a *Analysis) Run(cell int32) int32 { return a.Data.RunOf(a.Groups.Row(cell)) }
