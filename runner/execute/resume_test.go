package execute_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
)

func levels(list string) string {
	return "record: [jobs]\nset: {scheduler.name: probe, workload.jobs: 9000}\n" +
		"vary: {scheduler.level: [" + list + "]}\n"
}

func TestGrownSweepRunsOnlyWhatIsNew(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	l.run(2, execute.Options{})
	l.write("sweep.yaml", levels("3, 1, 2"))
	l.run(1, execute.Options{})
	sameFiles(t, tables(t, l.dir()), reference(t, levels("3, 1, 2")))
	l.run(3, execute.Options{Fresh: true})
}

func TestRunsThatLeaveStayStoredUntilPruned(t *testing.T) {
	l := newLab(t, levels("1, 2, 3"))
	l.run(3, execute.Options{})
	l.write("out/sweep/jobs/notes.txt", "mine")
	l.write("sweep.yaml", levels("2"))
	l.run(0, execute.Options{})
	sameFiles(t, tables(t, l.dir()), reference(t, levels("2")))

	l.write("sweep.yaml", levels("1, 2"))
	l.run(0, execute.Options{Prune: true})
	if files := l.stored("jobs/*"); len(files) != 2 {
		t.Errorf("the store has %v", files)
	}
	l.write("sweep.yaml", levels("1, 2, 3"))
	l.run(1, execute.Options{})
	if _, err := os.Stat(l.path("out/sweep/jobs/notes.txt")); err != nil {
		t.Error(err)
	}
}

func TestExcludingAnotherRunChangesTheTables(t *testing.T) {
	const grid = "vary: {workload.jobs: [1, 2], platform.cores: [1, 2]}\n"
	l := newLab(t, grid)
	l.run(4, execute.Options{})
	for _, rule := range []string{"{workload.jobs: 1, platform.cores: 2}", "{workload.jobs: 2, platform.cores: 1}"} {
		l.write("sweep.yaml", grid+"exclude: ["+rule+"]")
		l.run(0, execute.Options{})
		sameFiles(t, tables(t, l.dir()), reference(t, grid+"exclude: ["+rule+"]"))
	}
}

func TestEditedInputRerunsWhatItAffects(t *testing.T) {
	l := newLab(t, "vary: {workload.file: [a.csv, b.csv]}")
	l.write("a.csv", "mi\n1000\n")
	l.write("b.csv", "mi\n2000\n")
	l.run(2, execute.Options{})
	l.write("b.csv", "mi\n3000\n")
	l.run(1, execute.Options{})
	if got := l.column("makespan"); !slices.Equal(got, []any{1.0, 3.0}) {
		t.Errorf("makespans are %v", got)
	}
}

func TestStoredRunMustHaveTheTablesAskedFor(t *testing.T) {
	l := newLab(t, "title: plain")
	l.run(1, execute.Options{})
	l.write("sweep.yaml", "record: [jobs]")
	l.run(1, execute.Options{})
	l.write("sweep.yaml", "title: plain")
	l.run(0, execute.Options{})
	if _, err := os.Stat(l.path("out/sweep/jobs")); err == nil {
		t.Error("job rows remain that the sweep no longer records")
	}
}

func TestReducedRecordGivesTheTablesOfAFreshRun(t *testing.T) {
	const studies = `
studies:
  bag: {set: {workload: {jobs: 9, users: 2, max_cores: 2}, platform.resources: 2}}
  trace: {set: {workload: {kind: trace, jobs: 9}}}`
	l := newLab(t, "record: [jobs, details, scheduler_time]"+studies)
	l.run(2, execute.Options{})
	for _, record := range []string{"record: [jobs]", "record: [details]", "title: plain"} {
		l.write("sweep.yaml", record+studies)
		l.run(0, execute.Options{})
		sameFiles(t, tables(t, l.dir()), reference(t, record+studies))
		if times := l.cells(results.TimingsFile, "", "scheduler_time"); times[0] != nil {
			t.Errorf("with %s the scheduler's time is %v", record, times[0])
		}
	}
}

func TestReportSectionSimulatesNothingAndReplacesTheReport(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	l.run(2, execute.Options{})
	writeChart := func(dir string) error { return disk.WriteFile(filepath.Join(dir, "charts/a.svg"), nil) }
	must(t, l.open().WriteReport(nil, writeChart))
	l.run(0, execute.Options{})
	if !l.open().Has(results.ChecksFile) {
		t.Error("an unchanged sweep lost its report")
	}
	l.write("sweep.yaml", levels("1, 2")+"report: [{table: Times, metric: makespan, rows: scheduler.level}]")
	l.run(0, execute.Options{})
	if _, err := os.Stat(l.path("out/sweep/charts")); err == nil || l.open().Has(results.ChecksFile) ||
		l.open().Manifest.Sweep.Report == nil {
		t.Error("the old report outlived its manifest")
	}
}

