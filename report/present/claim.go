package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// maxBreakdown limits the comparisons that a claim lists.
const maxBreakdown = 500

func (v *view) claimCheck(b block) results.Check {
	metric := b.measures[0].Metric
	j := v.Judge(b.cells, metric)
	check := results.Check{
		Item: v.title(b), Metric: metric, Published: math.NaN(), Simulated: j.Difference.Value, Verdict: j.Verdict, Because: v.Because,
	}
	if v.ExpectMiss {
		check.Expected = results.Fails
	}
	return check
}

func (v *view) claim(b block) *page.Claim {
	metric := b.measures[0].Metric
	j := v.Judge(b.cells, metric)
	if replications := v.Replications(b.cells); replications > 1 && !v.Always {
		v.note("Judged on the paired 95%% interval of %s.", Count(replications, "replication"))
	}
	if pooled := v.pooledNames(); pooled != nil {
		v.note("Pooled over %s.", List(pooled))
	}
	return &page.Claim{
		Verdict: page.Verdict(j.Verdict), Statement: v.statement(metric), Held: j.Held, Total: len(j.Outcomes),
		Effect: v.effect(j, metric), ExpectedMiss: v.ExpectMiss, Because: v.Because, Breakdown: v.breakdown(j.Outcomes, metric),
	}
}

func pick[T any](condition bool, ifSo, ifNot T) T {
	if condition {
		return ifSo
	}
	return ifNot
}

// statement says in words what a claim tests.
func (v *view) statement(metric string) string {
	side := pick(v.Greater, "higher", "lower")
	var text string
	switch {
	case v.Trend != "":
		text = fmt.Sprintf("%s at each step in %s", pick(v.Greater, "rises", "falls"), lowered(v.axisName(v.Trend)))
	case v.Limit != nil:
		text = fmt.Sprintf("is %s than %s for %s", side, item.Format(*v.Limit), v.filterPhrase(v.Subject))
	default:
		text = fmt.Sprintf("is %s for %s than for %s", side, v.filterPhrase(v.Subject), v.filterPhrase(v.Than))
	}
	if v.By.Amount > 0 {
		text += ", by more than " + pick(v.By.Relative, brief(100*v.By.Amount)+"%", v.amount(v.By.Amount, metric))
	}
	text += pick(v.OrEqual, ", or is the same", "") + pick(v.Always, ", in every run", "")
	if given := v.filterPhrase(v.Where.Without(item.StudyAxis)); given != "" {
		text += " (" + given + ")"
	}
	return v.metricName(metric) + " " + text + "."
}

func (v *view) amount(x float64, metric string) string {
	return strings.TrimSpace(brief(x) + " " + v.Metric(metric).Unit)
}

// effect says how large the difference is, and how often it has the claimed sign.
func (v *view) effect(j analysis.Judgement, metric string) string {
	if j.Pairs == 0 {
		return ""
	}
	describe := func(f analysis.Figure, write func(float64) string) string {
		text := write(math.Abs(f.Value)) + pick(f.Value < 0, " lower", " higher")
		if sign := math.Copysign(1, f.Value); f.Low < f.High {
			text += fmt.Sprintf(" (%s to %s)", brief(min(sign*f.Low, sign*f.High)), write(max(sign*f.Low, sign*f.High)))
		}
		return text
	}
	text := describe(j.Difference, func(x float64) string { return v.amount(x, metric) })
	if j.Difference.Value == 0 {
		text = "no difference"
	} else if j.Positive {
		text = describe(j.Change, func(x float64) string { return brief(x) + "%" }) + ", or " + text
	}
	if j.Pairs == 1 {
		return text
	}
	return fmt.Sprintf("%s%s; on the claimed side in %s%% of %s",
		text, pick(v.Trend != "", " per step", " on average"), brief(100*float64(j.Onside)/float64(j.Pairs)), Count(j.Pairs, "pair"))
}

