// Package market holds the schedulers of Gupta and Madra, "Analysis the
// Performance of CDS Algorithm with Constrained Price and Deadline in Grid
// Computing". Users bid, providers ask, and a contract reserves its cores.
package market

import (
	"math"
	"strconv"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/schedulers/kit"
)

// exchange is the users and providers of a run, and the contracts between them.
type exchange struct {
	strategy strategy
	patience int
	refMIPS  float64

	bidPrice, bidStretch, askPrice, askSlack uniform

	grid *model.Grid
	idle *kit.Idle
	// listedPrice is the mean of the providers' own prices, or 0.
	listedPrice float64
	streams     []*random.Stream // of each provider's asks
	asks        []ask            // the answers to the last call

	// Each job has these.
	bids    []bid
	opened  []bool
	strikes []int32
	agreed  []terms

	timerSet bool
}

func newExchange(p param.Values, s strategy) exchange {
	return exchange{
		strategy: s, patience: p.Int("scheduler.patience"), refMIPS: p.Float("scheduler.ref_mips"),
		bidPrice: uniformOf(p, bidPrice), bidStretch: uniformOf(p, bidStretch),
		askPrice: uniformOf(p, askPrice), askSlack: uniformOf(p, askSlack),
	}
}

func (x *exchange) open(g *model.Grid) {
	x.grid = g
	x.idle = kit.NewIdle(g, kit.AsDeclared)
	x.streams = make([]*random.Stream, g.Resources())
	slowest, providers := math.Inf(1), 0.0
	for r := range g.Resources() {
		if provider := g.Resource(r); provider.Cores > 0 {
			slowest = min(slowest, provider.MIPS)
			providers++
			x.listedPrice += provider.Price
			x.streams[r] = g.Stream("asks/" + strconv.Itoa(r))
		}
	}
	x.listedPrice /= providers
	if x.refMIPS == 0 {
		x.refMIPS = slowest
	}
	x.bids = make([]bid, g.Jobs())
	x.strikes = make([]int32, g.Jobs())
	x.agreed = make([]terms, g.Jobs())
	x.opened = make([]bool, g.Jobs())
	// Even a job with its own limits draws, so that the others' stay the same.
	stream := g.Stream("bids")
	for job := range x.bids {
		x.bids[job].terms = terms{x.bidPrice.draw(stream), x.bidStretch.draw(stream)}
	}
}

// limits returns a job's own budget and deadline, or else those drawn for it.
func (x *exchange) limits(job int, t terms) terms {
	if budget := x.grid.Budget(job); budget > 0 {
		t.price = budget
	} else if x.listedPrice > 0 {
		t.price = float64(t.price * x.listedPrice)
	}
	if deadline, seconds := x.grid.Deadline(job), x.referenceTime(job); deadline > 0 && seconds > 0 {
		t.stretch = min(deadline/seconds, math.MaxFloat64/2)
	}
	return t
}

func (x *exchange) referenceTime(job int) float64 { return x.grid.MI(job) / x.refMIPS }

// renew makes a ready job's bid a fresh one, even if the job was lost.
func (x *exchange) renew(job int) {
	if !x.opened[job] {
		x.bids[job].terms = x.limits(job, x.bids[job].terms)
		x.opened[job] = true
	}
	x.bids[job].forced = false
	x.strikes[job] = 0
}

func (x *exchange) strike(job int) {
	x.strikes[job]++
	x.bids[job].forced = int(x.strikes[job]) >= x.patience
}

func (x *exchange) hasRoom(job int) bool { return x.idle.Best(job) != kit.None }

// call collects a new ask from every provider that has an idle core.
func (x *exchange) call() {
	x.grid.StopIfInterrupted()
	x.asks = x.asks[:0]
	for r := range x.idle.With(1) {
		provider, stream := x.grid.Resource(r), x.streams[r]
		price, slack := x.askPrice.draw(stream), x.askSlack.draw(stream)
		if x.listedPrice > 0 {
			price = provider.Price
		}
		x.asks = append(x.asks, ask{terms{price, slack * x.refMIPS / provider.MIPS}, r})
	}
}

// bestAsk returns a job's choice among the answers to the last call.
func (x *exchange) bestAsk(job int) (ask, bool) {
	return x.strategy.best(x.bids[job], x.asks, func(r int) bool { return x.idle.HasRoom(job, r) })
}

func (x *exchange) sign(job int, a ask) {
	x.agreed[job] = x.strategy.settle(a.terms, x.bids[job].terms)
	x.idle.Take(job, a.provider)
	x.grid.Dispatch(model.Dispatch{Jobs: []int{job}, Resource: a.provider, Price: &x.agreed[job].price})
	x.noteDeal(job, a.terms)
}

func (x *exchange) setTimer(time float64) {
	x.timerSet = true
	x.grid.WakeAt(time)
}

// terms are a price per core-second and a deadline. The deadline is a stretch:
// x means within x times the job's run time at the reference speed.
type terms struct{ price, stretch float64 }

// A bid has the highest price and the loosest deadline that a user accepts.
type bid struct {
	terms
	// A forced bid has waited so long that it accepts any ask.
	forced bool
}

// An ask is a provider's offer of its idle cores.
type ask struct {
	terms
	provider int
}

// strategy says which bids and asks meet, and on what terms.
type strategy struct {
	crosses func(ask, bid terms) bool
	// rank puts the lowest ask and the highest bid first.
	rank   func(terms) float64
	settle func(ask, bid terms) terms
}

func withinPrice(ask, bid terms) bool    { return ask.price <= bid.price }
func withinDeadline(ask, bid terms) bool { return ask.stretch <= bid.stretch }
func byPrice(t terms) float64            { return t.price }
func byDeadline(t terms) float64         { return t.stretch }

// midpoint is never below the ask, even for a forced bid.
func midpoint(ask, limit float64) float64 { return max(ask, float64((ask+limit)/2)) }

// best returns the best of the usable asks that a bid accepts, the earlier on a tie.
func (s strategy) best(b bid, asks []ask, usable func(provider int) bool) (best ask, found bool) {
	for _, a := range asks {
		accepted := b.forced || s.crosses(a.terms, b.terms)
		if accepted && (!found || s.rank(a.terms) < s.rank(best.terms)) && usable(a.provider) {
			best, found = a, true
		}
	}
	return best, found
}
