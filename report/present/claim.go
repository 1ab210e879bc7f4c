package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

func (v *view) claimCheck(b block) results.Check {
	j := v.Judge(b.cells, b.metrics())
	check := results.Check{
		Item: v.title(b), Metric: strings.Join(b.metrics(), ", "), Published: math.NaN(), Simulated: math.NaN(), Verdict: j.Verdict, Because: v.Because,
	}
	if len(j.Effects) == 1 {
		check.Simulated = j.Effects[0].Difference.Value
	}
	if v.ExpectMiss {
		check.Expected = results.Fails
	}
	if check.Because == "" && j.Verdict != results.Holds {
		check.Because = v.shortfall(j)
	}
	if v.HasCaveats() {
		check.Because = joined(check.Because, sentences(Remarks(v.Caveats(v.ComparedCells(b.cells), b.metrics()...))))
	}
	return check
}

// shortfall says why a claim does not hold, where the sweep gives no reason.
func (v *view) shortfall(j analysis.Judgement) string {
	doubt := ""
	if at := slices.IndexFunc(j.Outcomes, func(o analysis.Outcome) bool { return o.Doubt != "" }); at >= 0 {
		doubt = j.Outcomes[at].Doubt
	}
	switch {
	case j.Total == 0:
		return "None of its runs is applicable."
	case j.Total > 1:
		return strings.TrimSpace(fmt.Sprintf("It holds in %d of %s. %s", j.Held, Count(j.Total, "comparison"), doubt))
	case doubt == "" && j.Verdict == results.Undecided:
		return "The 95% interval reaches both sides."
	case doubt == "":
		metric := j.Outcomes[0].Metric
		return v.metricName(metric) + ": " + v.effect(v.EffectOf(j.Outcomes[0].Comparison, metric), metric) + "."
	}
	return doubt
}

func (v *view) claim(b block) *page.Claim {
	metrics := b.metrics()
	j := v.Judge(b.cells, metrics)
	sample := v.Sample(b.cells, metrics)
	if sample.Replications.Most > 1 && !v.Always {
		v.note("Judged on the paired 95%% interval of %s.", countRange(sample.Replications, "replication"))
	}
	v.explainSample(sample, sample.HasIntervals() && !v.Always)
	v.noteCaveats(v.ComparedCells(b.cells), metrics, true)
	if len(j.Outcomes) < j.Total {
		v.note("The table lists %d of the %s, with any that do not hold before the rest.", len(j.Outcomes), Count(j.Total, "comparison"))
	}
	var effects []string
	for i, e := range j.Effects {
		name := pick(len(metrics) > 1, v.metricName(metrics[i])+": ", "")
		if e.Unlike != 0 { // the size of an unfair lead would be quoted as a result
			effects = append(effects, capitalised(name+"not comparable. "+e.Unlike.String()))
		} else if e.Pairs > 0 {
			effects = append(effects, capitalised(name+v.effect(e, metrics[i])+"."))
		}
	}
	return &page.Claim{
		Verdict: j.Verdict, Statement: v.statement(metrics), Held: j.Held, Total: j.Total,
		Effect: strings.Join(effects, " "), ExpectedMiss: v.ExpectMiss, Because: v.Because, Breakdown: v.breakdown(j.Outcomes, metrics),
	}
}

// statement says in words what a claim tests.
func (v *view) statement(metrics []string) string {
	names := make([]string, len(metrics))
	for i, metric := range metrics {
		names[i] = lowered(v.metricName(metric))
	}
	text := "Tested as " + pick(v.Greater, "higher ", "lower ") + List(names)
	switch {
	case v.Trend != "":
		text += " after each step in " + lowered(v.axisName(v.Trend))
	case v.Limit != nil:
		text += fmt.Sprintf(" than %s for %s", param.Format(*v.Limit), v.filterPhrase(v.Subject))
	default:
		text += fmt.Sprintf(" for %s than for %s", v.filterPhrase(v.Subject), v.filterPhrase(v.Than))
	}
	if v.By.Amount > 0 {
		text += ", by more than " + pick(v.By.Relative, brief(100*v.By.Amount)+"%", brief(v.By.Amount)+v.unit(metrics[0]))
	}
	text += pick(v.OrEqual, ", or the same", "") + pick(v.Always, ", in every run", "")
	if given := v.filterPhrase(v.Where.Without(spec.StudyAxis)); given != "" {
		text += " (" + given + ")"
	}
	return text + "."
}

// unit returns a metric's unit as it follows a number.
func (v *view) unit(metric string) string { return strings.TrimRight(" "+v.Metric(metric).Unit, " ") }

// effect says how large the difference is, and how often it has the claimed sign.
func (v *view) effect(e analysis.Effect, metric string) string {
	text := shift(e.Difference, v.unit(metric))
	if e.Difference.Value == 0 {
		text = "no difference"
	} else if e.Positive {
		text = shift(e.Change, "%") + ", or " + text
	}
	if e.Pairs == 1 {
		return text
	}
	return fmt.Sprintf("%s %s; as claimed in %s%% of %s",
		pick(v.Trend != "", "per step", "on average"), text, brief(100*float64(e.Onside)/float64(e.Pairs)), Count(e.Pairs, "pair"))
}

// shift writes a signed figure in words, as in "31% lower (28 to 34)".
func shift(f analysis.Figure, unit string) string {
	text := brief(math.Abs(f.Value)) + unit + pick(f.Value < 0, " lower", " higher")
	switch low, high := math.Abs(f.Low), math.Abs(f.High); {
	case f.Low < 0 && f.High > 0:
		text += fmt.Sprintf(" (%s lower to %s higher)", brief(low), brief(high))
	case f.Low < f.High && brief(low) != brief(high):
		text += fmt.Sprintf(" (%s to %s)", brief(min(low, high)), brief(max(low, high)))
	}
	return text
}
