package analysis

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Effect is how far a claim's subject lies from what it is compared with.
type Effect struct {
	Ours, Theirs float64
	// Difference is in the metric's unit, and Change in percent.
	Difference, Change Measurement
	// Supporting of the Pairs lie on the claimed side.
	Supporting, Pairs int
	// Positive says that all values are, so that Change means something.
	Positive bool
	// Incomparable says why some of the runs cannot be compared.
	Incomparable Obstacle
}

// Outcome is the verdict on one comparison.
type Outcome struct {
	spec.Comparison
	Metric  string
	Verdict results.Verdict
	// Doubt says why it is undecided, if the interval is not the cause.
	Doubt        string
	Incomparable Obstacle
	// P is the p-value of the test behind the verdict, or NaN.
	P float64
}

// Judgement is the verdict on a claim.
type Judgement struct {
	Verdict results.Verdict
	// Held of Total comparisons hold. Those that are not applicable do not count.
	Held, Total int
	// Outcomes lists the comparisons by metric. If there are too many, those that hold are dropped first.
	Outcomes []Outcome
	// Effects has the effect on each metric, over all comparisons.
	Effects []Effect
}

// maxOutcomes limits the comparisons of one metric that a judgement lists.
const maxOutcomes = 500

// comparisonsOf returns the comparisons that belong to some consecutive cells.
func (a *Analysis) comparisonsOf(cells []int32) []spec.Comparison {
	byOwner := func(c spec.Comparison, cell int32) int { return int(a.Selection.Owner(c) - cell) }
	from, _ := slices.BinarySearchFunc(a.Selection.Comparisons, cells[0], byOwner)
	to, _ := slices.BinarySearchFunc(a.Selection.Comparisons, cells[len(cells)-1]+1, byOwner)
	return a.Selection.Comparisons[from:to]
}

// HasComparisons reports whether any belongs to some consecutive cells. A repeat for a claim's rival alone has none.
func (a *Analysis) HasComparisons(cells []int32) bool { return len(a.comparisonsOf(cells)) > 0 }

// Subject returns the cell that the claim speaks of, in the first comparison that belongs to some consecutive cells.
func (a *Analysis) Subject(cells []int32) int32 { return a.comparisonsOf(cells)[0].Subject }

// ComparedCells returns both sides of the comparisons that Judge decides for some cells, in order.
func (a *Analysis) ComparedCells(cells []int32) []int32 {
	var sides []int32
	for _, c := range a.comparisonsOf(cells) {
		sides = append(sides, c.Subject)
		if c.Than != frame.None {
			sides = append(sides, c.Than)
		}
	}
	slices.Sort(sides)
	return slices.Compact(sides)
}

// Judge decides a claim about some metrics, for the cells that agree on the axes in each.
func (a *Analysis) Judge(cells []int32, metrics []string) Judgement {
	j := Judgement{Verdict: results.Undecided}
	for _, metric := range metrics {
		a.judgeMetric(&j, a.comparisonsOf(cells), metric)
	}
	if j.Held > 0 && j.Held == j.Total {
		j.Verdict = results.Holds
	}
	return j
}

func (a *Analysis) judgeMetric(j *Judgement, comparisons []spec.Comparison, metric string) {
	var first, laterMisses []Outcome
	all := paired{pairs: make([]pair, 0, len(comparisons))}
	for _, c := range comparisons {
		p := a.compared(c, a.metrics[metric])
		o, applies := a.decide(c, p)
		if !applies {
			continue
		}
		o.Metric = metric
		all.pairs = appendScenarios(all.pairs, p.pairs)
		all.obstacles |= p.obstacles
		j.count(o.Verdict)
		if len(first) < maxOutcomes {
			first = append(first, o)
		} else if o.Verdict != results.Holds && len(laterMisses) < maxOutcomes {
			laterMisses = append(laterMisses, o)
		}
	}
	if laterMisses != nil {
		first = slices.DeleteFunc(first, func(o Outcome) bool { return o.Verdict == results.Holds })
		first = append(first, laterMisses...)
	}
	j.Outcomes = append(j.Outcomes, first[:min(len(first), maxOutcomes)]...)
	// Scenarios are a sample only for a single comparison: with several, each scenario would count more than once.
	j.Effects = append(j.Effects, a.effect(all, len(comparisons) == 1))
}

func (j *Judgement) count(verdict results.Verdict) {
	j.Total++
	switch verdict {
	case results.Holds:
		j.Held++
	case results.Fails:
		j.Verdict = results.Fails
	}
}

// appendScenarios adds pairs, numbering their scenarios apart from the earlier ones.
func appendScenarios(all, pairs []pair) []pair {
	var scenario int32
	for i, p := range pairs {
		if i == 0 || p.scenario != pairs[i-1].scenario {
			scenario = int32(len(all))
		}
		p.scenario = scenario
		all = append(all, p)
	}
	return all
}

