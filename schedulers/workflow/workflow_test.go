package workflow

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func all() []model.SchedulerType { return []model.SchedulerType{HEFT(), CPOP(), PEFT()} }

func TestTheHEFTPapersExample(t *testing.T) {
	const name = "data/dag/topcuoglu.json"
	type result struct {
		Schedule []struct {
			Task, Processor int
			Start, Finish   float64
		}
	}
	var file struct{ Expected struct{ HEFT, CPOP result } }
	text, err := os.ReadFile(testenv.Shared(t, name))
	if err = cmp.Or(err, json.Unmarshal(text, &file)); err != nil {
		t.Fatal(err)
	}
	check := func(s model.SchedulerType, makespan float64, want result) {
		set := map[string]any{"workload.file": fixture.SharedFile(t, name)}
		outcome := fixture.Run(t, scenario.Trial{Scheduler: s, Set: set})
		fixture.Near(t, s.Name, outcome.Value("makespan"), makespan, 0)
		for _, w := range want.Schedule {
			got, job := outcome.Schedule, w.Task-1
			fixture.Equal(t, s.Name+", task "+strconv.Itoa(w.Task),
				[]float64{float64(got.Resource[job] + 1), got.Start[job], got.End[job]},
				[]float64{float64(w.Processor), w.Start, w.Finish})
		}
	}
	check(HEFT(), 80, file.Expected.HEFT)
	check(CPOP(), 86, file.Expected.CPOP)
}

func TestThePEFTPapersExample(t *testing.T) {
	w := &model.Workload{InSeconds: true, Length: make([]float64, 10), ETC: &model.ETC{Machines: 3, Seconds: []float64{
		22, 21, 36, 22, 18, 18, 32, 27, 43, 7, 10, 4, 29, 27, 35,
		26, 17, 24, 14, 25, 30, 29, 23, 36, 15, 21, 8, 13, 16, 33,
	}}}
	var edges []model.Edge
	for _, e := range [][3]int32{
		{1, 2, 17}, {1, 3, 31}, {1, 4, 29}, {1, 5, 13}, {1, 6, 7}, {2, 8, 3}, {2, 9, 30}, {3, 7, 16},
		{4, 8, 11}, {4, 9, 7}, {5, 9, 57}, {6, 8, 5}, {7, 10, 9}, {8, 10, 42}, {9, 10, 7},
	} {
		edges = append(edges, model.Edge{Parent: e[0] - 1, Child: e[1] - 1, Data: float64(e[2])})
	}
	w.Graph, _ = model.NewGraph(10, edges)
	w.Graph.InSeconds = true
	fixture.Near(t, "PEFT", fixture.Run(t, scenario.Trial{Scheduler: PEFT(), Workload: w}).Value("makespan"), 122, 0)
	fixture.Near(t, "HEFT", fixture.Run(t, scenario.Trial{Scheduler: HEFT(), Workload: w}).Value("makespan"), 133, 0)
}

func TestWfCommonsGraphsTakeTheirLongestPathOnEnoughCores(t *testing.T) {
	for name, longestPath := range map[string]float64{
		"epigenomics-chameleon-hep-1seq-100k-001": 104.822, "montage-chameleon-2mass-005d-001": 21.385,
		"sarek-dirt02-001":            309.657,
		"srasearch-chameleon-10a-001": 1005.858, "srasearch-chameleon-10a-001.v1.4": 1005.858,
	} {
		for _, s := range all() {
			file := fixture.SharedFile(t, "data/wfcommons/"+name+".json")
			set := map[string]any{"workload.file": file, "platform.cores": 64}
			outcome := fixture.Run(t, scenario.Trial{Scheduler: s, Set: set})
			fixture.Near(t, name+" by "+s.Name, outcome.Value("makespan"), longestPath, 1e-6)
			fixture.Near(t, name+"'s bound", outcome.Value("lower_bound"), longestPath, 1e-6)
		}
	}
}

type span struct{ start, end float64 }

// naiveHEFT follows the paper on one-core machines, and returns each task's start.
func naiveHEFT(w *model.Workload) []float64 {
	rank, order := make([]float64, w.Jobs()), slices.Clone(w.Graph.Order())
	for _, job := range slices.Backward(order) {
		for _, e := range w.Graph.Children(int(job)) {
			rank[job] = max(rank[job], e.Data+rank[e.Child])
		}
		rank[job] += w.Length[job]
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(rank[b], rank[a]) })
	busy, place := make([][]span, w.ETC.Machines), make([]int, w.Jobs())
	starts, ends := make([]float64, w.Jobs()), slices.Repeat([]float64{never}, w.Jobs())
	for _, job := range order {
		for m, seconds := range w.ETC.Row(int(job)) {
			start := 0.0
			for _, e := range w.Graph.Parents(int(job)) {
				start = max(start, ends[e.Parent])
				if place[e.Parent] != m {
					start = max(start, ends[e.Parent]+e.Data)
				}
			}
			start = firstGap(busy[m], start, seconds)
			if start+seconds < ends[job] {
				place[job] = m
				starts[job] = start
				ends[job] = start + seconds
			}
		}
		busy[place[job]] = append(busy[place[job]], span{starts[job], ends[job]})
	}
	return starts
}

