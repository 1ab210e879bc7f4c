package engine_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
)

func one(cores int, mips float64, policy string) []model.Resource {
	return []model.Resource{{Cores: cores, MIPS: mips, Policy: policy, Price: 1}}
}

func twoLinked() []model.Resource {
	return []model.Resource{{Cores: 1, MIPS: 1, Bandwidth: 10}, {Cores: 1, MIPS: 1, Bandwidth: 5, Latency: 1}}
}

type values = map[string]float64

// Each case is worked out by hand. The first dozen are faults that other simulators have shipped.
func TestHandWorkedCases(t *testing.T) {
	const hour, day = 3600.0, 86400.0
	for name, c := range map[string]struct {
		grid    grid
		finish  []float64
		metrics values
	}{
		"simultaneous completions": {
			grid{resources: one(2, 1, model.FCFS), jobs: slices.Repeat([]job{{mi: 10}}, 4)},
			[]float64{10, 10, 20, 20}, values{"utilisation": 1, "total_wait": 20, "median_wait": 0, "p95_wait": 10}},
		"sharing conserves capacity": {
			grid{resources: one(1, 10, model.TimeShared), jobs: []job{{mi: 100}, {mi: 200}}}, []float64{20, 30}, nil},
		"no lost wake-up": {
			grid{resources: one(1, 10_000, model.FCFS),
				jobs: []job{{mi: 100}, {submit: 0.001, mi: 100}, {submit: 0.002, mi: 100}}},
			[]float64{0.01, 0.02, 0.03}, nil},
		"transfer is not work": {
			grid{resources: []model.Resource{{Cores: 1, MIPS: 1, Bandwidth: 1e6}}, jobs: []job{{mi: 10, in: 1e7}}},
			[]float64{20}, values{"compute_time": 10, "send_time": 10, "mean_wait": 10, "mean_bounded_slowdown": 2}},
		"no work": {
			grid{resources: one(1, 1, model.TimeShared), jobs: []job{{submit: 5}}},
			[]float64{5},
			values{"makespan": 0, "utilisation": math.NaN(), "throughput": math.NaN(), "mean_bounded_slowdown": 1}},
		"kill is billed to the limit": {
			grid{resources: one(2, 1, model.FCFS), jobs: []job{{mi: 4, cores: 2, limit: 3, out: 5}}},
			[]float64{3}, values{"compute_time": 6, "killed": 1, "finished": 0}},
		"each sharer pays its share": {
			grid{resources: one(1, 1, model.TimeShared), jobs: []job{{mi: 10}, {mi: 10}}},
			[]float64{20, 20}, values{"cost": 20}},
		"an outage leaves no trace": {
			grid{resources: one(1, 1, model.TimeShared), jobs: []job{{mi: 10}, {submit: 5000, mi: 10}},
				changes: "time,resource,event\n100,R0,fail\n200,R0,join\n"},
			[]float64{10, 5010}, values{"utilisation": 20.0 / 4910}},
		"rejecting every job": {
			grid{resources: one(1, 1, model.FCFS), jobs: make([]job, 3), decide: onReady((*model.Grid).Reject)},
			nil, values{"rejected": 3, "mean_wait": math.NaN(), "makespan": math.NaN()}},
		"a job too wide blocks nobody": {
			grid{resources: one(2, 1, model.FCFS), jobs: []job{{mi: 1, cores: 3}, {mi: 7}}},
			nil, values{"rejected": 1, "makespan": 7}},
		"shared limit is wall time": {
			grid{resources: one(1, 1, model.TimeShared), jobs: []job{{mi: 10, limit: 12}, {mi: 10}}},
			[]float64{12, 16}, values{"killed": 1, "compute_time": 16}},
		"a job that needs exactly its limit finishes": {
			grid{resources: one(2, 1, model.TimeShared),
				jobs: []job{{submit: 0.1, mi: 5}, {submit: 0.3, mi: 0.7, limit: 0.7}}},
			[]float64{5.1, 1}, values{"killed": 0}},
		"shortest estimate first": {
			grid{resources: one(1, 1, model.SJF), jobs: []job{{mi: 5}, {mi: 1, estimate: 9}, {mi: 3}}},
			[]float64{8, 9, 3}, nil},
		"serial link": {
			grid{resources: one(2, 1, model.FCFS), jobs: []job{{mi: 3, in: 20, out: 30}, {mi: 1, in: 10, out: 10}},
				set: settings{
					"network.model": "serial", "network.bandwidth": 10, "platform.overhead": 5, "simulator.start": 1,
				}},
			[]float64{9, 6}, values{"total_time": 18}},
		"delay has no contention": {
			grid{resources: twoLinked(), jobs: []job{{in: 10, resource: 1}, {in: 10, resource: 1}},
				set: settings{"network.model": "delay"}},
			[]float64{3, 3}, nil},
		"no network": {
			grid{resources: twoLinked(), jobs: []job{{mi: 1, in: 10, out: 10, resource: 1}},
				set: settings{"network.model": "none"}},
			[]float64{1}, nil},
		"edge data moves only between resources": {
			grid{resources: twoLinked(), jobs: []job{{mi: 1}, {mi: 1}, {mi: 1, resource: 1}},
				edges: []model.Edge{{Parent: 0, Child: 1, Data: 10}, {Parent: 0, Child: 2, Data: 10}}},
			[]float64{1, 2, 5}, nil},
		"descendants of a killed job fail": {
			grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 5, limit: 1}, {mi: 1}, {submit: 9, mi: 1}},
				edges: []model.Edge{{Parent: 0, Child: 1}, {Parent: 1, Child: 2}}},
			nil, values{"killed": 1, "failed": 2}},
		"a bundle runs on one core and returns together": {
			grid{resources: []model.Resource{{Cores: 2, MIPS: 1, Bandwidth: 1}},
				jobs: []job{{mi: 2, in: 1}, {mi: 3, in: 1}},
				decide: func(g *model.Grid, _ []model.Event) error {
					if g.Now() == 0 {
						g.Dispatch(model.Dispatch{Jobs: []int{0, 1}, OutBytes: new(4.0), Price: new(3.0), MI: 1})
					}
					return nil
				}},
			[]float64{11, 11}, values{"dispatches": 1, "cost": 15, "total_wait": 6}},
		"a plan keeps its order": {
			grid{resources: twoLinked(), jobs: []job{{mi: 4}, {mi: 1}, {mi: 1}},
				edges: []model.Edge{{Parent: 0, Child: 1}},
				decide: func(g *model.Grid, _ []model.Event) error {
					if g.Now() == 0 {
						g.Send(0, 0)
						g.Send(1, 1)
						g.Dispatch(model.Dispatch{Jobs: []int{2}, Resource: 1, After: new(1)})
					}
					return nil
				}},
			[]float64{4, 5, 6}, nil},
		"a lost job is resubmitted once noticed": {
			grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 10}}, set: settings{"launcher.detection": 5},
				changes: "time,resource,event\n4,R0,fail\n6,R0,join\n"},
			[]float64{19}, values{"lost_work": 4, "lost_attempts": 1, "dispatches": 2, "cost": 10}},
		"a resource that leaves says so at once": {
			grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 10}}, set: settings{"launcher.detection": 5},
				changes: "time,resource,event\n4,R0,leave\n6,R0,join\n"},
			[]float64{16}, nil},
		"a join is heard of at the next refresh": {
			grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 1}}, set: settings{"information.refresh": 60},
				changes: "time,resource,event\n70,R0,join\n"},
			[]float64{121}, nil},
		"local jobs take their turn": {
			grid{resources: one(1, 2, model.FCFS), jobs: []job{{submit: 1, mi: 2}},
				changes: "time,resource,event,runtime\n0,R0,local,10\n"},
			[]float64{11}, values{"jobs": 1, "compute_time": 1}},
		"peak load slows by local time": {
			// The peak is 07-15 UTC: 7 h at full speed, 8 h at half, then 1 h more.
			grid{resources: []model.Resource{{Cores: 1, MIPS: 1, TimeZone: 2, PeakLoad: 0.5}},
				jobs: []job{{mi: 12 * hour}}},
			[]float64{16 * hour}, nil},
		"holiday load": {
			grid{resources: []model.Resource{{Cores: 1, MIPS: 1, Policy: model.TimeShared, HolidayLoad: 0.75}},
				jobs: []job{{submit: 4 * day, mi: 2 * day}}},
			[]float64{7.5 * day}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := c.grid.run(t)
			expectTimes(t, "finish", outcome.Schedule.Finish, c.finish)
			expectMetrics(t, outcome, c.metrics)
		})
	}
}

