package engine_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
)

type settings = map[string]any

type job struct {
	submit, mi, in, out, estimate, limit float64
	cores, resource                      int
}

// grid is a test's input. Its scheduler sends each job to the job's resource,
// unless decide is set.
type grid struct {
	resources []model.Resource
	// parents makes the platform a tree.
	parents     []int
	jobs        []job
	edges       []model.Edge
	set         settings
	changes     string
	seed        int64
	wants       model.EventKind
	clairvoyant bool
	// onlyMetrics keeps no jobs.
	onlyMetrics bool
	own         []model.Extension
	listeners   []model.Listener
	decide      func(g *model.Grid, events []model.Event) error
}

type decider func(g *model.Grid, events []model.Event) error

func (d decider) Decide(g *model.Grid, events []model.Event) error { return d(g, events) }

func (g grid) workload(t *testing.T) *model.Workload {
	t.Helper()
	w := &model.Workload{}
	for _, j := range g.jobs {
		w.Submit = append(w.Submit, j.submit)
		w.Length = append(w.Length, j.mi)
		w.Cores = append(w.Cores, int32(max(j.cores, 1)))
		w.InBytes = append(w.InBytes, j.in)
		w.OutBytes = append(w.OutBytes, j.out)
		w.Estimate = append(w.Estimate, j.estimate)
		w.Limit = append(w.Limit, j.limit)
	}
	if g.edges != nil {
		var err error
		if w.Graph, err = model.NewGraph(len(g.jobs), g.edges); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func (g grid) platform() *model.Platform {
	p := &model.Platform{Tree: g.parents != nil}
	for i, r := range g.resources {
		r.Name, r.Parent = fmt.Sprint("R", i), model.AtBroker
		if p.Tree {
			r.Parent = g.parents[i]
		}
		if r.Policy == "" {
			r.Policy = model.FCFS
		}
		p.Resources = append(p.Resources, r)
	}
	return p
}

func (g grid) try(t *testing.T) (*scenario.Outcome, error) {
	t.Helper()
	set := settings{}
	for key, value := range g.set {
		set[key] = value
	}
	if g.changes != "" {
		set["grid.changes"] = input.Memory("changes.csv", []byte(g.changes))
	}
	scheduler := model.SchedulerType{Name: "test", Wants: g.wants, Clairvoyant: g.clairvoyant}
	scheduler.New = func(param.Values) model.Scheduler {
		if g.decide != nil {
			return decider(g.decide)
		}
		return model.Immediate(func(_ *model.Grid, job int) int { return g.jobs[job].resource })
	}
	return scenario.Trial{
		Scheduler: scheduler, Set: set, Workload: g.workload(t), Platform: g.platform(),
		Seed: random.Seed{Seed: g.seed}, Extensions: g.own, Listeners: g.listeners,
		Details: !g.onlyMetrics, OnlyMetrics: g.onlyMetrics,
	}.Run()
}

func (g grid) run(t *testing.T) *scenario.Outcome {
	t.Helper()
	outcome, err := g.try(t)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// onReady returns a scheduler that calls act for each job that becomes ready.
func onReady(act func(g *model.Grid, job int)) decider {
	return func(g *model.Grid, events []model.Event) error {
		for _, e := range events {
			if e.Kind == model.Ready {
				act(g, e.Job)
			}
		}
		return nil
	}
}

func near(a, b float64) bool {
	return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) || math.IsNaN(a) && math.IsNaN(b)
}

func expectTimes(t *testing.T, name string, got, want []float64) {
	t.Helper()
	for i := range want {
		if len(got) != len(want) || !near(got[i], want[i]) {
			t.Fatalf("%s of job %d: got %v, want %v", name, i, got, want)
		}
	}
}

func expectMetrics(t *testing.T, o *scenario.Outcome, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if got := o.Value(name); !near(got, value) {
			t.Errorf("%s: got %v, want %v", name, got, value)
		}
	}
}
