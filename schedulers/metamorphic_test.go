package schedulers_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// variant is a way to restate a run that must not change its results.
type variant struct {
	// shift is added to the times in the inputs, and start is simulator.start.
	shift, start float64
	// scale multiplies speeds and lengths.
	scale   float64
	renamed bool
}

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// trialOf draws a small run with some of every feature.
func trialOf(s model.SchedulerType, policy string, seed uint64, v variant) scenario.Trial {
	r := rand.New(rand.NewPCG(seed, 13))
	const week = 7 * 24 * 3600
	set := map[string]any{
		"simulator.start": v.start, "calendar.start": week - math.Mod(v.shift+v.start, week),
		"calendar.peak_from": 0.01,
		"network.model":      oneOf(r, model.Fair, model.Serial, model.NoNetwork), "network.bandwidth": 70,
		"platform.queue_order": oneOf(r, "arrival", "arrival", "shortest", "widest"), "platform.overhead": 1,
		"grid.mean_uptime": oneOf(r, 0, 0, 150), "grid.mean_downtime": 20,
		"grid.local_load": oneOf(r, 0, 0, 0.2), "grid.local_run_time": 7,
		"information.refresh": oneOf(r, 0, 13), "information.estimate_error": oneOf(r, 0, 0.5),
		"scheduler.interval": oneOf(r, 0, 7), "scheduler.slack": 5 * v.scale, "scheduler.effort": 0.01,
		"scheduler.population": 10, "scheduler.patience": 10,
	}
	for key := range set {
		name, own := strings.CutPrefix(key, "scheduler.")
		if own && !slices.ContainsFunc(s.Params, func(p param.Param) bool { return p.Key == name }) {
			delete(set, key)
		}
	}
	if r.IntN(3) == 0 {
		const outage = "time,resource,event\n%.0f,0,fail\n%.0f,0,join\n"
		set["grid.changes"] = input.Memory("changes.csv", fmt.Appendf(nil, outage, v.shift+15, v.shift+40))
	}
	platform := fixture.Flat(3, 7, 1+r.IntN(3), 10, 1+r.IntN(2), 3)
	if platform.HasWatts = seed%2 == 0; platform.HasWatts {
		const intensity = "time,g_per_kwh\n%.0f,310.7\n%.0f,95.1\n%.0f,480.3\n1e10,480.3\n"
		zero := v.shift + v.start
		set["platform.carbon"] = input.Memory("carbon.csv", fmt.Appendf(nil, intensity, zero, zero+17, zero+60))
	}
	for i := range platform.Resources {
		resource := &platform.Resources[i]
		resource.Policy = policy
		resource.Price = float64(1 + i)
		resource.PeakLoad = oneOf(r, 0, 0, 0.5)
		resource.MIPS *= v.scale
		if platform.HasWatts {
			resource.IdleWatts, resource.BusyWatts = 30.1, 100.7*float64(1+i)
		}
	}
	return scenario.Trial{
		Scheduler: s, Set: set, Workload: jobsOf(r, v), Platform: platform,
		Seed: random.Seed{Seed: int64(seed)}, Details: true,
	}
}

func jobsOf(r *rand.Rand, v variant) *model.Workload {
	w := &model.Workload{Target: model.Labels{Names: []string{"R0"}}}
	widest, submit := oneOf(r, 1, 1, 3), v.shift+float64(r.IntN(9))/4
	var edges []model.Edge
	for job := range 5 + r.IntN(25) {
		submit += oneOf(r, 0, 0, 0, 1.25, 11)
		w.Submit = append(w.Submit, submit)
		w.Length = append(w.Length, float64(r.IntN(20))*7*v.scale)
		w.Cores = append(w.Cores, int32(1+r.IntN(widest)))
		w.Limit = append(w.Limit, oneOf(r, 0, 0, 0, 0, 7, 9.99999))
		w.InBytes = append(w.InBytes, oneOf(r, 0.0, 30))
		w.OutBytes = append(w.OutBytes, oneOf(r, 0.0, 10))
		w.Target.Index = append(w.Target.Index, 0)
		if v.renamed {
			w.Name = append(w.Name, fmt.Sprint("job ", 99-job))
		}
		if job > 0 && r.IntN(8) == 0 {
			edges = append(edges, model.Edge{Parent: int32(r.IntN(job)), Child: int32(job), Data: 40})
		}
	}
	if edges != nil {
		w.Graph, _ = model.NewGraph(w.Jobs(), edges) // every edge points forward
	}
	return w
}

// TestRunsAreConsistent simulates each run once for all the properties that it must have.
func TestRunsAreConsistent(t *testing.T) {
	const seeds = 4
	for number, s := range schedulers.All() {
		if s.Program != nil {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			for i := range seeds * len(model.Policies()) {
				policy, seed := model.Policies()[i/seeds], uint64(1000*number+i)
				o, err := trialOf(s, policy, seed, variant{scale: 1}).Run()
				if _, skip := errors.AsType[*model.NotApplicableError](err); skip {
					continue
				} else if err != nil {
					t.Fatalf("under %s, with seed %d: %v", policy, seed, err)
				}
				expectRowsToAgreeWithMetrics(t, o)
				expectUtilisationsToAgree(t, o)
				expectSameWhenRestated(t, o, func(v variant) scenario.Trial { return trialOf(s, policy, seed, v) })
				if t.Failed() {
					t.Fatalf("under %s, with seed %d", policy, seed)
				}
			}
		})
	}
}

