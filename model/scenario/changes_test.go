package scenario_test

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

func TestSeededOutagesAndLocalLoadHaveTheirRates(t *testing.T) {
	// Jobs that are short against the uptime each find the resource down for 1 part in 5.
	outcome := run(t, settings{
		"workload.jobs": 20_000, "workload.gap": 50, "workload.mean_mi": 1,
		"grid.mean_uptime": 400, "grid.mean_downtime": 100,
	})
	if wait := outcome.Value("mean_wait"); math.Abs(wait-0.2*100) > 2 {
		t.Errorf("the mean wait for a resource is %v, want about 20", wait)
	}
	// An M/M/1 queue at half load has a mean wait equal to its mean run time.
	outcome = run(t, settings{
		"workload.jobs": 20_000, "workload.gap": 50, "workload.mean_mi": 1, "platform.cores": 1,
		"grid.local_load": 0.5, "grid.local_run_time": 10,
	})
	if wait := outcome.Value("mean_wait"); math.Abs(wait-10) > 1 {
		t.Errorf("the mean wait behind local jobs is %v, want about 10", wait)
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
		outcome, err := l.NewWorker().Run(t.Context(), v, random.Seed{}, scenario.Options{})
		if err != nil || outcome.Value("finished") != 1 {
			t.Errorf("%s did not finish its job: %v", scheduler, err)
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

func FuzzChanges(f *testing.F) {
	f.Add("time,resource,event,runtime,cores\n0,R0,local,5,2\n1;0;fail\n9,r0,JOIN,,\n")
	f.Add("time,resource,event\n3,0,leave\n")
	f.Fuzz(func(t *testing.T, text string) {
		set := settings{"workload.jobs": 20, "grid.changes": file("c.csv", text)}
		_, err := scenario.Trial{Scheduler: basic.RoundRobin(), Set: set}.Run()
		if _, isInput := errors.AsType[*param.InputError](err); err != nil && !isInput {
			t.Fatal(err)
		}
	})
}
