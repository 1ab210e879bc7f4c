package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// whyNotHeld says why a claim does not hold, where the sweep gives no reason.
func (v *view) whyNotHeld(j analysis.Judgement) string {
	doubt := ""
	if at := slices.IndexFunc(j.Outcomes, func(o analysis.Outcome) bool { return o.Doubt != "" }); at >= 0 {
		doubt = j.Outcomes[at].Doubt
	}
	switch {
	case j.Total == 0:
		return "None of its runs is applicable."
	case j.Total > 1:
		return strings.TrimSpace(fmt.Sprintf("It holds in %d of %s. %s", j.Held, count(j.Total, "comparison"), doubt))
	case doubt == "" && j.Verdict == results.Undecided:
		return "The 95% interval reaches both sides."
	case doubt == "":
		metric := j.Outcomes[0].Metric
		effect := v.analysis.EffectOf(j.Outcomes[0].Comparison, metric)
		return v.metricName(metric) + ": " + v.effect(effect, metric) + "."
	}
	return doubt
}

func (v *view) claim(sub subset) (*page.Claim, *page.Table) {
	metrics := sub.metrics()
	j := v.analysis.Judge(sub.cells, metrics)
	sample := v.analysis.Sample(sub.cells, metrics)
	if sample.Replications.Most > 1 && !v.item.Always {
		v.note("Judged on the paired 95%% interval of %s.", countRange(sample.Replications, "replication"))
	}
	v.explainSample(sample, sample.HasIntervals() && !v.item.Always)
	v.noteCaveats(v.analysis.ComparedCells(sub.cells), metrics, true)
	if len(j.Outcomes) < j.Total {
		v.note("The table lists %d of the %s, with any that do not hold before the rest.",
			len(j.Outcomes), count(j.Total, "comparison"))
	}
	claim := &page.Claim{Statement: v.statement(metrics), Quote: v.item.Quote, Section: v.item.Section}
	if v.item.Quote == "" {
		claim.Section = ""
		claim.Whose = pick(hasQuotedClaims(v.results), "Our own check", "")
	} else {
		changed := v.results.Sweep.Covers() == sweep.Changed || v.results.Sweep.DiffersFrom != ""
		claim.Whose = "The paper's claim" + pick(changed, ", judged on a changed set-up", "")
	}
	v.addVerdicts(claim)
	return claim, v.breakdown(j.Outcomes, metrics)
}

// addVerdicts gives a claim its verdict for each repeat, and the sum of them.
func (v *view) addVerdicts(claim *page.Claim) {
	var checks []results.Check
	for _, sub := range v.repeats() {
		j := v.analysis.Judge(sub.cells, sub.metrics())
		check := v.claimCheck(sub, j)
		checks = append(checks, check)
		one := page.Verdict{Name: check.Each, Held: j.Held, Total: j.Total}
		if check.Subject != "" {
			one.Name = "Against " + one.Name
		}
		one.Effect = v.effects(j, sub.metrics())
		one.Tone, one.Outcome = outcomeOf(check)
		if _, because := v.item.Expects(v.repeatValues(sub)...); because == v.item.Because && because != "" {
			claim.Because = because
		} else {
			one.Because = because
		}
		claim.Verdicts = append(claim.Verdicts, one)
	}
	claim.Tone, claim.Outcome = overallOutcome(checks)
	if len(checks) > maxRepeats {
		claim.Verdicts = claim.Verdicts[:maxRepeats]
		v.note("The page shows the first %d of this item's %s.", maxRepeats, count(len(checks), "repeat"))
	}
}

// effects says how large the effect on each metric is.
func (v *view) effects(j analysis.Judgement, metrics []string) string {
	var effects []string
	for i, e := range j.Effects {
		name := pick(len(metrics) > 1, v.metricName(metrics[i])+": ", "")
		if e.Incomparable != 0 { // the size of an unfair lead would be quoted as a result
			effects = append(effects, words.Capitalised(name+"not comparable. "+e.Incomparable.String()))
		} else if e.Pairs > 0 {
			effects = append(effects, words.Sentence(name+v.effect(e, metrics[i])))
			if e.Positive && e.Change.Pooling == analysis.GeometricMean {
				v.note("Percentages of change come from the geometric mean of the pairs' ratios.")
			}
		}
	}
	return strings.Join(effects, " ")
}

// statement says in words what a claim tests.
func (v *view) statement(metrics []string) string {
	names := make([]string, len(metrics))
	for i, metric := range metrics {
		names[i] = lowered(v.metricName(metric))
	}
	text := "Tested as " + pick(v.item.Greater, "higher ", "lower ") + list(names)
	by := v.item.By
	margin := pick(by.Relative, brief(100*by.Amount)+"%", brief(by.Amount)+v.unit(metrics[0]))
	switch {
	case v.item.Near:
		other := "that for " + v.filterPhrase(v.item.Than)
		if v.item.Limit != nil {
			other = param.Format(*v.item.Limit)
		}
		text = fmt.Sprintf("Tested as %s for %s within %s of %s",
			list(names), v.filterPhrase(v.item.Subject), margin, other)
	case v.item.Trend != "":
		text += " after each step in " + lowered(v.axisName(v.item.Trend))
	case v.item.Limit != nil:
		text += fmt.Sprintf(" than %s for %s", param.Format(*v.item.Limit), v.filterPhrase(v.item.Subject))
	default:
		text += fmt.Sprintf(" for %s than for %s", v.filterPhrase(v.item.Subject), v.filterPhrase(v.item.Than))
	}
	if by.Amount > 0 && !v.item.Near {
		text += ", by more than " + margin
	}
	text += pick(v.item.OrEqual, ", or the same", "") + pick(v.item.Always, ", in every run", "")
	if given := v.filterPhrase(v.item.Where.Without(spec.StudyAxis)); given != "" {
		text += " (" + given + ")"
	}
	return text + "."
}

// unit returns a metric's unit as it follows a number.
func (v *view) unit(metric string) string {
	return strings.TrimRight(" "+v.analysis.Metric(metric).Unit, " ")
}

// effect says how large the difference is, and how often it has the claimed sign.
func (v *view) effect(e analysis.Effect, metric string) string {
	text := signedInWords(e.Difference, v.unit(metric))
	if e.Difference.Value == 0 {
		text = "no difference"
	} else if e.Positive {
		text = signedInWords(e.Change, "%") + ", or " + text
	}
	if e.Pairs == 1 {
		return text
	}
	lead := pick(v.item.Trend != "", "per step", "on average")
	share := brief(100 * float64(e.Supporting) / float64(e.Pairs))
	return fmt.Sprintf("%s %s; as claimed in %s%% of %s", lead, text, share, count(e.Pairs, "pair"))
}

// signedInWords writes a signed number in words, as in "31% lower (28 to 34)".
func signedInWords(x analysis.Measurement, unit string) string {
	text := brief(math.Abs(x.Value)) + unit + pick(x.Value < 0, " lower", " higher")
	switch low, high := math.Abs(x.Low), math.Abs(x.High); {
	case x.Low < 0 && x.High > 0:
		text += fmt.Sprintf(" (%s lower to %s higher)", brief(low), brief(high))
	case x.Low < x.High && brief(low) != brief(high):
		text += fmt.Sprintf(" (%s to %s)", brief(min(low, high)), brief(max(low, high)))
	}
	return text
}
