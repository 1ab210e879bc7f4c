package execute_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
)

// mixed has short runs and long ones, two schedulers with different parameters,
// and a study that repeats some of the other's runs.
const mixed = `
replications: 3
record: [jobs]
set:
  workload: {mean_mi: 1000, deviation: 0.5, users: 3, gap: 0.1}
  platform: {resources: 3, cores: 2}
studies:
  all:
    vary:
      workload.jobs: [5, 40, 9000]
      scheduler.name: [round-robin, probe]
      scheduler.level: [1, 2]
  again:
    set: {workload.jobs: 5}
`

const mixedRuns, mixedDistinct = 30, 27

// lab is a folder with a sweep file, and a scheduler that tests can steer.
type lab struct {
	t    testing.TB
	root string
	// started counts the probe's runs, and onStart may fail one.
	started atomic.Int64
	onStart func(level int) error
}

func newLab(t testing.TB, text string) *lab {
	l := &lab{t: t, root: t.TempDir()}
	l.write("sweep.yaml", text)
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.root, name) }
func (l *lab) dir() string             { return l.path("out/sweep") }

func (l *lab) write(name, text string) {
	l.t.Helper()
	must(l.t, os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	must(l.t, os.WriteFile(l.path(name), []byte(text), 0o666))
}

type probe struct {
	*lab
	params param.Values
	begun  bool
}

func (p *probe) Decide(g *model.Grid, events []model.Event) error {
	if level := p.params.Int("scheduler.level"); !p.begun {
		p.begun = true
		p.started.Add(1)
		time.Sleep(time.Duration(p.params.Float("scheduler.pause") * float64(time.Second)))
		g.Note("level_seen", float64(level))
		if p.onStart != nil {
			if err := p.onStart(level); err != nil {
				return err
			}
		}
	}
	for _, e := range events {
		g.NoteJob(e.Job, "parity", float64(e.Job%2))
		g.Send(e.Job, 0)
	}
	return nil
}

func (l *lab) schedulers() []model.SchedulerType {
	return []model.SchedulerType{schedulers.All()[0], {
		Name: "probe", SelfContained: true, Wants: model.Ready, Cannot: model.ParallelJobs,
		Params: []param.Param{
			{Key: "level", Type: param.Int, Default: 0},
			{Key: "pause", Type: param.Float, Default: 0},
		},
		Outputs: []param.Metric{
			{Name: "level_seen", Type: param.Int},
			{Name: "parity", Scope: param.PerJob, Type: param.Int},
		},
		New: func(p param.Values) model.Scheduler { return &probe{lab: l, params: p} },
	}}
}

func (l *lab) library() *scenario.Library {
	library, err := scenario.New(l.schedulers())
	must(l.t, err)
	return library
}

func (l *lab) load(name string) (*scenario.Library, *sweep.Sweep) {
	l.t.Helper()
	library := l.library()
	s, err := sweep.Load(l.path(name), library, sweep.Options{})
	must(l.t, err)
	must(l.t, spec.Check(s))
	return library, s
}

func (l *lab) try(ctx context.Context, o execute.Options) (execute.Summary, error) {
	library, s := l.load("sweep.yaml")
	o.Dir = l.dir()
	return execute.Run(ctx, library, s, o)
}

// run fails the test unless exactly so many runs are simulated.
func (l *lab) run(simulated int, o execute.Options) execute.Summary {
	l.t.Helper()
	summary, err := l.try(l.t.Context(), o)
	must(l.t, err)
	if summary.Simulated != simulated {
		l.t.Fatalf("simulated %d runs, want %d: %+v", summary.Simulated, simulated, summary)
	}
	return summary
}

func (l *lab) open() *results.Folder {
	l.t.Helper()
	folder, err := results.Open(l.dir())
	must(l.t, err)
	return folder
}

func (l *lab) column(name string) []any { return l.cells(results.RunsFile, "", name) }

// cells returns a table's column, for one run or for all if runID is "".
func (l *lab) cells(table string, runID any, name string) (values []any) {
	l.t.Helper()
	must(l.t, l.open().ScanRun(table, runID.(string), []string{name}, func(t *frame.Table) error {
		for row := range t.Rows {
			values = append(values, t.Column(name).Value(row))
		}
		return nil
	}))
	return values
}

func floats(values []any) (numbers []float64) {
	for _, value := range values {
		numbers = append(numbers, value.(float64))
	}
	return numbers
}

func (l *lab) stored(pattern string) []string {
	paths, _ := filepath.Glob(results.Private(l.dir(), pattern))
	return paths
}

// contents returns the files under dir that keep accepts, by relative path.
func contents(t testing.TB, dir string, keep func(path string) bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !keep(path) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

// tables returns the tables that must repeat byte for byte.
func tables(t testing.TB, dir string) map[string]string {
	t.Helper()
	return contents(t, dir, func(path string) bool {
		return strings.HasSuffix(path, ".parquet") && path != results.TimingsFile && path != results.ChecksFile &&
			!strings.HasPrefix(path, ".") && !strings.HasPrefix(path, results.LastCleanFolder)
	})
}

func sameFiles(t testing.TB, got, want map[string]string) {
	t.Helper()
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Fatalf("the files differ:\n got %v\nwant %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// reference returns the tables of a sweep run once, by one worker.
func reference(t testing.TB, text string) map[string]string {
	t.Helper()
	l := newLab(t, text)
	_, err := l.try(t.Context(), execute.Options{Workers: 1})
	must(t, err)
	return tables(t, l.dir())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t testing.TB, err error, words string) {
	t.Helper()
	if _, ok := errors.AsType[*param.InputError](err); !ok || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want an input error with %q", err, words)
	}
}
