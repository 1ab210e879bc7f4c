package bound

import (
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
)

func twoResourcesAndARouter(policy string) *model.Platform {
	return &model.Platform{Resources: []model.Resource{
		{Cores: 2, MIPS: 1, Policy: policy}, {Cores: 1, MIPS: 2}, {MIPS: 1000},
	}}
}

func TestBoundsWorkedByHand(t *testing.T) {
	chain, _ := model.NewGraph(3, []model.Edge{{Parent: 2, Child: 0, Data: 99}, {Parent: 0, Child: 1}})
	limited := model.Workload{Length: []float64{99, 99, 99, 99, 4}, Limit: []float64{3, 3, 3, 3, 0}}
	for name, c := range map[string]struct {
		jobs   model.Workload
		policy string
		want   float64
	}{
		"no jobs":            {want: 0},
		"work over capacity": {jobs: model.Workload{Length: []float64{8, 8, 8, 8}}, want: 8},
		"the longest job":    {jobs: model.Workload{Length: []float64{40, 1}}, want: 20},
		"a late job": {
			jobs: model.Workload{Length: []float64{4, 4}, Submit: []float64{100, 10}}, want: 92,
		},
		"a late burst": {
			jobs: model.Workload{Length: []float64{1, 8, 8, 8}, Submit: []float64{0, 50, 50, 50}}, want: 56,
		},
		"wide jobs": {jobs: model.Workload{Length: []float64{8, 8}, Cores: []int32{2, 2}}, want: 8},
		"run times": {
			jobs: model.Workload{Length: []float64{10}, InSeconds: true, ReferenceMIPS: 4}, want: 20,
		},
		"limits":                   {jobs: limited, want: 4},
		"limits on shared cores":   {jobs: limited, policy: model.TimeShared, want: 3},
		"a chain without its data": {jobs: model.Workload{Length: []float64{2, 4, 6}, Graph: chain}, want: 6},
	} {
		if got := Makespan(&c.jobs, twoResourcesAndARouter(c.policy)); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestIndependentJobsNeedNoMemory(t *testing.T) {
	w, p := &model.Workload{Length: make([]float64, 1000)}, twoResourcesAndARouter(model.FCFS)
	if allocations := testing.AllocsPerRun(10, func() { Makespan(w, p) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// With speeds in place of a general matrix, the split optimum is work over capacity.
func TestDualBoundReachesWorkOverCapacity(t *testing.T) {
	w := &model.Workload{Length: make([]float64, 60), ETC: &model.ETC{Machines: 2}}
	for range w.Length {
		w.ETC.Seconds = append(w.ETC.Seconds, 4, 2)
	}
	p := &model.Platform{Resources: []model.Resource{{Cores: 4}, {Cores: 1}}}
	if got := Makespan(w, p); math.Abs(got-40) > 1e-3 {
		t.Errorf("got %v, want 40", got)
	}
}

// optimum tries every assignment of the tasks from this one on.
func optimum(etc *model.ETC, task int, loads []float64) float64 {
	if task*etc.Machines == len(etc.Seconds) {
		return max(loads[0], loads[1], loads[2])
	}
	best := math.Inf(1)
	for m, seconds := range etc.Row(task) {
		before := loads[m]
		loads[m] += seconds
		best, loads[m] = min(best, optimum(etc, task+1, loads)), before
	}
	return best
}

func TestDualBoundIsNeverAboveTheOptimum(t *testing.T) {
	for number := range 300 {
		s, etc := random.Seed{Replication: number}.Stream("matrix"), &model.ETC{Machines: 3}
		for range 1 + s.Int(7) {
			row := []float64{float64(s.Int(9)), float64(s.Int(9)), s.Exponential(5)}
			if s.Int(3) == 0 {
				row[s.Int(3)] = math.Inf(1)
			}
			etc.Seconds = append(etc.Seconds, row...)
		}
		ready := []float64{0, float64(s.Int(2) * s.Int(9)), 0}
		weights, got := DualWeightsAfter(affordableSteps(etc), etc, ready)
		total := weights[0] + weights[1] + weights[2]
		if best := optimum(etc, 0, ready); !(got <= best*(1+1e-12)) || math.Abs(total-1) > 1e-12 {
			t.Fatalf("%v from %v: the bound is %v by %v, and the optimum %v", etc.Seconds, ready, got, weights, best)
		}
	}
}
