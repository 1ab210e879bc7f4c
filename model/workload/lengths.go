package workload

import (
	"cmp"
	"math"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const distributionKey = "workload.distribution"

// lengthParams gives each distribution only the parameters that it reads. Whoever
// picks another than the default wants lengths that vary, so those do by default.
func lengthParams() []param.Param {
	with := func(distributions ...string) *param.Condition {
		return &param.Condition{Key: distributionKey, Values: distributions}
	}
	deviation := func(when *param.Condition, usual float64, help string) param.Param {
		return param.Param{
			Key: "workload.deviation", Type: param.Float, Default: usual, Min: param.Bound(0), Max: param.Bound(100),
			When: when, Help: help,
		}
	}
	return []param.Param{
		{
			Key: distributionKey, Type: param.String, Default: "uniform", Help: "Distribution of the lengths.",
			Choices: []string{"uniform", "exponential", "normal", "lognormal", "gamma", "weibull", "pareto"},
		},
		deviation(with("uniform"), 0, "Half the range of the lengths, as a share of their mean."),
		deviation(with("normal", "lognormal", "gamma", "weibull", "pareto"), 0.5,
			"Standard deviation of the lengths, as a share of their mean."),
		{
			Key: "workload.shape", Type: param.Float,
			Min: param.Bound(0.05), Max: param.Bound(1000), When: with("gamma", "weibull", "pareto"),
			Help: "Shape of the distribution, in place of workload.deviation.",
		},
	}
}

// lengths is the distribution of a bag's lengths.
type lengths struct {
	distribution    string
	mean, deviation float64
	// shape is 0 if it follows from the deviation.
	shape float64
}

func lengthsOf(v param.Values) lengths {
	return lengths{
		distribution: v.String(distributionKey), mean: v.Float("workload.mean_mi"),
		deviation: v.Float("workload.deviation"), shape: v.Float("workload.shape"),
	}
}

func (l lengths) vary() bool {
	return l.mean > 0 && (l.deviation > 0 || l.shape > 0 || l.distribution == "exponential")
}

func (l lengths) check() error {
	switch {
	case l.deviation > 1 && (l.distribution == "uniform" || l.distribution == "normal"):
		return param.ErrorIn("workload.deviation",
			"%v would make %s lengths negative; it is a share of the mean, so 10%% is 0.1", l.deviation, l.distribution)
	case l.distribution == "pareto" && l.shape > 0 && l.shape <= 1:
		return param.ErrorIn("workload.shape", "a Pareto distribution has a mean only if its shape is above 1")
	}
	return nil
}

func (l lengths) fill(column []float64, seed random.Seed) {
	if !l.vary() {
		fill(column, l.mean)
		return
	}
	stream, draw := seed.Stream("workload.lengths"), l.sampler()
	for job := range column {
		column[job] = draw(stream)
	}
}

func (l lengths) sampler() func(s *random.Stream) float64 {
	const leastVariance = 1e-24                             // keeps the shape finite
	variance := max(l.deviation*l.deviation, leastVariance) // at a mean of 1
	switch l.distribution {
	case "exponential":
		return func(s *random.Stream) float64 { return s.Exponential(l.mean) }
	case "normal":
		return l.drawNormal
	case "lognormal":
		return func(s *random.Stream) float64 { return s.LogNormal(l.mean, l.deviation) }
	case "gamma":
		shape := cmp.Or(l.shape, 1/variance)
		return func(s *random.Stream) float64 { return s.Gamma(shape, l.mean/shape) }
	case "weibull":
		shape := cmp.Or(l.shape, weibullShape(variance))
		scale := l.mean / portable.Exp(logGamma(1+1/shape))
		return func(s *random.Stream) float64 { return s.Weibull(shape, scale) }
	case "pareto":
		shape := cmp.Or(l.shape, 1+math.Sqrt(1+1/variance))
		return func(s *random.Stream) float64 { return s.Pareto(shape, l.mean*(shape-1)/shape) }
	}
	return func(s *random.Stream) float64 { return around(l.mean, l.deviation, s.Float()) }
}

// drawNormal cuts both tails alike, so lengths are positive and keep their mean.
func (l lengths) drawNormal(s *random.Stream) float64 {
	for {
		if share := s.Normal(1, l.deviation); share > 0 && share < 2 {
			return l.mean * share
		}
	}
}

// weibullShape solves Γ(1+2x) / Γ(1+x)² = 1 + variance for x = 1/shape, by bisection.
func weibullShape(variance float64) float64 {
	target := portable.Log(1 + variance)
	low := 0.0
	high := 16.0
	for range 40 {
		if x := float64((low + high) / 2); logGamma(1+x+x)-float64(2*logGamma(1+x)) < target {
			low = x
		} else {
			high = x
		}
	}
	return 1 / high
}

// logGamma is Stirling's series, after raising x until that is accurate.
func logGamma(x float64) float64 {
	const halfLogTwoPi = 0.9189385332046728
	product := 1.0
	for ; x < 16; x++ {
		product *= x
	}
	series := 1/(12*x) - 1/(360*x*x*x) + 1/(1260*x*x*x*x*x)
	return float64((x-0.5)*portable.Log(x)) - x + halfLogTwoPi + series - portable.Log(product)
}
