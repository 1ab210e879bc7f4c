package market

import (
	"maps"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

var markets = []string{"obs", "price", "deadline", "price-deadline"}

// paperTrial is the set-up of section 4.3, without its network.
func paperTrial(market string, replication int, more map[string]any) scenario.Trial {
	trial := scenario.Trial{Scheduler: OBS(), Seed: random.Seed{Replication: replication}, Set: map[string]any{
		"workload.jobs": 100, "workload.mean_mi": 42e6, "workload.users": 5,
		"workload.gap": 60, "workload.arrivals": "fixed", "workload.burst": 5,
		"platform.kind": "random", "platform.resources": 5, "platform.min_cores": 40, "platform.max_cores": 40,
		"platform.min_mips": 300, "platform.max_mips": 400, "platform.min_price": 0, "platform.max_price": 0,
		"scheduler.ref_mips": 300,
	}}
	if market != "obs" {
		trial.Scheduler, trial.Set["scheduler.strategy"] = CDS(), market
	}
	maps.Copy(trial.Set, more)
	return trial
}

func TestSection42OneCallByHand(t *testing.T) {
	bids := []*bid{{terms: terms{1.6, 1.2}, job: 0}, {terms: terms{1.3, 1.9}, job: 1}}
	asks := []ask{{terms{1.2, 1.5}, 0}, {terms{1.5, 1.0}, 1}, {terms{1.1, 1.95}, 2}}
	for name, want := range map[string]struct {
		job int
		ask
	}{
		"price": {0, ask{terms{1.35, 1.95}, 2}}, "deadline": {1, ask{terms{1.5, 1.45}, 1}},
		"price-deadline": {0, ask{terms{1.55, 1.1}, 1}}, "obs": {0, ask{terms{1.5, 1.2}, 1}},
	} {
		s, b := obsStrategy("earliest", "ask"), bids[0]
		choose := func(b *bid) (ask, bool) { return s.best(b, asks, func(int) bool { return true }) }
		if name != "obs" {
			s = cdsStrategy(name, "both")
			open := book{rank: s.rank}
			open.add(bids[0])
			open.add(bids[1])
			b = open.best(asks, func(b *bid) bool { _, found := choose(b); return found })
		}
		chosen, _ := choose(b)
		agreed := s.settle(chosen.terms, b.terms)
		fixture.Equal(t, name+" pair", []int{b.job, chosen.provider}, []int{want.job, want.provider})
		fixture.Near(t, name+" price", agreed.price, want.price, 1e-12)
		fixture.Near(t, name+" stretch", agreed.stretch, want.stretch, 1e-12)
	}
}

func TestSection421MeanPriceHasAClosedForm(t *testing.T) {
	// Every pair crosses, so the price is half way from the mean bid to the least of five asks.
	o := fixture.Run(t, paperTrial("price", 0, map[string]any{
		"workload.jobs": 20_000, "workload.mean_mi": 300, "scheduler.min_bid": 2, "scheduler.max_bid": 3,
	}))
	fixture.Near(t, "mean price", o.Value("mean_price"), (2.5+7.0/6)/2, 0.004)
}

func TestContractsAreKept(t *testing.T) {
	for _, market := range markets {
		for replication := range 6 {
			o := fixture.Run(t, paperTrial(market, replication, map[string]any{
				"workload.jobs": 500, "scheduler.asks": []string{"call", "standing"}[replication%2],
			}))
			got := []float64{o.Value("finished"), o.Value("dispatches")}
			fixture.Equal(t, "finished and dispatched", got, []float64{500, 500})
			paid := 0.0
			for job := range 500 {
				paid += checkContract(t, market, o, job)
			}
			fixture.Near(t, "what providers earn", o.Value("cost"), paid, 1e-9*paid)
		}
	}
}

func checkContract(t *testing.T, market string, o *scenario.Outcome, job int) (paid float64) {
	value, s := func(name string) float64 { return fixture.Column(o, name)[job] }, o.Schedule
	price := value("agreed_price")
	deadline := value("agreed_deadline")
	forced := value("forced") == 1
	running := 0
	for other := range s.Start {
		overlaps := s.Dispatch[other] <= s.Dispatch[job] && s.Dispatch[job] < s.Finish[other]
		if overlaps && s.Resource[other] == s.Resource[job] {
			running++
		}
	}
	for promise, kept := range map[string]bool{
		"a core is reserved":   s.Start[job] == s.Dispatch[job] && running <= 40,
		"the ask is met":       price >= value("ask_price") && deadline >= value("ask_deadline"),
		"the deadline is kept": s.Finish[job]-s.Start[job] <= deadline,
		"the price limit":      forced || market == "obs" || market == "deadline" || price <= value("bid_price"),
		"the deadline limit":   forced || market == "price" || deadline <= value("bid_deadline"),
	} {
		if !kept {
			t.Errorf("%s, job %d breaks: %s", market, job, promise)
		}
	}
	return price * (s.Finish[job] - s.Start[job])
}

// The figures are means of 200 replications of an independent model in Python,
// with another generator.
func TestMeansAgreeWithAnIndependentModel(t *testing.T) {
	const replications = 200
	reference := map[string][4]float64{
		"mean_price":       {1.498, 1.316, 1.497, 1.335},
		"mean_cost":        {175_660, 159_484, 175_575, 159_683},
		"price_benefit":    {0.002, 0.184, 0.002, 0.165},
		"deadline_benefit": {-5, -11_318, 36_183, 23_569},
		"mean_wait":        {64.4, 15.2, 0.9, 30.0},
		"mean_turnaround":  {117_311, 121_244, 117_234, 119_705},
		"makespan":         {134_155, 134_246, 134_089, 134_332},
		"utilisation":      {0.4374, 0.4518, 0.4376, 0.4458},
	}
	for i, market := range markets {
		samples := map[string][]float64{}
		for o := range fixture.Replicate(t, paperTrial(market, 0, nil), replications) {
			for metric := range reference {
				samples[metric] = append(samples[metric], o.Value(metric))
			}
		}
		for metric, want := range reference {
			mean, deviation := stat.MeanStdDev(samples[metric], nil)
			errorOfDifference := deviation * math.Sqrt(2.0/replications)
			if metric == "deadline_benefit" {
				// Under obs it is 0 but for a rare forced deal, and one of those moves the mean this much.
				errorOfDifference = max(errorOfDifference, 42e6/300/(100*replications))
			}
			fixture.Near(t, market+" "+metric, mean, want[i], 3*errorOfDifference)
		}
	}
}

func TestTheUsersOwnTermsReplaceTheDrawnOnes(t *testing.T) {
	platform := fixture.Flat(1, 10, 1, 20)
	platform.Resources[0].Price, platform.Resources[1].Price = 100, 300
	o := fixture.Run(t, scenario.Trial{
		Scheduler: CDS(), Platform: platform,
		Workload: &model.Workload{
			Length: []float64{1e5, 1e5}, Budget: []float64{200, 50}, Deadline: []float64{3e4, 4e4},
		},
	})
	fixture.Equal(t, "prices", fixture.Column(o, "agreed_price"), []float64{150, 300})
	fixture.Equal(t, "deadlines", fixture.Column(o, "bid_deadline"), []float64{3e4, 4e4})
	fixture.Equal(t, "forced", fixture.Column(o, "forced"), []float64{0, 1})
	fixture.Equal(t, "starts, after ten strikes", o.Schedule.Start, []float64{0, 600})
}

func TestOBSWaitsForTheEndOfTheWindow(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: OBS(), Platform: fixture.Flat(4, 1),
		Workload: &model.Workload{Length: []float64{1, 1, 1, 1}, Submit: []float64{0, 59, 59, 60}},
		Set:      map[string]any{"scheduler.min_stretch": 2, "scheduler.per_window": 2},
	})
	fixture.Equal(t, "starts", o.Schedule.Start, []float64{60, 60, 120, 120})
}

