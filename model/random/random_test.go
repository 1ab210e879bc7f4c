package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestJavaFirstDraw(t *testing.T) {
	if got := NewJava(1062348).Float(); got != 0.23273933958886994 {
		t.Errorf("got %v", got)
	}
}

func TestStreamsDependOnSeedReplicationAndName(t *testing.T) {
	seen := map[float64]bool{}
	for seed := range int64(20) {
		for replication := range 20 {
			for _, name := range []string{"", "a", "b"} {
				s := Seed{Seed: seed, Replication: replication}
				first := s.Stream(name).Float()
				if seen[first] || first != s.Stream(name).Float() {
					t.Fatalf("stream %q of %+v repeats another, or does not repeat itself", name, s)
				}
				seen[first] = true
			}
		}
	}
}

func TestMomentsMatchFormulas(t *testing.T) {
	s := Seed{Seed: 1}.Stream("moments")
	for name, c := range map[string]struct {
		draw            func() float64
		mean, deviation float64
	}{
		"uniform":     {func() float64 { return s.Uniform(2, 8) }, 5, math.Sqrt(3)},
		"int":         {func() float64 { return float64(s.Int(7)) }, 3, 2},
		"exponential": {func() float64 { return s.Exponential(3) }, 3, 3},
		"normal":      {func() float64 { return s.Normal(4, 2) }, 4, 2},
		"lognormal":   {func() float64 { return s.LogNormal(10, 0.5) }, 10, 5},
		"gamma":       {func() float64 { return s.Gamma(4, 2) }, 8, 4},
		"small gamma": {func() float64 { return s.Gamma(0.25, 2) }, 0.5, 1},
		"weibull":     {func() float64 { return s.Weibull(2, 1) }, math.Sqrt(math.Pi) / 2, math.Sqrt(1 - math.Pi/4)},
		"pareto":      {func() float64 { return s.Pareto(10, 9) }, 10, math.Sqrt(1.25)},
	} {
		sample := make([]float64, 200_000)
		for i := range sample {
			sample[i] = c.draw()
		}
		mean, deviation := stat.MeanStdDev(sample, nil)
		if math.Abs(mean/c.mean-1) > 0.02 || math.Abs(deviation/c.deviation-1) > 0.03 {
			t.Errorf("%s: mean %v and deviation %v, want %v and %v", name, mean, deviation, c.mean, c.deviation)
		}
	}
}
