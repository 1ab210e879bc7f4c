package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// deferrableGrid has round numbers, so that many things happen at once. A long one catches up several times.
func deferrableGrid(r *rand.Rand, isLong bool) grid {
	g := hostileGrid(r)
	g.changes, g.edges = "", nil
	g.set = settings{
		"network.model":     pick(r, model.NoNetwork, model.Delay, model.Fair, model.Fair, model.Fair),
		"network.bandwidth": pick(r, 0, 30, 50), "network.latency": pick(r, 0, 0, 0.5),
	}
	for i := range g.resources {
		g.resources[i].Latency = pick(r, 0, 0.5, 1, 0.013)
		g.resources[i].Policy = pick(r, model.FCFS, g.resources[i].Policy)
	}
	if isLong {
		kinds, gap := len(g.jobs), pick(r, 0.01, 4.0, 20)
		for i := range 5000 {
			next := g.jobs[r.IntN(kinds)]
			next.submit, next.in = math.Floor(float64(i)*gap*r.Float64()), next.in*pick(r, 1, 1, r.Float64())
			g.jobs = append(g.jobs, next)
		}
	}
	return g
}

func TestDeferringChangesNoResultAndNoAnswer(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 4))
		g := deferrableGrid(r, seed%60 == 0)
		// From this job on, if there is one, the scheduler looks at how the others are doing, or cancels one.
		curious, question := r.IntN(2*len(g.jobs)), r.IntN(4)
		run := func(wants model.EventKind) (outcome *scenario.Outcome, answers []any) {
			g.wants = wants
			var sent []int
			g.decide = onReady(func(grid *model.Grid, job int) {
				at := job % grid.Resources()
				for !grid.Fits(job, at) {
					at = (at + 1) % grid.Resources()
				}
				if len(sent) > curious {
					earlier := sent[len(sent)-1-job%min(3, len(sent))]
					answers = append(answers, []func() any{
						func() any { return grid.State(earlier) },
						func() any { return grid.Load(at) },
						func() any { return grid.Ledger().Free(at, 1) },
						func() any { return withdraw(grid, earlier) },
					}[question]())
				}
				grid.Send(job, at)
				sent = append(sent, job)
			})
			return g.run(t), answers
		}
		deferred, got := run(model.Ready)
		inStep, want := run(model.Ready | model.Done)
		expectSameRun(t, seed, deferred, inStep)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: answers %v, want %v", seed, got, want)
		}
		g.onlyMetrics = true
		unrecorded, got := run(model.Ready)
		if !sameBits(unrecorded.Values, inStep.Values) || !slices.Equal(got, want) {
			t.Fatalf("seed %d: unrecorded, the metrics are %v, want %v; answers %v, want %v",
				seed, unrecorded.Values, inStep.Values, got, want)
		}
	}
}

func TestDeferringChangesNothingThatDependsOnTheOrderOfRounds(t *testing.T) {
	for name, change := range map[string]func(g *grid, r *rand.Rand){
		"inputs that end a rounding error after others set off": func(g *grid, r *rand.Rand) {
			g.set["network.bandwidth"] = pick(r, 0, 4)
			for i := range g.jobs {
				g.jobs[i].in = 0.1 * float64(r.IntN(4))
			}
		},
		"inputs too small to move the clock": func(g *grid, r *rand.Rand) {
			g.set["network.model"] = pick(r, model.Fair, model.Delay)
			for i := range g.jobs {
				g.jobs[i].in = pick(r, 0, 1e-20)
			}
		},
		"prices of the scheduler's own": func(g *grid, _ *rand.Rand) {
			g.decide = onReady(func(grid *model.Grid, job int) {
				grid.Dispatch(model.Dispatch{Jobs: []int{job}, Resource: job % 2, Price: new(0.01 * float64(job))})
			})
		},
		"a policy that rejects jobs": func(g *grid, _ *rand.Rand) {
			policy := ownPolicy(func(c model.Cluster) {
				for id := range c.Queue() {
					c.Reject(id, "it is closed")
				}
			})[0].(model.PolicyType)
			policy.Traits = func(param.Values) model.PolicyTraits { return model.PolicyTraits{NeverPreempts: true} }
			g.own = []model.Extension{policy}
			g.resources[0].Policy, g.resources[1].Policy = "own", "own"
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(40) {
				r := rand.New(rand.NewPCG(seed, 5))
				resource := model.Resource{Cores: 1, MIPS: 1, Policy: model.SJF, Bandwidth: 3, Price: 1}
				g := grid{resources: []model.Resource{resource, resource}, set: settings{}, wants: model.Ready}
				for range 60 {
					submit, mi := 0.1*float64(r.IntN(20)), 0.01*float64(1+r.IntN(9))
					g.jobs = append(g.jobs, job{submit: submit, mi: mi, resource: r.IntN(2)})
				}
				change(&g, r)
				deferred := g.run(t)
				g.wants |= model.Done
				expectSameRun(t, seed, deferred, g.run(t))
			}
		})
	}
}

func expectSameRun(t *testing.T, seed uint64, deferred, inStep *scenario.Outcome) {
	t.Helper()
	switch a, b, err := deferred.Schedule, inStep.Schedule, conformance.SameSchedule(deferred, inStep); {
	case err != nil:
		t.Fatalf("seed %d: %v", seed, err)
	case !slices.Equal(a.Finish, b.Finish) || !slices.Equal(a.Arrival, b.Arrival):
		t.Fatalf("seed %d: jobs arrive or come back at other times", seed)
	case !slices.Equal(a.Explanation.Rejections, b.Explanation.Rejections):
		t.Fatalf("seed %d: got %v, want %v", seed, a.Explanation.Rejections, b.Explanation.Rejections)
	case !sameBits(deferred.Values, inStep.Values):
		t.Fatalf("seed %d: the metrics are %v, want %v", seed, deferred.Values, inStep.Values)
	}
}

func sameBits(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

// withdraw gives up a job, and reports whether it had not ended yet.
func withdraw(g *model.Grid, job int) bool {
	resources := g.Copies(job)
	for _, r := range resources {
		g.Cancel(job, r)
		g.Reject(job)
	}
	return len(resources) > 0
}
