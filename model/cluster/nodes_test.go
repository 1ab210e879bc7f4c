package cluster_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/conformance"
	"github.com/gridsweep/gridsweep/model/internal/randomnodes"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// trialOn sends every job to one resource. That is a pool of the machine's cores unless it keeps its nodes.
func trialOn(policy string, m *nodes.Machine, keepsNodes bool, w *model.Workload) scenario.Trial {
	r := model.Resource{Name: "R", Cores: m.Cores(), MIPS: 1, Policy: policy, Parent: model.AtBroker}
	if keepsNodes {
		r.Nodes = m
	}
	toFirst := func(param.Values) model.Scheduler { return model.Immediate(func(*model.Grid, int) int { return 0 }) }
	return scenario.Trial{
		Scheduler: model.SchedulerType{Name: "first", New: toFirst}, Details: true,
		Workload: w, Platform: &model.Platform{Resources: []model.Resource{r}},
	}
}

func mustRun(t *testing.T, trial scenario.Trial) *scenario.Outcome {
	t.Helper()
	o, err := trial.Run()
	if err == nil {
		err = conformance.CheckNodes(o)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// equalNodes have 10 bytes and a GPU each.
func equalNodes(count, cores int) *nodes.Machine {
	node := nodes.Node{Amount: nodes.Amount{Cores: int32(cores), GPUs: 1, Memory: 10}}
	return nodes.NewMachine(slices.Repeat([]nodes.Node{node}, count), nil)
}

// burst returns jobs of 12 seconds.
func burst(requests ...nodes.Request) *model.Workload {
	w := &model.Workload{InSeconds: true, Requests: model.Requests{Distinct: requests}}
	for job, r := range requests {
		w.Length, w.Cores = append(w.Length, 12), append(w.Cores, r.Cores)
		w.Requests.Index = append(w.Requests.Index, int32(job))
	}
	return w
}

func drawJobs(s *random.Stream, widest int) *model.Workload {
	w := &model.Workload{InSeconds: true}
	for range 1 + s.Int(30) {
		w.Submit, w.Length = append(w.Submit, float64(s.Int(40))), append(w.Length, s.Uniform(0, 12))
		w.Cores = append(w.Cores, int32(1+s.Int(widest)))
	}
	return w
}

func TestHandWorkedTimeSharingOnNodes(t *testing.T) {
	type r = nodes.Request
	for want, w := range map[string]*model.Workload{
		// The third job takes the core that is left on each node.
		"0-12 [{0 2}]; 0-12 [{2 4}]; 0-12 [{0 4}]": burst(r{Cores: 1}, r{Cores: 1}, r{Cores: 2}),
		// The first goes at 2/3 beside the second, and at half speed beside the third.
		"0-24 [{0 4}]; 0-18 [{0 2}]; 0-24 [{2 4}]": burst(r{Cores: 4}, r{Cores: 1}, r{Cores: 2}),
		// The third waits for a GPU, and the fourth waits behind it.
		"0-12 [{0 2}]; 0-12 [{2 4}]; 12-24 [{0 2}]; 12-24 [{2 4}]": burst(
			r{Cores: 1, GPUs: 1}, r{Cores: 1, GPUs: 1}, r{Cores: 1, GPUs: 1}, r{Cores: 1}),
		"0-12 [{0 4}]; 12-24 [{0 2}]": burst(r{Cores: 2, Nodes: 2, Memory: 6}, r{Cores: 1, Memory: 5}),
		"0-12 [{0 2}]; 0-24 [{2 4}]; 0-24 [{2 4}]; 12-24 [{0 2}]": burst(
			r{Cores: 1, Exclusive: true}, r{Cores: 2}, r{Cores: 2}, r{Cores: 1, Exclusive: true}),
	} {
		s := mustRun(t, trialOn(model.TimeShared, equalNodes(2, 2), true, w)).Schedule
		var got []string
		for job := range w.Jobs() {
			got = append(got, fmt.Sprintf("%v-%v %v", s.Start[job], s.End[job], s.Allocations.Of(job)))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, "; "), want)
		}
	}
}

