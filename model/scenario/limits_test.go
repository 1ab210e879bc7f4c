package scenario_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers"
)

func TestARunPastALimitFailsByItself(t *testing.T) {
	wide := file("jobs.csv", "id,submit,runtime,cores\nsmall,0,10,1\nwide,3600,3600,64\n")
	for _, c := range []struct {
		want string
		set  settings
	}{
		{"would need about 19 GB", settings{"workload.jobs": 100_000_000}},
		{"would need about", settings{"workload.kind": "trace", "workload.jobs": 90_000_000, "workload.warm_up": 5}},
		{"would need about", settings{"workload.kind": "trace", "workload.jobs": 10_000, "workload.weeks": 100_000}},
		{"would need about", settings{"workload.kind": "etc", "workload.jobs": 200_000, "workload.machines": 1000}},
		{"would need about", settings{"workload.kind": "dag", "workload.jobs": 50, "workload.workflows": 600_000}},
		{"jobs in the system would need more memory, and the limit is 10 MB",
			settings{"workload.jobs": 100_000, "workload.gap": 0.001, "simulator.max_memory": 10e6}},
		{"would need about 2.9 GB", settings{
			"workload.jobs": 1_000_000, "workload.users": 1_000_000, "workload.gap": 1}},
		{"local jobs would need more memory", settings{
			"workload.mean_mi": 1e10, "grid.local_load": 0.5, "grid.local_run_time": 10, "simulator.max_memory": 10e6}},
		{"MB of the scheduler's own would need more memory", settings{
			"workload.kind": "dag", "workload.jobs": 5000, "platform.kind": "random", "platform.resources": 1000,
			"scheduler.name": "peft", "simulator.max_memory": 20e6}},
		{"e+09 events", settings{"grid.mean_uptime": 0.001, "grid.mean_downtime": 0.001, "workload.gap": 86400}},
		{"e+10 events", settings{"grid.local_load": 0.5, "workload.mean_mi": 1e15}},
		{"reached the limit of 11000 events", settings{
			"grid.mean_uptime": 1, "launcher.max_attempts": 1_000_000, "simulator.max_events": 1000}},
		{"job wide is starved on R0", settings{
			"workload.file": wide, "platform.cores": 64, "platform.policy": "sjf", "grid.local_load": 0.5}},
	} {
		l, v := library(t, c.set)
		if err := l.NewChecker().Check(v); err != nil {
			t.Errorf("%v stops the whole sweep: %v", c.set, err)
		}
		worker := l.NewWorker()
		_, err := worker.Run(t.Context(), v, random.Seed{}, scenario.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.set, err, c.want)
		}
		worker.Close()
	}
}

func TestTheLimitOnMemoryHasRoomForTenMillionJobs(t *testing.T) {
	for _, set := range []settings{
		{"workload.jobs": 10_000_000, "platform.resources": 10_000, "scheduler.name": "mct"},
		{"workload.jobs": 10_000_000, "workload.kind": "trace", "platform.policy": "easy"},
	} {
		l, v := library(t, set)
		if m := l.Memory(v, scenario.Options{}); m.Least > 2e9 {
			t.Errorf("%v is said to need %v bytes", set, m.Least)
		}
	}
}

// interrupted has its context end as its first decision begins.
type interrupted struct {
	model.Scheduler
	cancel   func()
	returned *bool
}

func (s interrupted) Decide(g *model.Grid, events []model.Event) error {
	s.cancel()
	err := s.Scheduler.Decide(g, events)
	*s.returned = true
	return err
}

func TestAnInterruptionStopsASchedulerInsideItsDecision(t *testing.T) {
	for _, s := range schedulers.All() {
		if s.Program != nil || s.Name == "fixed" || s.Name == "obs" { // those decide nothing at first
			continue
		}
		ctx, cancel := context.WithCancel(t.Context())
		build, returned := s.New, false
		s.New = func(p param.Values) model.Scheduler { return interrupted{build(p), cancel, &returned} }
		l, err := scenario.New([]model.SchedulerType{s})
		if err != nil {
			t.Fatal(err)
		}
		v, err := l.Values(settings{"workload.jobs": 500, "platform.resources": 8})
		if err != nil {
			t.Fatal(err)
		}
		_, err = l.NewWorker().Run(ctx, v, random.Seed{}, scenario.Options{})
		if !errors.Is(err, context.Canceled) || returned {
			t.Errorf("%s ended its decision: %v; the run's error is %v", s.Name, returned, err)
		}
	}
}

func TestNoLimitStopsARunThatWouldEnd(t *testing.T) {
	for _, set := range []settings{
		{ // the local jobs of other resources starve nobody
			"workload.file":      file("w.csv", "submit,runtime,cores\n0,1,1\n3600,10,24\n"),
			"platform.resources": 20, "platform.cores": 24,
			"platform.policy": "sjf", "grid.local_load": 0.45,
		},
		{"workload.file": file("k.csv", "id,runtime,limit,after\na,10,5,\nb,1e12,,a\n"), "grid.local_load": 0.5},
		{"workload.file": file("r.csv", "runtime,cores\n10,1\n1e12,99\n"), "grid.local_load": 0.5},
	} {
		l, v := library(t, set)
		if _, err := l.NewWorker().Run(t.Context(), v, random.Seed{}, scenario.Options{}); err != nil {
			t.Errorf("%v: %v", set, err)
		}
	}
}
