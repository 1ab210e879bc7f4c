package deadline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

func priced(p *model.Platform, prices ...float64) *model.Platform {
	for r, price := range prices {
		p.Resources[r].Price = price
	}
	return p
}

func runDBC(t *testing.T, p *model.Platform, w *model.Workload, set settings) *scenario.Outcome {
	t.Helper()
	return fixture.Run(t, scenario.Trial{Scheduler: DBC(), Platform: p, Workload: w, Set: set})
}

func equalJobs(jobs int, mi float64) *model.Workload {
	return &model.Workload{Length: slices.Repeat([]float64{mi}, jobs)}
}

func forTime(budget any) settings {
	return settings{"scheduler.optimise": "time", "scheduler.total_budget": budget}
}

func TestFortyJobsWorkedByHand(t *testing.T) {
	p, w := priced(fixture.Flat(2, 100, 2, 200, 1, 500), 1, 3, 10), equalJobs(40, 1000)
	for deadline, cost := range map[int]float64{200: 400, 100: 500, 50: 600, 40: 640} {
		o := runDBC(t, p, w, settings{"workload.deadline": deadline})
		fixture.Equal(t, "cost and missed", []float64{o.Value("cost"), o.Value("missed")}, []float64{cost, 0})
	}
	fixture.Near(t, "missed", runDBC(t, p, w, settings{"workload.deadline": 30}).Value("missed"), 7.0/40, 0)
	for budget, want := range map[any][]float64{
		0: {200, 400}, 400: {200, 400}, 500: {100, 500}, 600: {50, 600}, 700: {40, 640}, nil: {40, 640},
	} {
		o := runDBC(t, p, w, forTime(budget))
		fixture.Equal(t, "makespan and cost", []float64{o.Value("makespan"), o.Value("cost")}, want)
	}
}

// eachSplit calls visit with the makespan and cost of every way to split equal jobs among resources.
func eachSplit(resources []model.Resource, jobs int, mi, makespan, cost float64, visit func(makespan, cost float64)) {
	if len(resources) == 0 {
		if jobs == 0 {
			visit(makespan, cost)
		}
		return
	}
	r := resources[0]
	for here := range jobs + 1 {
		end := math.Ceil(float64(here)/float64(r.Cores)) * mi / r.MIPS
		eachSplit(resources[1:], jobs-here, mi, max(makespan, end), cost+float64(here)*mi/r.MIPS*r.Price, visit)
	}
}

func TestNoSplitOfEqualJobsIsCheaperOrFaster(t *testing.T) {
	const mi = 60
	for number := range 150 {
		stream := random.Seed{Replication: number}.Stream("equal jobs")
		var shape []int
		var prices []float64
		for range 2 + stream.Int(3) {
			shape, prices = append(shape, 1+stream.Int(3), 1+stream.Int(9)), append(prices, float64(1+stream.Int(6)))
		}
		p, jobs := priced(fixture.Flat(shape...), prices...), 1+stream.Int(20)
		fastest, cheapest := never, never
		eachSplit(p.Resources, jobs, mi, 0, 0, func(makespan, cost float64) {
			fastest, cheapest = min(fastest, makespan), min(cheapest, cost)
		})
		deadline, budget := fastest*stream.Uniform(1, 2), cheapest*stream.Uniform(1, 1.5)
		leastCost, leastTime := never, never
		eachSplit(p.Resources, jobs, mi, 0, 0, func(makespan, cost float64) {
			if makespan <= deadline {
				leastCost = min(leastCost, cost)
			}
			if cost <= budget {
				leastTime = min(leastTime, makespan)
			}
		})
		o := runDBC(t, p, equalJobs(jobs, mi), settings{"workload.deadline": deadline})
		fixture.Near(t, "missed", o.Value("missed"), 0, 0)
		fixture.Near(t, "cost", o.Value("cost"), leastCost, 1e-9)
		o = runDBC(t, p, equalJobs(jobs, mi), forTime(budget))
		fixture.Near(t, "makespan", o.Value("makespan"), leastTime, 0.001*leastTime)
		fixture.Near(t, "cost over the budget", max(o.Value("cost")-budget, 0), 0, 0)
	}
}