func TestGridThatNeverComesBackEndsWithAReason(t *testing.T) {
	for _, set := range []settings{nil, {"grid.local_load": 0.5}} {
		outcome := grid{
			resources: []model.Resource{{Cores: 2, MIPS: 1}, {Cores: 1, MIPS: 1}},
			jobs:      []job{{mi: 1}, {submit: 1e5, mi: 9, cores: 2}},
			changes:   "time,resource,event\n1e5,R0,fail\n", set: set,
		}.run(t)
		expectMetrics(t, outcome, values{"finished": 1, "failed": 1})
		if !strings.Contains(outcome.EndReason, "never came back: R0") {
			t.Errorf("got the reason %q", outcome.EndReason)
		}
	}
}

func TestFaultySchedulersFailTheRunWithTheCause(t *testing.T) {
	for want, decide := range map[string]decider{
		"neither sent nor rejected": onReady(func(*model.Grid, int) {}),
		"a million events":          func(g *model.Grid, _ []model.Event) error { g.WakeAt(g.Now() + 1); return nil },
		"no job has moved":          func(g *model.Grid, _ []model.Event) error { g.WakeAt(g.Now()); return nil },
		"numbered 0 to 0":           onReady(func(g *model.Grid, job int) { g.Send(job, 7) }),
		"which is sent":             onReady(func(g *model.Grid, job int) { g.Send(job, 0); g.Send(job, 0) }),
		"named job 9":               onReady(func(g *model.Grid, _ int) { g.Reject(9) }),
		"woken at -1":               onReady(func(g *model.Grid, _ int) { g.WakeAt(-1) }),
		"the price NaN": onReady(func(g *model.Grid, job int) {
			g.Dispatch(model.Dispatch{Jobs: []int{job}, Price: new(math.NaN())})
		}),
		"does not set Random":    onReady(func(g *model.Grid, _ int) { g.Stream("x") }),
		"not among its declared": onReady(func(g *model.Grid, _ int) { g.Note("x", 1) }),
		"panic in engine_test":   onReady(func(g *model.Grid, _ int) { _ = []int{}[g.Jobs()] }),
		"out of ideas":           func(*model.Grid, []model.Event) error { return errors.New("out of ideas") },
	} {
		_, err := grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 1}}, decide: decide}.try(t)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSchedulerSeesEstimatesAndStaleReports(t *testing.T) {
	seen := map[int]float64{}
	var busy []int
	outcome := grid{
		resources: one(2, 1, model.FCFS),
		jobs:      []job{{mi: 100, estimate: 40}, {submit: 5, mi: 100}, {submit: 15, mi: 1}},
		set:       settings{"information.refresh": 10},
		decide: onReady(func(g *model.Grid, job int) {
			seen[job] = g.RunTime(job, 0)
			busy = append(busy, g.Load(0).BusyCores)
			g.Send(job, 0)
		}),
	}.run(t)
	if seen[0] != 40 || outcome.Schedule.End[0] != 100 || !slices.Equal(busy, []int{0, 1, 2}) {
		t.Errorf("saw run times %v and busy cores %v", seen, busy)
	}
	outcome = grid{
		resources: one(1, 1, model.FCFS), jobs: []job{{mi: 100}}, set: settings{"information.estimate_error": 0.5},
		decide: onReady(func(g *model.Grid, job int) { seen[job] = g.MI(job); g.Send(job, 0) }),
	}.run(t)
	if seen[0] == 100 || outcome.Schedule.End[0] != 100 {
		t.Errorf("saw a length of %v for a job that ran %v s", seen[0], outcome.Schedule.End[0])
	}
}
