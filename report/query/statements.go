package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/percentile"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// The statistic that stands for all of a distribution's values.
const everyValue = "values"

// answerColumn names a measure's column in the answer, as in makespan, makespan_ratio or wait_p95.
func answerColumn(m spec.Measure) string {
	name := m.Metric
	for _, part := range []string{m.Show, m.Statistic} {
		if part != "" && part != spec.Value && part != spec.Mean {
			name += "_" + part
		}
	}
	return identifier(name)
}

// otherSide names the column that has a metric of a pair's other run.
func otherSide(metric string) string { return identifier(metric + "_other") }

// measures returns those that the item draws, of some shows.
func (q *query) measures(shows ...string) []spec.Measure {
	var measures []spec.Measure
	for _, m := range q.selection.Measures {
		statistics := []string{m.Statistic}
		switch q.item.Shape {
		case spec.Box:
			statistics = []string{"min", "p25", "median", "p75", "max"}
		case spec.ECDF:
			statistics = []string{everyValue}
		}
		for _, m.Statistic = range statistics {
			if slices.Contains(shows, m.Show) && q.item.Shape != spec.Profile {
				measures = append(measures, m)
			}
		}
	}
	return measures
}

// mean averages an expression, giving each scenario the same weight.
func (q *query) mean(expression, metric string) string {
	if len(q.pooled) == 0 {
		return "avg(" + expression + ")"
	}
	return fmt.Sprintf("weighted_avg(%s, %s)", expression, identifier(metric+"_weight"))
}

// weights returns the columns that mean needs, given what makes a row count.
func (q *query) weights(prefix string, extraKeys []string, counted func(metric string) string) []string {
	if len(q.pooled) == 0 {
		return nil
	}
	var columns []string
	for _, metric := range q.item.Metrics {
		window := partition(append(each(prefix+"%s", slices.Concat(q.keys, q.pooled)), extraKeys...))
		weight := identifier(metric + "_weight")
		columns = append(columns, fmt.Sprintf("1 / count(%s) OVER %s AS %s", counted(metric), window, weight))
	}
	return columns
}

func (q *query) aggregate(expression string, m spec.Measure) string {
	switch m.Statistic {
	case spec.Mean:
		return q.mean(expression, m.Metric)
	case spec.Count:
		return "count(" + expression + ")"
	case spec.Deviation:
		return "stddev_samp(" + expression + ")"
	case everyValue:
		return fmt.Sprintf("list_sort(list(%[1]s) FILTER (%[1]s IS NOT NULL))", expression)
	}
	percent, _ := percentile.Parse(m.Statistic)
	return fmt.Sprintf("quantile_disc(%s, %.10g)", expression, percent/100)
}

// aggregateLists is aggregate for a column in which each row has a list of values.
func aggregateLists(column, statistic string) string {
	values := "flatten(list(" + column + "))"
	switch statistic {
	case spec.Count:
		return "len(" + values + ")"
	case spec.Deviation:
		return "list_stddev_samp(" + values + ")"
	case everyValue:
		return "list_sort(" + values + ")"
	}
	percent, _ := percentile.Parse(statistic)
	return fmt.Sprintf("list_aggregate(%s, 'quantile_disc', %.10g)", values, percent/100)
}

func summary(keys, columns []string, from string) string {
	if len(keys) == 0 {
		return fmt.Sprintf("SELECT %s\nFROM %s", lines(columns), from)
	}
	return fmt.Sprintf("SELECT %s,\n  %s\nFROM %s\nGROUP BY ALL ORDER BY ALL", commas(keys), lines(columns), from)
}

func (q *query) values() string {
	var columns []string
	for _, m := range q.measures(spec.Value) {
		value := q.aggregate(identifier(m.Metric), m)
		if q.analysis.Data.Repeats(m.Metric) != nil && m.Statistic != spec.Mean {
			value = aggregateLists(identifier(m.Metric+"_all"), m.Statistic)
		}
		if q.analysis.Metric(m.Metric).Type == param.String {
			value = "arg_min(" + identifier(m.Metric) + ", replication)"
		}
		columns = append(columns, value+" AS "+answerColumn(m))
	}
	if columns == nil || q.item.Than != nil {
		return ""
	}
	from := q.from + where(q.filter)
	if weights := q.weights("", nil, identifier); weights != nil {
		from = q.step("weighted", "SELECT *, %s\nFROM %s", lines(weights), from)
	}
	return summary(q.keys, columns, from)
}

