package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Factor is a parameter's value at each point of a design. It is NaN where the point has none.
type Factor struct {
	Values []float64
	// Categorical says that the values are only labels.
	Categorical bool
}

// Shares estimates the share of an outcome's variance that each factor explains alone, its first-order Sobol index,
// and then the share that none does. The factors must have been drawn independently. It returns nil if the outcome
// does not vary, or if there are too few points.
//
// It fits a sum of one linear spline for each factor by least squares. Unlike means over bins, that follows steep
// effects, and keeps each factor's effect out of the noise of the others.
func Shares(factors []Factor, outcome []float64) []Estimate {
	const mostPieces, leastFreedom = 20, 5
	n := len(outcome)
	if n == 0 || len(factors) == 0 || Difference(slices.Max(outcome), slices.Min(outcome)) == 0 {
		return nil
	}
	pieces := max(1, min(int(0.75*math.Sqrt(float64(n))), n/(3*len(factors)), mostPieces))
	splines, freedom := make([]*spline, len(factors)), float64(n-1)
	for i, f := range factors {
		splines[i] = newSpline(f, pieces)
		freedom -= splines[i].freedom()
	}
	if freedom < leastFreedom {
		return nil
	}
	residuals := backfit(splines, outcome)
	for point := range residuals { // the fit has followed some of each point's noise
		kept := 1 - 1/float64(n)
		for _, s := range splines {
			kept -= s.leverage[point]
		}
		const leastKept = 0.1
		residuals[point] /= math.Sqrt(max(kept, leastKept))
	}
	noise := floats.MulTo(make([]float64, n), residuals, residuals)

	// Each part of the variance is a mean over the points, whose terms give its error by the delta method.
	parts, terms := make([]float64, len(factors)+1), make([][]float64, len(factors)+1)
	for i, s := range splines {
		byChance := floats.Dot(s.leverage, noise)
		parts[i] = max(floats.Dot(s.fitted, s.fitted)-byChance, 0) / float64(n)
		for point, effect := range s.fitted {
			terms[i] = append(terms[i], effect*(effect+2*residuals[point]))
		}
	}
	parts[len(factors)], terms[len(factors)] = Mean(noise), noise
	total, allTerms := floats.Sum(parts), make([]float64, n)
	for _, own := range terms {
		floats.Add(allTerms, own)
	}
	shares := make([]Estimate, len(parts))
	for i, part := range parts {
		floats.AddScaled(terms[i], -part/total, allTerms)
		squaredError := covariance(terms[i], terms[i]) / float64(n) / total / total
		shares[i] = Estimate{part / total, Variance{squaredError, freedom}}
	}
	return shares
}

// backfit fits each spline in turn to what the others leave, until nothing changes, and returns the residuals.
func backfit(splines []*spline, outcome []float64) []float64 {
	const mostRounds, tolerance = 200, 1e-12
	residuals := slices.Clone(outcome)
	floats.AddConst(-Mean(outcome), residuals)
	total := floats.Dot(residuals, residuals)
	for round, before := 0, total; round < mostRounds; round++ {
		for _, s := range splines {
			floats.Add(residuals, s.fitted)
			s.fit(residuals)
			floats.Sub(residuals, s.fitted)
		}
		after := floats.Dot(residuals, residuals)
		if before-after <= tolerance*total {
			break
		}
		before = after
	}
	return residuals
}

// RankCorrelation returns Spearman's coefficient over the points at which x has a value, with Bonett and Wright's
// 95% interval. All three are NaN if either side does not vary.
func RankCorrelation(x, y []float64) (rho, low, high float64) {
	var xs, ys []float64
	for i := range x {
		if !math.IsNaN(x[i]) {
			xs, ys = append(xs, x[i]), append(ys, y[i])
		}
	}
	const fewest, normalQuantile = 4, 1.959963984540054
	if len(xs) < fewest {
		return math.NaN(), math.NaN(), math.NaN()
	}
	rho = max(-1, min(correlation(Ranks(xs), Ranks(ys)), 1))
	half := normalQuantile * math.Sqrt((1+rho*rho/2)/float64(len(xs)-3))
	return rho, math.Tanh(math.Atanh(rho) - half), math.Tanh(math.Atanh(rho) + half)
}
