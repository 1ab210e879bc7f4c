package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// script returns a scheduler that acts at the times given, the first of which is 0.
func script(acts map[float64]func(g *model.Grid)) decider {
	return func(g *model.Grid, _ []model.Event) error {
		if act := acts[g.Now()]; act != nil {
			delete(acts, g.Now())
			act(g)
			for time := range acts {
				g.WakeAt(time)
			}
		}
		return nil
	}
}

type acts = map[float64]func(g *model.Grid)

func sendAll(g *model.Grid) {
	for job := range g.Jobs() {
		g.Send(job, 0)
	}
}

func sendAndCopy(g *model.Grid) {
	g.Send(0, 0)
	g.Copy(0, 1)
}

func drop(job int) func(g *model.Grid) {
	return func(g *model.Grid) {
		g.Cancel(job, 0)
		g.Reject(job)
	}
}

func slowAndFast() []model.Resource {
	return []model.Resource{{Cores: 1, MIPS: 1, Price: 1}, {Cores: 1, MIPS: 2, Price: 1}}
}

func TestHandWorkedEndsOfAttempts(t *testing.T) {
	slowAndRemote := []model.Resource{{Cores: 1, MIPS: 1, Price: 1}, {Cores: 1, MIPS: 2, Price: 7, Bandwidth: 1}}
	linked := []model.Resource{{Cores: 2, MIPS: 1, Bandwidth: 10, Price: 1}}
	for name, c := range map[string]struct {
		grid    grid
		finish  []float64
		metrics values
	}{
		"the first copy back cancels the other": {
			grid{resources: slowAndFast(), jobs: []job{{mi: 20}}, decide: script(acts{0: sendAndCopy})},
			[]float64{10}, values{"cancelled_work": 10, "cost": 10, "dispatches": 2}},
		"a copy that computes first but returns last is not billed": {
			grid{resources: slowAndRemote, jobs: []job{{mi: 20, out: 50}}, decide: script(acts{0: sendAndCopy})},
			[]float64{20}, values{"cancelled_work": 10, "cost": 20, "compute_time": 20}},
		"a copy at its limit does not kill the job": {
			grid{resources: []model.Resource{{Cores: 1, MIPS: 1}, {Cores: 1, MIPS: 4}}, jobs: []job{{mi: 20, limit: 6}},
				decide: script(acts{0: sendAll, 3: func(g *model.Grid) { g.Copy(0, 1) }})},
			[]float64{8}, values{"killed": 0, "cancelled_work": 6}},
		"a job is lost only with its last copy": {
			grid{resources: slowAndFast(), jobs: []job{{mi: 20}}, decide: script(acts{0: sendAndCopy}),
				changes: "time,resource,event\n4,R1,leave\n", set: settings{"launcher.max_attempts": 1}},
			[]float64{20}, values{"lost_attempts": 1, "lost_work": 4, "failed": 0}},
		"cancelling frees the core": {
			grid{resources: one(1, 1, model.FCFS), jobs: []job{{mi: 5}, {mi: 50}, {mi: 50}, {mi: 1}},
				decide: script(acts{0: sendAll, 6: drop(2), 7: drop(1)})},
			[]float64{5, 0, 0, 8}, values{"cancelled_work": 2, "cost": 6}},
		"cancelling frees a reservation": {
			grid{resources: one(2, 1, model.Conservative), jobs: []job{{mi: 10}, {mi: 10, cores: 2}, {mi: 20}},
				decide: script(acts{0: sendAll, 3: drop(1)})},
			[]float64{10, 0, 23}, nil},
		"cancelling frees a share of the core": {
			grid{resources: one(1, 1, model.TimeShared), jobs: []job{{mi: 10}, {mi: 50}},
				decide: script(acts{0: sendAll, 4: drop(1)})},
			[]float64{12}, values{"cancelled_work": 2}},
		"a cancelled attempt's number does not jump the queue": {
			grid{resources: slowAndFast(), jobs: []job{{mi: 10}, {mi: 10}, {mi: 10}},
				decide: script(acts{0: func(g *model.Grid) {
					g.Send(2, 0)
					g.Send(0, 1)
					drop(2)(g)
					g.Send(1, 1)
				}})},
			[]float64{5, 10}, nil},
		"a chain keeps its order without its middle": {
			grid{resources: one(2, 1, model.FCFS), jobs: []job{{mi: 100}, {mi: 10}, {mi: 10}},
				decide: script(acts{5: drop(1), 0: func(g *model.Grid) {
					g.Send(0, 0)
					g.Dispatch(model.Dispatch{Jobs: []int{1}, After: new(0)})
					g.Dispatch(model.Dispatch{Jobs: []int{2}, After: new(1)})
				}})},
			[]float64{100, 0, 110}, nil},
		"cancelling frees bandwidth": {
			grid{resources: linked, jobs: []job{{in: 100}, {in: 100}}, decide: script(acts{0: sendAll, 4: drop(1)})},
			[]float64{12}, nil},
		"cancelling frees the serial link": {
			grid{resources: linked, jobs: []job{{in: 100}, {in: 100}}, set: settings{"network.model": "serial"},
				decide: script(acts{0: sendAll, 4: drop(0)})},
			[]float64{0, 14}, nil},
		"input on its way is lost in a reboot": {
			grid{resources: linked, jobs: []job{{mi: 10, in: 100}},
				changes: "time,resource,event\n4,R0,fail\n6,R0,join\n"},
			[]float64{26}, values{"lost_attempts": 1, "lost_work": 0}},
		"nothing is sent on to a resource that has left": {
			grid{resources: []model.Resource{{Cores: 1, MIPS: 1}, {Cores: 1, MIPS: 1}}, jobs: []job{{mi: 10, in: 100}},
				changes: "time,resource,event\n2,R0,leave\n", set: settings{"network.bandwidth": 10},
				decide: onReady(func(g *model.Grid, job int) { g.Send(job, int(min(g.Now(), 1))) })},
			[]float64{22}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := c.grid.run(t)
			expectTimes(t, "finish", outcome.Schedule.Finish[:len(c.finish)], c.finish)
			expectMetrics(t, outcome, c.metrics)
		})
	}
}

