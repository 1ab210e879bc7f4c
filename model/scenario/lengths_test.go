package scenario_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
)

func TestJobsInMIAndInSecondsShareAFile(t *testing.T) {
	// At half the reference speed a run time doubles, and a limit does not.
	jobs := file("j.csv", "submit,mi,runtime,limit\n9,,1,\n0,,3,\n0,100,,\n0,,2,4\n0,,3,4\n0,100,,4\n")
	l, v := library(t, settings{
		"workload.file": jobs, "workload.first": 5, "platform.mips": 10, "workload.reference_mips": 20,
	})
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
	log := file("log.swf", "; MaxProcs: 2\n"+
		"1 0 0 3 1 -1 -1 1 4 -1 1 1 1 -1 1 -1 -1 -1\n"+
		"2 0 0 5 1 -1 -1 1 4 -1 1 1 1 -1 1 -1 -1 -1\n")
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
	set := settings{"workload.file": log, "information.estimate_error": 1}
	if _, err := (scenario.Trial{Scheduler: spy, Set: set}).Run(); err != nil {
		t.Fatal(err)
	}
	if seen == "" || strings.Contains(seen, "1.234567") || strings.Contains(seen, "7.654321") {
		t.Errorf("the scheduler saw %q", seen)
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
			outcome := run(t, settings{
				"workload.jobs": 1, "workload.mean_mi": seconds, "platform.file": resources, "platform.policy": policy,
			})
			if got := outcome.Value("makespan"); got != seconds {
				t.Errorf("%s: a job of %v s took %v", policy, seconds, got)
			}
		}
	}
}
