package market

import (
	"math"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// OBS is offer-based scheduling, which the paper compares with, as far as sections 3
// and 5 describe it. At the end of each window, take the queued jobs in order, until one
// finds no room. For each, call for asks or read the standing ones, and sign the best that
// it accepts, on one side's terms. A job that accepts none gets a strike, as in CDS.
func OBS() model.SchedulerType {
	return declare(model.SchedulerType{
		Name: "obs",
		Help: "Queues jobs until the end of a window, then gives each in turn " +
			"the best offer that the providers make for it.",
		Params: []param.Param{
			period("window", "Jobs are placed only at multiples of this time after the first submit."),
			choice("select", "Takes the earliest offer within the deadline, or the cheapest within the price.",
				"earliest", "cheapest"),
			choice("settle", "ask: the provider's price and the user's deadline. "+
				"bid: the user's price too. offer: the provider's deadline too.", "ask", "bid", "offer"),
			{Key: "per_window", Type: param.Int, Min: param.Bound(1),
				Help: "Most jobs placed in one window. Without it, no limit."},
		},
		Unused: unusedInBoth,
		New: func(p param.Values) model.Scheduler {
			o := &offers{
				exchange: newExchange(p, obsStrategy(p.String("scheduler.select"), p.String("scheduler.settle"))),
				window:   p.Float("scheduler.window"), perWindow: math.MaxInt,
			}
			if p.Has("scheduler.per_window") {
				o.perWindow = p.Int("scheduler.per_window")
			}
			return o
		},
	})
}

func obsStrategy(selection, settlement string) strategy {
	s := strategy{crosses: withinDeadline, rank: byDeadline, settle: func(ask, bid terms) terms {
		agreed := terms{ask.price, max(ask.stretch, bid.stretch)}
		switch settlement {
		case "bid":
			agreed.price = max(ask.price, bid.price)
		case "offer":
			agreed.stretch = ask.stretch
		}
		return agreed
	}}
	if selection == "cheapest" {
		s.crosses, s.rank = withinPrice, byPrice
	}
	return s
}

type offers struct {
	exchange
	window    float64
	perWindow int
}

func (o *offers) Decide(g *model.Grid, events []model.Event) error {
	for _, e := range o.begin(g, events) {
		if b := o.observe(e); b != nil {
			o.bids.add(b)
		}
		if e.Kind == model.Timer {
			o.serveQueue()
		}
	}
	if o.needsTimer() {
		o.setTimer(o.endOfWindow(g.Now()))
	}
	return nil
}

// endOfWindow returns the first end of a window that is after now. The first
// window opens with the first submit.
func (o *offers) endOfWindow(now float64) float64 {
	start := o.grid.Start()
	windows := math.Floor((now-start)/o.window) + 1
	if end := start + float64(windows*o.window); end > now {
		return end
	}
	return max(now, start+float64((windows+1)*o.window)) // the division was rounded down
}

// serveQueue tries each job once, until there is no room for the next.
// A job that accepts no offer gets a strike and keeps its place.
func (o *offers) serveQueue() {
	placed := 0
	for b := o.bids.oldest; b != nil && placed < o.perWindow && o.providers.haveRoom(b.job); b = b.newer {
		o.asks.newAsks()
		if o.deal(b) {
			placed++
		} else {
			o.strike(b)
		}
	}
}
