package deadline

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model"
)

// budget keeps back the least that each of a run's jobs can cost, and shares the rest equally among
// them. It therefore reads jobs before they are submitted. A nil budget allows any cost.
type budget struct {
	plan *plan
	// spare is what the total leaves once every job has its least cost.
	total, spare float64
	// byPrice has the resources, from the cheapest per MI.
	byPrice []int

	// sent counts the jobs that were sent and not lost. They should cost spent, which is extra above their least.
	sent         int
	spent, extra float64
	// everSpent says that some job had a price to pay.
	everSpent bool
}

func newBudget(p *plan, total float64) *budget {
	g := p.grid
	b := &budget{plan: p, total: total, spare: total}
	for r := range g.Resources() {
		if g.Speed(r) > 0 {
			b.byPrice = append(b.byPrice, r)
		}
	}
	slices.SortStableFunc(b.byPrice, func(r, s int) int { return cmp.Compare(pricePerMI(g, r), pricePerMI(g, s)) })
	for job := range g.Jobs() {
		g.StopIfInterrupted()
		t := taskOf(g, job)
		b.spare -= b.leastCost(&t)
	}
	return b
}

// leastCost is what a task costs in the cheapest plan, if every resource is up.
func (b *budget) leastCost(t *task) float64 {
	p := b.plan
	finishing, killed := never, never
	for _, r := range b.byPrice {
		switch {
		case !p.grid.Fits(t.job, r):
		case p.runTime(t, r) > t.limit:
			killed = min(killed, p.costOf(t, r))
		case p.grid.Has(model.ETCMatrices): // each job has its own order of costs
			finishing = min(finishing, p.costOf(t, r))
		default:
			return p.costOf(t, r)
		}
	}
	switch {
	case finishing != never:
		return finishing
	case killed != never:
		return killed
	}
	return 0 // it will be rejected
}

// allowance returns what a batch may cost.
func (b *budget) allowance(tasks []task) float64 {
	if b == nil {
		return never
	}
	allowed := b.spare*float64(b.sent+len(tasks))/float64(b.plan.grid.Jobs()) - b.extra
	for i := range tasks {
		allowed += b.leastCost(&tasks[i])
	}
	return allowed
}

func (b *budget) pay(t *task, r int) {
	if b == nil {
		return
	}
	cost := b.plan.costOf(t, r)
	b.sent, b.spent, b.extra = b.sent+1, b.spent+cost, b.extra+(cost-b.leastCost(t))
	b.everSpent = b.everSpent || cost > 0
}

// refund undoes pay, since lost work is not billed.
func (b *budget) refund(t *task, r int) {
	cost := b.plan.costOf(t, r)
	b.sent, b.spent, b.extra = b.sent-1, b.spent-cost, b.extra-(cost-b.leastCost(t))
}

func (b *budget) notices() []string {
	// The sum of many costs has more rounding than one.
	const tolerance = 1 + 1e-9
	switch {
	case b == nil:
	case b.spent > b.total*tolerance:
		return []string{totalBudgetKey + " was overspent: some jobs cost more than was left for them, " +
			"even where they were cheapest"}
	case b.sent > 0 && !b.everSpent:
		return []string{totalBudgetKey + " had no effect: the jobs cost nothing"}
	}
	return nil
}
