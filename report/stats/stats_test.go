package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIntervalsCover95Percent(t *testing.T) {
	// Each design gives the replications of each scenario, whose means are 0, 10, 20 and so on.
	for name, design := range map[string][]int{
		"two replications":                {2},
		"ten":                             {10},
		"scenarios that share randomness": {5, 5, 5},
		"one scenario without randomness": {8, 1},
		"unequal replications":            {40, 30},
	} {
		const trials = 20_000
		random, truth := rand.New(rand.NewPCG(1, 2)), 5*float64(len(design)-1)
		var e Estimator
		covered := 0
		for range trials {
			if low, high := e.Interval(e.Mean(draw(random, design))); low <= truth && truth <= high {
				covered++
			}
		}
		if share := float64(covered) / trials; math.Abs(share-0.95) > 0.006 {
			t.Errorf("%s: the intervals covered the mean %.1f%% of the time", name, 100*share)
		}
	}
}

func draw(random *rand.Rand, design []int) []Observation {
	shared := make([]float64, slices.Max(design))
	for i := range shared {
		shared[i] = 2 * random.NormFloat64()
	}
	var sample []Observation
	for scenario, replications := range design {
		for replication := range replications {
			value := 10 * float64(scenario)
			if replications > 1 {
				value += shared[replication] + random.NormFloat64()
			}
			sample = append(sample, Observation{value, int32(scenario), int32(replication)})
		}
	}
	return sample
}

func TestOneReplicationHasNoInterval(t *testing.T) {
	var e Estimator
	estimate := e.Mean([]Observation{{Value: 1}, {Value: 4, Scenario: 1}})
	if low, _ := e.Interval(estimate); estimate.Mean != 2.5 || !math.IsNaN(low) || !math.IsNaN(estimate.P()) {
		t.Errorf("got %+v, from %v", estimate, low)
	}
}

func TestHolm(t *testing.T) {
	p := []float64{0.04, 0.01, 0.6, 0.03125, math.NaN()}
	if Holm(p); !slices.Equal(p[:4], []float64{0.09375, 0.04, 0.6, 0.09375}) || !math.IsNaN(p[4]) {
		t.Errorf("got %v", p)
	}
}

func TestRanksShareTies(t *testing.T) {
	if got := Ranks([]float64{5, math.Nextafter(1, 2), 9, 1}); !slices.Equal(got, []float64{3, 1.5, 4, 1.5}) {
		t.Errorf("got %v", got)
	}
}

func TestPercentileIsNearestRank(t *testing.T) {
	for percent, want := range map[float64]float64{0: 15, 5: 15, 30: 20, 40: 20, 50: 35, 100: 50} {
		if got := Percentile([]float64{15, 20, 35, 40, 50}, percent); got != want {
			t.Errorf("percentile %v: got %v, want %v", percent, got, want)
		}
	}
}
