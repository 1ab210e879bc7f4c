package mapping

import (
	"cmp"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// rule scores a task from its best two completions. The highest score goes first.
type rule func(first, second float64) float64

func minMinRule(first, _ float64) float64         { return -first }
func maxMinRule(first, _ float64) float64         { return first }
func sufferageRule(first, second float64) float64 { return second - first }

func bestTwo(plan *Plan, task int) (machine int, first, second float64) {
	first, second = never, never
	for m := range plan.problem.Machines() {
		if end := plan.Completion(task, m); end < first {
			machine, first, second = m, end, first
		} else if end < second {
			second = end
		}
	}
	return machine, first, second
}

// textbook compares every task with every machine in each round. By passes, each
// machine takes its best claimant; otherwise only the best of all is placed.
func textbook(score rule, byPasses bool) Solver {
	return func(p *Problem, plan *Plan) {
		for !plan.done() {
			winners := slices.Repeat([]choice{{value: -never, task: -1}}, p.Machines())
			for task, placed := range plan.placed {
				if placed {
					continue
				}
				machine, first, second := bestTwo(plan, task)
				winner := &winners[0]
				if byPasses {
					winner = &winners[machine]
				}
				if value := score(first, second); value > winner.value {
					*winner = choice{value, int32(task), int32(machine)}
				}
			}
			for _, winner := range slices.DeleteFunc(winners, func(c choice) bool { return c.task < 0 }) {
				plan.take(winner)
			}
		}
	}
}

func textbookMaxStd(p *Problem, plan *Plan) {
	tasks := slices.Concat(p.tasksByClass()...)
	slices.SortFunc(tasks, func(a, b int) int { return cmp.Or(cmp.Compare(p.variance(b), p.variance(a)), a-b) })
	for _, task := range tasks {
		machine, _, _ := bestTwo(plan, task)
		plan.Place(task, machine)
	}
}

func solvedBy(solve Solver) model.SchedulerType {
	return heuristic("solver", "A test's solver.", func(v param.Values) model.Scheduler { return NewScheduler(v, solve) })
}

func comparing(t *testing.T, trial int, fast, slow Solver) model.SchedulerType {
	return solvedBy(func(p *Problem, plan *Plan) {
		want := p.NewPlan()
		fast(p, plan)
		slow(p, want)
		if !slices.Equal(plan.Placements, want.Placements) {
			t.Fatalf("trial %d:\n got %v\nwant %v", trial, plan.Placements, want.Placements)
		}
	})
}

const trials = 300

func TestFastVersionsGiveTheTextbooksAssignments(t *testing.T) {
	for name, solvers := range map[string][2]Solver{
		"min-min":             {SolveMinMin, textbook(minMinRule, false)},
		"max-min":             {solveMaxMin, textbook(maxMinRule, false)},
		"max-std":             {solveMaxStd, textbookMaxStd},
		"sufferage":           {sufferageSolver(placeSingly), textbook(sufferageRule, false)},
		"sufferage by passes": {sufferageSolver(placeByPasses), textbook(sufferageRule, true)},
	} {
		t.Run(name, func(t *testing.T) {
			for number := range trials {
				fixture.Run(t, fixture.Varied(comparing(t, number, solvers[0], solvers[1]), number))
			}
		})
	}
}

func TestMCTTakesTheLedgersLeastCompletion(t *testing.T) {
	for number := range trials {
		fixture.Agree(t, fixture.Varied(MCT(), number), func(param.Values) model.Scheduler {
			return model.Immediate(func(g *model.Grid, job int) int { return least(g, job, g.Ledger().Completion) })
		})
	}
}

// Rounding parts no tie here: either all arithmetic is exact, or all speeds differ.
func TestLaddersGiveTheTextbooksAssignments(t *testing.T) {
	for number := range trials {
		byPasses, place := number%2 == 0, placeSingly
		if byPasses {
			place = placeByPasses
		}
		byLadders := func(p *Problem, plan *Plan) { place(laddersOf(p, plan), plan) }
		trial := fixture.Random(comparing(t, number, byLadders, textbook(sufferageRule, byPasses)), 5*number, 1+number%3)
		trial.Workload.Submit = nil
		if stream := trial.Seed.Stream("test"); number%4 < 2 {
			for r := range trial.Platform.Resources {
				trial.Platform.Resources[r].MIPS = stream.Uniform(1, 4)
			}
			for job := range trial.Workload.Length {
				trial.Workload.Length[job] = stream.Exponential(10)
			}
		}
		fixture.Run(t, trial)
	}
}

func TestLongListsSortLikeShortOnes(t *testing.T) {
	stream, keys := random.Seed{}.Stream("test"), make([]float64, 3000)
	for task := range keys {
		keys[task] = float64(stream.Int(3)) * (1 + float64(stream.Int(50))*[]float64{1e-12, 1e-4, 1e9}[task%3])
	}
	p := Problem{jobs: make([]int, len(keys))}
	sorted := p.tasksByFalling(func(task int) float64 { return keys[task] })
	for i := 1; i < len(sorted); i++ {
		if a, b := sorted[i-1].task(), sorted[i].task(); cmp.Or(cmp.Compare(keys[b], keys[a]), a-b) >= 0 {
			t.Fatalf("task %d with key %v comes before task %d with key %v", a, keys[a], b, keys[b])
		}
	}
}

// A plan copies only some of the ledger's cores, and does its own bookkeeping.
func TestAPlanPredictsWhatTheLedgerBooks(t *testing.T) {
	for number := range trials {
		var p Problem
		trial := fixture.Varied(heuristic("check", "A test.", func(param.Values) model.Scheduler {
			return model.Batch(0, func(g *model.Grid, jobs []int) error {
				p.Reset(g, jobs)
				plan, replay := p.NewPlan(), p.NewPlan()
				solveMaxStd(&p, plan)
				var ends []float64
				for _, next := range plan.Placements {
					ends = append(ends, replay.Completion(int(next.Task), int(next.Machine)))
					replay.Place(int(next.Task), int(next.Machine))
				}
				for i, next := range plan.Placements {
					fixture.Near(t, "completion", ends[i], g.Ledger().Completion(jobs[next.Task], int(next.Machine)), 1e-9)
					g.Send(jobs[next.Task], int(next.Machine))
				}
				return nil
			})
		}), number)
		delete(trial.Set, "grid.local_load") // the ledger adds local work to every wait anew
		fixture.Run(t, trial)
	}
}