func TestCostIsNearTheOptimumOfDivisibleWork(t *testing.T) {
	worst := 0.0
	for replication := range 50 {
		trial := scenario.Trial{Scheduler: DBC(), Seed: random.Seed{Replication: replication}, Set: settings{
			"workload.jobs": 1000, "workload.deviation": 0.5, "platform.kind": "random", "network.model": "none",
		}}
		drawn := fixture.Run(t, trial)
		resources := slices.Clone(drawn.Platform.Resources)
		var work, capacity, optimum float64
		for _, mi := range drawn.Workload.Length {
			work += mi
		}
		for _, r := range resources {
			capacity += float64(r.Cores) * r.MIPS
		}
		deadline := 2 * work / capacity
		slices.SortFunc(resources, func(a, b model.Resource) int { return cmp.Compare(a.Price/a.MIPS, b.Price/b.MIPS) })
		for _, r := range resources {
			here := min(work, float64(r.Cores)*r.MIPS*deadline)
			work, optimum = work-here, optimum+here/r.MIPS*r.Price
		}
		trial.Set["workload.deadline"] = deadline
		o := fixture.Run(t, trial)
		fixture.Near(t, "missed", o.Value("missed"), 0, 0)
		worst = max(worst, math.Abs(o.Value("cost")/optimum-1))
	}
	fixture.Near(t, "the worst cost's excess", worst, 0, 0.005)
	t.Logf("the worst cost is %.2f%% above the optimum", 100*worst)
}

func TestAJobGoesToADearResourceOnlyWhenItMust(t *testing.T) {
	one := func(value float64) []float64 { return []float64{value} }
	graph, _ := model.NewGraph(2, []model.Edge{{Parent: 0, Child: 1}})
	for name, c := range map[string]struct {
		jobs model.Workload
		want []int32
	}{
		"no deadline":   {model.Workload{Length: []float64{10, 10}}, []int32{0, 0}},
		"just in time":  {model.Workload{Length: []float64{0.1, 0.2}, Deadline: []float64{0.3, 0.3}}, []int32{0, 0}},
		"too late":      {model.Workload{Length: one(10), Deadline: one(1)}, []int32{1}},
		"input":         {model.Workload{Length: one(10), Deadline: one(12), InBytes: one(3)}, []int32{1}},
		"output":        {model.Workload{Length: one(10), Deadline: one(12), OutBytes: one(3)}, []int32{1}},
		"limit":         {model.Workload{Length: one(10), Limit: one(6)}, []int32{1}},
		"killed anyway": {model.Workload{Length: one(10), Limit: one(1)}, []int32{0}},
		"width":         {model.Workload{Length: one(10), Cores: []int32{2}}, []int32{1}},
		"earlier job": {model.Workload{
			Length: []float64{10, 10, 10}, Submit: []float64{0, 1, 5}, Deadline: []float64{15, 15, 15},
		}, []int32{0, 1, 0}},
		"parent": {model.Workload{Length: []float64{10, 10}, Deadline: []float64{15, 15}, Graph: graph}, []int32{0, 1}},
	} {
		o := runDBC(t, priced(fixture.Flat(1, 1, 2, 2), 1, 5), &c.jobs, settings{"network.bandwidth": 1})
		fixture.Equal(t, name, o.Schedule.Resource, c.want)
	}
}

func TestEquallyCheapResourcesShareTheJobs(t *testing.T) {
	o := runDBC(t, priced(fixture.Flat(1, 1, 1, 3), 1, 3), equalJobs(4, 3), nil)
	fixture.Near(t, "makespan", o.Value("makespan"), 3, 0)
}

func TestAStreamSpendsItsBudgetAsItsJobsArrive(t *testing.T) {
	// A job costs 10 on the slow resource, and 20 on the fast one.
	p, w := priced(fixture.Flat(1, 1, 1, 2), 1, 4), equalJobs(4, 10)
	w.Submit = []float64{0, 100, 200, 300}
	fixture.Equal(t, "resources", runDBC(t, p, w, forTime(60)).Schedule.Resource, []int32{0, 1, 0, 1})

	// The second job is lost, is not billed, and can afford the fast resource again.
	set := forTime(60)
	set["grid.changes"] = input.Memory("changes.csv", []byte("time,resource,event\n101,1,fail\n102,1,join\n"))
	set["launcher.detection"] = 5
	o := runDBC(t, p, w, set)
	fixture.Equal(t, "resources after a loss", o.Schedule.Resource, []int32{0, 1, 0, 1})
	fixture.Near(t, "lost attempts", o.Value("lost_attempts"), 1, 0)
}

