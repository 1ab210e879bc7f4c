package execute_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

// unpinned stands for a scheduler in another program, whose code is not hashed.
type unpinned struct{ *lab }

func (unpinned) Command(param.Values) []string { return []string{"python3", "mine.py"} }
func (unpinned) Reusable(param.Values) bool    { return false }
func (u unpinned) Open() model.Session         { return u }
func (unpinned) Close()                        {}

func (u unpinned) New(_ context.Context, p param.Values) model.Scheduler {
	u.started.Add(1)
	return basic.RoundRobin().New(p)
}

func TestCommandsNeedLeaveAndTheirRunsServeOnce(t *testing.T) {
	l := newLab(t, "vary: {workload.jobs: [1, 2]}")
	library, err := scenario.New([]model.SchedulerType{{Name: "outside", Program: unpinned{l}}})
	must(t, err)
	s, err := sweep.Load(l.path("sweep.yaml"), library, sweep.Options{})
	must(t, err)
	o := execute.Options{Dir: l.dir()}
	_, err = execute.Run(t.Context(), library, s, o)
	refused(t, err, "--allow-exec")

	o.AllowExec = true
	estimate, err := execute.Plan(t.Context(), library, s, o)
	if err != nil || !estimate.AtLeast || l.started.Load() > 0 {
		t.Fatalf("planning started %d runs: %+v, %v", l.started.Load(), estimate, err)
	}
	for range 2 {
		if summary, err := execute.Run(t.Context(), library, s, o); err != nil || summary.Simulated != 2 {
			t.Fatalf("%+v, %v", summary, err)
		}
	}
	_, err = execute.Merge(t.Context(), library, s, o)
	if _, ok := errors.AsType[*execute.Missing](err); !ok {
		t.Fatalf("merging took an earlier generation's runs: %v", err)
	}
	_, err = execute.RunShard(t.Context(), library, s, o, execute.Shard{Index: 1, Count: 1})
	must(t, err)
	_, err = execute.Merge(t.Context(), library, s, o)
	must(t, err)
}

// interruptAt returns a context that ends when the probe starts a run at a level.
func (l *lab) interruptAt(level int) context.Context {
	ctx, cancel := context.WithCancel(l.t.Context())
	l.onStart = func(started int) error {
		if started == level {
			cancel()
			l.onStart = nil
			return context.Canceled
		}
		return nil
	}
	return ctx
}

func TestMergeTakesOnlyTheLatestAttemptOfEachShard(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	probe := l.schedulers()[1]
	probe.SelfContained = false
	library, err := scenario.New([]model.SchedulerType{probe})
	must(t, err)
	s, err := sweep.Load(l.path("sweep.yaml"), library, sweep.Options{})
	must(t, err)
	o := execute.Options{Dir: l.dir(), Workers: 1}
	shard := func(ctx context.Context, index, count int) {
		_, err := execute.RunShard(ctx, library, s, o, execute.Shard{Index: index, Count: count})
		if !errors.Is(err, ctx.Err()) {
			t.Fatal(err)
		}
	}
	expectMissing := func(after string, want int) {
		_, err := execute.Merge(t.Context(), library, s, o)
		if missing, ok := errors.AsType[*execute.Missing](err); !ok || missing.Runs() != want {
			t.Fatalf("after %s, merging gives %v", after, err)
		}
	}
	if _, err := execute.Run(l.interruptAt(2), library, s, o); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	expectMissing("an interrupted run", 2)

	shard(t.Context(), 1, 1)
	shard(l.interruptAt(2), 0, 1)
	expectMissing("an interrupted second attempt", 1)

	shard(t.Context(), 1, 2)
	expectMissing("one shard of another division", 1)
	shard(t.Context(), 2, 2)
	_, err = execute.Merge(t.Context(), library, s, o)
	must(t, err)
}

func TestAnInterruptedFreshRunLeavesNoOldResultInUse(t *testing.T) {
	l := newLab(t, levels("1, 2"))
	l.run(2, execute.Options{})
	if _, err := l.try(l.interruptAt(2), execute.Options{Fresh: true, Workers: 1}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	library, s := l.load("sweep.yaml")
	progress, err := execute.RunShard(t.Context(), library, s, execute.Options{Dir: l.dir()}, execute.Shard{})
	if err != nil || progress.Done != 1 {
		t.Fatalf("%+v, %v", progress, err)
	}
	must(t, l.open().WriteReport(nil, nil))
	l.run(0, execute.Options{})
	if l.open().Has(results.ChecksFile) {
		t.Error("the old tables were kept, though the store has newer results")
	}
}