// pairs adds the step that has a row for each pair, with the other side's metrics
// as METRIC_other. A claim may have several other sides, which get keys of their own.
func (q *query) pairs(ours, theirs frame.Filter) (otherKeys []string) {
	runs := q.step("compared", "FROM %s%s", q.from, where(q.filter))
	columns := each("a.%s", q.keys)
	shared := slices.Concat(q.keysAmong(q.selection.Pairing), q.pooled)
	var distinct, metrics []string
	for _, level := range q.groups.Levels {
		if q.item.Than != nil && len(level.Values) > 0 && !slices.Contains(q.selection.Pairing, level.Axis) {
			distinct = append(distinct, axisColumn(level.Axis))
			otherKeys = append(otherKeys, axisColumn(level.Axis+"_other"))
			columns = append(columns, "b."+axisColumn(level.Axis)+" AS "+axisColumn(level.Axis+"_other"))
		}
	}
	for _, metric := range q.item.Metrics {
		metrics = append(metrics, identifier(metric))
		columns = append(columns, fmt.Sprintf("a.%[1]s, b.%[1]s AS %s", identifier(metric), otherSide(metric)))
		if rule := q.analysis.Rule(metric); !rule.Empty() {
			columns = append(columns, canCompare(rule)+" AS "+identifier(metric+"_comparable"))
		}
	}
	onBothSides := func(metric string) string { return fmt.Sprintf("a.%[1]s - b.%[1]s", identifier(metric)) }
	columns = append(columns, q.weights("a.", each("b.%s", distinct), onBothSides)...)
	q.step("ours", "FROM %s%s", runs, where(q.condition(ours, frame.AbsentPasses)))
	q.step("others", "SELECT DISTINCT %s, replication, seed\nFROM %s%s",
		commas(shared, distinct, metrics, q.ruleColumns()), runs, where(q.condition(theirs, frame.AbsentPasses)))
	q.step("pairs", "SELECT %s\nFROM ours a JOIN others b ON %s", lines(columns),
		all(agree(shared), sameReplication))
	return otherKeys
}

func (q *query) comparisons() string {
	measures := q.measures(spec.Difference, spec.Ratio, spec.Change, spec.Gain, spec.Wins)
	var columns, otherKeys []string
	switch {
	case q.item.Than != nil:
		otherKeys = q.pairs(q.item.Subject, q.item.Than)
		for _, metric := range q.item.Metrics {
			for _, side := range []string{identifier(metric), otherSide(metric)} {
				columns = append(columns, q.mean(side, metric)+" AS "+side)
			}
			for _, show := range []string{spec.Difference, spec.Change} {
				measures = append(measures, spec.Measure{Metric: metric, Show: show, Statistic: spec.Mean})
			}
		}
	case measures != nil:
		q.pairs(nil, q.item.Control)
	default:
		return ""
	}
	for _, m := range measures {
		columns = append(columns, q.comparison(m)+" AS "+answerColumn(m))
	}
	return summary(slices.Concat(q.keys, otherKeys), columns, "pairs")
}

// comparison gives one measure of the pairs, as analysis.Measurements does.
func (q *query) comparison(m spec.Measure) string {
	a, b := identifier(m.Metric), otherSide(m.Metric)
	better := q.analysis.Metric(m.Metric).Better
	of := func(a, b string) string {
		switch {
		case m.Show == spec.Difference:
			return a + " - " + b
		case m.Show == spec.Ratio:
			return fmt.Sprintf("%s / nullif(%s, 0)", a, b)
		case m.Show == spec.Gain && better == param.Lower:
			return fmt.Sprintf("100 * (%[2]s - %[1]s) / nullif(abs(%[2]s), 0)", a, b)
		}
		return fmt.Sprintf("100 * (%[1]s - %[2]s) / nullif(abs(%[2]s), 0)", a, b)
	}
	switch {
	case m.Show == spec.Wins && q.analysis.Rule(m.Metric).Empty():
		return "100 * " + q.mean(beats(a, b, better), m.Metric)
	case m.Show == spec.Wins:
		return fmt.Sprintf("if(bool_and(%s), 100 * %s, NULL)", identifier(m.Metric+"_comparable"),
			q.mean(beats(a, b, better), m.Metric))
	case m.Show == spec.Difference || m.Statistic != spec.Mean:
		return q.aggregate(of(a, b), m)
	}
	// Ratios have a geometric mean if all values are positive. Otherwise it is the means that are compared.
	positive := fmt.Sprintf("%s > 0 AND %s > 0", a, b)
	geometric := "exp(" + q.mean(fmt.Sprintf("if(%s, ln(%s / %s), NULL)", positive, a, b), m.Metric) + ")"
	ofRatios := strings.NewReplacer(" / nullif(1, 0)", "", " / nullif(abs(1), 0)", "").Replace(of(geometric, "1"))
	ofMeans := of(q.mean(a+" + 0 * "+b, m.Metric), q.mean(b+" + 0 * "+a, m.Metric))
	const choice = "if(bool_and(%s) FILTER (%s + %s IS NOT NULL),\n    %s,\n    %s)"
	return fmt.Sprintf(choice, positive, a, b, ofRatios, ofMeans)
}

