package query

import (
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/report/analysis"
)

// Package report's tests run the queries in DuckDB. These need no tool.

func queryFor(t *testing.T, item string) string {
	t.Helper()
	r := sweeptest.Run(t, `
record: [jobs]
vary:
  who: {cases: {"it's": {set: {platform.cores: 1}}, other: {set: {platform.cores: 2}}}}
  workload.jobs: [1, 2]
report: [{table: T, `+item+"}]")
	a, err := analysis.New(r, r.Items[0])
	if err != nil {
		t.Fatal(err)
	}
	return For(a, a.Selection.Cells, nil)
}

func TestAPlainTableIsOneSelect(t *testing.T) {
	const want = `SELECT workload_jobs,
  avg(makespan) AS makespan,
  quantile_disc(makespan, 0.95) AS makespan_p95
FROM 'runs.parquet'
WHERE "who" = 'it''s'
GROUP BY ALL ORDER BY ALL;`
	got := queryFor(t, `metric: makespan, statistic: [mean, p95], rows: workload.jobs, where: {who: "it's"}`)
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEachKeyOfAnItemHasItsClause(t *testing.T) {
	const both = "metric: makespan, rows: [who, workload.jobs], "
	for item, want := range map[string]string{
		both + "unit: min":                         "makespan / 60 AS makespan",
		both + "omit: {workload.jobs: 2}":          "WHERE NOT (workload_jobs = 2)",
		both + "baseline: other, show: difference": "avg(makespan - makespan_other) AS makespan_difference",
		both + "baseline: other, show: wins":       "0.5, (makespan < makespan_other)::INT)",
		both + "baseline: other, show: ratio":      "ON a.workload_jobs IS NOT DISTINCT FROM b.workload_jobs",

		"metric: makespan, rows: who, over: workload.jobs":                `"who", workload_jobs) AS makespan_weight`,
		"metric: wait, scope: job, rows: [who, workload.jobs], over: job": `starting_time - submission_time AS "wait"`,
	} {
		if got := queryFor(t, item); !strings.Contains(got, want) {
			t.Errorf("the query for %s lacks %s:\n%s", item, want, got)
		}
	}
}

func TestOnlyPlainNamesGoUnquoted(t *testing.T) {
	for name, want := range map[string]string{
		"mean_wait": "mean_wait", "makespan": "makespan", "order": `"order"`, "2_x": `"2_x"`, `a_"b`: `"a_""b"`,
	} {
		if got := identifier(name); got != want {
			t.Errorf("%s is written %s, want %s", name, got, want)
		}
	}
}
