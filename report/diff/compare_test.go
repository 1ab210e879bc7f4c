package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// simulate runs a sweep, which may name jobs.csv.
func simulate(t testing.TB, text, jobs string) *Set {
	t.Helper()
	library, err := scenario.New(schedulers.All())
	must(t, err)
	files := fstest.MapFS{"s.yaml": {Data: []byte(text)}, "jobs.csv": {Data: []byte(jobs)}}
	s, err := sweep.LoadFS(files, "s.yaml", library, sweep.Options{})
	must(t, err)
	dir := t.TempDir()
	_, err = execute.Run(t.Context(), library, s, execute.Options{Dir: dir})
	must(t, err)
	folder, err := results.Open(dir)
	must(t, err)
	set, err := ReadFolder(folder)
	must(t, err)
	return set
}

func accept(t testing.TB, s *Set, dir string) Baseline {
	t.Helper()
	must(t, s.Accept(dir))
	return Baseline{os.DirFS(dir), dir}
}

func counts(c *Comparison) string {
	return fmt.Sprintf("%d compared, %d changed, %d missing, %d new",
		c.Compared, c.Changed.Count, c.Missing.Count, c.Added.Count)
}

func TestMatching(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"vary: {workload.jobs: [1, 2], platform.cores: [1, 2]}",
			"vary: {platform.cores: [2, 1], workload.jobs: [2, 1]}", "4 compared, 0 changed, 0 missing, 0 new"},
		{"set: {workload.jobs: 2}", "vary: {workload.jobs: [1, 2]}", "1 compared, 0 changed, 0 missing, 1 new"},
		{"title: a", "vary: {scheduler.name: [grouping, round-robin]}", "1 compared, 0 changed, 0 missing, 1 new"},
		{"replications: 3\nset: {workload.deviation: 1}", "set: {workload.deviation: 1}",
			"1 compared, 0 changed, 2 missing, 0 new"},
		{"title: a", "record: [jobs]", "1 compared, 0 changed, 0 missing, 0 new"},
		{"title: a", "set: {simulator.start: 7}", "1 compared, 1 changed, 0 missing, 0 new"}, // though no metric moves
	} {
		if got := counts(Compare("s", simulate(t, c.old, ""), simulate(t, c.now, ""), nil)); got != c.want {
			t.Errorf("%q to %q: %s", c.old, c.now, got)
		}
	}
}

func TestAParameterThatARunHasOnOneSideIsOnlyNoted(t *testing.T) {
	const text = "set: {platform.mips: 5}\nvary: {workload.jobs: [1, 2]}"
	old, now := simulate(t, text, ""), simulate(t, text, "")
	speed := now.column("platform.mips")
	speed.values = frame.TextColumn(speed.name, &frame.Axis{Values: []string{"5"}, Codes: []int32{frame.None, 0}})
	if c := Compare("s", old, now, nil); !c.Passed() || fmt.Sprint(c.OnlyOld.Parameters) != "[platform.mips]" {
		t.Errorf("got %+v", c)
	}
}

func TestJobRowsCountWhenMetricsStayEqual(t *testing.T) {
	const text = "record: [jobs]\nset: {workload.file: jobs.csv, platform.cores: 1}"
	old := simulate(t, text, "id,mi\na,10\nb,10\n")
	now := simulate(t, text, "id,mi\nb,10\na,10\n")
	c := Compare("s", old, now, nil)
	if c.Changed.Count != 1 || len(c.Changed.Listed[0].Changes) != 1 ||
		c.Changed.Listed[0].Changes[0].Name != "job rows" {
		t.Errorf("got %+v", c.Changed)
	}
}

func TestABaselineKeepsEveryBit(t *testing.T) {
	dir := t.TempDir()
	for replications, file := range map[int]string{2: runsFile, 501: packedFile} {
		const rest = "\nset: {workload: {jobs: 3, deviation: 1}}\nvary: {c: {cases: {'a,\"b': , (varies): }}}"
		text := fmt.Sprint("replications: ", replications, rest)
		s := simulate(t, text, "")
		baseline := accept(t, s, dir)
		if !baseline.has(file) || baseline.has(runsFile) == baseline.has(packedFile) {
			t.Fatalf("%d replications are not in %s alone", replications, file)
		}
		if c, err := baseline.Check("s", s, nil); err != nil || !c.Passed() || c.Compared != 2*replications {
			t.Fatalf("got %+v and %v", c, err)
		}
		makespan := s.column("makespan").values.Floats()
		old := makespan[1]
		makespan[1] *= 1 + 0x1p-52
		c, err := baseline.Check("s", s, nil)
		must(t, err)
		change := Change{"makespan", formatNumber(old), formatNumber(makespan[1])}
		want := Run{Label: `c=a,"b, replication=1`, Changes: []Change{change}}
		if c.Changed.Count != 1 || fmt.Sprint(c.Changed.Listed[0]) != fmt.Sprint(want) {
			t.Errorf("got %+v, want %+v", c.Changed, want)
		}
	}
}

