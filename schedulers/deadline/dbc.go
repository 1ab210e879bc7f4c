package deadline

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

const totalBudgetKey = "scheduler.total_budget"

// DBC declares deadline and budget constrained scheduling, after Buyya. It takes a batch's
// jobs longest first, each to the resource where it costs least among those that would
// finish it in time, or else to the one that would finish it first.
//
// To optimise cost, a job must be in time for its own deadline. To optimise time, all have
// one deadline: the earliest, by bisection, that the plan keeps within the budget.
func DBC() model.SchedulerType {
	return model.SchedulerType{
		Name: "dbc",
		Help: "Deadline and budget constrained: takes jobs longest first, each to the resource where it costs least " +
			"among those that would finish it in time, or else to the one that would finish it first.",
		Params: []param.Param{
			{
				Key: "optimise", Type: param.String, Default: "cost", Choices: []string{"cost", "time"},
				Help: "cost: each job must be in time for its own deadline. " +
					"time: for the earliest common deadline that scheduler.total_budget can pay for.",
			},
			{
				Key: "total_budget", Type: param.Float, Min: param.Bound(0), Max: param.Bound(model.MaxAmount),
				Help: "What all the jobs together may cost. Each job that is ready releases its least cost, " +
					"and an equal part of what is left. If the budget is too small, the plan is the cheapest. " +
					"Without it, any cost will do.",
			},
			kit.IntervalParam(),
		},
		Wants: model.ReadyEvents | kit.IdleEvents, BytesPerJob: 120,
		RelativeTime: true, Ignores: model.Incidentals,
		ClairvoyantIf: hasBudget,
		Unused: func(p param.Values, key string) string {
			if key == totalBudgetKey && p.String("scheduler.optimise") != "time" {
				return "only scheduler.optimise time spends a budget"
			}
			return ""
		},
		New: func(p param.Values) model.Scheduler { return newDBC(p) },
	}
}

func hasBudget(p param.Values) bool {
	return p.Has(totalBudgetKey) && p.String("scheduler.optimise") == "time"
}

type dbc struct {
	optimisesTime bool
	totalBudget   float64
	batches       model.Scheduler

	plan *plan
	// best has each task's resource in the best plan so far.
	best []int32
	// budget is nil if any cost will do.
	budget *budget
}

func newDBC(p param.Values) *dbc {
	s := &dbc{optimisesTime: p.String("scheduler.optimise") == "time", totalBudget: never}
	if hasBudget(p) {
		s.totalBudget = p.Float(totalBudgetKey)
	}
	s.batches = model.Batch(kit.Interval(p), s.place)
	return s
}

func (s *dbc) Decide(g *model.Grid, events []model.Event) error {
	if s.plan == nil {
		s.plan = newPlan(g)
	}
	if s.budget == nil && s.totalBudget != never {
		s.budget = newBudget(s.plan, s.totalBudget)
	}
	for _, e := range events {
		if e.Resource == model.AtBroker {
			continue
		}
		s.plan.index.readLedger(e.Resource)
		if e.Kind == model.Lost && s.budget != nil {
			s.budget.refund(new(taskOf(g, e.Job)), e.Resource)
		}
	}
	return s.batches.Decide(g, events)
}

func (s *dbc) place(g *model.Grid, jobs []int) error {
	p := s.plan
	p.setTasks(jobs)
	s.best = s.best[:0]
	if s.optimisesTime {
		s.planForTime(s.budget.allowance(p.tasks))
	} else {
		p.make(func(t *task) float64 { return g.Due(t.job) }, never)
		s.keepPlan()
	}
	for i, r := range s.best {
		if t := &p.tasks[i]; g.State(t.job) == model.Waiting {
			g.Send(t.job, int(r))
			s.budget.pay(t, int(r))
		}
	}
	for _, r := range s.best {
		p.index.readLedger(int(r))
	}
	return nil
}

func (s *dbc) keepPlan() { s.best, s.plan.places = s.plan.places, s.best }

// planForTime finds the plan that ends first among those that cost at most a budget,
// or no more than the cheapest.
func (s *dbc) planForTime(budget float64) {
	p := s.plan
	if len(p.tasks) == 1 {
		s.best = append(s.best, int32(p.earliestAffordable(budget)))
		return
	}
	keeps := func(deadline float64) bool { return p.make(func(*task) float64 { return deadline }, deadline) }
	keeps(never)
	s.keepPlan()
	if p.index.hasOneRate() {
		return
	}
	budget = model.Padded(max(budget, p.cost))
	// The search is for the time from now, and halves the ratio's logarithm.
	const precision, widestRatio = 1.001, 0x1p60
	now := p.grid.Now()
	enough := p.end - now
	for tooShort := enough / widestRatio; tooShort > 0 && enough > tooShort*precision; {
		if span := float64(math.Sqrt(tooShort) * math.Sqrt(enough)); keeps(now+span) && p.cost <= budget {
			enough = min(span, p.end-now)
			s.keepPlan()
		} else {
			tooShort = span
		}
	}
}

func (s *dbc) Notices() []string { return s.budget.notices() }
