package dualbeam

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
	"github.com/gridsweep/gridsweep/schedulers/mapping"
)

// generated is a trial on a generated ETC matrix, with more parameters in pairs.
func generated(tasks, machines int, effort float64, pairs ...any) scenario.Trial {
	set := map[string]any{
		"workload.kind": "etc", "workload.jobs": tasks, "workload.machines": machines, "scheduler.effort": effort,
	}
	for pair := range slices.Chunk(pairs, 2) {
		set[pair[0].(string)] = pair[1]
	}
	return scenario.Trial{Scheduler: DualBeam(), Set: set}
}

// onMIPS is a trial of a bag on random resources of up to so many cores.
func onMIPS(jobs, resources, cores int, effort float64) scenario.Trial {
	return scenario.Trial{Scheduler: DualBeam(), Set: map[string]any{
		"workload.jobs": jobs, "workload.deviation": 0.9, "scheduler.effort": effort,
		"platform.kind": "random", "platform.resources": resources, "platform.max_cores": cores,
	}}
}

func withMinMin(trial scenario.Trial) scenario.Trial {
	trial.Scheduler, trial.Set = mapping.MinMin(), maps.Clone(trial.Set)
	delete(trial.Set, "scheduler.effort")
	return trial
}

// makespans returns a trial's makespan, and Min-Min's.
func makespans(t *testing.T, trial scenario.Trial) (own, minMin float64) {
	return fixture.Run(t, trial).Value("makespan"), fixture.Run(t, withMinMin(trial)).Value("makespan")
}

// tiny returns an instance of up to 10 tasks and 4 machines. They take turns to be
// unrelated, whole numbers with zeros, identical and related; half have ready times.
func tiny(number int) *instance {
	stream := random.Seed{Replication: number}.Stream("tiny")
	tasks := 2 + stream.Int(9)
	machines := 1 + stream.Int(4)
	kind := number % 4
	seconds, ready := make([]float64, tasks*machines), make([]float64, machines)
	for task := range tasks {
		length := stream.Uniform(1, 10)
		for m := range machines {
			unrelated := length * stream.Uniform(1, 10)
			whole := float64(stream.Int(7))
			seconds[task*machines+m] = [...]float64{unrelated, whole, length, length / float64(1+m)}[kind]
		}
	}
	for m := range ready {
		ready[m] = float64(number / 4 % 2 * stream.Int(10))
	}
	time := func(task, m int) float64 { return seconds[task*machines+m] }
	return &instance{tasks: tasks, ready: ready, unrelated: kind < 3, time: time, stopIfInterrupted: func() {}}
}

func bruteForce(p *instance, task int, loads []float64) float64 {
	if task == p.tasks {
		return slices.Max(loads)
	}
	least := never
	for m, load := range loads {
		loads[m] += p.time(task, m)
		least = min(least, bruteForce(p, task+1, loads))
		loads[m] = load
	}
	return least
}

// missesOfBruteForce counts the tiny instances for which the default budget, from
// all tasks on one machine, does not find the optimum.
func missesOfBruteForce(instances int) (misses int) {
	for number := range instances {
		p := tiny(number)
		found := p.improve(p.evaluate(make([]int32, p.tasks)), budget(1, p.tasks, p.tasks))
		if math.Abs(p.evaluate(found.machineOf).makespan-bruteForce(p, 0, slices.Clone(p.ready))) > 1e-9 {
			misses++
		}
	}
	return misses
}

func TestTinyInstancesMatchBruteForce(t *testing.T) {
	if misses := missesOfBruteForce(400); misses > 0 {
		t.Errorf("%d of 400 are not optimal", misses)
	}
}

func TestNoBatchEndsLaterThanByMinMin(t *testing.T) {
	checked := DualBeam()
	checked.New = func(v param.Values) model.Scheduler {
		return mapping.NewScheduler(v, func(p *mapping.Problem, plan *mapping.Plan) {
			minMin := p.NewPlan()
			mapping.SolveMinMin(p, minMin)
			solve(p, plan, 1_000_000)
			if plan.Makespan > minMin.Makespan {
				t.Errorf("a batch ends at %v, and by Min-Min at %v", plan.Makespan, minMin.Makespan)
			}
		})
	}
	for number := range 300 {
		var unsuited *model.NotApplicableError
		if _, err := fixture.Varied(checked, number).Run(); err != nil && !errors.As(err, &unsuited) {
			t.Fatalf("trial %d: %v", number, err)
		}
	}
}

