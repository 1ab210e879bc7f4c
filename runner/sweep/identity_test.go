package sweep_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

func TestWhatAnIDDependsOn(t *testing.T) {
	const external = "set: {scheduler: {name: external, command: x}}\n"
	files := []string{"a.csv", "1", "copy/b.CSV.gz", "1", "a.swf", "1", "other.csv", "2"}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"title: a", "set: {workload: {jobs: 1e2}}", true},
		{"set: {network.latency: 60}", "vary: {c: {cases: {x: {vary: {network.latency: [1min]}}}}}", true},
		{"title: a", "studies: {b: {record: jobs}}", true},
		{"seed: 1", "seed: 2", true},
		{"seed: 1\nset: {workload.deviation: 1}", "seed: 2\nset: {workload.deviation: 1}", false},
		{"set: {workload.jobs: 1, network.latency: 2}", "set: {workload.jobs: 2, network.latency: 1}", false},
		{"set: {platform.only: [a, b]}", "set: {platform.only: [ab]}", false},
		{"set: {workload.file: a.csv}", "set: {workload.file: copy/b.CSV.gz}", true},
		{"set: {workload.file: a.csv}", "set: {workload.file: other.csv}", false},
		{"set: {workload.file: a.csv}", "set: {workload.file: a.swf}", false},
		{external + "vary: {scheduler.files: [a.csv]}", external + "vary: {scheduler.files: [copy/b.CSV.gz]}", false},
		{external + "vary: {scheduler.params.a: [1]}", external + "vary: {scheduler.params.a: [1, 1.5]}", true},
		{external + "vary: {scheduler.params.a: [1]}", external + "vary: {scheduler.params.a: ['1']}", false},
	} {
		first := func(text string) string { return strings.Fields(rows(load(t, text, files...), "id"))[0] }
		if same := first(c.a) == first(c.b); same != c.same {
			t.Errorf("%q and %q: same ID is %v", c.a, c.b, same)
		}
	}
}

func TestGrowingASweepOrTheLibraryKeepsOldIDs(t *testing.T) {
	const common = "set: {workload.deviation: 1}\n"
	old := strings.Fields(rows(load(t, common+"replications: 2\nvary: {workload.jobs: [1, 2]}"), "id"))
	text := common + "replications: 3\nvary: {scheduler.name: [market, plain], workload.jobs: [3, 2, 1]}"
	market := &param.Condition{Key: "scheduler.name", Values: []string{"market"}}
	unrelated := param.Param{Key: "scheduler.aim", Type: param.Int, Default: int64(1), When: market}
	files := fstest.MapFS{"s.yaml": {Data: []byte(text)}}
	s, err := sweep.LoadFS(files, "s.yaml", library{[]param.Param{unrelated}}, sweep.Options{})
	if err != nil {
		t.Fatal(err)
	}
	grown := slices.Compact(slices.Sorted(strings.FieldsSeq(rows(s, "id"))))
	if len(grown) != 18 || slices.ContainsFunc(old, func(id string) bool { return !slices.Contains(grown, id) }) {
		t.Errorf("old IDs %v, new %v", old, grown)
	}
}
