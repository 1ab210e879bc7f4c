package engine_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// hostileGrid mixes every feature: all policies, wrong estimates, limits, jobs of
// no length, dependencies, calendar load, outages, local users and stale reports.
func hostileGrid(r *rand.Rand) grid {
	g := grid{seed: r.Int64(), changes: "time,resource,event\n", set: settings{
		"network.model": pick(r, model.Fair, model.Serial, model.Delay), "network.bandwidth": 50,
		"calendar.peak_from": 0.01,
		"grid.mean_uptime":   pick(r, 0, 40, 400), "grid.mean_downtime": 20, "grid.leave_share": 0.3,
		"grid.local_load": pick(r, 0, 0.3), "grid.local_run_time": 5, "launcher.detection": pick(r, 0, 7),
		"launcher.max_attempts": pick(r, 2, 100), "information.refresh": pick(r, 0, 13),
		"information.estimate_error": pick(r, 0, 1), "platform.reservations": pick(r, 0, 2),
	}}
	policies, widest := model.Policies(), 1
	if r.IntN(2) == 0 {
		policies, widest = policies[:5], 5
	}
	for i := range 1 + r.IntN(4) {
		g.resources = append(g.resources, model.Resource{
			Cores: 1 + r.IntN(4), MIPS: pick(r, 1, 2.5), Policy: pick(r, policies...),
			Bandwidth: pick(r, 0.0, 20), PeakLoad: pick(r, 0, 0.5),
		})
		for range r.IntN(3) {
			time := strconv.Itoa(r.IntN(100))
			g.changes += time + "," + strconv.Itoa(i) + "," + pick(r, "join", "join", "leave", "fail") + "\n"
		}
	}
	for i := range 1 + r.IntN(40) {
		g.jobs = append(g.jobs, job{
			submit: float64(r.IntN(50)), mi: float64(r.IntN(15)), in: pick(r, 0.0, 30), out: pick(r, 0.0, 10),
			limit: pick(r, 0.0, 0, 0, 9), cores: 1 + r.IntN(widest),
		})
		if i > 0 && r.IntN(3) == 0 {
			g.edges = append(g.edges, model.Edge{Parent: int32(r.IntN(i)), Child: int32(i), Data: pick(r, 0.0, 40)})
		}
	}
	return g
}

func earliestCompletion(g *model.Grid, job int) int {
	best := -1
	for r := range g.Resources() {
		if g.CanRun(job, r) && (best < 0 || g.Ledger().Completion(job, r) < g.Ledger().Completion(job, best)) {
			best = r
		}
	}
	return best
}

func TestEveryJobEndsOnceAndNoCoreIsSharedUnderAnyFailures(t *testing.T) {
	for seed := range uint64(1000) {
		g := hostileGrid(rand.New(rand.NewPCG(seed, 2)))
		scheduler, ends := model.Immediate(earliestCompletion), map[int]int{}
		g.decide = func(grid *model.Grid, events []model.Event) error {
			for _, e := range events {
				if e.Kind == model.Done {
					ends[e.Job]++
				}
			}
			return scheduler.Decide(grid, events)
		}
		outcome, err := g.try(t)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for job, state := range outcome.Schedule.State {
			if !state.Ended() || ends[job] > 1 || state.Ran() && ends[job] == 0 {
				t.Fatalf("seed %d: job %d is %s after ending %d times", seed, job, state, ends[job])
			}
		}
		if u := outcome.Value("utilisation"); u > 1+1e-9 || u < 0 {
			t.Fatalf("seed %d: utilisation is %v", seed, u)
		}
		expectCoresKeptApart(t, outcome)
	}
}

// expectCoresKeptApart checks the allocations of the space-sharing policies.
func expectCoresKeptApart(t *testing.T, o *scenario.Outcome) {
	t.Helper()
	s := o.Schedule
	allocations := (&metrics.Jobs{Platform: o.Platform, Schedule: s}).Values("allocated_resources").Append
	users := map[int][]int{}
	for job, state := range s.State {
		if !state.Ran() || strings.HasSuffix(o.Platform.Resources[s.Resource[job]].Policy, "time") {
			continue
		}
		cores := parseCores(string(allocations(nil, job)))
		if len(cores) != o.Workload.Width(job) {
			t.Fatalf("job %d needs %d cores and has %v", job, o.Workload.Width(job), cores)
		}
		for _, core := range cores {
			for _, other := range users[core] {
				if s.Start[job] < s.End[other] && s.Start[other] < s.End[job] {
					t.Fatalf("jobs %d and %d share core %d", other, job, core)
				}
			}
			users[core] = append(users[core], job)
		}
	}
}

func parseCores(text string) (cores []int) {
	for span := range strings.FieldsSeq(text) {
		bounds := strings.Split(span, "-")
		first, _ := strconv.Atoi(bounds[0])
		last, _ := strconv.Atoi(bounds[len(bounds)-1])
		for core := first; core <= last; core++ {
			cores = append(cores, core)
		}
	}
	return cores
}

func TestLedgerForetellsAnExactSchedule(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	g := grid{resources: []model.Resource{{Cores: 3, MIPS: 1}, {Cores: 1, MIPS: 4}, {Cores: 5, MIPS: 2}}}
	for range 500 {
		g.jobs = append(g.jobs, job{submit: 300 * r.Float64(), mi: 20 * r.Float64()})
	}
	foretold := make([]float64, len(g.jobs))
	g.decide = onReady(func(grid *model.Grid, job int) {
		at := earliestCompletion(grid, job)
		foretold[job] = grid.Ledger().Completion(job, at)
		grid.Send(job, at)
	})
	expectTimes(t, "end", g.run(t).Schedule.End, foretold)
}