func TestTimeSharingOnOneNodeIsThePools(t *testing.T) {
	for seed := range int64(300) {
		s := random.Seed{Seed: seed}.Stream("one node")
		m := equalNodes(1, 1+s.Int(6))
		w := drawJobs(s, m.Cores())
		for range w.Jobs() * s.Int(2) {
			w.Limit = append(w.Limit, s.Uniform(1, 40))
		}
		var schedules []*model.Schedule
		for _, keepsNodes := range []bool{false, true} {
			trial := trialOn(model.TimeShared, m, keepsNodes, w)
			if seed%3 == 0 {
				changes := input.Memory("changes.csv", []byte("time,resource,event\n20.5,0,fail\n25.5,0,join\n"))
				trial.Set = map[string]any{"grid.changes": changes}
			}
			schedules = append(schedules, mustRun(t, trial).Schedule)
		}
		pool, got := schedules[0], schedules[1]
		for job, state := range pool.State {
			apart := math.Abs(got.End[job] - pool.End[job])
			if got.State[job] != state || got.Start[job] != pool.Start[job] || apart > 1e-9 {
				t.Fatalf("seed %d: job %d is %s at %v, but on a pool %s at %v",
					seed, job, got.State[job], got.End[job], state, pool.End[job])
			}
		}
	}
}

// workDone adds up each job's rate over time. Each has the same cores on all its nodes,
// so the record tells each node's load.
func workDone(m *nodes.Machine, s *model.Schedule, perNode []int32) []float64 {
	times, done := slices.Sorted(slices.Values(slices.Concat(s.Start, s.End))), make([]float64, len(perNode))
	cores := m.Nodes[0].Cores
	for i, time := range times[:len(times)-1] {
		demand, nodesOf := make([]int32, len(m.Nodes)), make([][]int32, len(done))
		for job := range done {
			if time < s.Start[job] || s.End[job] <= time {
				continue
			}
			for _, r := range s.Allocations.Of(job) {
				for node := r.First / cores; node < r.End/cores; node++ {
					nodesOf[job] = append(nodesOf[job], node)
					demand[node] += perNode[job]
				}
			}
		}
		for job, own := range nodesOf {
			rate := float64(min(len(own), 1))
			for _, node := range own {
				rate = min(rate, float64(cores)/float64(demand[node]))
			}
			done[job] += float64(rate * (times[i+1] - time))
		}
	}
	return done
}

func TestTimeSharedJobsGoAtTheRateOfTheirSlowestNode(t *testing.T) {
	for seed := range int64(300) {
		s := random.Seed{Seed: seed}.Stream("rates")
		count, cores := 1+s.Int(5), 2+s.Int(3)
		m, w := equalNodes(count, cores), drawJobs(s, count)
		perNode := make([]int32, w.Jobs())
		for job, spread := range w.Cores {
			perNode[job] = int32(1 + s.Int(cores))
			w.Cores[job] *= perNode[job]
			w.Requests.Index = append(w.Requests.Index, int32(job))
			request := nodes.Request{Cores: w.Cores[job], Nodes: spread, Memory: int64(s.Int(5))}
			w.Requests.Distinct = append(w.Requests.Distinct, request)
		}
		got := mustRun(t, trialOn(model.TimeShared, m, true, w)).Schedule
		done := workDone(m, got, perNode)
		for job, length := range w.Length {
			if math.Abs(done[job]-length) > 1e-9 {
				t.Fatalf("seed %d: job %d is %v long, but its nodes gave it %v", seed, job, length, done[job])
			}
		}
	}
}