// beats is 1 if a is better than b, 0 if it is worse, and a half for a tie.
func beats(a, b string, better param.Direction) string {
	sign := map[param.Direction]string{param.Higher: ">", param.Lower: "<"}[better]
	if sign == "" {
		return "NULL::DOUBLE"
	}
	tie := fmt.Sprintf("%[1]s = %[2]s OR abs(%[1]s - %[2]s) < %[3]g * abs(%[2]s)", a, b, stats.Noise)
	return fmt.Sprintf("if(%s, 0.5, (%s %s %s)::INT)", tie, a, sign, b)
}

// contests gives mean ranks, or a profile's factors.
func (q *query) contests() string {
	if q.item.Shape != spec.Profile && !slices.Contains(q.item.Show, spec.Rank) {
		return ""
	}
	peers := q.keysAmong(q.analysis.PeerAxes())
	scenario := slices.Concat(peers, q.pooled)
	var answers []string
	for i, metric := range q.item.Metrics {
		const (
			meansStep  = "SELECT %s, if(count(%[2]s) = count(*), avg(%[2]s), NULL) AS mean\nFROM %s GROUP BY ALL"
			rivalsStep = "SELECT *, count(DISTINCT row(%s)) OVER %s AS rival_count\n" +
				"FROM (FROM %s QUALIFY count(mean) OVER %s > 0)"
		)
		cell := commas(q.keys, q.pooled, []string{quoted(metric) + " AS metric"})
		rows := q.from + where(all(q.filter, q.shown()))
		means := q.grouped(fmt.Sprint("means", i), meansStep, cell, identifier(metric), rows)
		rival := commas(q.keys, []string{"metric"})
		rivals := q.step(fmt.Sprint("rivals", i), rivalsStep, rival, partition(peers), means, partition(q.keys))
		if rule := q.analysis.Rule(metric); !rule.Empty() {
			rivals = q.withoutIncomparable(rivals, scenario, rule)
		}
		complete := q.step(fmt.Sprint("complete", i), "FROM %s\n  QUALIFY count(mean) OVER %s = rival_count", rivals,
			partition(scenario))
		answers = append(answers, q.contestAnswer(complete, scenario, metric))
	}
	return strings.Join(answers, "\nUNION ALL BY NAME\n")
}

func (q *query) contestAnswer(complete string, scenario []string, metric string) string {
	better := q.analysis.Metric(metric).Better
	if q.item.Shape == spec.Profile {
		factor := "mean / min(mean) OVER %[1]s"
		if better == param.Higher {
			factor = "max(mean) OVER %[1]s / mean"
		}
		return fmt.Sprintf("SELECT %[2]s, "+factor+" AS factor\nFROM %[3]s QUALIFY min(mean) OVER %[1]s > 0",
			partition(scenario), commas(q.keys, q.pooled, []string{"metric"}), complete)
	}
	beaten := beats("b.mean", "a.mean", better)
	rank := fmt.Sprintf("0.5 + any_value(a.rival_count) * avg(%s) AS %s", beaten, identifier(metric+"_rank"))
	columns := commas(each("a.%s", q.keys), []string{rank})
	return fmt.Sprintf("SELECT %s\nFROM %[2]s a JOIN %[2]s b ON %s GROUP BY ALL", columns, complete, agree(scenario))
}