func expectSameWhenRestated(t *testing.T, want *scenario.Outcome, restated func(variant) scenario.Trial) {
	variants := []variant{
		{shift: 1.7e9, scale: 1}, {start: 1.7e9, scale: 1}, {scale: 1024}, {scale: 1, renamed: true},
	}
	if !strings.HasPrefix(want.Platform.Resources[0].Policy, "gridsim") {
		variants = append(variants, variant{shift: 1772445613, start: 12345, scale: 1})
	}
	for _, v := range variants {
		got := fixture.Run(t, restated(v))
		for _, m := range metrics.Declarations() {
			if m.Scope == param.PerRun &&
				math.Float64bits(got.Value(m.Name)) != math.Float64bits(want.Value(m.Name)) {
				t.Errorf("with %+v, %s is %v and not %v", v, m.Name, got.Value(m.Name), want.Value(m.Name))
			}
		}
		g, w := got.Schedule, want.Schedule
		fixture.Equal(t, "states", g.State, w.State)
		fixture.Equal(t, "resources", g.Resource, w.Resource)
		for job, state := range w.State {
			shifted := want.Workload.SubmitTime(job) + v.shift + v.start
			fixture.Near(t, "submit", got.Workload.SubmitTime(job), shifted, 0)
			if state.Ran() {
				fixture.Near(t, "start", g.Start[job], w.Start[job]+v.shift+v.start, 1e-6)
				fixture.Near(t, "end", g.End[job], w.End[job]+v.shift+v.start, 1e-6)
				fixture.Near(t, "finish", g.Finish[job], w.Finish[job]+v.shift+v.start, 1e-6)
			}
		}
	}
}

func expectRowsToAgreeWithMetrics(t *testing.T, o *scenario.Outcome) {
	w, s := o.Workload, o.Schedule
	sums, ran, last := map[string]float64{}, 0.0, 0.0
	for job, state := range s.State {
		sums[state.String()]++
		if !state.Ran() {
			continue
		}
		alone := w.Length[job] / o.Platform.Resources[s.Resource[job]].MIPS
		if w.Limit[job] > 0 {
			alone = min(alone, w.Limit[job])
		}
		turnaround := s.Finish[job] - w.SubmitTime(job)
		ran, last = ran+1, max(last, s.Finish[job])
		sums["mean_wait"] += s.Start[job] - w.SubmitTime(job)
		sums["mean_turnaround"] += turnaround
		sums["mean_bounded_slowdown"] += max(1, turnaround/max(alone, 10))
		sums["cost"] += s.Cost[job]
		sums["compute_time"] += s.CoreSeconds[job]
	}
	for _, lost := range s.Lost {
		if lost.Reason != model.ResourceDown {
			continue
		}
		sums["lost_attempts"]++
		sums["lost_work"] += lost.CoreSeconds
	}
	sums["makespan"] = last - w.SubmitTime(0)
	for name, sum := range sums {
		if strings.HasPrefix(name, "mean_") {
			sum /= ran
		}
		if ran > 0 {
			fixture.Near(t, name, o.Value(name), sum, 1e-9*(1+sum))
		}
	}
	expectBundledJobsInTurn(t, s)
}

func expectBundledJobsInTurn(t *testing.T, s *model.Schedule) {
	t.Helper()
	for job, bundle := range s.Bundle {
		for other := range job {
			if bundle >= 0 && s.Bundle[other] == bundle && s.State[job].Ran() && s.State[other].Ran() &&
				(s.Start[job] < s.End[other] && s.Start[other] < s.End[job] || s.Finish[job] != s.Finish[other]) {
				t.Errorf("the bundled jobs %d and %d overlap, or return apart", other, job)
			}
		}
	}
}

func expectUtilisationsToAgree(t *testing.T, o *scenario.Outcome) {
	overTime, _ := fixture.Details(o, param.PerTime, "utilisation")
	byResource, _ := fixture.Details(o, param.PerResource, "utilisation")
	whole := o.Value("utilisation")
	if math.IsNaN(whole) {
		return
	}
	for _, parts := range [][]float64{overTime, byResource} {
		least, most := slices.Min(parts), slices.Max(parts)
		if least < 0 || most > 1 || whole < least-1e-9 || whole > most+1e-9 {
			t.Errorf("the run's utilisation is %v, and its parts' are from %v to %v", whole, least, most)
		}
	}
	alwaysUp := math.Abs(whole*o.Value("makespan")*coresOf(o.Platform)-o.Value("compute_time")) < 1e-6
	if sum := 0.0; alwaysUp {
		for _, share := range overTime {
			sum += share
		}
		fixture.Near(t, "the mean of the utilisation over time", sum/float64(len(overTime)), whole, 1e-6)
	}
}

func coresOf(p *model.Platform) (cores float64) {
	for _, r := range p.Resources {
		cores += float64(r.Cores)
	}
	return cores
}