func TestLittleEffortClosesMostOfMinMinsGap(t *testing.T) {
	nearlyAlike := generated(512, 16, 0.02, "workload.consistency", "consistent", "workload.machine_spread", 1.05)
	for name, trial := range map[string]scenario.Trial{
		"consistent":      generated(512, 16, 0.02, "workload.consistency", "consistent"),
		"semi-consistent": generated(512, 16, 0.02, "workload.consistency", "semi-consistent"),
		"inconsistent":    generated(512, 16, 0.02),
		"two machines":    generated(100, 2, 0.1),
		"many tasks":      generated(5000, 16, 0.02),
		"many machines":   generated(1500, 100, 0.1, "workload.machine_heterogeneity", "low"),
		"nearly alike":    nearlyAlike,
		"many alike":      generated(3000, 100, 0.1, "workload.consistency", "consistent"),
		"identical":       generated(512, 16, 0.02, "workload.machine_spread", 1),
		"few cores":       onMIPS(300, 5, 4, 0.02),
		"many cores":      onMIPS(5000, 10, 200, 0.02),
	} {
		gap := fixture.Run(t, trial).Value("gap")
		minMin := fixture.Run(t, withMinMin(trial)).Value("gap")
		t.Logf("%s: %.4f against %.4f", name, gap, minMin)
		if !(gap < minMin/5) {
			t.Errorf("%s: the gap is %v, and Min-Min's %v", name, gap, minMin)
		}
	}
}

func TestZerosAndExtremeRunTimesAreSurvived(t *testing.T) {
	for number := range 300 {
		stream := random.Seed{Replication: number}.Stream("extreme")
		tasks := 1 + stream.Int(150)
		machines := 1 + stream.Int(20)
		zeros := stream.Int(4)
		doublings := []int{1, 8, 40, 400}[number%4]
		etc := &model.ETC{Machines: machines, Seconds: make([]float64, tasks*machines)}
		for i := range etc.Seconds {
			if stream.Int(2*machines) >= zeros {
				etc.Seconds[i] = math.Ldexp(float64(1+stream.Int(3)), 20-stream.Int(doublings))
			}
		}
		trial := scenario.Trial{
			Scheduler: DualBeam(), Set: map[string]any{"scheduler.effort": 0.1},
			Workload: &model.Workload{InSeconds: true, Length: make([]float64, tasks), ETC: etc},
		}
		if got, minMin := makespans(t, trial); !(got <= minMin) {
			t.Errorf("trial %d ends at %v, and by Min-Min at %v", number, got, minMin)
		}
	}
}

func TestProbesOfALargeBudgetImproveOnTheDefault(t *testing.T) {
	usual, probed := 0.0, 0.0
	for replication := range 3 {
		for effort, total := range map[float64]*float64{1: &usual, 30: &probed} {
			trial := generated(40, 8, effort, "workload.method", "cvb", "workload.task_heterogeneity", "low",
				"workload.consistency", "consistent")
			trial.Seed.Replication = replication
			*total += fixture.Run(t, trial).Value("makespan")
		}
	}
	if probed >= usual {
		t.Errorf("the makespans add up to %v, and with the default effort to %v", probed, usual)
	}
}

func TestALaterBatchFitsAroundEarlierWork(t *testing.T) {
	// One core is free at 1 and the other at 3, so 2+2+2+2 and 3+3 both end at 9.
	w := &model.Workload{Length: []float64{3, 3, 3, 2, 2, 2, 2}, Submit: []float64{0, 1, 1, 1, 1, 1, 1}}
	outcome := fixture.Run(t, scenario.Trial{Scheduler: DualBeam(), Workload: w, Platform: fixture.Flat(2, 1)})
	fixture.Near(t, "makespan", outcome.Value("makespan"), 9, 0)
}

func TestAStreamOfSmallBatchesEndsSoonerThanByMinMin(t *testing.T) {
	for _, consistency := range []string{"consistent", "inconsistent"} {
		for _, batch := range []int{5, 30} {
			trial := generated(1500, 16, 0.01, "workload.consistency", consistency,
				"workload.burst", batch, "workload.gap", 2000*batch)
			if got, minMin := makespans(t, trial); got >= minMin {
				t.Errorf("%s batches of %d end at %v, and by Min-Min at %v", consistency, batch, got, minMin)
			}
		}
	}
}

func TestTheBatchesOfARunShareOneBudget(t *testing.T) {
	const jobs = 100_000
	for _, batch := range []int{2, 50, 1000, jobs} {
		if spent, whole := jobs/batch*budget(1, batch, jobs), budget(1, jobs, jobs); spent > whole || spent == 0 {
			t.Errorf("batches of %d get %d in all, and a single batch %d", batch, spent, whole)
		}
	}
}
