package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Analysis is one item laid over a folder's results. It is not safe for concurrent use.
type Analysis struct {
	Results *source.Results
	// Data has a row for each run, or for each job or other part if the item has a scope.
	Data *source.Rows
	// Selection sorts the rows into cells. Item and Groups are its own.
	Selection *spec.Selection
	Item      *spec.Item
	Groups    *frame.Groups

	metrics map[string]*metric
	// caveats is nil if no run has any, and weeks if none was resampled.
	caveats *caveatColumns
	weeks   func(run int32) (drawn, source int)
	// instances are the samples, input files and seeds that vary within a cell.
	instances    []string
	measurements map[spec.Measure][]Measurement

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
	named := slices.Concat(it.Where.Axes(), it.Placed())
	if it.Scope == param.PerTime && !slices.Contains(named, spec.ReplicationAxis) {
		// Each run divides its own makespan, so the times of replications do not line up.
		it.Where = slices.Concat(it.Where, frame.Is(spec.ReplicationAxis, "0"))
	}
	data, err := r.Rows(it.Scope, it.Metrics, it.Where.Without(it.Control.Axes()...))
	if err != nil {
		return nil, err
	}
	a := &Analysis{Results: r, Data: data, metrics: map[string]*metric{}}
	a.measurements = map[spec.Measure][]Measurement{}
	for _, name := range it.Metrics {
		a.load(r.Metric(it.Scope, name), it.Unit)
	}
	if a.Selection, err = it.Select(data.Frame); err != nil {
		return nil, cmp.Or(r.Err(), err)
	}
	a.Item = &a.Selection.Item
	a.Groups = a.Selection.Groups
	a.caveats = readCaveats(r)
	a.weeks = readWeeks(r)
	a.instances = a.instanceKeys()
	if a.Item.Shape == spec.Profile {
		a.Item.Among = a.Item.Series
	} else if a.Item.Among == nil && a.Item.Kind != spec.Claim {
		a.Item.Among = a.defaultAmong()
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

// hasValues reports whether any of the item's rows has a value of a metric.
func (a *Analysis) hasValues(metric string) bool {
	values := a.metrics[metric].values
	return slices.ContainsFunc(a.Groups.Rows, func(row int32) bool {
		return isNumber(values[row]) || a.Data.Text(metric, row) != ""
	})
}

// Divisor returns what a metric's stored values are divided by, to be in the item's unit.
func (a *Analysis) Divisor(metric string) float64 { return a.metrics[metric].divisor }

func (a *Analysis) defaultAmong() []string {
	var among []string
	for _, axis := range a.Item.Placed() {
		if a.Groups.Level(axis) == nil || slices.Contains(a.Item.Each, axis) {
			continue
		}
		isRival := ChoosesScheduling(a.Results, axis)
		if a.Item.Control != nil {
			isRival = !slices.Contains(a.Selection.Pairing, axis)
		}
		if isRival {
			among = append(among, axis)
		}
	}
	if among == nil && slices.Contains(a.Item.Show, spec.Rank) {
		return slices.Concat(a.Item.Rows, a.Item.X)
	}
	return among
}

// PeerAxes returns the axes on which rivals agree.
func (a *Analysis) PeerAxes() []string {
	return slices.DeleteFunc(a.Item.Placed(), func(axis string) bool { return slices.Contains(a.Item.Among, axis) })
}

// Peers sorts cells into sets of rivals: those that differ only on the axes in among.
func (a *Analysis) Peers(cells []int32) [][]int32 { return a.Groups.Split(cells, a.PeerAxes()) }

// AxisValue returns a cell's value on an axis, or the measure's if the axis is metric, show or statistic.
func (a *Analysis) AxisValue(axis string, cell int32, m *spec.Measure) string {
	if m != nil && m.On(axis) != "" {
		return m.On(axis)
	}
	return a.Groups.Value(axis, cell)
}

// RunCounts says what became of a cell's runs.
type RunCounts struct {
	Runs, Failed, NotApplicable int
	// Reason is that of a failed run, or else of one that is not applicable.
	Reason string
}

// RunCounts counts a cell's runs.
func (a *Analysis) RunCounts(cell int32) RunCounts {
	from, to := a.Groups.Entries(cell)
	counts := RunCounts{Runs: to - from}
	if !a.Results.HasFailures() {
		return counts
	}
	for entry := from; entry < to; entry++ {
		switch run := a.run(entry); a.Results.Status(run) {
		case results.Failed:
			counts.Failed++
			if counts.Failed == 1 {
				counts.Reason = a.Results.Reason(run)
			}
		case results.NotApplicable:
			counts.NotApplicable++
			if counts.Reason == "" {
				counts.Reason = a.Results.Reason(run)
			}
		}
	}
	return counts
}

func (a *Analysis) run(entry int) int32 { return a.Data.RunOf(a.Groups.Rows[entry]) }

// Run returns the first of a cell's runs.
func (a *Analysis) Run(cell int32) int32 { return a.Data.RunOf(a.Groups.Row(cell)) }
