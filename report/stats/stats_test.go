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

func TestIntervalsOfResampledWeeksCoverThePopulationsMean(t *testing.T) {
	for _, c := range []struct{ source, drawn, replications int }{
		{3, 3, 5}, {3, 3, 200}, {5, 5, 5}, {10, 10, 10}, {8, 2, 30}, {4, 20, 30}, {50, 50, 5},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var e Estimator
		checkCoverage(t, c, 0.93, 0.97, func() (low, high float64) {
			weeks, sample := normals(random, c.source), make([]Observation, c.replications)
			for r := range sample {
				sample[r].Replication = int32(r)
				for range c.drawn {
					sample[r].Value += weeks[random.IntN(c.source)] / float64(c.drawn)
				}
			}
			estimate := e.Mean(sample)
			estimate.Variance = estimate.Bootstrapped(c.drawn, c.source)
			return e.Interval(estimate)
		})
	}
}

func TestIntervalsOfInstancesAndReplicationsCoverThePopulationsMean(t *testing.T) {
	// The spread of instances, of noise that a replication shares, and of noise of each run's own.
	for _, c := range [][3]float64{{1, 0, 0}, {1, 0.1, 0.3}, {1, 1, 0.3}, {0.1, 1, 0.3}} {
		random := rand.New(rand.NewPCG(1, 2))
		var e Estimator
		checkCoverage(t, c, 0.935, 0.97, func() (low, high float64) {
			var sample []Observation
			shared := normals(random, 5)
			for i, instance := range normals(random, 12) {
				for r := range shared {
					value := c[0]*instance + c[1]*shared[r] + c[2]*random.NormFloat64()
					sample = append(sample, Observation{value, int32(i), int32(r)})
				}
			}
			estimate := e.Mean(sample)
			estimate.Variance = estimate.Plus(e.Between(func(first int) int32 { return sample[first].Scenario }))
			return e.Interval(estimate)
		})
	}
}

// checkCoverage tests how often intervals hold 0.
func checkCoverage(t *testing.T, design any, least, most float64, interval func() (low, high float64)) {
	const trials = 6000
	covered := 0
	for range trials {
		if low, high := interval(); low <= 0 && 0 <= high {
			covered++
		}
	}
	share := float64(covered) / trials
	t.Log(design, share)
	if share < least || share > most {
		t.Errorf("%+v: the intervals covered the mean %.1f%% of the time", design, 100*share)
	}
}

func normals(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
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
	Holm(p)
	if !slices.Equal(p[:4], []float64{0.09375, 0.04, 0.6, 0.09375}) || !math.IsNaN(p[4]) {
		t.Errorf("got %v", p)
	}
}

func TestRanksShareTies(t *testing.T) {
	if got := Ranks([]float64{5, math.Nextafter(1, 2), 9, 1}); !slices.Equal(got, []float64{3, 1.5, 4, 1.5}) {
		t.Errorf("got %v", got)
	}
}
