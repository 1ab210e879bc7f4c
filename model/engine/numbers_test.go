package engine_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// bundleThree sends the first three jobs as one bundle, and any others alone.
func bundleThree() decider {
	return onReady(func(g *model.Grid, job int) {
		if job == 2 {
			g.Dispatch(model.Dispatch{Jobs: []int{0, 1, 2}})
		} else if job > 2 {
			g.Send(job, 0)
		}
	})
}

func utilisations(o *scenario.Outcome, scope param.Scope) (values []float64) {
	for _, d := range o.Details {
		if d.Scope == scope && d.Metric == "utilisation" {
			values = append(values, d.Value)
		}
	}
	return values
}

func TestEachJobOfABundleHasItsOwnTimes(t *testing.T) {
	three := slices.Repeat([]job{{mi: 20}}, 3)
	o := grid{resources: one(1, 1, model.FCFS), jobs: three, decide: bundleThree()}.run(t)
	expectTimes(t, "start", o.Schedule.Start, []float64{0, 20, 40})
	expectTimes(t, "end", o.Schedule.End, []float64{20, 40, 60})
	expectTimes(t, "finish", o.Schedule.Finish, []float64{60, 60, 60})
	expectMetrics(t, o, values{"mean_bounded_slowdown": 3})

	// Another job takes half of the core from 30 to 50.
	o = grid{
		resources: one(1, 1, model.TimeShared), jobs: append(three, job{submit: 30, mi: 10}), decide: bundleThree(),
	}.run(t)
	expectTimes(t, "shared end", o.Schedule.End, []float64{20, 50, 70, 50})

	// Calendar load halves the speed after 36 s.
	loaded := []model.Resource{{Cores: 1, MIPS: 1, PeakLoad: 0.5}}
	o = grid{resources: loaded, jobs: three, decide: bundleThree(), set: settings{"calendar.peak_from": 0.01}}.run(t)
	expectTimes(t, "loaded end", o.Schedule.End, []float64{20, 44, 84})
}

func TestEachJobOfALostBundleLosesItsOwnWork(t *testing.T) {
	o := grid{
		resources: one(1, 1, model.FCFS), jobs: slices.Repeat([]job{{mi: 20}}, 3), decide: bundleThree(),
		changes: "time,resource,event\n25,R0,fail\n", set: settings{"launcher.max_attempts": 1},
	}.run(t)
	var starts, work []float64
	for _, lost := range o.Schedule.Lost {
		starts = append(starts, lost.Start)
		work = append(work, lost.CoreSeconds)
	}
	expectTimes(t, "start", starts, []float64{0, 20, math.NaN()})
	expectTimes(t, "lost work", work, []float64{20, 5, 0})
}

func TestSlowdownIsOverTheTimeWithTheCoresToItself(t *testing.T) {
	for policy, want := range map[string]float64{
		model.FCFS: 5.5, model.TimeShared: 10, model.GridSimTime: 10, model.GridSimSpace: 5.555,
	} {
		o := grid{resources: one(1, 1, policy), jobs: slices.Repeat([]job{{mi: 100}}, 10)}.run(t)
		expectMetrics(t, o, values{"mean_bounded_slowdown": want})
	}
}

func TestUtilisationOverTimeFollowsTheCoresInUse(t *testing.T) {
	jobs := append(slices.Repeat([]job{{mi: 5}}, 4), job{mi: 100})
	o := grid{resources: one(1, 1, model.TimeShared), jobs: jobs}.run(t)
	expectTimes(t, "utilisation of interval", utilisations(o, param.PerTime), slices.Repeat([]float64{1}, 200))

	// Three jobs keep both cores busy for 60 s, and the last has one for 60 s more.
	o = grid{resources: one(2, 1, model.TimeShared), jobs: []job{{mi: 40}, {mi: 40}, {mi: 100}}}.run(t)
	want := slices.Concat(slices.Repeat([]float64{1}, 100), slices.Repeat([]float64{0.5}, 100))
	expectTimes(t, "utilisation of interval", utilisations(o, param.PerTime), want)
}

func TestUtilisationLeavesOutLostWorkAndDowntimeInEveryScope(t *testing.T) {
	const outage = "time,resource,event\n5,R0,fail\n10,R0,join\n"
	o := grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 10}}, changes: outage}.run(t)
	expectMetrics(t, o, values{"makespan": 20, "lost_work": 5, "utilisation": 10.0 / 15})
	expectTimes(t, "utilisation of resource", utilisations(o, param.PerResource), []float64{10.0 / 15})
	want := slices.Concat(make([]float64, 50), slices.Repeat([]float64{1}, 100)) // and none while it is down
	expectTimes(t, "utilisation of interval", utilisations(o, param.PerTime), want)
}

