package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// Figure is one measure of one cell. NaN stands for none.
type Figure struct {
	Value float64
	// Low and High bound the 95% interval.
	Low, High float64
	// Partial says that it leaves out runs, which lack a value or a counterpart.
	Partial bool
	// Unlike says why its runs cannot be compared with their rivals'.
	Unlike Obstacle
	// IsBaseline says that the cell is compared with itself.
	IsBaseline bool
	Best       bool
	// Better and Worse say that it differs significantly from the baseline.
	Better, Worse bool
}

func exactly(value float64) Figure {
	if math.IsInf(value, 0) {
		value = math.NaN()
	}
	return Figure{Value: value, Low: math.NaN(), High: math.NaN()}
}

// mapped returns the figure under a monotonic function.
func (f Figure) mapped(by func(float64) float64) Figure {
	low, high := by(f.Low), by(f.High)
	f.Value = by(f.Value)
	f.Low = min(low, high)
	f.High = max(low, high)
	return f
}

// goodness returns 1 if more is better, -1 if less is, and otherwise NaN.
func goodness(better param.Direction) float64 {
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

// Figures returns a measure of each cell, indexed by cell.
func (a *Analysis) Figures(m spec.Measure) []Figure {
	if figures, ok := a.figures[m]; ok {
		return figures
	}
	figures := slices.Repeat([]Figure{exactly(math.NaN())}, a.Groups.Len())
	switch m.Show {
	case spec.Rank:
		a.meanRanks(m.Metric, figures)
	case spec.PValue:
		a.pValues(m.Metric, figures)
	default:
		good := goodness(a.Metric(m.Metric).Better)
		for _, cell := range a.Cells {
			p := a.pairsFor(cell, m)
			figures[cell] = a.flagged(a.summarise(p.pairs, m, good, m.Show != spec.Value), cell, m, p)
		}
	}
	a.figures[m] = figures
	a.markUnlike(m, figures)
	if a.Kind == spec.Table {
		a.markRivals(m, figures)
		a.markSignificant(m, figures)
	}
	return figures
}

// pairsFor returns the pairs behind a measure of a cell.
func (a *Analysis) pairsFor(cell int32, m spec.Measure) paired {
	switch {
	case m.Show == spec.Value:
		return a.alone(cell, a.metrics[m.Metric], 0)
	case a.Baselines[cell] == frame.None:
		return paired{}
	}
	return a.pair(cell, a.Baselines[cell], a.metrics[m.Metric])
}

func (a *Analysis) flagged(f Figure, cell int32, m spec.Measure, p paired) Figure {
	if p.unlike != 0 && (m.Show == spec.Wins || m.Show == spec.PValue) {
		f = exactly(math.NaN())
	}
	f.Partial, f.Unlike = p.partial && len(p.pairs) > 0, p.unlike
	if m.Show != spec.Value && a.Baselines[cell] != frame.None {
		f.IsBaseline = a.Groups.Row(a.Baselines[cell]) == a.Groups.Row(cell)
	}
	return f
}

// perPair returns what a figure is for a single pair.
func perPair(show string, good float64) func(pair) float64 {
	switch show {
	case spec.Difference:
		return pair.difference
	case spec.Ratio:
		return pair.ratio
	case spec.Change:
		return pair.change
	case spec.Gain:
		return func(p pair) float64 { return good * p.change() }
	case spec.Wins:
		return func(p pair) float64 { return 50 + 50*good*float64(cmp.Compare(p.difference(), 0)) }
	}
	return pair.own
}

func (a *Analysis) summarise(pairs []pair, m spec.Measure, good float64, comparison bool) Figure {
	switch {
	case len(pairs) == 0:
		return exactly(math.NaN())
	case m.Show == spec.Wins:
		return exactly(a.average(pairs, perPair(m.Show, good)).Mean)
	case m.Statistic != spec.Mean:
		return exactly(statistic(m.Statistic, a.sorted(pairs, m)))
	case m.Show == spec.Value || m.Show == spec.Difference:
		return a.mean(pairs, perPair(m.Show, good), comparison)
	case !positive(pairs):
		means := pair{ours: a.average(pairs, pair.own).Mean, theirs: a.average(pairs, pair.reference).Mean}
		return exactly(perPair(m.Show, good)(means))
	}
	of := perPair(m.Show, good)
	logs := a.mean(pairs, pair.logRatio, comparison)
	return logs.mapped(func(log float64) float64 { return of(pair{ours: math.Exp(log), theirs: 1}) })
}

func (a *Analysis) mean(pairs []pair, of func(pair) float64, comparison bool) Figure {
	return a.withInterval(a.estimate(pairs, of, comparison).Estimate)
}

func (a *Analysis) withInterval(estimate stats.Estimate) Figure {
	f := Figure{Value: estimate.Mean}
	f.Low, f.High = a.estimator.Interval(estimate)
	return f
}

// sorted returns the finite single values of a measure, rising.
func (a *Analysis) sorted(pairs []pair, measure spec.Measure) []float64 {
	m := a.metrics[measure.Metric]
	of, repeats := perPair(measure.Show, goodness(m.Better)), a.Data.Repeats(m.Name)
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
		return stat.StdDev(sorted, nil)
	}
	percent, _ := spec.Percentile(name)
	return stats.Percentile(sorted, percent)
}

// Distribution returns the single values behind a measure of a cell, rising.
func (a *Analysis) Distribution(cell int32, m spec.Measure) []float64 {
	return a.sorted(a.pairsFor(cell, m).pairs, m)
}

// pValues tests each cell against its baseline, and corrects for their number.
func (a *Analysis) pValues(metric string, figures []Figure) {
	m := spec.Measure{Metric: metric, Show: spec.PValue}
	good := goodness(a.Metric(metric).Better)
	asRatio := !slices.Contains(a.Show, spec.Difference) && slices.ContainsFunc(a.Show, func(show string) bool {
		return show == spec.Ratio || show == spec.Change || show == spec.Gain
	})
	family, leads := make([]float64, len(a.Cells)), make([]float64, len(a.Cells))
	for i, cell := range a.Cells {
		p := a.pairsFor(cell, m)
		estimate := a.estimate(p.pairs, contrast(p.pairs, asRatio), forComparison)
		figures[cell] = a.flagged(exactly(estimate.P()), cell, m, p)
		family[i], leads[i] = figures[cell].Value, good*estimate.Mean
		if figures[cell].IsBaseline {
			family[i] = math.NaN()
		}
	}
	stats.Holm(family)
	for i, cell := range a.Cells {
		f, significant := &figures[cell], family[i] < stats.Level
		f.Value = family[i]
		f.Better = significant && leads[i] > 0
		f.Worse = significant && leads[i] < 0
	}
}

// markSignificant copies the tests' findings to the figures whose intervals agree.
func (a *Analysis) markSignificant(m spec.Measure, figures []Figure) {
	parity, compares := map[string]float64{spec.Difference: 0, spec.Ratio: 1, spec.Change: 0, spec.Gain: 0}[m.Show]
	if !compares || m.Statistic != spec.Mean {
		return
	}
	tests := a.Figures(spec.Measure{Metric: m.Metric, Show: spec.PValue, Statistic: spec.Mean})
	good := goodness(a.Better(m))
	for _, cell := range a.Cells {
		lead := figures[cell].mapped(func(x float64) float64 { return good * (x - parity) })
		figures[cell].Better = tests[cell].Better && lead.Low > 0
		figures[cell].Worse = tests[cell].Worse && lead.High < 0
	}
}