func TestOnlyOptimisingTimeUsesABudget(t *testing.T) {
	library, err := scenario.New([]model.SchedulerType{DBC()})
	if err != nil {
		t.Fatal(err)
	}
	for aim, isUsed := range map[string]bool{"cost": false, "time": true} {
		v, err := library.Values(settings{"scheduler.name": "dbc", "scheduler.optimise": aim, totalBudgetKey: 5})
		if err != nil {
			t.Fatal(err)
		}
		if unused := library.UseTest(totalBudgetKey)(v); (unused == nil) != isUsed {
			t.Errorf("with %s, the budget's fault is %v", aim, unused)
		}
	}
}

// withoutIndex is dbc by the plain rule.
type withoutIndex struct{ *dbc }

func plainDBC(v param.Values) model.Scheduler { return withoutIndex{newDBC(v)} }

func (s withoutIndex) Decide(g *model.Grid, events []model.Event) error {
	if s.plan == nil {
		s.plan = newPlan(g)
		s.plan.index = nil
	}
	return s.dbc.Decide(g, events)
}

func TestThePriceIndexChangesNoChoice(t *testing.T) {
	for number := range 600 {
		trial, stream := fixture.Varied(DBC(), number), random.Seed{Replication: number}.Stream("terms")
		w, p := trial.Workload, trial.Platform
		if w.ETC != nil {
			continue
		}
		if number%4 == 0 { // enough for the tree
			for _, r := range slices.Repeat(p.Resources, 40/len(p.Resources)) {
				r.Name = "R" + strconv.Itoa(len(p.Resources))
				p.Resources = append(p.Resources, r)
			}
		}
		for r := range p.Resources {
			p.Resources[r].Price = float64(stream.Int(1 + number%7))
		}
		for range w.Jobs() {
			w.Deadline = append(w.Deadline, float64(stream.Int(30)))
			w.OutBytes = append(w.OutBytes, float64(number%2*(1+stream.Int(3))))
		}
		if number%3 == 0 {
			maps.Copy(trial.Set, forTime(stream.Int(10*w.Jobs())))
		}
		fixture.Agree(t, trial, plainDBC)
	}
}

func TestThePriceIndexFollowsSeveralBrokers(t *testing.T) {
	for number := range 60 {
		set := settings{
			"brokers.layout": []string{"user", "tree", "peers"}[number%3], "information.refresh": number % 2 * 5,
			"platform.kind": "tree", "platform.resources": 12, "grid.mean_uptime": 100, "grid.mean_downtime": 20,
			"workload.jobs": 150, "workload.deviation": 0.8, "workload.users": 3, "workload.in_bytes": 1e7,
			"workload.gap": 1, "workload.burst": 3, "workload.deadline": 25,
		}
		if number%5 == 0 {
			maps.Copy(set, forTime(1500))
		}
		fixture.Agree(t, scenario.Trial{Scheduler: DBC(), Set: set, Seed: random.Seed{Replication: number}}, plainDBC)
	}
}

func TestAStreamKeepsBackWhatItsLaterJobsNeed(t *testing.T) {
	// The first job costs 10 on the slow resource and 30 on the fast one. The second costs at least 40.
	p := priced(fixture.Flat(1, 1, 1, 2), 1, 6)
	w := &model.Workload{Length: []float64{10, 40}, Submit: []float64{0, 1}}
	for budget, want := range map[int][]float64{49: {50, 1}, 50: {50, 0}, 60: {50, 0}, 90: {70, 0}} {
		o := runDBC(t, p, w, forTime(budget))
		fixture.Equal(t, "cost and notices", []float64{o.Value("cost"), float64(len(o.Notices))}, want)
		fixture.Near(t, "clairvoyant", o.Value("clairvoyant"), 1, 0)
	}
	if o := runDBC(t, p, w, forTime(nil)); o.Value("clairvoyant") == 1 {
		t.Error("it is marked as clairvoyant without a budget")
	}
}

func TestABudgetThatCoversTheCheapestPlanIsKept(t *testing.T) {
	for number := range 90 {
		trial := scenario.Trial{Scheduler: DBC(), Seed: random.Seed{Replication: number}, Set: settings{
			"workload.jobs": 30, "workload.distribution": "exponential", "workload.gap": 1,
			"workload.burst": 1 + number%4, "workload.users": 3, "workload.max_cores": 1 + number%2*7,
			"platform.kind": "random", "brokers.layout": []string{"one", "user", "peers"}[number%3],
		}}
		budget := fixture.Run(t, trial).Value("cost") * (1 + float64(number%5)/10)
		maps.Copy(trial.Set, forTime(budget))
		fixture.Near(t, "cost over the budget", max(fixture.Run(t, trial).Value("cost")/budget-1, 0), 0, 1e-9)
	}
}
