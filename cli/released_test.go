package cli_test

import (
	"testing"

	"github.com/gridsweep/gridsweep/cli"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers"
)

// The first version's manual shows these names, so programs that follow it must keep compiling.
var (
	_ = func(mine model.SchedulerType) { cli.Main(append(schedulers.All(), mine)...) }

	_ func(*testing.T, model.SchedulerType, map[string]any)         = conformance.Test
	_ func(func(*model.Grid, int) int) model.Scheduler              = model.Immediate
	_ func(float64, func(*model.Grid, []int) error) model.Scheduler = model.Batch

	_ = model.SchedulerType{
		Name: "", Help: "", Wants: model.Ready, Cannot: model.ParallelJobs, Random: model.AlwaysRandom,
		Params:  []param.Param{{Key: "weight", Type: param.Float, Default: 1.0, Min: param.Bound(0), Help: ""}},
		Outputs: []param.Metric{},
		New:     func(param.Values) model.Scheduler { return nil },
	}

	_ = func(g *model.Grid) []any {
		ledger := g.Ledger()
		return []any{
			g.MI, g.Cores, g.InBytes, g.OutBytes, g.Parents, g.Children, g.User, g.Budget, g.Deadline, g.State,
			g.Resources, g.Resource, g.Up, g.Load, g.Fits, g.CanRun, g.RunTime, g.TransferTime, g.EdgeTime,
			ledger.Free, ledger.Completion, ledger.Outstanding,
			g.Send, g.Dispatch, g.Reject, g.WakeAt, g.Note, g.NoteJob, g.NoteResource, g.Stream,
		}
	}
)