func TestARangeMustNotBeReversed(t *testing.T) {
	_, err := paperTrial("obs", 0, map[string]any{"scheduler.min_bid": 3}).Run()
	if want := "scheduler.min_bid: 3 is above scheduler.max_bid, which is 2"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestParallelJobsAllFinish(t *testing.T) {
	for number := range 100 {
		for _, market := range []model.SchedulerType{CDS(), OBS()} {
			trial := fixture.Random(market, number, 4)
			trial.Set["scheduler.asks"] = []string{"call", "standing"}[number%2]
			if o := fixture.Run(t, trial); o.Value("finished") != o.Value("jobs") {
				t.Errorf("%s, trial %d: %v of %v jobs finished",
					market.Name, number, o.Value("finished"), o.Value("jobs"))
			}
		}
	}
}

func TestTheHighestOwnBudgetDealsFirst(t *testing.T) {
	o := fixture.Run(t, scenario.Trial{
		Scheduler: CDS(), Platform: listing(1),
		Workload: &model.Workload{Length: []float64{1, 1, 1, 1, 1}, Budget: []float64{2, 4, 6, 3, 5}},
	})
	// The first bid finds the core idle.
	fixture.Equal(t, "starts", o.Schedule.Start, []float64{0, 3, 1, 4, 2})
}

func TestARangeThatNothingIsDrawnFromIsReported(t *testing.T) {
	ranges := map[string]any{"scheduler.max_bid": 3, "scheduler.max_stretch": 3, "scheduler.max_ask": 3}
	for _, c := range []struct {
		set     map[string]any
		own     float64
		notices int
	}{{ranges, 5, 3}, {ranges, 0, 0}, {nil, 5, 0}} {
		own := []float64{5, c.own}
		o := fixture.Run(t, scenario.Trial{
			Scheduler: CDS(), Platform: listing(c.own), Set: c.set,
			Workload: &model.Workload{Length: []float64{1, 1}, Budget: own, Deadline: own},
		})
		if len(o.Notices) != c.notices {
			t.Errorf("%+v gives the notices %q", c, o.Notices)
		}
	}
}

func TestEachOfSeveralBrokersKeepsALostJobsBid(t *testing.T) {
	bids := func(uptime float64) ([]float64, float64) {
		o := fixture.Run(t, scenario.Trial{Scheduler: CDS(), Set: map[string]any{
			"brokers.layout": "user", "workload.users": 3, "platform.resources": 4, "platform.cores": 1,
			"grid.mean_uptime": uptime, "grid.mean_downtime": 5,
		}})
		return fixture.Column(o, "bid_price"), o.Value("lost_attempts")
	}
	want, _ := bids(0)
	got, lost := bids(50)
	fixture.Equal(t, "bids", got, want)
	if lost == 0 {
		t.Error("no job was lost")
	}
}
