package market

import (
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// naiveMarket keeps the bids in one list by age, and tries every bid on every ask.
type naiveMarket struct {
	exchange
	p       param.Values
	waiting []int
}

func (n *naiveMarket) Decide(g *model.Grid, events []model.Event) error {
	if n.grid == nil {
		n.open(g)
	}
	for _, e := range events {
		n.idle.Observe(e)
		if e.Kind == model.Ready {
			n.renew(e.Job)
			n.waiting = append(n.waiting, e.Job)
		}
		n.timerSet = n.timerSet && e.Kind != model.Timer
		if n.p.String("scheduler.name") == "obs" {
			n.offer(e)
		} else {
			n.auction(e)
		}
	}
	return nil
}

func (n *naiveMarket) canTrade() bool { return len(n.waiting) > 0 && n.hasRoom(n.waiting[0]) }

func (n *naiveMarket) deal(job int) bool {
	a, found := n.bestAsk(job)
	if found {
		n.sign(job, a)
		n.waiting = slices.DeleteFunc(n.waiting, func(other int) bool { return other == job })
	}
	return found
}

func (n *naiveMarket) auction(e model.Event) {
	for age, job := range n.waiting {
		if e.Kind == model.Timer && n.canTrade() && (age == 0 || n.p.String("scheduler.strike") == "all") {
			n.strike(job)
		}
	}
	for n.canTrade() {
		n.call()
		best, highest := -1, math.Inf(-1)
		for _, job := range slices.Sorted(slices.Values(n.waiting)) {
			if _, found := n.bestAsk(job); found && n.strategy.rank(n.bids[job].terms) > highest {
				best, highest = job, n.strategy.rank(n.bids[job].terms)
			}
		}
		if best < 0 || !n.deal(best) {
			break
		}
	}
	if n.canTrade() && !n.timerSet {
		n.setTimer(n.grid.Now() + n.p.Float("scheduler.retry"))
	}
}

func (n *naiveMarket) offer(e model.Event) {
	for _, job := range slices.Clone(n.waiting) {
		if e.Kind != model.Timer || !n.canTrade() {
			break
		}
		n.call()
		if !n.deal(job) {
			n.strike(job)
		}
	}
	if window, start := n.p.Float("scheduler.window"), n.grid.Start(); n.canTrade() && !n.timerSet {
		n.setTimer(start + window*(math.Floor((n.grid.Now()-start)/window)+1))
	}
}

func TestCDSAgreesWithTheNaiveVersion(t *testing.T) {
	for number := range 600 {
		name, combine := markets[1+number%3], []string{"both", "either"}[number/3%2]
		trial := fixture.Random(CDS(), number, 1)
		trial.Set["scheduler.strategy"], trial.Set["scheduler.combine"] = name, combine
		trial.Set["scheduler.strike"] = []string{"oldest", "all"}[number/6%2]
		trial.Set["scheduler.retry"], trial.Set["scheduler.patience"], trial.Set["scheduler.ref_mips"] = 3, 2, 3
		fixture.Agree(t, trial, func(p param.Values) model.Scheduler {
			return &naiveMarket{exchange: newExchange(p, cdsStrategy(name, combine)), p: p}
		})
	}
}

func TestOBSAgreesWithTheNaiveVersion(t *testing.T) {
	for number := range 200 {
		selection := []string{"earliest", "cheapest"}[number%2]
		trial := fixture.Random(OBS(), number, 1)
		trial.Set["scheduler.select"], trial.Set["scheduler.window"], trial.Set["scheduler.ref_mips"] = selection, 8, 3
		fixture.Agree(t, trial, func(p param.Values) model.Scheduler {
			return &naiveMarket{exchange: newExchange(p, obsStrategy(selection, "ask")), p: p}
		})
	}
}