func TestTheLedgerForgetsACancelledJob(t *testing.T) {
	var free []float64
	decide := script(acts{0: func(g *model.Grid) {
		ledger := g.Ledger()
		sendAll(g)
		drop(1)(g)
		free = []float64{ledger.Free(0, 1), ledger.Free(0, 2), float64(ledger.Outstanding(0))}
	}})
	grid{resources: one(2, 1, model.FCFS), jobs: []job{{mi: 100}, {mi: 1000}}, decide: decide}.run(t)
	expectTimes(t, "free", free, []float64{0, 100, 1})
}

func TestASchedulerHearsOfEachCopyThatEndsUnasked(t *testing.T) {
	var heard []string
	decide := script(acts{0: sendAll, 3: func(g *model.Grid) { g.Copy(0, 1); g.Copy(0, 2) }})
	grid{
		resources: []model.Resource{{Cores: 1, MIPS: 1}, {Cores: 1, MIPS: 4}, {Cores: 1, MIPS: 1}},
		jobs:      []job{{mi: 20, limit: 6}},
		decide: func(g *model.Grid, events []model.Event) error {
			for _, e := range events {
				if e.Kind == model.CopyEnded {
					heard = append(heard, fmt.Sprint(e.Resource, " at ", g.Now()))
				}
			}
			return decide(g, events)
		},
	}.run(t)
	if want := []string{"0 at 6", "2 at 8"}; !slices.Equal(heard, want) {
		t.Errorf("got %q, want %q", heard, want)
	}
}

