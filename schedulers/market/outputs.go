package market

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

func outputs() []param.Metric {
	const perCoreSecond = "per core-second"
	return []param.Metric{
		{Name: "mean_price", Label: "Mean price", Unit: perCoreSecond, Better: param.Lower,
			Help: "Mean of the agreed prices."},
		{Name: "price_benefit", Label: "Benefit in price", Unit: perCoreSecond, Better: param.Higher,
			Help: "Mean of the user's highest price minus the agreed one."},
		{Name: "deadline_benefit", Label: "Benefit in deadline", Unit: param.Seconds, Better: param.Higher,
			Help: "Mean of the user's loosest deadline minus the agreed one."},
		{Name: "forced", Label: "Forced deals", Better: param.Lower,
			Help: "Share of the deals whose bid had run out of patience."},

		{Scope: param.PerJob, Name: "bid_price", Label: "Bid price", Unit: perCoreSecond,
			Help: "The highest price that the user would pay."},
		{Scope: param.PerJob, Name: "bid_deadline", Label: "Bid deadline", Unit: param.Seconds,
			Help: "The longest that the user would wait after the deal."},
		{Scope: param.PerJob, Name: "ask_price", Label: "Ask price", Unit: perCoreSecond,
			Help: "The price that the provider asked."},
		{Scope: param.PerJob, Name: "ask_deadline", Label: "Ask deadline", Unit: param.Seconds,
			Help: "The time that the provider quoted."},
		{Scope: param.PerJob, Name: "agreed_price", Label: "Agreed price", Unit: perCoreSecond,
			Help: "The contract's price."},
		{Scope: param.PerJob, Name: "agreed_deadline", Label: "Agreed deadline", Unit: param.Seconds,
			Help: "The time that the contract allows for computing."},
		{Scope: param.PerJob, Name: "forced", Type: param.Int, Label: "Forced",
			Help: "1 if the bid had run out of patience, else 0."},
	}
}

func (x *exchange) noteDeal(job int, offer terms) {
	g := x.grid
	b := x.bids[job]
	agreed := x.agreed[job]
	seconds := x.referenceTime(job)
	g.NoteJob(job, "bid_price", b.price)
	g.NoteJob(job, "bid_deadline", b.stretch*seconds)
	g.NoteJob(job, "ask_price", offer.price)
	g.NoteJob(job, "ask_deadline", offer.stretch*seconds)
	g.NoteJob(job, "agreed_price", agreed.price)
	g.NoteJob(job, "agreed_deadline", agreed.stretch*seconds)
	g.NoteJob(job, "forced", oneIf(b.forced))
}

// Finish averages the last contracts of the jobs that ran.
func (x *exchange) Finish(g *model.Grid) error {
	var deals, price, priceBenefit, deadlineBenefit, forced float64
	for job, b := range x.bids {
		if agreed := x.agreed[job]; g.State(job).Ran() {
			deals++
			price += agreed.price
			priceBenefit += b.price - agreed.price
			deadlineBenefit += float64((b.stretch - agreed.stretch) * x.referenceTime(job))
			forced += oneIf(b.forced)
		}
	}
	if deals > 0 {
		g.Note("mean_price", price/deals)
		g.Note("price_benefit", priceBenefit/deals)
		g.Note("deadline_benefit", deadlineBenefit/deals)
		g.Note("forced", forced/deals)
	}
	return nil
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
