package results_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
)

var rewrite = flag.Bool("rewrite-stored", false,
	"make testdata/stored/format1 again; never do so once that format has been released")

const stored = "testdata/stored/format1"

func copyOfStored(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "moved")
	must(t, os.CopyFS(dir, os.DirFS(stored)))
	return dir
}

func TestStoredFolderStillOpens(t *testing.T) {
	if *rewrite {
		must(t, os.RemoveAll(stored))
		gridsweep(t, "run", stored+".yaml", "--out", filepath.Dir(stored), "--no-report")
		must(t, os.RemoveAll(results.Private(stored, "")))
	}
	dir := copyOfStored(t)
	folder, err := results.Open(dir)
	must(t, err)
	runs, err := folder.Runs()
	must(t, err)
	if got := runs.Column("makespan").Floats(); folder.Manifest.Format != 1 || !slices.Equal(got, []float64{35, 20}) {
		t.Errorf("format %d has the makespans %v", folder.Manifest.Format, got)
	}
	var finishes []float64
	must(t, folder.ScanRun(results.JobsFolder, runs.Column("run_id").Text(1), nil, func(jobs *frame.Table) error {
		finishes = append(finishes, jobs.Column("finish_time").Floats()...)
		return nil
	}))
	if !slices.Equal(finishes, []float64{10, 20, 15}) {
		t.Errorf("the jobs finish at %v", finishes)
	}
	if !slices.ContainsFunc(folder.Manifest.Catalog.Jobs, func(m param.Metric) bool { return m.Name == "wait" }) {
		t.Error("the metrics of jobs, which this manifest leaves out, are not declared")
	}
	checks, err := folder.Checks()
	if err != nil || len(checks) != 1 || checks[0].Verdict != results.Holds {
		t.Errorf("the checks are %v, %v", checks, err)
	}
	if output := gridsweep(t, "report", dir); !strings.Contains(output, "1 of 1 hold") {
		t.Error(output)
	}
	gridsweep(t, "diff", stored, dir, "--out", t.TempDir())
	gridsweep(t, "export", dir, "--evalys", "--where", "platform.cores=2")
}

// testdata/released holds a sweep with the result folder and the baseline that
// the first release made of it. They are never made again.
func TestEveryCommandAcceptsWhatTheFirstReleaseWrote(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/released")))
	t.Chdir(dir)
	const same = "first: 4 runs compared, no differences"
	for _, step := range []struct{ command, want string }{
		{"export results/first", ",main,,0,ok,"},
		{"export results/first --table jobs", ",wide,"},
		{"export results/first --table details", ",resource,fast,"},
		{"export results/first --table timings", "cpu_time"},
		{"export results/first --table lost_attempts", "loss_time"},
		{"export results/first --table checks", ",holds,"},
		{"check first.yaml", same},
		{"check first.yaml --baseline results", same},
		{"run first.yaml --out today", "4 runs"},
		{"diff results today", same},
		{"report results/first", "1 of 1 hold"},
		{"diff results today", same},
		{"run first.yaml --out results", "4 runs"},
		{"diff today results", same},
	} {
		output := gridsweep(t, strings.Fields(step.command)...)
		if !strings.Contains(output, step.want) || strings.Count(output, "note:") > 1 {
			t.Errorf("%s:\n%s", step.command, output)
		}
	}
}

func TestManifestMustBeOursAndNoNewer(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"format": 1`, `"format": 2`, "have format 2"},
		{`"program": "gridsweep"`, `"program": "other"`, "not written by gridsweep"},
		{`"path": "runs.parquet"`, `"path": "../runs.parquet"`, "outside the folder"},
		{`"counts": {`, `"counts": `, "cannot be read"},
	} {
		dir := copyOfStored(t)
		path := filepath.Join(dir, results.ManifestFile)
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.new, 1)), 0o666))
		if _, err := results.Open(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.new, err)
		}
	}
}
