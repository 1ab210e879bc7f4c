package analysis

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// Printed is a published number beside ours.
type Printed struct {
	item.Reference
	Cells   []int32
	Measure item.Measure
	Ours    float64
	// Verdict is empty if the numbers are not compared.
	Verdict string
}

// Printed sets the item's published numbers beside ours.
func (a *Analysis) Printed() ([]Printed, error) {
	if a.Published == nil {
		return nil, nil
	}
	var all []Printed
	for _, r := range a.Published.Rows {
		cells, measure, err := a.Locate(r)
		if errors.Is(err, item.ErrNoRuns) && a.Results.Sweep.Overrides != nil {
			continue
		} else if err != nil {
			return nil, param.ErrorAt(a.Results.Sweep.File, 0, "the published number for %s: %v", Describe(r.At), err)
		}
		p := Printed{Reference: r, Cells: cells, Measure: a.Measures[measure], Verdict: results.Differs}
		p.Ours = a.Figures(p.Measure)[cells[0]].Value
		if a.Published.Beside {
			p.Verdict = ""
		} else if stats.Difference(math.Abs(p.Ours-r.Value)+math.Abs(r.Value), r.Tolerance.Of(r.Value)+math.Abs(r.Value)) <= 0 {
			p.Verdict = results.Match
		}
		all = append(all, p)
	}
	return all, nil
}

// Describe writes a filter in the sweep's own names.
func Describe(filter frame.Filter) string {
	terms := make([]string, len(filter))
	for i, term := range filter {
		terms[i] = term.Axis + "=" + strings.Join(term.Values, "|")
	}
	return strings.Join(terms, ", ")
}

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
	Verdict string
	// Doubt says why it is undecided, if the interval is not the cause.
	Doubt  string
	Unlike bool
}

// Judgement is the verdict on a claim.
type Judgement struct {
	Verdict string
	// Outcomes leaves out the comparisons that are not applicable.
	Outcomes []Outcome
	Held     int
	Effect
}

// Judge decides a claim about one metric, from its comparisons whose subject is among some cells.
func (a *Analysis) Judge(cells []int32, metric string) Judgement {
	var j Judgement
	var all []pair
	values := a.Data.Numbers(metric)
	from, _ := slices.BinarySearchFunc(a.Comparisons, cells[0], func(c item.Comparison, cell int32) int { return int(c.Subject - cell) })
	for _, c := range a.Comparisons[from:] {
		if c.Subject > cells[len(cells)-1] {
			break
		}
		p := a.compared(c, values)
		p.unlike = p.unlike && !countsJobs(metric)
		if outcome, applies := a.decide(c, p); applies {
			j.Outcomes = append(j.Outcomes, outcome)
			all = appendScenarios(all, p.pairs)
		}
	}
	counts := map[string]int{}
	for _, outcome := range j.Outcomes {
		counts[outcome.Verdict]++
	}
	j.Verdict, j.Held, j.Effect = results.Undecided, counts[results.Holds], a.effect(all)
	if counts[results.Fails] > 0 {
		j.Verdict = results.Fails
	} else if j.Held > 0 && j.Held == len(j.Outcomes) {
		j.Verdict = results.Holds
	}
	return j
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
	return a.effect(a.compared(c, a.Data.Numbers(metric)).pairs)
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
		of = contrast(pairs)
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
