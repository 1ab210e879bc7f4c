package analysis

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Effect is how far a claim's subject lies from what it is compared with.
type Effect struct {
	Ours, Theirs float64
	// Difference is in the metric's unit, and Change in percent.
	Difference, Change Figure
	// Onside of the Pairs lie on the claimed side.
	Onside, Pairs int
	// Positive says that all values are, so that Change means something.
	Positive bool
}

// Outcome is the verdict on one comparison.
type Outcome struct {
	item.Comparison
	Metric, Verdict string
	// Doubt says why it is undecided, if the interval is not the cause.
	Doubt  string
	Unlike bool
}

// Judgement is the verdict on a claim.
type Judgement struct {
	Verdict string
	// Held of Total comparisons hold. Those that are not applicable do not count.
	Held, Total int
	// Outcomes lists the comparisons by metric. Of too many it keeps first those that do not hold.
	Outcomes []Outcome
	// Effects has the effect on each metric, over all comparisons.
	Effects []Effect
}

// maxOutcomes limits the comparisons of one metric that a judgement lists.
const maxOutcomes = 500

// Judge decides a claim about some metrics, for the cells that agree on the axes in each.
func (a *Analysis) Judge(cells []int32, metrics []string) Judgement {
	bySubject := func(c item.Comparison, cell int32) int { return int(c.Subject - cell) }
	from, _ := slices.BinarySearchFunc(a.Comparisons, cells[0], bySubject)
	to, _ := slices.BinarySearchFunc(a.Comparisons, cells[len(cells)-1]+1, bySubject)
	j := Judgement{Verdict: results.Undecided}
	for _, metric := range metrics {
		a.judgeMetric(&j, a.Comparisons[from:to], metric)
	}
	if j.Held > 0 && j.Held == j.Total {
		j.Verdict = results.Holds
	}
	return j
}

func (a *Analysis) judgeMetric(j *Judgement, comparisons []item.Comparison, metric string) {
	var first, laterMisses []Outcome
	all, values := make([]pair, 0, len(comparisons)), a.values[metric]
	for _, c := range comparisons {
		p := a.compared(c, values)
		p.unlike = p.unlike && !countsJobs(metric)
		o, applies := a.decide(c, p)
		if !applies {
			continue
		}
		o.Metric, all = metric, appendScenarios(all, p.pairs)
		j.count(o.Verdict)
		if len(first) < maxOutcomes {
			first = append(first, o)
		} else if o.Verdict != results.Holds && len(laterMisses) < maxOutcomes {
			laterMisses = append(laterMisses, o)
		}
	}
	if laterMisses != nil {
		first = append(slices.DeleteFunc(first, func(o Outcome) bool { return o.Verdict == results.Holds }), laterMisses...)
	}
	j.Outcomes, j.Effects = append(j.Outcomes, first[:min(len(first), maxOutcomes)]...), append(j.Effects, a.effect(all))
}

func (j *Judgement) count(verdict string) {
	switch j.Total++; verdict {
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

func (a *Analysis) compared(c item.Comparison, values []float64) paired {
	if a.Limit != nil {
		return a.alone(c.Subject, values, *a.Limit)
	}
	return a.pair(c.Subject, c.Than, values)
}

// EffectOf returns the effect in one comparison.
func (a *Analysis) EffectOf(c item.Comparison, metric string) Effect {
	return a.effect(a.compared(c, a.values[metric]).pairs)
}

func (a *Analysis) effect(pairs []pair) Effect {
	e := Effect{
		Ours: a.estimate(pairs, pair.own).Mean, Theirs: a.estimate(pairs, pair.reference).Mean, Pairs: len(pairs), Positive: positive(pairs),
		Difference: a.summarise(pairs, item.Measure{Show: item.Difference, Statistic: item.Mean}, 0),
		Change:     a.summarise(pairs, item.Measure{Show: item.Change, Statistic: item.Mean}, 0),
	}
	for _, p := range pairs {
		if a.suffices(a.side() * a.withMargin(p).difference()) {
			e.Onside++
		}
	}
	return e
}

// side returns the sign that the claim gives the difference.
func (a *Analysis) side() float64 {
	if a.Greater {
		return 1
	}
	return -1
}

// withMargin moves the reference to the value that the subject has to pass.
func (a *Analysis) withMargin(p pair) pair {
	p.theirs += float64(a.side() * a.By.Of(p.theirs))
	return p
}

func (a *Analysis) suffices(lead float64) bool { return lead > 0 || (lead == 0 && a.OrEqual) }

func (a *Analysis) decide(c item.Comparison, p paired) (o Outcome, applies bool) {
	o = Outcome{Comparison: c, Verdict: results.Undecided, Unlike: p.unlike}
	for _, cell := range []int32{c.Subject, c.Than} {
		if cell == frame.None {
			continue
		}
		if health := a.Health(cell); health.NotApplicable == health.Runs {
			return o, false
		} else if health.Failed > 0 {
			o.Doubt = "A run failed: " + health.Reason
		}
	}
	switch {
	case o.Doubt != "":
	case p.unlike:
		o.Doubt = "The runs finished different jobs."
	case len(p.pairs) == 0:
		o.Doubt = "The metric has no value here."
	default:
		o.Verdict = a.weigh(p.pairs)
	}
	return o, true
}

func (a *Analysis) weigh(pairs []pair) string {
	unanimous := !slices.ContainsFunc(pairs, func(p pair) bool { return !a.suffices(a.side() * a.withMargin(p).difference()) })
	of := pair.difference
	if a.Limit == nil && (a.By.Amount == 0 || (a.By.Relative && a.By.Amount < 1)) {
		of = contrast(pairs, false)
	}
	lead := a.mean(pairs, func(p pair) float64 { return a.side() * of(a.withMargin(p)) })
	certain := math.IsNaN(lead.Low) || lead.Low == lead.High
	switch {
	case a.Always && !unanimous:
		return results.Fails
	case a.Always, a.OrEqual && unanimous, certain && a.suffices(lead.Value), lead.Low > 0:
		return results.Holds
	case certain, lead.High < 0:
		return results.Fails
	}
	return results.Undecided
}