func TestIllegalCopiesAndCancellationsFailTheRun(t *testing.T) {
	for want, act := range map[string]func(g *model.Grid){
		"copied job 0, which is waiting":    func(g *model.Grid) { g.Copy(0, 1) },
		"cancelled job 0, which is waiting": func(g *model.Grid) { g.Cancel(0, 1) },
		"which has it already":              func(g *model.Grid) { sendAndCopy(g); g.Copy(0, 1) },
		"which does not have it":            func(g *model.Grid) { g.Send(0, 0); g.Cancel(0, 1) },
		"which is in a bundle": func(g *model.Grid) {
			g.Dispatch(model.Dispatch{Jobs: []int{0, 1}})
			g.Copy(1, 1)
		},
	} {
		_, err := grid{resources: slowAndFast(), jobs: make([]job, 2), decide: script(acts{0: act})}.try(t)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

type policyFunc func(c model.Cluster)

func (f policyFunc) Schedule(c model.Cluster) { f(c) }

func ownPolicy(schedule policyFunc) []model.Extension {
	return []model.Extension{model.PolicyType{Name: "own", New: func(param.Values) model.Policy { return schedule }}}
}

func TestFaultyPoliciesFailTheRunWithTheCause(t *testing.T) {
	for want, schedule := range map[string]policyFunc{
		"the policy own has not started it": func(model.Cluster) {},
		"of 1 cores while 0 were free":      func(c model.Cluster) { c.Start(c.Head()); c.Start(c.Head()) },
		"which is not waiting there":        func(c model.Cluster) { c.Start(99) },
		"which is not running there":        func(c model.Cluster) { c.Preempt(c.Head()) },
		"woken at -1":                       func(c model.Cluster) { c.WakeAt(-1) },
		"to be woken at once":               func(c model.Cluster) { c.WakeAt(c.Now()) },
		"attempt -1, which does not exist":  func(c model.Cluster) { c.Attempt(model.NoAttempt) },
		"preempted one job 10000 times":     func(c model.Cluster) { c.Start(c.Head()); c.Preempt(c.Running()[0]) },
		"the limit of 5200 events":          func(c model.Cluster) { c.WakeAt(c.Now() + 1) },
	} {
		g := grid{resources: one(1, 1, "own"), jobs: []job{{mi: 1}, {mi: 1}}, own: ownPolicy(schedule)}
		if strings.Contains(want, "limit") { // also while the resource runs behind the clock
			traits := func(param.Values) model.PolicyTraits {
				return model.PolicyTraits{NeverPreempts: true, Isolated: true}
			}
			policy := g.own[0].(model.PolicyType)
			policy.Traits = traits
			g.own[0] = policy
			g.wants = model.Ready
			g.jobs[1].submit = 1e12
			g.set = settings{"simulator.max_events": 5000}
		}
		_, err := g.try(t)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// fickle sends, bundles, copies and cancels at random, until its whims run out.
type fickle struct {
	*rand.Rand
	whims   int
	bundled map[int]bool
}

func (f *fickle) decide(g *model.Grid, _ []model.Event) error {
	for job := range g.Jobs() {
		if r := f.IntN(g.Resources()); g.State(job) == model.Sent && f.whims > 0 && f.IntN(4) == 0 {
			f.whims--
			if copies := g.Copies(job); slices.Contains(copies, r) {
				g.Cancel(job, r)
			} else if !f.bundled[job] && g.Fits(job, r) {
				g.Copy(job, r)
			}
			g.WakeAt(g.Now() + float64(f.IntN(4)))
		}
	}
	for job := range g.Jobs() {
		if state := g.State(job); state == model.Waiting || state == model.Blocked && f.IntN(2) == 0 {
			f.send(g, job)
		}
	}
	return nil
}

func (f *fickle) send(g *model.Grid, job int) {
	d := model.Dispatch{Jobs: []int{job}, Resource: f.IntN(g.Resources())}
	for !g.Fits(job, d.Resource) {
		d.Resource = f.IntN(g.Resources())
	}
	mayBundle := func(job int) bool { return g.State(job) == model.Waiting && g.Cores(job) == 1 }
	if other := f.IntN(g.Jobs()); other != job && mayBundle(job) && mayBundle(other) {
		d.Jobs = append(d.Jobs, other)
	}
	for _, sent := range d.Jobs {
		f.bundled[sent] = len(d.Jobs) > 1
	}
	g.Dispatch(d)
}

// schedule is a policy that preempts at random.
func (f *fickle) schedule(c model.Cluster) {
	if running := c.Running(); len(running) > 0 && f.whims > 0 && f.IntN(3) == 0 {
		f.whims--
		c.Preempt(pick(f.Rand, running...))
	}
	for id := range c.Queue() {
		if c.Fits(id) {
			c.Start(id)
		}
	}
}

// auditor is a listener that checks the order of transitions, and keeps accounts of its own.
type auditor struct {
	last        map[model.AttemptID]model.Transition
	time        float64
	coreSeconds map[model.Reason]float64
	faults      []string
	// free counts the cores of each resource that gives attempts theirs to themselves.
	free map[int]int32
}

func (a *auditor) Listen(e *model.AttemptEvent) {
	last, isOpen := a.last[e.ID]
	isLegal := isOpen && (e.Kind == last+1 || e.Kind == model.OnEnd && last < e.Kind && !e.Reason.EndsJob())
	isLocal := len(e.Jobs) == 0
	if !isOpen {
		isLegal = e.Kind == model.OnDispatch || isLocal && e.Kind == model.OnQueue
	}
	if !isLegal || e.Time < a.time || !a.hasCores(e, isOpen && last == model.OnStart) {
		a.faults = append(a.faults, fmt.Sprintf("%+v after %d", *e, last))
	}
	a.last[e.ID], a.time = e.Kind, e.Time
	switch {
	case e.Kind == model.OnEnd && e.Reason == model.Preempted:
		a.last[e.ID] = model.OnDispatch
	case e.Kind == model.OnReturn || e.Kind == model.OnEnd && isLocal:
		delete(a.last, e.ID)
	}
	if e.Kind == model.OnEnd && !isLocal {
		a.coreSeconds[e.Reason] += e.CoreSeconds
	}
}

func (a *auditor) hasCores(e *model.AttemptEvent, wasRunning bool) bool {
	if _, isCounted := a.free[e.Resource]; !isCounted {
		return true
	}
	if wasRunning {
		a.free[e.Resource] += e.Demand.Cores
	} else if e.Kind == model.OnStart {
		a.free[e.Resource] -= e.Demand.Cores
	}
	return a.free[e.Resource] >= 0
}

func randomChangingGrid(r *rand.Rand) grid {
	g := grid{wants: model.UsualEvents | model.Started, seed: r.Int64(), set: settings{
		"network.model": pick(r, "fair", "fair", "serial", "delay", "none"), "launcher.detection": r.IntN(3),
		"grid.mean_uptime": pick(r, 0, 60), "grid.mean_downtime": 3, "grid.local_load": pick(r, 0, 0.2),
		"grid.local_run_time": 4,
	}}
	if r.IntN(2) == 0 {
		g.set["network.bandwidth"] = 15
	}
	policies, widest := append(model.Policies(), "own", "own"), 1
	if r.IntN(2) == 0 {
		policies = slices.DeleteFunc(policies, func(p string) bool { return strings.Contains(p, "gridsim") })
		widest = 3
	}
	for range 3 {
		g.resources = append(g.resources, model.Resource{Cores: widest + r.IntN(2), MIPS: float64(1 + r.IntN(3)),
			Policy: pick(r, policies...), Price: 1, Bandwidth: pick(r, 0.0, 5, 10), Latency: pick(r, 0, 0.5)})
	}
	for i := range 1 + r.IntN(12) {
		g.jobs = append(g.jobs, job{submit: float64(r.IntN(10)), mi: float64(r.IntN(12)), cores: 1 + r.IntN(widest),
			in: pick(r, 0.0, 10, 25), out: pick(r, 0.0, 10, 25),
			limit: pick(r, 0.0, 0, 0, 4), estimate: pick(r, 0.0, 3)})
		if i > 0 && g.seed%2 == 0 && r.IntN(3) == 0 {
			g.edges = append(g.edges, model.Edge{Parent: r.Int32N(int32(i)), Child: int32(i), Data: pick(r, 0.0, 10)})
		}
	}
	return g
}

func TestEveryAttemptEndsOnceWhateverIsDoneToIt(t *testing.T) {
	seen := map[model.Reason]bool{}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 14))
		g := randomChangingGrid(r)
		chance := &fickle{Rand: r, whims: 40, bundled: map[int]bool{}}
		audit := &auditor{last: map[model.AttemptID]model.Transition{}, coreSeconds: map[model.Reason]float64{}}
		g.decide = chance.decide
		g.own = ownPolicy(chance.schedule)
		g.listeners = []model.Listener{audit}
		audit.free = map[int]int32{}
		for i, resource := range g.resources {
			if !model.SharingOf(resource.Policy).Oversubscribes() {
				audit.free[i] = int32(resource.Cores)
			}
		}
		outcome, err := g.try(t)
		if err != nil || audit.faults != nil {
			t.Fatalf("seed %d: %v %v", seed, err, audit.faults)
		}
		used := audit.coreSeconds
		want := values{"lost_work": used[model.ResourceDown]}
		want["cancelled_work"] = used[model.Cancelled] + used[model.Preempted]
		if !math.IsNaN(outcome.Value("compute_time")) {
			want["compute_time"] = used[model.Completed] + used[model.OverLimit]
		}
		expectMetrics(t, outcome, want)
		expectCoresKeptApart(t, outcome)
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
		for reason := range used {
			seen[reason] = true
		}
	}
	if len(seen) != 5 {
		t.Errorf("only these reasons came up: %v", seen)
	}
}