func TestTimeSharingKeepsToTheNodesOfRandomMachines(t *testing.T) {
	for seed := range int64(300) {
		s := random.Seed{Seed: seed}.Stream("random")
		m := randomnodes.Machine(s)
		w := drawJobs(s, min(m.Cores(), 5))
		randomnodes.AddRequests(w, s, randomnodes.InParts)
		if o := mustRun(t, trialOn(model.TimeShared, m, true, w)); slices.Contains(o.Schedule.State, model.Failed) {
			t.Fatalf("seed %d: a job never started", seed)
		}
	}
}

func TestGridSimRunsOnNodesOnlyIfTheyMakeNoDifference(t *testing.T) {
	m, plain := equalNodes(2, 2), slices.Repeat([]nodes.Request{{Cores: 1}}, 7)
	for _, policy := range []string{model.GridSimTime, model.GridSimSpace} {
		pool := mustRun(t, trialOn(policy, m, false, burst(plain...)))
		got := mustRun(t, trialOn(policy, m, true, burst(plain...)))
		if err := conformance.SameSchedule(pool, got); err != nil {
			t.Errorf("%s: %v", policy, err)
		}
		for _, r := range []nodes.Request{{Cores: 1, Memory: 1}, {Cores: 1, GPUs: 1}, {Cores: 1, Exclusive: true}} {
			_, err := trialOn(policy, m, true, burst(r)).Run()
			if _, ok := errors.AsType[*model.NotApplicableError](err); !ok || !strings.Contains(err.Error(), "nodes") {
				t.Errorf("%s with %+v: got %v", policy, r, err)
			}
		}
	}
}

// skimping starts every job with less than Place gives it.
type skimping func(share *nodes.Share)

func (skimp skimping) Schedule(c model.Cluster) {
	for id := range c.Queue() {
		if p, fits := c.Nodes().Place(c.Shape(id), nil, nil); fits {
			skimp(&p[len(p)-1])
			c.StartOn(id, p)
		}
	}
}

func TestTheSelfCheckCatchesAPolicyThatSkimps(t *testing.T) {
	for _, c := range []struct {
		skimp skimping
		want  string
	}{
		{func(*nodes.Share) {}, "<nil>"},
		{func(s *nodes.Share) { s.Memory-- }, "too few nodes with the memory and GPUs"},
		{func(s *nodes.Share) { s.GPUs-- }, "too few nodes with the memory and GPUs"},
		{func(s *nodes.Share) { s.Cores-- }, "too few cores"},
		{func(s *nodes.Share) { s.Memory += 5 }, "does not have free"},
	} {
		for _, r := range []nodes.Request{{Memory: 6}, {MemoryPerCore: 3}} {
			r.Cores, r.Nodes, r.GPUs = 4, 2, 1
			trial := trialOn("skimping", equalNodes(2, 3), true, burst(r))
			policy := model.PolicyType{Name: "skimping", New: func(param.Values) model.Policy { return c.skimp }}
			trial.Extensions = []model.Extension{policy}
			if _, err := trial.Run(); !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%+v: got %v, want %s", r, err, c.want)
			}
		}
	}
}

func TestTheCheckOfRecordedCoresCatchesFaults(t *testing.T) {
	type r = nodes.Request
	for want, claimed := range map[string]r{
		"more memory or GPUs": {Cores: 1, Memory: 6}, "gave more": {Cores: 1, GPUs: 1},
		"other nodes than": {Cores: 1, Features: "fast"}, "had other nodes": {Cores: 1, Exclusive: true},
	} {
		o := mustRun(t, trialOn(model.FCFS, equalNodes(1, 2), true, burst(r{Cores: 1}, r{Cores: 1})))
		o.Workload = burst(claimed, claimed)
		if err := conformance.CheckNodes(o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v", claimed, err)
		}
	}
	o := mustRun(t, trialOn(model.FCFS, equalNodes(1, 1), true, burst(r{Cores: 1}, r{Cores: 1})))
	o.Schedule.Start[1]--
	if err := conformance.CheckNodes(o); !strings.Contains(fmt.Sprint(err), "the same cores") {
		t.Errorf("jobs that overlap: got %v", err)
	}
}
