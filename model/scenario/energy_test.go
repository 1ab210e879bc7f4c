package scenario_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/basic"
)

const (
	datedCarbon  = "2024-03-01 00:00,100\n2024-03-01 01:00,200\n2024-03-01 02:00,400\n2024-03-01 03:00,800\n"
	secondCarbon = "0,100\n3600,200\n7200,400\n10800,800\n"
	unixCarbon   = "1709251200,100\n1709254800,200\n1709258400,400\n1709262000,800\n"
)

// hourAtOneKilowatt is one job whose carbon in grams is the mean intensity of its hour.
func hourAtOneKilowatt(submit, carbonRows string, more settings) settings {
	set := settings{
		"workload.file": file("j.csv", "submit,runtime\n"+submit+",3600\n"), "platform.cores": 1,
		"platform.carbon":     file("c.csv", "time,g_per_kwh\n"+carbonRows),
		"platform.idle_watts": 100, "platform.busy_watts": 1000,
	}
	maps.Copy(set, more)
	return set
}

func TestTheTableMeetsTheJobsAtTheRightTime(t *testing.T) {
	const date, unix = "2024-03-01 01:00", "1709254800"
	swf := file("j.swf", "; UnixStartTime: 1709251200\n1 3600 0 3600 1 -1 -1 1 3600 -1 1 1 1 1 1 1 -1 -1\n")
	for _, test := range []struct {
		submit, rows string
		more         settings
		grams        float64
	}{
		{"1800", secondCarbon, nil, 150},
		{"1800", datedCarbon, nil, 150},
		{"1800", "7200,400\n0,100\n3600,200\n0,100\n", nil, 150},
		{"1e8", secondCarbon + "2e8,800\n", nil, 800},
		{date, datedCarbon, nil, 200},
		{date, unixCarbon, nil, 200},
		{date, secondCarbon, nil, 100},
		{unix, datedCarbon, nil, 200},
		{unix, unixCarbon, nil, 200},
		{"0", datedCarbon, settings{"workload.file": swf}, 200},
		{"2024-03-01 03:00", datedCarbon, nil, 800},
		{"1999-01-01", "2024-03-01,70\n", nil, 70},
		{"0", secondCarbon, settings{"simulator.start": 3600}, 200},
		{"0", datedCarbon, settings{"simulator.start": 3600}, 200},
		{"0", datedCarbon, settings{"simulator.start": 1709254800}, 200},
		{date, datedCarbon, settings{"simulator.start": 3600}, 400},
		{date, datedCarbon, settings{"platform.policy": "gridsim-time"}, 200},
		{unix, datedCarbon, settings{"platform.policy": "gridsim-time"}, 200},
		{date, datedCarbon, settings{"workload.time_zone": "Europe/Paris"}, 200},
		{date, datedCarbon, settings{"workload.time_zone": "Europe/Paris", "platform.carbon_time_zone": "UTC"}, 100},
		{"1999-01-01", datedCarbon, settings{"platform.carbon_start": "2024-03-01 02:30"}, 600},
		{"500", secondCarbon, settings{"platform.carbon_start": "2h"}, 400},
	} {
		o := run(t, hourAtOneKilowatt(test.submit, test.rows, test.more))
		energy, grams := o.Value("energy"), 1000*o.Value("carbon")
		if energy != 1 || math.Abs(grams-test.grams) > 1e-9 {
			t.Errorf("%+v: got %v kWh and %v g", test, energy, grams)
		}
	}
}

