package scenario_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

type settings = map[string]any

func run(t *testing.T, set settings) *scenario.Outcome {
	t.Helper()
	outcome, err := scenario.Trial{Scheduler: basic.RoundRobin(), Set: set}.Run()
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func library(t *testing.T, set settings) (*scenario.Library, param.Values) {
	t.Helper()
	l, err := scenario.New(schedulers.All())
	if err != nil {
		t.Fatal(err)
	}
	v, err := l.Values(set)
	if err != nil {
		t.Fatal(err)
	}
	return l, v
}

func file(name, text string) *param.File { return input.Memory(name, []byte(text)) }

func TestCheckNamesFileLineAndCause(t *testing.T) {
	changes := func(rows string) settings {
		return settings{"grid.changes": file("c.csv", "time,resource,event,runtime,cores\n"+rows)}
	}
	for want, set := range map[string]settings{
		`j.csv:3: job 1: no resource is named "R9"; did you mean R0?`: {"scheduler.name": "fixed", "workload.file": file("j.csv", "mi,resource\n1,r0\n1,R9\n")},
		"j.csv:2: job 0: there is no resource 4":                      {"scheduler.name": "fixed", "workload.file": file("j.csv", "mi,resource\n1,4\n")},
		`c.csv:2: no resource is named "X"`:                           changes("1,X,fail,,\n"),
		"is not join, leave, fail or local":                           changes("1,R0,crash,,\n"),
		"c.csv:2: a local job needs a runtime":                        changes("1,R0,local,,\n"),
		"c.csv:3: R0 has 16 cores, and this row needs 17":             changes("1,R0,Fail,,\n1,R0,local,5,17\n"),
		"more run times than the limit":                               {"workload.kind": "etc", "workload.jobs": 1_000_000, "workload.machines": 1000},
		"more than the limit of 100000000 tasks":                      {"workload.kind": "dag", "workload.jobs": 1_000_000, "workload.workflows": 1000},
		"overload R0 for ever: its calendar load leaves 0.75":         {"grid.local_load": 0.8, "platform.file": file("r.csv", "mips,holiday_load\n1,0.875\n")},
		`calendar.holidays: "sonday"`:                                 {"calendar.holidays": "Sat, sonday"},
	} {
		l, v := library(t, set)
		if fault, ok := errors.AsType[*param.InputError](l.Check(v)); !ok || !strings.Contains(fault.Error(), want) {
			t.Errorf("got %v, want %q", l.Check(v), want)
		}
	}
}

func TestFaultyDeclarationsAreRefused(t *testing.T) {
	with := func(change func(s *model.SchedulerType)) model.SchedulerType {
		s := basic.RoundRobin()
		s.Name = "mine"
		change(&s)
		return s
	}
	for want, s := range map[string]model.SchedulerType{
		"taken":       basic.RoundRobin(),
		"no New":      with(func(s *model.SchedulerType) { s.New = nil }),
		"the default": with(func(s *model.SchedulerType) { s.Params = []param.Param{{Key: "k", Type: param.Int, Default: "x"}} }),
		"in grouping": with(func(s *model.SchedulerType) { s.Params = []param.Param{{Key: "slack", Type: param.Bool}} }),
		"is built in": with(func(s *model.SchedulerType) { s.Outputs = []param.Metric{{Name: "makespan"}} }),
	} {
		if _, err := scenario.New(append(schedulers.All(), s)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A worker reuses its memory, so a run must not depend on the one before, even if that failed.
func TestAWorkerRemembersNothing(t *testing.T) {
	sets := []settings{
		{"workload.kind": "trace", "workload.jobs": 300, "platform.policy": "easy"},
		{"workload.kind": "dag", "workload.edge_bytes": 1e9, "platform.kind": "tree", "scheduler.name": "heft"},
		{"workload.kind": "trace", "workload.jobs": 200, "platform.policy": "conservative", "grid.mean_uptime": 1e5},
		{"workload.in_bytes": 1e7, "workload.out_bytes": 1e7, "platform.kind": "random", "network.bandwidth": 1e8, "platform.policy": "time"},
		{"platform.kind": "random", "scheduler.name": "grouping", "grid.local_load": 0.3, "information.refresh": 5},
		{"workload.kind": "etc", "workload.jobs": 50, "scheduler.name": "min-min"},
		{"workload.mean_mi": 1e30, "platform.mips": 1e-9, "platform.policy": "gridsim-time", "workload.max_cores": 2},
	}
	l, _ := library(t, nil)
	used := l.NewWorker()
	for step := range len(sets) * len(sets) {
		v, _ := l.Values(sets[(step*step/len(sets)+step)%len(sets)])
		options := scenario.Options{Jobs: step%3 == 0}
		want, wantErr := l.NewWorker().Run(t.Context(), v, random.Seed{}, options)
		got, err := used.Run(t.Context(), v, random.Seed{}, options)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("step %d: got %v, want %v", step, err, wantErr)
		}
		for i := 0; err == nil && i < len(want.Values); i++ {
			if got.Values[i] != want.Values[i] && !math.IsNaN(want.Values[i]) {
				t.Fatalf("step %d: %s is %v, want %v", step, l.Catalog().Metrics[i].Name, got.Values[i], want.Values[i])
			}
		}
	}
}

func TestSeededOutagesAndLocalLoadHaveTheirRates(t *testing.T) {
	// Jobs that are short against the uptime each find the resource down for 1 part in 5.
	outcome := run(t, settings{
		"workload.jobs": 20_000, "workload.gap": 50, "workload.mean_mi": 1, "grid.mean_uptime": 400, "grid.mean_downtime": 100,
	})
	if wait := outcome.Value("mean_wait"); math.Abs(wait-0.2*100) > 2 {
		t.Errorf("the mean wait for a resource is %v, want about 20", wait)
	}
	// An M/M/1 queue at half load has a mean wait equal to its mean run time.
	outcome = run(t, settings{
		"workload.jobs": 20_000, "workload.gap": 50, "workload.mean_mi": 1, "platform.cores": 1, "grid.local_load": 0.5, "grid.local_run_time": 10,
	})
	if wait := outcome.Value("mean_wait"); math.Abs(wait-10) > 1 {
		t.Errorf("the mean wait behind local jobs is %v, want about 10", wait)
	}
}

func detail(t *testing.T, o *scenario.Outcome, scope param.Scope, name, metric string) float64 {
	t.Helper()
	for _, d := range o.Details {
		if d.Scope == scope && d.Name == name && d.Metric == metric {
			return d.Value
		}
	}
	t.Fatalf("no %s of %s %s", metric, scope, name)
	return 0
}

func TestOperatorsMetricsOnAHandWorkedLog(t *testing.T) {
	// On 20 cores: two full-width jobs of 500 s, then one core alone until 2000 s.
	outcome := run(t, settings{"workload.file": file("log.swf", `; MaxProcs: 20
1 0 7 500 20 -1 -1 20 600 -1 1 1 1 -1 1 -1 -1 -1
2 0 9 500 20 -1 -1 20 600 -1 1 2 1 -1 1 -1 -1 -1
3 0 -1 1000 1 -1 -1 1 2000 -1 1 2 1 -1 1 -1 -1 -1
4 0 0 -1 1 -1 -1 1 2000 -1 1 2 1 -1 1 -1 -1 -1
`)})
	for name, pair := range map[string][2]float64{
		"utilisation":   {outcome.Value("utilisation"), 0.525},
		"trimmed":       {outcome.Value("trimmed_utilisation"), 1},
		"idle ends":     {outcome.Value("idle_ends"), 1000},
		"dropped":       {outcome.Value("dropped"), 1},
		"recorded wait": {outcome.Value("mean_recorded_wait"), 8},
		"by user":       {detail(t, outcome, param.PerUser, "2", "mean_wait"), 750},
		"by size":       {detail(t, outcome, param.PerSize, "17-32", "p95_wait"), 500},
		"queue":         {detail(t, outcome, param.PerTime, "10", "queue_length"), 2},
		"late use":      {detail(t, outcome, param.PerTime, "150", "utilisation"), 0.05},
		"median":        {detail(t, outcome, param.PerQuantile, "0.5", "wait"), 500},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func FuzzChanges(f *testing.F) {
	f.Add("time,resource,event,runtime,cores\n0,R0,local,5,2\n1;0;fail\n9,r0,JOIN,,\n")
	f.Add("time,resource,event\n3,0,leave\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := scenario.Trial{Scheduler: basic.RoundRobin(), Set: settings{"workload.jobs": 20, "grid.changes": file("c.csv", text)}}.Run()
		if _, isInput := errors.AsType[*param.InputError](err); err != nil && !isInput {
			t.Fatal(err)
		}
	})
}

func TestJobsInMIAndInSecondsShareAFile(t *testing.T) {
	// At half the reference speed a run time doubles, and a limit does not.
	jobs := file("j.csv", "submit,mi,runtime,limit\n9,,1,\n0,,3,\n0,100,,\n0,,2,4\n0,,3,4\n0,100,,4\n")
	l, v := library(t, settings{"workload.file": jobs, "workload.first": 5, "platform.mips": 10, "workload.reference_mips": 20})
	for range 2 { // the second finds the file in the cache
		outcome, err := l.NewWorker().Run(t.Context(), v, random.Seed{}, scenario.Options{})
		if err != nil {
			t.Fatal(err)
		}
		const want = "[6 10 4 4 4] [finished finished finished killed killed]"
		if got := fmt.Sprintf("%v %v", outcome.Schedule.End, outcome.Schedule.State); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATracesLimitsStretchWithItsRunTimes(t *testing.T) {
	log := file("log.swf", "; MaxProcs: 2\n1 0 0 3 1 -1 -1 1 4 -1 1 1 1 -1 1 -1 -1 -1\n2 0 0 5 1 -1 -1 1 4 -1 1 1 1 -1 1 -1 -1 -1\n")
	s := run(t, settings{"workload.file": log, "platform.mips": 10, "workload.reference_mips": 20}).Schedule
	if got, want := fmt.Sprintf("%v %v", s.End, s.State), "[6 8] [finished killed]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASchedulerSeesNoTrueRunTime(t *testing.T) {
	var seen string
	spy := model.SchedulerType{Name: "spy", New: func(param.Values) model.Scheduler {
		return model.Immediate(func(g *model.Grid, _ int) int {
			seen = fmt.Sprint(*g.Estimates())
			return 0
		})
	}}
	log := file("log.swf", "; MaxProcs: 1\n1 0 7654321 1234567 1 -1 -1 1 -1 -1 1 1 1 -1 1 -1 -1 -1\n")
	if _, err := (scenario.Trial{Scheduler: spy, Set: settings{"workload.file": log, "information.estimate_error": 1}}).Run(); err != nil {
		t.Fatal(err)
	}
	if seen == "" || strings.Contains(seen, "1.234567") || strings.Contains(seen, "7.654321") {
		t.Errorf("the scheduler saw %q", seen)
	}
}

// Each wait spans more than a million of the local users' events.
func TestAPatientSchedulerOnABusyGridHasNotStalled(t *testing.T) {
	for scheduler, set := range map[string]settings{
		"mct":   {"scheduler.interval": 1e5, "simulator.start": 1},
		"fixed": {"grid.changes": file("c.csv", "time,resource,event\n1e5,R0,join\n")},
	} {
		maps.Copy(set, settings{
			"scheduler.name": scheduler, "workload.file": file("j.csv", "mi,resource\n1,R0\n"),
			"platform.resources": 2, "grid.local_load": 0.5, "grid.local_run_time": 1,
		})
		l, v := library(t, set)
		if outcome, err := l.NewWorker().Run(t.Context(), v, random.Seed{}, scenario.Options{}); err != nil || outcome.Value("finished") != 1 {
			t.Errorf("%s did not finish its job: %v", scheduler, err)
		}
	}
}

func TestEveryPolicyEndsTheLongestJob(t *testing.T) {
	for _, policy := range model.Policies() {
		outcome := run(t, settings{"workload.file": file("j.csv", "mi\n1\n1e30\n"), "platform.policy": policy})
		if makespan := outcome.Value("makespan"); math.Abs(makespan/1e27-1) > 1e-9 {
			t.Errorf("%s: the makespan is %v, want 1e27", policy, makespan)
		}
	}
}

func TestShortJobsKeepTheirPrecisionUnderCalendarLoad(t *testing.T) {
	// It is Sunday evening there, so the clock of the week is large.
	resources := file("r.csv", "mips,time_zone,peak_load\n1,-5.5,0.5\n")
	for _, policy := range []string{model.FCFS, model.TimeShared} {
		for _, seconds := range []float64{1e-12, 0.003, 0.01, 0.7} {
			outcome := run(t, settings{"workload.jobs": 1, "workload.mean_mi": seconds, "platform.file": resources, "platform.policy": policy})
			if got := outcome.Value("makespan"); got != seconds {
				t.Errorf("%s: a job of %v s took %v", policy, seconds, got)
			}
		}
	}
}

func TestAPlanEndsWhenItsGridNeverComesBack(t *testing.T) {
	for key, value := range (settings{"grid.mean_uptime": 1e4, "grid.local_load": 0.1}) { // events that never stop
		l, v := library(t, settings{
			"scheduler.name": "heft", "workload.file": file("j.csv", "id,runtime,after\na,10,\nb,10,a\n"),
			"grid.changes": file("c.csv", "time,resource,event\n5,R0,leave\n"), key: value,
		})
		outcome, err := l.NewWorker().Run(t.Context(), v, random.Seed{}, scenario.Options{})
		if err != nil || outcome.Value("failed") != 2 || outcome.EndReason == "" {
			t.Errorf("with %s: got %+v, %v", key, outcome, err)
		}
	}
}