func firstGap(busy []span, start, seconds float64) float64 {
	slices.SortFunc(busy, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, b := range busy {
		if start+seconds > b.start {
			start = max(start, b.end)
		}
	}
	return start
}

func randomDAG(s model.SchedulerType, number int) scenario.Trial {
	return scenario.Trial{Scheduler: s, Seed: random.Seed{Replication: number}, Set: map[string]any{
		"workload.kind": "dag", "workload.jobs": 5 + 2*number, "workload.width": 1 + number%17,
		"workload.jump": 1 + number%3, "workload.machines": 2 + number%5, "workload.ccr": number % 4,
	}}
}

func TestHEFTRunsAsTheTextbookPlans(t *testing.T) {
	for number := range 100 {
		outcome := fixture.Run(t, randomDAG(HEFT(), number))
		fixture.Equal(t, "starts", outcome.Schedule.Start, naiveHEFT(outcome.Workload))
	}
}

func TestPlansHoldOnResourcesWithManyCores(t *testing.T) {
	for number := range 150 {
		var plan *planner
		trial := randomDAG(listScheduler("spy", "A test.", func(p *planner) penalties {
			plan = p
			p.rankUpward()
			return noPenalties
		}), number)
		delete(trial.Set, "workload.machines")
		trial.Platform = fixture.Flat(1+number%4, 3, 3, 2, 1+number%7, 1)
		if number%3 == 0 {
			trial.Set = map[string]any{"workload.max_cores": 2, "workload.deviation": 0.9}
		}
		for job, end := range fixture.Run(t, trial).Schedule.End {
			if planned := plan.tasks[job].end; end > planned*(1+1e-12) {
				t.Fatalf("trial %d: job %d ends at %v, not by %v", number, job, end, planned)
			}
		}
	}
}

func TestAShortTaskFillsAGapOnAResourceWithTwoCores(t *testing.T) {
	graph, _ := model.NewGraph(4, []model.Edge{{Parent: 0, Child: 1}, {Parent: 0, Child: 2}})
	w := &model.Workload{Length: []float64{10, 20, 20, 8}, Graph: graph}
	outcome := fixture.Run(t, scenario.Trial{Scheduler: HEFT(), Workload: w, Platform: fixture.Flat(2, 1)})
	fixture.Equal(t, "starts", outcome.Schedule.Start, []float64{0, 10, 10, 0})
}

// The engine fails a run that stalls or breaks a dependency.
func TestNoArrivalOrFailureLeavesAJobWaiting(t *testing.T) {
	for number := range 900 {
		trial := fixture.Varied(all()[number%3], number)
		trial.Set["scheduler.interval"] = number / 3 % 2 * 7
		if number%2 == 0 {
			trial.Set["grid.mean_uptime"], trial.Set["grid.mean_downtime"] = 60, 20
			trial.Set["launcher.detection"], trial.Set["information.refresh"] = number%7, number%11
			trial.Set["launcher.max_attempts"] = 100_000
			// On slower links, inputs would seldom arrive between two outages.
			for r := range trial.Platform.Resources {
				trial.Platform.Resources[r].Bandwidth *= 20
			}
		}
		outcome := fixture.Run(t, trial)
		finished, gap := outcome.Value("finished"), outcome.Value("gap")
		if trial.Workload.Limit == nil && finished != float64(trial.Workload.Jobs()) || gap < 0 {
			t.Fatalf("trial %d: %v jobs finished, with a gap of %v", number, finished, gap)
		}
	}
}

// BenchmarkLargeWorkflow generates, plans and simulates 100,000 tasks on 64 machines.
func BenchmarkLargeWorkflow(b *testing.B) {
	for _, s := range all() {
		for _, width := range []int{30, 316, 10_000} {
			b.Run(s.Name+"/width="+strconv.Itoa(width), func(b *testing.B) {
				for b.Loop() {
					fixture.Run(b, scenario.Trial{Scheduler: s, Set: map[string]any{
						"workload.kind": "dag", "workload.jobs": 100_000, "workload.width": width,
						"workload.machines": 64, "workload.ccr": 1,
					}})
				}
			})
		}
	}
}