func TestATableThatDoesNotFitTheRunIsRefusedBeforeIt(t *testing.T) {
	for _, test := range []struct {
		submit, rows string
		more         settings
		want         string
	}{
		{"50", "100,1\n200,2\n", nil, "runs from 100 s to 200 s, but the first job is submitted at 50 s"},
		{"2023-03-01", datedCarbon, nil, "but the first job is submitted at 2023-03-01 00:00:00"},
		{"2025-03-01", datedCarbon, nil, "but the first job is submitted at 2025-03-01 00:00:00"},
		{"2024-03-07", datedCarbon, nil, "but the first job is submitted at 2024-03-07 00:00:00"},
		{"1e8", secondCarbon, nil, "runs from 0 s to 10800 s, but the first job is submitted at 100000000 s"},
		{"1709254800", secondCarbon, nil, "submitted at 1709254800 s; set platform.carbon_start"},
		{"0", unixCarbon, nil, "but the first job is submitted at 0 s"},
		{"0,1\n1e6", datedCarbon, nil, "c.csv ends at 2024-03-01 03:00:00"},
		{"0", "0,1\n9,1\n0,2\n", nil, "c.csv:4: line 2 gives this time another value"},
		{"0", "0,1\n2024-03-01,1\n", nil, "c.csv:3: time"},
		{"0", "1710288000000,1\n", nil, "c.csv: time looks like Unix times in milliseconds"},
		{"0", "0,-1\n", nil, "c.csv:2: g_per_kwh"},
		{"0", "0,1\n5,\n", nil, "c.csv:3: g_per_kwh"},
		{"0", "", nil, "c.csv: the file has no rows"},
		{"0", datedCarbon, settings{"platform.carbon_start": "5"}, "is not a date"},
		{"0", secondCarbon, settings{"platform.carbon_start": "2024-03-01"}, "is not a time in seconds"},
		{"0", datedCarbon, settings{"platform.carbon_time_zone": "Mars"}, "is not a time zone"},
		{"0", datedCarbon, settings{"platform.idle_watts": nil, "platform.busy_watts": nil},
			"set platform.idle_watts and platform.busy_watts"},
	} {
		l, v := library(t, hourAtOneKilowatt(test.submit, test.rows, test.more))
		err := l.NewChecker().Check(v)
		if _, isInput := errors.AsType[*param.InputError](err); !isInput || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestARunThatOutlastsItsTableFails(t *testing.T) {
	for _, rows := range []string{datedCarbon, secondCarbon} {
		if o := run(t, hourAtOneKilowatt("10800", rows, nil)); len(o.Notices) > 0 {
			t.Errorf("within the last step: %v", o.Notices)
		}
		_, err := scenario.Trial{Scheduler: basic.RoundRobin(), Set: hourAtOneKilowatt("10801", rows, nil)}.Run()
		if !strings.Contains(fmt.Sprint(err), "c.csv ends at") {
			t.Errorf("past the last step: %v", err)
		}
	}
}

func TestAGapInARegularTableGetsANotice(t *testing.T) {
	var rows strings.Builder
	for hour := range 30 {
		fmt.Fprintf(&rows, "%d,100\n", 3600*(hour+hour/25*100))
	}
	l, v := library(t, hourAtOneKilowatt("0", rows.String(), nil))
	checker := l.NewChecker()
	err := checker.Check(v)
	if notices, _ := checker.Finish(); err != nil || !strings.Contains(fmt.Sprint(notices), "line 26 holds") {
		t.Errorf("got %v, %v", notices, err)
	}
}

func TestEnergyLastsUntilTheOutputIsBack(t *testing.T) {
	o := run(t, hourAtOneKilowatt("", secondCarbon, settings{
		"workload.file": file("j.csv", "runtime,in_bytes,out_bytes\n3600,3600,3600\n"), "network.bandwidth": 1,
	}))
	energy, carbon := o.Value("energy"), o.Value("carbon")
	if math.Abs(energy-1.2) > 1e-12 || math.Abs(carbon-(0.1*100+200+0.1*400)/1000) > 1e-12 {
		t.Errorf("got %v kWh and %v kg", energy, carbon)
	}
}

func TestWattsChangeNoScheduleAndWithoutThemTheMetricsAreNull(t *testing.T) {
	set := settings{"workload.jobs": 500, "workload.gap": 0.3, "workload.deviation": 0.9, "platform.resources": 2}
	plain := run(t, set)
	set["platform.idle_watts"], set["platform.busy_watts"] = 40, 100
	powered := run(t, set)
	if !math.IsNaN(plain.Value("energy")) || !math.IsNaN(powered.Value("carbon")) ||
		plain.Value("total_wait") != powered.Value("total_wait") {
		t.Errorf("got %v without watts, and %v with", plain.Values, powered.Values)
	}
	want := 2 * (40 + 60*plain.Value("utilisation")) * plain.Value("makespan") / model.JoulesPerKWh
	if got := powered.Value("energy"); math.Abs(got-want) > 1e-12*want {
		t.Errorf("got %v kWh, want %v", got, want)
	}
}

// cleanestStart is a policy that holds its queue until the cleanest row begins.
type cleanestStart struct{}

func cleanestTime(c model.Carbon) (cleanest float64) {
	least := math.Inf(1)
	for time, value := range c.Rows() {
		if value < least {
			cleanest, least = time, value
		}
	}
	return cleanest
}

func (cleanestStart) Schedule(c model.Cluster) {
	if time := cleanestTime(c.Carbon()); c.Now() < time {
		c.WakeAt(time)
	} else {
		c.StartInOrder()
	}
}

// cleanestSend does the same at the broker.
type cleanestSend struct{}

func (cleanestSend) Decide(g *model.Grid, _ []model.Event) error {
	if time := cleanestTime(g.Carbon()); g.Now() < time {
		g.WakeAt(time)
	} else if g.State(0) == model.Waiting {
		g.Send(0, 0)
	}
	return nil
}

func TestSchedulersAndPoliciesSeeTheTableOnTheirOwnClocks(t *testing.T) {
	set := hourAtOneKilowatt("1709251200.25", "2024-03-01 00:00,500\n2024-03-01 02:00,20\n2024-03-01 04:00,500\n", nil)
	scheduler := model.SchedulerType{Name: "clean", New: func(param.Values) model.Scheduler { return cleanestSend{} }}
	relative := scheduler
	relative.RelativeTime = true
	policy := model.PolicyType{Name: "clean", New: func(param.Values) model.Policy { return cleanestStart{} }}
	withPolicy := maps.Clone(set)
	withPolicy["platform.policy"] = "clean"
	for i, trial := range []scenario.Trial{
		{Scheduler: scheduler, Set: set}, {Scheduler: relative, Set: set},
		{Scheduler: basic.RoundRobin(), Set: withPolicy, Extensions: []model.Extension{policy}},
	} {
		if o, err := trial.Run(); err != nil {
			t.Error(err)
		} else if start := o.Schedule.Start[0]; start != 1709251200+7200 {
			t.Errorf("trial %d started its job at %v", i, start)
		}
	}
}

func TestASchedulersOwnOutputKeepsTheNameEnergy(t *testing.T) {
	own := model.SchedulerType{
		Name: "own", Outputs: []param.Metric{{Name: "energy"}},
		New: func(param.Values) model.Scheduler {
			return model.Immediate(func(g *model.Grid, _ int) int { g.Note("energy", 7); return 0 })
		},
	}
	if o, err := (scenario.Trial{Scheduler: own}).Run(); err != nil || o.Value("energy") != 7 {
		t.Errorf("without watts: %v", err)
	}
	_, err := scenario.Trial{Scheduler: own, Set: settings{"platform.busy_watts": 1}}.Run()
	if err == nil || !strings.Contains(err.Error(), "rename it") {
		t.Errorf("with watts: %v", err)
	}
}

func FuzzCarbon(f *testing.F) {
	f.Add(datedCarbon)
	f.Add(secondCarbon + "5,1e15\n")
	f.Fuzz(func(t *testing.T, rows string) {
		o, err := scenario.Trial{Scheduler: basic.RoundRobin(), Set: hourAtOneKilowatt("9", rows, nil)}.Run()
		if _, isInput := errors.AsType[*param.InputError](err); !isInput && (err != nil || !(o.Value("carbon") >= 0)) {
			t.Errorf("got %v", err)
		}
	})
}

func BenchmarkMillionJobsWithPower(b *testing.B) {
	var rows strings.Builder
	for step := range 20_000 {
		fmt.Fprintf(&rows, "%d,%d\n", 10*step, 100+step%300)
	}
	set := settings{
		"workload.jobs": 1_000_000, "workload.gap": 0.1, "workload.deviation": 0.5, "platform.resources": 10,
	}
	for _, step := range []struct {
		name string
		more settings
	}{
		{"plain", nil},
		{"watts", settings{"platform.idle_watts": 50, "platform.busy_watts": 200}},
		{"carbon", settings{"platform.carbon": file("c.csv", "time,g_per_kwh\n"+rows.String())}},
	} {
		maps.Copy(set, step.more)
		b.Run(step.name, func(b *testing.B) {
			l, v := library(b, set)
			worker := l.NewWorker()
			for b.Loop() {
				if _, err := worker.Run(b.Context(), v, random.Seed{}, scenario.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