func TestALimitHoldsWhereverTheClockStands(t *testing.T) {
	for _, policy := range model.Policies() {
		for _, late := range []float64{0, 1.7e9} {
			jobs := []job{
				{mi: 1}, {submit: late + 10, mi: 0.00101, limit: 0.001}, {submit: late + 20, mi: 0.1 + 0.2, limit: 0.3},
			}
			for _, start := range []float64{0, 1.7e9} {
				o := grid{resources: one(1, 1, policy), jobs: jobs, set: settings{"simulator.start": start}}.run(t)
				want := []model.State{model.Finished, model.Killed, model.Finished}
				if !slices.Equal(o.Schedule.State, want) {
					t.Errorf("under %s, at %v s from %v: %v", policy, late, start, o.Schedule.State)
				}
			}
		}
	}
}

func TestASchedulerKeepsTheSimulatorsClock(t *testing.T) {
	const first = 1.7e9 + 5.59
	var seen []float64
	o := grid{
		resources: one(1, 1, model.FCFS), jobs: []job{{submit: 1.7e9 + 4, mi: 2}},
		set: settings{"simulator.start": 1.59},
		decide: func(g *model.Grid, events []model.Event) error {
			if events[0].Kind == model.Submitted {
				seen = append(seen, g.Now(), g.Start(), g.SubmitTime(0),
					g.Estimates().SubmitTime(0), g.Ledger().Completion(0, 0)-2)
				g.WakeAt(first + 0.1)
			} else if events[0].Kind == model.Timer && g.Now() >= first+0.1 {
				g.Send(0, 0)
			}
			return nil
		},
	}.run(t)
	for _, time := range append(seen, o.Schedule.Start[0]-0.1) {
		if math.Abs(time-first) > 1e-6 {
			t.Errorf("got %f, want %f", time, first)
		}
	}
}

func TestOnlyAClairvoyantSchedulerReadsJobsToCome(t *testing.T) {
	g := grid{
		resources: one(1, 1, model.FCFS), jobs: []job{{mi: 1}, {submit: 5, mi: 2}},
		edges: []model.Edge{{Parent: 0, Child: 1}},
	}
	for name, read := range map[string]func(g *model.Grid){
		"MI": func(g *model.Grid) { g.MI(1) }, "SubmitTime": func(g *model.Grid) { g.SubmitTime(1) },
		"Cores": func(g *model.Grid) { g.Cores(1) }, "InBytes": func(g *model.Grid) { g.InBytes(1) },
		"Parents": func(g *model.Grid) { g.Parents(1) }, "RunTime": func(g *model.Grid) { g.RunTime(1, 0) },
		"Estimates":  func(g *model.Grid) { g.Estimates() },
		"Completion": func(g *model.Grid) { g.Ledger().Completion(1, 0) },
	} {
		g.decide = onReady(func(g *model.Grid, job int) {
			read(g)
			g.Send(job, 0)
		})
		g.clairvoyant = false
		_, err := g.try(t)
		if err == nil || !strings.Contains(err.Error(), "read job number 1 before it was submitted") {
			t.Errorf("%s: got %v", name, err)
		}
		g.clairvoyant = true
		expectMetrics(t, g.run(t), values{"finished": 2, "clairvoyant": 1})
	}
	g.clairvoyant = false
	g.decide = onReady(func(g *model.Grid, job int) {
		g.Send(job, 0)
		if job == 0 && len(g.Children(0)) > 0 {
			t.Error("a child shows before it is submitted")
		}
	})
	g.run(t)
}

func TestWhatASchedulerSavesByItsOwnTermsIsCounted(t *testing.T) {
	o := grid{
		resources: []model.Resource{{Cores: 1, MIPS: 1, Price: 2, Bandwidth: 10}},
		jobs:      []job{{mi: 10, in: 50, out: 20}},
		decide: onReady(func(g *model.Grid, job int) {
			g.Dispatch(model.Dispatch{Jobs: []int{job}, InBytes: new(10.0), OutBytes: new(90.0), Price: new(0.5)})
		}),
	}.run(t)
	expectMetrics(t, o, values{"unsent_bytes": 40, "unpaid_cost": 15, "cost": 5})
}
