package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/percentile"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// Measurement is one measure of one cell. NaN stands for none.
type Measurement struct {
	Value float64
	// Low and High bound the 95% interval.
	Low, High float64
	// Partial says that it leaves out runs, which lack a value or a counterpart.
	Partial bool
	// Incomparable says why its runs cannot be compared with their rivals'.
	Incomparable Obstacle
	// IsControl says that the cell is compared with itself.
	IsControl bool
	Best      bool
	// Better and Worse say that it differs significantly from the control.
	Better, Worse bool
	// Shifted says the same in either direction, and also of runs that cannot be compared.
	Shifted bool
	Pooling Pooling
}

// Pooling says how a ratio, change or gain was made of several pairs of runs.
type Pooling uint8

// The ways. The zero value is for a single pair, and for any other measure.
const (
	GeometricMean Pooling = iota + 1
	// RatioOfMeans takes its place if some value is not positive, and so has no logarithm.
	RatioOfMeans
)

func exactly(value float64) Measurement {
	if math.IsInf(value, 0) {
		value = math.NaN()
	}
	return Measurement{Value: value, Low: math.NaN(), High: math.NaN()}
}

// mapped returns the measurement under a monotonic function.
func (x Measurement) mapped(by func(float64) float64) Measurement {
	low, high := by(x.Low), by(x.High)
	x.Value = by(x.Value)
	x.Low = min(low, high)
	x.High = max(low, high)
	return x
}

// betterSign returns 1 if more is better, -1 if less is, and otherwise NaN.
func betterSign(better param.Direction) float64 {
	switch better {
	case param.Higher:
		return 1
	case param.Lower:
		return -1
	}
	return math.NaN()
}

// Better says which way a measure is better.
func (a *Analysis) Better(m spec.Measure) param.Direction {
	switch {
	case m.Show == spec.PValue || m.Statistic == spec.Deviation || m.Statistic == spec.Count:
		return ""
	case m.Show == spec.Gain || m.Show == spec.Wins:
		return param.Higher
	case m.Show == spec.Rank:
		return param.Lower
	}
	return a.Metric(m.Metric).Better
}

// Measurements returns a measure of each cell, indexed by cell.
func (a *Analysis) Measurements(m spec.Measure) []Measurement {
	if measurements, ok := a.measurements[m]; ok {
		return measurements
	}
	measurements := slices.Repeat([]Measurement{exactly(math.NaN())}, a.Groups.Len())
	switch m.Show {
	case spec.Rank:
		a.meanRanks(m.Metric, measurements)
	case spec.PValue:
		a.pValues(m.Metric, measurements)
	default:
		sign := betterSign(a.Metric(m.Metric).Better)
		for _, cell := range a.Selection.Cells {
			p := a.pairsFor(cell, m)
			measurements[cell] = a.withFlags(a.summarise(p.pairs, m, sign, m.Show != spec.Value), cell, m, p)
		}
	}
	a.measurements[m] = measurements
	a.markIncomparable(m, measurements)
	if a.Item.Kind == spec.Table {
		a.markRivals(m, measurements)
		a.markSignificant(m, measurements)
	}
	return measurements
}

// pairsFor returns the pairs behind a measure of a cell.
func (a *Analysis) pairsFor(cell int32, m spec.Measure) paired {
	switch {
	case m.Show == spec.Value:
		return a.pairWithConstant(cell, a.metrics[m.Metric], 0)
	case a.Selection.Controls[cell] == frame.None:
		return paired{}
	}
	return a.pair(cell, a.Selection.Controls[cell], a.metrics[m.Metric])
}

func (a *Analysis) withFlags(x Measurement, cell int32, m spec.Measure, p paired) Measurement {
	if p.obstacles != 0 && (m.Show == spec.Wins || m.Show == spec.PValue) {
		x = exactly(math.NaN())
	}
	x.Partial, x.Incomparable = p.partial && len(p.pairs) > 0, p.obstacles
	if m.Show != spec.Value && a.Selection.Controls[cell] != frame.None {
		x.IsControl = a.Groups.Row(a.Selection.Controls[cell]) == a.Groups.Row(cell)
	}
	return x
}

// perPair returns what a measurement is for a single pair.
func perPair(show string, sign float64) func(pair) float64 {
	switch show {
	case spec.Difference:
		return pair.difference
	case spec.Ratio:
		return pair.ratio
	case spec.Change:
		return pair.change
	case spec.Gain:
		return func(p pair) float64 { return sign * p.change() }
	case spec.Wins:
		return func(p pair) float64 { return 50 + 50*sign*float64(cmp.Compare(p.difference(), 0)) }
	}
	return pair.own
}

func (a *Analysis) summarise(pairs []pair, m spec.Measure, sign float64, comparison bool) Measurement {
	switch {
	case len(pairs) == 0:
		return exactly(math.NaN())
	case m.Show == spec.Wins:
		return exactly(a.average(pairs, perPair(m.Show, sign)).Mean)
	case m.Statistic != spec.Mean:
		return exactly(statistic(m.Statistic, a.sorted(pairs, m)))
	case m.Show == spec.Value || m.Show == spec.Difference:
		return a.mean(pairs, perPair(m.Show, sign), comparison)
	}
	x, pooling := a.ratio(pairs, perPair(m.Show, sign), comparison)
	if len(pairs) > 1 {
		x.Pooling = pooling
	}
	return x
}

