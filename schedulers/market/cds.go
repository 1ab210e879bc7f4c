package market

import (
	"github.com/gridsweep/gridsweep/internal/segtree"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// CDS is continuous double scheduling, from section 4.2. Every ready job is a bid.
// After each event, until no deal results:
//
//  1. Call for an ask from every provider that has an idle core.
//  2. Take the highest bid that crosses an ask, and the lowest ask that it crosses.
//  3. Sign a contract at their midpoint.
//
// A bid that has room but crosses no ask gets a strike at each retry. At patience
// strikes it is forced, and accepts any ask.
func CDS() model.SchedulerType {
	return declare(model.SchedulerType{
		Name: "cds",
		Help: "A continuous double auction: after every event, the best bid that crosses an ask " +
			"deals with the best such ask, at their midpoint.",
		Params: []param.Param{
			choice("strategy", "The terms on which bids and asks are matched and ranked.",
				"price", "deadline", "price-deadline"),
			choice("combine", "Whether price-deadline needs both limits to be met, or either.", "both", "either"),
			period("retry", "Time after which a bid that found no ask gets a strike "+
				"and the providers are called again."),
			choice("strike", "Which waiting bids get that strike.", "oldest", "all"),
		},
		Unused: func(p param.Values, key string) string {
			if key == "scheduler.combine" && p.String("scheduler.strategy") != "price-deadline" {
				return "only scheduler.strategy price-deadline has two limits to combine"
			}
			return ""
		},
		New: func(p param.Values) model.Scheduler {
			return &auction{
				exchange: newExchange(p, cdsStrategy(p.String("scheduler.strategy"), p.String("scheduler.combine"))),
				retry:    p.Float("scheduler.retry"), strikeAll: p.String("scheduler.strike") == "all",
			}
		},
	})
}

// cdsStrategy gives the strategies of sections 4.2.1 to 4.2.3.
func cdsStrategy(name, combine string) strategy {
	switch name {
	case "price":
		return strategy{crosses: withinPrice, rank: byPrice, settle: func(ask, bid terms) terms {
			return terms{midpoint(ask.price, bid.price), max(ask.stretch, bid.stretch)}
		}}
	case "deadline":
		return strategy{crosses: withinDeadline, rank: byDeadline, settle: func(ask, bid terms) terms {
			return terms{ask.price, midpoint(ask.stretch, bid.stretch)}
		}}
	}
	crosses := func(ask, bid terms) bool { return withinPrice(ask, bid) && withinDeadline(ask, bid) }
	if combine == "either" {
		crosses = func(ask, bid terms) bool { return withinPrice(ask, bid) || withinDeadline(ask, bid) }
	}
	return strategy{crosses: crosses, rank: byPrice, settle: func(ask, bid terms) terms {
		return terms{midpoint(ask.price, bid.price), midpoint(ask.stretch, bid.stretch)}
	}}
}

type auction struct {
	exchange
	retry     float64
	strikeAll bool
	book      *book
}

func (a *auction) Decide(g *model.Grid, events []model.Event) error {
	if a.book == nil {
		a.open(g)
		a.book = newBook(a.bids, a.strategy)
	}
	for _, e := range events {
		if e.Kind == model.Done && e.Resource == model.AtBroker { // given up: before any trade, as it cannot be sent
			a.book.remove(e.Job)
		}
	}
	for _, e := range events {
		a.idle.Observe(e)
		switch {
		case e.Kind == model.Ready && g.State(e.Job) == model.Waiting:
			a.renew(e.Job)
			a.book.add(e.Job)
		case e.Kind == model.Timer:
			a.timerSet = false
			a.strikeWaiting()
		}
		a.trade()
		if !a.timerSet && a.oldestHasRoom() {
			a.setTimer(g.Now() + a.retry)
		}
	}
	return nil
}

// trade makes one call for each deal, until a call gives none.
func (a *auction) trade() {
	for a.book.oldest() != segtree.None && a.idle.Any() {
		a.call()
		job := a.book.best(a.asks, func(job int) bool {
			_, found := a.bestAsk(job)
			return found
		})
		if job == segtree.None {
			return
		}
		offer, _ := a.bestAsk(job)
		a.book.remove(job)
		a.sign(job, offer)
	}
}

// oldestHasRoom reports whether there is room for the oldest bid, so that it waits only for terms.
func (a *auction) oldestHasRoom() bool {
	oldest := a.book.oldest()
	return oldest != segtree.None && a.hasRoom(oldest)
}

func (a *auction) strikeWaiting() {
	if !a.oldestHasRoom() {
		return
	}
	if a.strikeAll {
		// A forced bid is passed over, so each is struck only patience times.
		for job := range a.book.unforced {
			a.strikeInBook(job)
		}
		return
	}
	a.strikeInBook(a.book.oldest())
}

func (a *auction) strikeInBook(job int) {
	a.strike(job)
	a.book.refresh(job)
}
