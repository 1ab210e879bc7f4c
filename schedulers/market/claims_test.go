package market

import (
	"maps"
	"math"
	"testing"

	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// meansOf returns the means of a paperTrial's metrics.
func meansOf(t *testing.T, market string, replications int, set map[string]any) map[string]float64 {
	means := map[string]float64{}
	for o := range fixture.Replicate(t, paperTrial(market, 0, set), replications) {
		for _, metric := range []string{
			"deadline_benefit", "mean_turnaround", "price_benefit", "mean_cost", "makespan", "utilisation", "mean_wait",
			"mean_price", "provider_benefit", "forced", "finished", "missed",
		} {
			means[metric] += o.Value(metric) / float64(replications)
		}
	}
	return means
}

// claimed returns what the paper's claims C1 to C10 compare, for price-deadline with 100 jobs
// for each user. It also returns the means by market.
func claimed(t *testing.T, replications int, set map[string]any) ([10]float64, map[string]map[string]float64) {
	m := map[string]map[string]float64{}
	for _, market := range markets {
		own := map[string]any{
			"workload.jobs": 500, "workload.reference_mips": 300, "workload.min_stretch": 1, "workload.max_stretch": 2,
		}
		maps.Copy(own, set)
		if market == "obs" {
			delete(own, "scheduler.strike")
		}
		m[market] = meansOf(t, market, replications, own)
	}
	over := func(rival, metric string) float64 { return m["price-deadline"][metric] - m[rival][metric] }
	return [10]float64{
		over("obs", "deadline_benefit"), over("obs", "mean_turnaround"),
		over("obs", "price_benefit"), over("obs", "mean_cost"), over("price", "mean_cost"),
		over("obs", "makespan"), over("obs", "utilisation"), m["price"]["mean_cost"] - m["deadline"]["mean_cost"],
		over("price", "mean_turnaround"), over("obs", "mean_wait"),
	}, m
}

// holding returns the numbers of the claims whose difference is on the paper's side. C5 says "much", taken as 1%.
func holding(differences [10]float64, cost float64) (claims []int) {
	differences[4] += cost / 100
	for i, sign := range [10]float64{+1, -1, +1, -1, -1, -1, +1, -1, -1, -1} {
		if differences[i]*sign > 0 {
			claims = append(claims, i+1)
		}
	}
	return claims
}

// The figures are means of 200 replications of an independent model, with another generator.
func TestDifferencesAgreeWithAnIndependentModel(t *testing.T) {
	for asks, want := range map[string][10]float64{
		"call":     {19_300, 238, 0.11, -13_400, 1210, 5550, -0.012, -14_500, 7, 233},
		"standing": {19_100, 4350, -0.072, 8960, -60, 20_800, -0.044, 8890, 31, 4100},
	} {
		t.Run(asks, func(t *testing.T) {
			t.Parallel()
			got, means := claimed(t, 200, map[string]any{"scheduler.asks": asks})
			for i := range want {
				ratio, signOnly := got[i]/want[i], i+1 == 5 || i+1 == 9
				if !(ratio > 0) || !signOnly && math.Abs(ratio-1) > 0.15 {
					t.Errorf("C%d: got %v, want %v", i+1, got[i], want[i])
				}
			}
			if cds, obs := means["price-deadline"], means["obs"]; asks == "standing" {
				fixture.Near(t, "forced", cds["forced"], 0.32, 0.02)
				fixture.Near(t, "provider_benefit", cds["provider_benefit"], 0.093, 0.005)
				fixture.Near(t, "provider_benefit of OBS", obs["provider_benefit"], 0, 0)
				fixture.Near(t, "missed", cds["missed"], 0.5, 0.02)
				fixture.Near(t, "missed by OBS", obs["missed"], 0.5, 0.02)
			}
		})
	}
}

func TestTheRuleOfPatienceDecidesTheClaims(t *testing.T) {
	got, m := claimed(t, 40, map[string]any{"scheduler.asks": "standing", "scheduler.unmatched": "reject"})
	fixture.Equal(t, "reject", holding(got, m["price"]["mean_cost"]), []int{1, 2, 3, 9, 10})
	fixture.Near(t, "share served", m["price-deadline"]["finished"]/500, 0.53, 0.03)
	fixture.Near(t, "share served by OBS", m["obs"]["finished"]/500, 0.69, 0.03)

	got, m = claimed(t, 40, map[string]any{"scheduler.asks": "standing", "scheduler.strike": "all"})
	fixture.Equal(t, "strike all", holding(got, m["price"]["mean_cost"]), []int{1, 6, 7})
}