// ratio pools the pairs into one, and returns a function of that.
func (a *Analysis) ratio(pairs []pair, of func(pair) float64, comparison bool) (Measurement, Pooling) {
	if !positive(pairs) {
		means := pair{ours: a.average(pairs, pair.own).Mean, theirs: a.average(pairs, pair.reference).Mean}
		return exactly(of(means)), RatioOfMeans
	}
	logs := a.mean(pairs, pair.logRatio, comparison)
	return logs.mapped(func(log float64) float64 { return of(pair{ours: math.Exp(log), theirs: 1}) }), GeometricMean
}

func (a *Analysis) mean(pairs []pair, of func(pair) float64, comparison bool) Measurement {
	return a.withInterval(a.estimate(pairs, of, comparison).Estimate)
}

func (a *Analysis) withInterval(estimate stats.Estimate) Measurement {
	x := Measurement{Value: estimate.Mean}
	x.Low, x.High = a.estimator.Interval(estimate)
	return x
}

// sorted returns the finite single values of a measure, rising.
func (a *Analysis) sorted(pairs []pair, measure spec.Measure) []float64 {
	m := a.metrics[measure.Metric]
	of, repeats := perPair(measure.Show, betterSign(m.Better)), a.Data.Repeats(m.Name)
	values := make([]float64, 0, len(pairs))
	for _, p := range pairs {
		if all := repeats[a.Groups.Rows[p.ourEntry]]; all != nil && measure.Show == spec.Value {
			for _, x := range all {
				values = append(values, x/m.divisor)
			}
		} else {
			values = append(values, of(p))
		}
	}
	values = slices.DeleteFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	slices.Sort(values)
	return values
}

func statistic(name string, sorted []float64) float64 {
	switch {
	case name == spec.Count:
		return float64(len(sorted))
	case len(sorted) == 0:
		return math.NaN()
	case name == spec.Deviation:
		return stats.Deviation(sorted)
	}
	percent, _ := percentile.Parse(name)
	return percentile.Of(sorted, percent)
}

// Distribution returns the single values behind a measure of a cell, rising.
func (a *Analysis) Distribution(cell int32, m spec.Measure) []float64 {
	return a.sorted(a.pairsFor(cell, m).pairs, m)
}

// pValues tests each cell against its control, and corrects for their number. Cells that cannot be
// compared are a family of their own, and get no p-value: their tests only tell a shift from noise.
func (a *Analysis) pValues(metric string, measurements []Measurement) {
	m := spec.Measure{Metric: metric, Show: spec.PValue}
	sign := betterSign(a.Metric(metric).Better)
	shows := func(show string) bool { return slices.Contains(a.Item.Show, show) }
	asRatio := !shows(spec.Difference) && (shows(spec.Ratio) || shows(spec.Change) || shows(spec.Gain))
	family := make([]float64, len(a.Selection.Cells))
	unlike := slices.Repeat([]float64{math.NaN()}, len(a.Selection.Cells))
	leads := make([]float64, len(a.Selection.Cells))
	for i, cell := range a.Selection.Cells {
		p := a.pairsFor(cell, m)
		estimate := a.estimate(p.pairs, contrast(p.pairs, asRatio), forComparison)
		measurements[cell] = a.withFlags(exactly(estimate.P()), cell, m, p)
		family[i], leads[i] = measurements[cell].Value, sign*estimate.Mean
		if measurements[cell].IsControl {
			family[i] = math.NaN()
		} else if p.obstacles != 0 {
			unlike[i] = estimate.P()
		}
	}
	stats.Holm(family)
	stats.Holm(unlike)
	for i, cell := range a.Selection.Cells {
		x, significant := &measurements[cell], family[i] < stats.Level
		x.Value = family[i]
		x.Better = significant && leads[i] > 0
		x.Worse = significant && leads[i] < 0
		x.Shifted = significant || unlike[i] < stats.Level
	}
}

// markSignificant copies the tests' findings to the measurements whose intervals agree.
func (a *Analysis) markSignificant(m spec.Measure, measurements []Measurement) {
	parity, compares := map[string]float64{spec.Difference: 0, spec.Ratio: 1, spec.Change: 0, spec.Gain: 0}[m.Show]
	if !compares || m.Statistic != spec.Mean {
		return
	}
	tests := a.Measurements(spec.Measure{Metric: m.Metric, Show: spec.PValue, Statistic: spec.Mean})
	sign := betterSign(a.Better(m))
	for _, cell := range a.Selection.Cells {
		lead := measurements[cell].mapped(func(x float64) float64 { return sign * (x - parity) })
		measurements[cell].Better = tests[cell].Better && lead.Low > 0
		measurements[cell].Worse = tests[cell].Worse && lead.High < 0
		x := &measurements[cell]
		x.Shifted = tests[cell].Shifted && (x.Low > parity || x.High < parity)
	}
}