func (v *view) breakdown(outcomes []analysis.Outcome, metric string) *page.Table {
	if len(outcomes) == 0 {
		return nil
	}
	t := new(page.Table)
	labels := v.comparisonLabels(t, outcomes)
	if len(outcomes) > maxBreakdown {
		v.note("The table lists %d of the %s, starting with any that do not hold.", maxBreakdown, Count(len(outcomes), "comparison"))
		holds := func(o analysis.Outcome) bool { return o.Verdict == results.Holds }
		misses := slices.DeleteFunc(slices.Clone(outcomes), holds)
		for _, o := range outcomes {
			if len(misses) < maxBreakdown && holds(o) {
				misses = append(misses, o)
			}
		}
		outcomes = misses[:maxBreakdown]
	}
	var means, differences, changes []analysis.Figure
	effects := make([]analysis.Effect, len(outcomes))
	for i, o := range outcomes {
		effects[i] = v.EffectOf(o.Comparison, metric)
		means = append(means, analysis.Figure{Value: effects[i].Ours}, analysis.Figure{Value: effects[i].Theirs})
		differences, changes = append(differences, effects[i].Difference), append(changes, effects[i].Change)
	}
	replicated := slices.ContainsFunc(effects, func(e analysis.Effect) bool { return e.Pairs > 1 })
	t.Columns = v.breakdownColumns(metric, replicated)
	meanPlaces, differencePlaces, changePlaces := commonDecimals(means), commonDecimals(differences), commonDecimals(changes)
	for i, e := range effects {
		cells := []page.Cell{figureCell(means[2*i], meanPlaces), figureCell(means[2*i+1], meanPlaces), figureCell(e.Difference, differencePlaces), {}}
		if e.Positive {
			cells[3] = figureCell(e.Change, changePlaces)
		}
		if replicated {
			cells = append(cells, figureCell(analysis.Figure{Value: 100 * float64(e.Onside) / float64(e.Pairs)}, 0))
		}
		o := outcomes[i]
		verdict := page.Cell{Text: o.Verdict, Verdict: page.Verdict(o.Verdict), Note: o.Doubt, State: pick(o.Unlike, page.Unlike, "")}
		t.Rows = append(t.Rows, page.Row{Labels: labels(o.Comparison), Cells: append(cells, verdict)})
	}
	return t
}

func (v *view) breakdownColumns(metric string, replicated bool) []page.Column {
	ours, theirs := v.filterPhrase(v.Subject), v.filterPhrase(v.Than)
	if v.Trend != "" {
		ours, theirs = "After", "Before"
	} else if v.Limit != nil {
		theirs = "Limit"
	}
	label := v.metricLabel(metric)
	columns := []page.Column{{Labels: []string{label, ours}}, {Labels: []string{label, theirs}}, {Labels: []string{label, "Difference"}}, {Labels: []string{"Change (%)"}}}
	if replicated {
		columns = append(columns, page.Column{Labels: []string{"As claimed (%)"}})
	}
	return append(columns, page.Column{Labels: []string{"Verdict"}, Words: true})
}

// comparisonLabels gives a table the axes on which comparisons differ, and returns what labels a row.
func (v *view) comparisonLabels(t *page.Table, outcomes []analysis.Outcome) func(item.Comparison) []string {
	var labellers []func(item.Comparison) string
	add := func(heading, axis string, cell func(item.Comparison) int32) {
		level := v.Groups.Level(axis)
		first := v.Groups.Code(level, cell(outcomes[0].Comparison))
		if slices.ContainsFunc(outcomes, func(o analysis.Outcome) bool { return v.Groups.Code(level, cell(o.Comparison)) != first }) {
			t.RowAxes = append(t.RowAxes, heading)
			labellers = append(labellers, func(c item.Comparison) string { return v.heading(axis, place{cell: cell(c)}, false) })
		}
	}
	for _, level := range v.Groups.Levels {
		if level.Axis == v.Trend {
			continue
		}
		add(v.axisLabel(level.Axis), level.Axis, func(c item.Comparison) int32 { return c.Subject })
		if !slices.Contains(v.Pairing, level.Axis) && outcomes[0].Than != frame.None {
			add("Against "+lowered(v.axisLabel(level.Axis)), level.Axis, func(c item.Comparison) int32 { return c.Than })
		}
	}
	if v.Trend != "" {
		t.RowAxes = append(t.RowAxes, v.axisLabel(v.Trend))
		labellers = append(labellers, func(c item.Comparison) string {
			return v.heading(v.Trend, place{cell: c.Than}, false) + " to " + v.heading(v.Trend, place{cell: c.Subject}, false)
		})
	}
	return func(c item.Comparison) []string {
		labels := make([]string, len(labellers))
		for i, label := range labellers {
			labels[i] = label(c)
		}
		return labels
	}
}
