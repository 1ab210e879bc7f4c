package execute_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/runner/execute"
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
	if estimate, err := execute.Plan(t.Context(), library, s, o); err != nil || !estimate.AtLeast || l.started.Load() > 0 {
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