func TestADamagedBaselineIsAnError(t *testing.T) {
	s := simulate(t, "replications: 1001\nset: {workload: {jobs: 1, deviation: 1}}", "")
	for file, damage := range map[string]func(string) string{
		packedFile:  func(text string) string { return text[:len(text)/2] },
		meansFile:   func(text string) string { return strings.Replace(text, "1001,", "1001,1", 1) },
		columnsFile: func(text string) string { return text + "<<<<<<< HEAD\n" },
	} {
		baseline := accept(t, s, t.TempDir())
		path := filepath.Join(baseline.Path, file)
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte(damage(string(text))), 0o666))
		if _, err := baseline.Check("s", s, nil); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestOtherFilesAreNeverReplaced(t *testing.T) {
	s, dir := simulate(t, "title: a", ""), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, runsFile), []byte("mine"), 0o666))
	_, err := (&Attempt{Dir: dir}).Finish(nil)
	if s.Accept(dir) == nil || err == nil {
		t.Error("a folder with another's files was written to")
	}
}

func TestTolerances(t *testing.T) {
	metrics := []param.Metric{{Name: "cost"}, {Name: "makespan"}}
	tolerances, err := ParseTolerances([]string{"10%", "cost=2"}, metrics)
	must(t, err)
	var none *column
	for _, c := range []struct {
		metric   string
		old, now float64
		allowed  bool
	}{
		{"makespan", 100, 110, true}, {"makespan", 100, 89, false}, {"makespan", 0, 1e-9, false},
		{"cost", 100, 102, true}, {"cost", 100, 103, false}, {"cost", 1, none.number(0), false},
	} {
		if isWithin(tolerances.of(c.metric), c.old, c.now) != c.allowed {
			t.Errorf("%+v", c)
		}
	}
	for _, bad := range []string{"-1", "NaN", "cost=", "Inf", "price=1"} {
		if _, err := ParseTolerances([]string{bad}, metrics); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestFlips(t *testing.T) {
	old := []results.Check{
		{Item: "A", Verdict: "fails"}, {Item: "T", Cell: "x", Verdict: "match"}, {Item: "gone", Verdict: "holds"},
	}
	now := []results.Check{
		{Item: "T", Cell: "x", Verdict: "match"}, {Item: "A", Verdict: "holds"},
		{Item: "T", Cell: "y", Verdict: "differs"},
	}
	if got := fmt.Sprint(flips(old, now)); got != "[{A fails holds} {T: y  differs} {gone holds }]" {
		t.Error(got)
	}
}

func TestHistoryRecordsOnlyWhatMoves(t *testing.T) {
	dir := t.TempDir()
	var h *History
	for day, night := range []struct{ cores, jobs string }{
		{"[1, 2]", "runtime\n3\n4"}, {"[1, 2]", "runtime\n3\n4"}, {"[1, 2]", "runtime\n4\n4"}, {"[2]", "runtime\n4\n4"},
	} {
		s := simulate(t, "set: {workload.file: jobs.csv}\nvary: {platform.cores: "+night.cores+"}", night.jobs)
		attempt := Attempt{Dir: dir, Version: "v1", Started: time.Date(2030, 1, 1+day, 0, 0, 0, 0, time.UTC)}
		_, err := attempt.Begin()
		must(t, err)
		h, err = attempt.Finish([]Checked{{&Comparison{Name: "s"}, s}})
		must(t, err)
	}
	var got []string
	for _, m := range h.Moves {
		if m.Metric == "makespan" {
			got = append(got, fmt.Sprintf("%s %s %s>%s", m.Time[8:10], m.Result, m.Old, m.New))
		}
	}
	for _, n := range h.Nights {
		got = append(got, fmt.Sprint(n.Moved))
	}
	const want = "01 platform.cores=1 >7, 01 platform.cores=2 >4, " +
		"03 platform.cores=1 7>8, 04 platform.cores=1 8>, 0, 0, 2, 1"
	if strings.Join(got, ", ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func FuzzBaseline(f *testing.F) {
	s := simulate(f, "vary: {workload.jobs: [1, 2]}", "")
	f.Add("column,role,value\nworkload.jobs,axis,(varies)\nmakespan,metric,(varies)\n",
		"workload.jobs,makespan\n1,2\n", "item,cell,verdict\na,,holds\n")
	f.Fuzz(func(t *testing.T, columns, runs, verdicts string) {
		files := fstest.MapFS{
			columnsFile:  {Data: []byte(columns)},
			runsFile:     {Data: []byte(runs)},
			verdictsFile: {Data: []byte(verdicts)},
		}
		if c, err := (Baseline{files, "b"}).Check("s", s, nil); err == nil && c.Compared+c.Added.Count != s.runs {
			t.Errorf("runs were lost: %s", counts(c))
		}
	})
}