func TestFailedRunsAreRetriedAndKeepTheLastCleanResults(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	l.run(2, execute.Options{})
	clean := tables(t, l.dir())

	l.write("sweep.yaml", levels("1, 2, 3, 4"))
	l.onStart = func(level int) error {
		if level == 3 {
			panic("three")
		}
		return nil
	}
	for _, simulated := range []int{2, 1} {
		summary := l.run(simulated, execute.Options{})
		if summary.Failed != 1 || !strings.Contains(summary.Failures[0].Cause, "three") {
			t.Fatalf("%+v", summary)
		}
		sameFiles(t, tables(t, summary.LastClean), clean)
	}
	got := l.column("status")
	if !slices.Equal(got, []any{"ok", "ok", "failed", "ok"}) || l.column("makespan")[2] != nil {
		t.Errorf("statuses are %v", got)
	}

	l.onStart = nil
	l.run(1, execute.Options{})
	sameFiles(t, tables(t, l.dir()), reference(t, levels("1, 2, 3, 4")))
	if _, err := os.Stat(filepath.Join(l.dir(), results.LastCleanFolder)); err == nil {
		t.Error("the last clean results outlived the failures")
	}
}

func TestInterruptionKeepsTablesAndFinishedRuns(t *testing.T) {
	l := newLab(t, levels("1"))
	l.run(1, execute.Options{})
	before := tables(t, l.dir())
	l.write("sweep.yaml", levels("1, 2, 3, 4, 5"))
	ctx, cancel := context.WithCancel(t.Context())
	l.onStart = func(level int) error {
		if level == 4 {
			cancel()
		}
		return ctx.Err()
	}
	if _, err := l.try(ctx, execute.Options{Workers: 1}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	sameFiles(t, tables(t, l.dir()), before)
	l.onStart = nil
	l.run(2, execute.Options{})
	sameFiles(t, tables(t, l.dir()), reference(t, levels("1, 2, 3, 4, 5")))
}

func TestAnyDamagedFileIsMadeAgain(t *testing.T) {
	const text = "record: [jobs]\nvary: {workload.jobs: [3, 4, 8200]}"
	l := newLab(t, text)
	l.run(3, execute.Options{})
	want := tables(t, l.dir())
	damages := map[string]func(path string, data []byte) error{
		"flip": func(path string, data []byte) error {
			data[len(data)/2] ^= 1
			return os.WriteFile(path, data, 0o666)
		},
		"truncate": func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
		"remove":   func(path string, _ []byte) error { return os.Remove(path) },
	}
	for name, damage := range damages {
		for _, pattern := range []string{
			"*.parquet", "jobs/*", "manifest.json", ".store/*.runs", ".store/jobs/*", ".store/owner.json",
		} {
			paths, _ := filepath.Glob(filepath.Join(l.dir(), pattern))
			if len(paths) == 0 {
				t.Fatalf("no file matches %s", pattern)
			}
			for _, path := range paths {
				data, err := os.ReadFile(path)
				must(t, errors.Join(err, damage(path, data)))
			}
			if _, err := l.try(t.Context(), execute.Options{}); err != nil {
				t.Fatalf("%s %s: %v", name, pattern, err)
			}
			sameFiles(t, tables(t, l.dir()), want)
			if summary := l.run(0, execute.Options{}); summary.Damaged > 0 || l.open().Manifest.Counts.Runs != 3 {
				t.Fatalf("%s %s: damage remains", name, pattern)
			}
		}
	}
}

func TestOnlyTheSweepsOwnFolderIsUsed(t *testing.T) {
	l := newLab(t, "set: {workload.jobs: 1}")
	l.write("out/sweep/thesis.tex", "mine")
	_, err := l.try(t.Context(), execute.Options{})
	refused(t, err, "not this sweep's results")
	sameFiles(t, contents(t, l.dir(), func(string) bool { return true }), map[string]string{"thesis.tex": "mine"})

	must(t, os.RemoveAll(l.dir()))
	l.run(1, execute.Options{})
	l.write("other/sweep.yaml", "set: {workload.jobs: 2}")
	library, other := l.load("other/sweep.yaml")
	for range 2 { // with the store, and without it, as after copying the visible files
		_, err = execute.Run(t.Context(), library, other, execute.Options{Dir: l.dir()})
		refused(t, err, "another sweep, "+l.path("sweep.yaml"))
		must(t, os.RemoveAll(results.Private(l.dir(), "")))
	}
}

func TestMovedProjectResumes(t *testing.T) {
	l := newLab(t, levels("1"))
	l.run(1, execute.Options{})
	moved := &lab{t: t, root: t.TempDir()}
	must(t, os.CopyFS(moved.root, os.DirFS(l.root)))
	moved.write("sweep.yaml", levels("1, 2"))
	moved.run(1, execute.Options{})
}

func TestSecondExecutionIsRefused(t *testing.T) {
	l := newLab(t, levels("1"))
	var second error
	l.onStart = func(int) error {
		_, second = l.try(t.Context(), execute.Options{})
		return nil
	}
	l.run(1, execute.Options{})
	refused(t, second, "in use by another gridsweep process")
}
