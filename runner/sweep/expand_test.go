package sweep_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// naiveAxis is an axis as a list of rows, each of which may bring further axes.
type naiveAxis struct {
	yaml string
	rows []naiveRow
}

type naiveRow struct {
	set  map[string]string
	axes []naiveAxis
}

func randomValues(r *rand.Rand, key string, count int) (values []string) {
	choices := []string{"1", "2", "3"}
	if key == "scheduler.name" {
		choices = []string{"plain", "grouping", "market"}
	}
	for range count {
		values = append(values, choices[r.IntN(len(choices))])
	}
	return values
}

// randomAxes uses each key once: alone, in a zip, or within one set of cases.
func randomAxes(r *rand.Rand, keys []string, depth int) (axes []naiveAxis) {
	for len(keys) > 0 {
		own := keys[:1+r.IntN(min(len(keys), 3))]
		keys = keys[len(own):]
		if depth < 2 && r.IntN(3) == 0 {
			axes = append(axes, randomCases(r, own, depth))
			continue
		}
		a := naiveAxis{rows: make([]naiveRow, 1+r.IntN(3))}
		var lists []string
		for _, key := range own {
			values := randomValues(r, key, len(a.rows))
			lists = append(lists, fmt.Sprintf("%s: [%s]", key, strings.Join(values, ", ")))
			for i, value := range values {
				a.rows[i].set = with(a.rows[i].set, map[string]string{key: value})
			}
		}
		a.yaml = lists[0]
		if len(lists) > 1 {
			a.yaml = fmt.Sprintf("zip%d: {zip: {%s}}", len(keys), strings.Join(lists, ", "))
		}
		axes = append(axes, a)
	}
	return axes
}

func randomCases(r *rand.Rand, keys []string, depth int) (a naiveAxis) {
	name := fmt.Sprintf("by%d_%s", depth, strings.ReplaceAll(keys[0], ".", "_"))
	var cases []string
	for _, label := range []string{"a", "b"} {
		inner := randomAxes(r, keys[:r.IntN(len(keys)+1)], depth+1)
		a.rows = append(a.rows, naiveRow{map[string]string{name: label}, inner})
		cases = append(cases, fmt.Sprintf("%s: {vary: %s}", label, yamlOf(inner)))
	}
	a.yaml = fmt.Sprintf("%s: {cases: {%s}}", name, strings.Join(cases, ", "))
	return a
}

func yamlOf(axes []naiveAxis) string {
	var parts []string
	for _, a := range axes {
		parts = append(parts, a.yaml)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func with(base, over map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	return merged
}

func product(axes []naiveAxis, set map[string]string) (all []map[string]string) {
	if len(axes) == 0 {
		return []map[string]string{set}
	}
	for _, row := range axes[0].rows {
		all = append(all, product(slices.Concat(row.axes, axes[1:]), with(set, row.set))...)
	}
	return all
}

// naiveRows takes the whole product, blanks what a run does not take, and keeps the first of equal rows.
func naiveRows(axes []naiveAxis, columns []string) string {
	var all []string
	for _, set := range product(axes, map[string]string{"scheduler.name": "plain", "workload.jobs": "100"}) {
		own := map[string]map[string]string{
			"grouping": {"scheduler.granularity": "10", "scheduler.window": "1"}, "market": {"scheduler.window": "50"},
		}[set["scheduler.name"]]
		set = with(own, set)
		cells := make([]string, len(columns))
		for i, column := range columns {
			untaken := strings.HasPrefix(column, "scheduler.") && column != "scheduler.name" && own[column] == ""
			cells[i] = set[column]
			if cells[i] == "" || untaken {
				cells[i] = "-"
			}
		}
		if row := strings.Join(cells, ","); !slices.Contains(all, row) {
			all = append(all, row)
		}
	}
	return strings.Join(all, " ")
}

func TestExpansionAgreesWithANaiveProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		keys := []string{
			"scheduler.name", "scheduler.granularity", "scheduler.window", "workload.jobs", "network.latency",
		}
		r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		axes := randomAxes(r, keys, 0)
		text := "vary: " + yamlOf(axes)
		s, err := tryLoad(text, []string{"seed=1"}) // an override excuses parameters that no run takes
		if err != nil {
			t.Fatalf("%s\n%v", text, err)
		}
		columns := slices.Concat(keys, s.CaseAxes)
		if got, want := rows(s, columns...), naiveRows(axes, columns); got != want {
			t.Fatalf("%s\n%v\ngot  %s\nwant %s", text, columns, got, want)
		}
	}
}

func TestEveryRangeIsAStretchOfTheRuns(t *testing.T) {
	s := load(t, `
replications: 3
vary:
  scheduler.granularity: [1, 2, 3]
  workload.jobs: {from: 1, to: 4}
  scheduler.name: [plain, grouping]
  workload.deviation: [0, 1]
studies: {a: , b: {vary: {c: {cases: {x: {vary: {network.latency: [1, 2]}}, y: }}}}}
exclude: [{workload.jobs: 2, scheduler.name: plain}]`)
	all := strings.Fields(rows(s, "id"))
	for from := range s.Size + 1 {
		var got []string
		for run := range s.Range(from, from+5) {
			if run.Index != from+len(got) {
				t.Fatalf("from %d: index %d after %d runs", from, run.Index, len(got))
			}
			got = append(got, run.ID.String())
		}
		if want := all[from:min(from+5, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("from %d: got %v, want %v", from, got, want)
		}
	}
}

func describe(t *testing.T, s *sweep.Sweep) string {
	t.Helper()
	text, err := json.Marshal(s.Description)
	if err != nil {
		t.Fatal(err)
	}
	return string(text) + s.Origin + rows(s, "id")
}

func BenchmarkLoadAndExpand(b *testing.B) {
	const text = `vary: {workload.jobs: {from: 1, to: 500}, network.latency: {from: 0.001, to: 0.5, step: 0.001},
  scheduler.granularity: [1, 2, 3], scheduler.name: [plain, grouping]}`
	var runs int
	for b.Loop() {
		for range load(b, text).Runs() {
			runs++
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(runs), "ns/run")
}
