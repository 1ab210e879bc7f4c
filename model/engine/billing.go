package engine

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/attempt"
)

// billing is the listener that adds up what the broker's attempts consume and cost.
// An attempt is billed when it stops computing. One that ends without a result is
// not, and its work is counted as lost or cancelled.
type billing struct{ engine *Engine }

func (b *billing) listen(kind model.Transition, id attempt.ID) {
	switch a := b.engine.attempt(id); {
	case a.IsLocal():
	case kind == onCutShort:
		b.writeOff(a)
	case a.Reason.EndsJob():
		b.itemise(a)
	}
}

// billedSeconds returns what an attempt's price is paid for.
func (b *billing) billedSeconds(a *attempt.Attempt) float64 {
	if b.engine.resources[a.Resource].sharing.ImitatesGridSim() {
		return a.End - a.Start
	}
	return a.CoreSeconds()
}

// addToTotals bills an attempt, or with the sign -1 takes that back.
func (b *billing) addToTotals(a *attempt.Attempt, sign float64) {
	e := b.engine
	seconds, usual := sign*b.billedSeconds(a), e.resources[a.Resource].price
	price, jobs := usual, 1
	if a.HasExtras() {
		price, jobs = e.price(a), len(e.jobsOf(a))
		e.result.UnpaidCost += float64(seconds * max(usual-price, 0))
	}
	if a.OwnTerms {
		e.result.ProviderSurplus += float64(seconds * (price - e.extras(a).Ask))
	}
	totals := &e.result.Resources[a.Resource]
	totals.Jobs += int(sign) * jobs
	totals.CoreSeconds += float64(sign * a.CoreSeconds())
	totals.Cost += float64(seconds * price)
}

func (b *billing) writeOff(a *attempt.Attempt) {
	e := b.engine
	if a.Phase == attempt.Returning { // it was billed when it stopped
		b.addToTotals(a, -1)
		if totals := &e.result.Resources[a.Resource]; totals.Jobs == 0 { // leaves no rounding behind
			totals.CoreSeconds = 0
			totals.Cost = 0
		}
	}
	if a.Reason == model.ResourceDown {
		e.result.LostAttempts += len(e.jobsOf(a))
		e.result.LostWork += a.CoreSeconds()
	} else {
		e.result.CancelledWork += a.CoreSeconds()
	}
}

// itemise gives each job of an attempt its share of the bill, by its work.
func (b *billing) itemise(a *attempt.Attempt) {
	e := b.engine
	s, jobs := &e.result.Schedule, e.jobsOf(a)
	coreSeconds, cost := a.CoreSeconds(), float64(b.billedSeconds(a)*e.price(a))
	for _, job := range jobs {
		share := 1 / float64(len(jobs))
		if len(jobs) > 1 && a.Work > 0 {
			work, _ := e.bundledWork(int(job), int(a.Resource))
			share = work / a.Work
		}
		s.CoreSeconds[job] = coreSeconds * share
		s.Cost[job] = cost * share
	}
}
