package export_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/export"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// simulate runs a sweep, which may name logs/jobs.csv.
func simulate(t *testing.T, text, jobs string) *results.Folder {
	t.Helper()
	library, err := scenario.New(schedulers.All())
	must(t, err)
	files := fstest.MapFS{"s.yaml": {Data: []byte(text)}, "logs/jobs.csv": {Data: []byte(jobs)}}
	s, err := sweep.LoadFS(files, "s.yaml", library, sweep.Options{})
	must(t, err)
	summary, err := execute.Run(t.Context(), library, s, execute.Options{Dir: t.TempDir()})
	must(t, err)
	return summary.Folder
}

func write(folder *results.Folder, r export.Request) (string, export.Counts, error) {
	e, err := export.New(folder, r)
	if err != nil {
		return "", export.Counts{}, err
	}
	var text strings.Builder
	counts, err := e.Write(&text)
	return text.String(), counts, err
}

// cells returns one column of an export.
func cells(t *testing.T, folder *results.Folder, r export.Request, column string) (cells []string) {
	t.Helper()
	text, counts, err := write(folder, r)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	if counts.Rows != len(rows)-1 {
		t.Errorf("%v counted %d of %d rows", r, counts.Rows, len(rows)-1)
	}
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], column)])
	}
	return cells
}

const (
	twoJobs  = "id,mi\na,10\nb,20\n"
	fourRuns = `
record: [jobs]
set: {workload.file: logs/jobs.csv}
vary:
  who:
    cases:
      plain: {set: {scheduler.name: round-robin}}
      Plain: {set: {scheduler.name: mct}}
      short: {set: {scheduler: {name: grouping, granularity: 30, bundle: false}}}
      long: {set: {scheduler: {name: grouping, granularity: 60, bundle: true}}}
`
)

func TestWhereReadsValuesAsAReportDoes(t *testing.T) {
	folder := simulate(t, fourRuns, twoJobs)
	for where, want := range map[string]string{
		"scheduler.granularity=60":                    "long",
		"scheduler_granularity = 6e1":                 "long",
		"scheduler.granularity=1min":                  "long",
		"scheduler.granularity=":                      "plain Plain",
		"scheduler.name=GROUPING":                     "short long",
		"scheduler.name=grouping;scheduler.bundle=no": "short",
		"scheduler.name=grouping;scheduler.bundle=1":  "long",
		"who=Plain": "Plain",
		"who=LONG":  "long",
		"workload.file=jobs.csv;replication=0.0;who=long": "long",
	} {
		got := cells(t, folder, export.Request{Table: "runs", Where: strings.Split(where, ";")}, "who")
		if strings.Join(got, " ") != want {
			t.Errorf("%s chose %v, want %s", where, got, want)
		}
	}
}

func TestChosenRunsLimitTheOtherTables(t *testing.T) {
	folder := simulate(t, fourRuns, twoJobs)
	ids := cells(t, folder, export.Request{Table: "runs"}, "run_id")
	for _, c := range []struct {
		request export.Request
		want    []string
	}{
		{export.Request{Table: "jobs", Run: strings.ToUpper(ids[1][:12])}, []string{ids[1], ids[1]}},
		{export.Request{Table: "timings", Where: []string{"run_id=" + ids[0][:12]}}, ids[:1]},
		{export.Request{Table: "timings", Where: []string{"scheduler.name=grouping"}}, ids[2:]},
	} {
		if got := cells(t, folder, c.request, "run_id"); !slices.Equal(got, c.want) {
			t.Errorf("%v gave %v, want %v", c.request, got, c.want)
		}
	}
}

func TestExactValueInALaterBatchBeatsALikeOne(t *testing.T) {
	const text = `
set: {workload.jobs: 1}
vary:
  who: {cases: {a: {set: {platform.cores: 1}}, A: {set: {platform.cores: 2}}}}
  workload.mean_mi: {from: 1, to: 17000, step: 1}
`
	request := export.Request{Table: "runs", Where: []string{"who=A", "workload.mean_mi=5"}}
	if got := cells(t, simulate(t, text, ""), request, "platform_cores"); !slices.Equal(got, []string{"2"}) {
		t.Errorf("got the cores %v", got)
	}
}

func TestBadRequestSaysWhatToChange(t *testing.T) {
	folder := simulate(t, fourRuns, twoJobs)
	for want, request := range map[string]export.Request{
		"expected COLUMN=VALUE":        {Table: "runs", Where: []string{"who"}},
		"did you mean makespan?":       {Table: "runs", Where: []string{"makespam=1"}},
		"no run has who=long and seed": {Table: "runs", Where: []string{"who=long", "seed=x"}},
		"there is no table":            {Table: "run"},
		"it has no checks yet":         {Table: "checks"},
		"and there are 4":              {Evalys: true},
	} {
		if _, _, err := write(folder, request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %s", request, err, want)
		}
	}
}

func TestNoSpreadsheetFindsAFormula(t *testing.T) {
	const jobs = "id,mi\n=1+1,1\n\"a;=1\",1\n\"b\t=1\",1\n\"say \"\"c\"\"\",1\n"
	folder := simulate(t, "record: [jobs]\nset: {workload.file: logs/jobs.csv}", jobs)
	text, _, err := write(folder, export.Request{Table: "jobs"})
	must(t, err)
	for _, want := range []string{`,'=1+1,`, `,"a;=1",`, ",\"b\t=1\",", `,"say ""c""",`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}

func TestEvalysLeavesOutJobsThatNeverRan(t *testing.T) {
	const text = "record: [jobs]\nset: {workload.file: logs/jobs.csv, platform: {mips: 4, cores: 1}}"
	folder := simulate(t, text, "id,mi,cores\na,10,1\nwide,10,9\nb,6,1\n")
	got, counts, err := write(folder, export.Request{Evalys: true})
	must(t, err)
	const last = "\nb,s,0.0,1,-1.0,1,2.5,1.5,4.0,2.5,4.0,2.6666666666666665,0\n"
	if !strings.HasSuffix(got, last) || counts != (export.Counts{Rows: 2, NeverRan: 1}) {
		t.Errorf("%+v in\n%s", counts, got)
	}
}