func (a *Analysis) compared(c spec.Comparison, m *metric) paired {
	if a.Item.Limit == nil {
		return a.pair(c.Subject, c.Than, m)
	}
	p := a.pairWithConstant(c.Subject, m, *a.Item.Limit)
	p.obstacles = a.runTraits(m, a.entries(c.Subject)).againstNumber()
	return p
}

// EffectOf returns the effect in one comparison.
func (a *Analysis) EffectOf(c spec.Comparison, metric string) Effect {
	return a.effect(a.compared(c, a.metrics[metric]), forComparison)
}

func (a *Analysis) effect(both paired, comparison bool) Effect {
	pairs := both.pairs
	e := Effect{
		Ours: a.average(pairs, pair.own).Mean, Theirs: a.average(pairs, pair.reference).Mean,
		Pairs: len(pairs), Positive: positive(pairs), Incomparable: both.obstacles,
		Difference: a.summarise(pairs, spec.Measure{Show: spec.Difference, Statistic: spec.Mean}, 0, comparison),
		Change:     a.summarise(pairs, spec.Measure{Show: spec.Change, Statistic: spec.Mean}, 0, comparison),
	}
	limits := a.limits()
	for _, p := range pairs {
		if !slices.ContainsFunc(limits, func(l limit) bool { return !l.suffices(l.lead(p)) }) {
			e.Supporting++
		}
	}
	return e
}

// A limit is what a claim's subject has to pass, on one side.
type limit struct {
	// side is the sign that the claim gives the difference, and shift the direction in which the margin moves it.
	side, shift float64
	margin      param.Tolerance
	orEqual     bool
}

// limits returns one limit, or for a claim that two things are near, one on each side.
func (a *Analysis) limits() []limit {
	switch it := a.Item; {
	case it.Near:
		return []limit{{-1, 1, it.By, true}, {1, -1, it.By, true}}
	case it.Greater:
		return []limit{{1, 1, it.By, it.OrEqual}}
	default:
		return []limit{{-1, -1, it.By, it.OrEqual}}
	}
}

// withMargin moves the reference to the value that the subject has to pass.
func (l limit) withMargin(p pair) pair {
	p.theirs += float64(l.shift * l.margin.Of(p.theirs))
	return p
}

func (l limit) lead(p pair) float64 { return l.side * l.withMargin(p).difference() }

func (l limit) suffices(lead float64) bool { return lead > 0 || (lead == 0 && l.orEqual) }

func (a *Analysis) decide(c spec.Comparison, p paired) (o Outcome, applies bool) {
	o = Outcome{Comparison: c, Verdict: results.Undecided, Incomparable: p.obstacles, P: math.NaN()}
	for _, cell := range []int32{c.Subject, c.Than} {
		if cell == frame.None {
			continue
		}
		if runs := a.RunCounts(cell); runs.NotApplicable == runs.Runs {
			return o, false
		} else if runs.Failed > 0 {
			o.Doubt = "A run failed: " + runs.Reason
		}
	}
	switch {
	case o.Doubt != "":
	case p.obstacles != 0:
		o.Doubt = p.obstacles.String()
	case len(p.pairs) == 0:
		o.Doubt = "The metric has no value here."
	default:
		o.Verdict, o.P = a.test(p.pairs)
	}
	return o, true
}

// test returns the worst verdict on any of the claim's limits.
func (a *Analysis) test(pairs []pair) (verdict results.Verdict, p float64) {
	worstLast := []results.Verdict{results.Holds, results.Undecided, results.Fails}
	for _, l := range a.limits() {
		own, ownP := a.testLimit(pairs, l)
		worse := slices.Index(worstLast, own) - slices.Index(worstLast, verdict)
		if worse > 0 || worse == 0 && ownP > p {
			verdict, p = own, ownP
		}
	}
	return verdict, p
}

func (a *Analysis) testLimit(pairs []pair, l limit) (verdict results.Verdict, p float64) {
	unanimous, tied := true, false
	for _, p := range pairs {
		lead := l.lead(p)
		unanimous = unanimous && l.suffices(lead)
		tied = tied || lead == 0
	}
	switch {
	case a.Item.Always && unanimous, tied && unanimous: // ties satisfy or_equal, but would leave a t test undecided
		return results.Holds, math.NaN()
	case a.Item.Always:
		return results.Fails, math.NaN()
	}
	of := pair.difference
	if a.Item.Limit == nil && (a.Item.By.Amount == 0 || (a.Item.By.Relative && a.Item.By.Amount < 1)) {
		of = contrast(pairs, false)
	}
	e := a.estimate(pairs, func(p pair) float64 { return l.side * of(l.withMargin(p)) }, forComparison)
	switch lead, certain := a.withInterval(e.Estimate), e.SquaredError == 0; {
	case certain && l.suffices(lead.Value), lead.Low > 0:
		return results.Holds, e.P()
	case certain, lead.High < 0:
		return results.Fails, e.P()
	}
	return results.Undecided, e.P()
}
