package schedulers_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/basic"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
	"github.com/gridsweep/gridsweep/schedulers/workflow"
)

// expectSameInAnyUnit runs a trial with whole numbers of seconds, which add up
// exactly, and then with the same numbers of tenths, thousandths and sixtieths.
func expectSameInAnyUnit(t *testing.T, trialIn func(r *rand.Rand, perSecond float64) scenario.Trial) {
	t.Helper()
	for seed := range uint64(150) {
		run := func(perSecond float64) *model.Schedule {
			return fixture.Run(t, trialIn(rand.New(rand.NewPCG(seed, 1)), perSecond)).Schedule
		}
		want := run(1)
		for _, perSecond := range []float64{10, 1000, 60} {
			got := run(perSecond)
			for job := range want.Start {
				fixture.Near(t, "start", got.Start[job]*perSecond, want.Start[job], 1e-9)
			}
			fixture.Equal(t, "states", got.State, want.State)
			if t.Failed() {
				t.Fatalf("seed %d, in units of 1/%v s", seed, perSecond)
			}
		}
	}
}

func TestTheUnitOfTimeChangesNoListSchedule(t *testing.T) {
	for _, s := range []model.SchedulerType{workflow.HEFT(), workflow.CPOP(), workflow.PEFT()} {
		t.Run(s.Name, func(t *testing.T) {
			expectSameInAnyUnit(t, func(r *rand.Rand, perSecond float64) scenario.Trial {
				w := &model.Workload{
					InSeconds: true, ETC: &model.ETC{Machines: 2 + r.IntN(2)}, Length: make([]float64, 4+r.IntN(20)),
				}
				edges := []model.Edge{{Parent: 0, Child: 1}}
				for job := range w.Length {
					for range w.ETC.Machines {
						w.ETC.Seconds = append(w.ETC.Seconds, float64(r.IntN(7))/perSecond)
					}
					if job > 1 && r.IntN(3) > 0 {
						parent, seconds := r.IntN(job), float64(r.IntN(4))/perSecond
						edges = append(edges, model.Edge{Parent: int32(parent), Child: int32(job), Data: seconds})
					}
				}
				w.Graph, _ = model.NewGraph(w.Jobs(), edges) // every edge points forward
				w.Graph.InSeconds = true
				return scenario.Trial{Scheduler: s, Workload: w}
			})
		})
	}
}

func TestTheUnitOfTimeChangesNoQueue(t *testing.T) {
	for _, policy := range []string{model.FCFS, model.SJF, model.EASY, model.Conservative} {
		t.Run(policy, func(t *testing.T) {
			expectSameInAnyUnit(t, func(r *rand.Rand, perSecond float64) scenario.Trial {
				w := &model.Workload{InSeconds: true}
				for range 4 + r.IntN(30) {
					w.Length = append(w.Length, float64(1+r.IntN(6))/perSecond)
					w.Cores = append(w.Cores, int32(1+r.IntN(4)))
				}
				w.Limit = w.Length
				return scenario.Trial{
					Scheduler: basic.RoundRobin(), Workload: w,
					Set: map[string]any{"platform.cores": 5, "platform.policy": policy},
				}
			})
		})
	}
}
