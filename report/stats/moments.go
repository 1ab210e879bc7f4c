package stats

import "math"

// These few formulas are written out because gonum's package stat imports all of its
// linear algebra, which takes longer to compile than any other library here.

// Mean returns NaN if there are no values.
func Mean(values []float64) float64 {
	var sum float64
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

// Deviation returns the standard deviation of a sample, or NaN if it has one value.
func Deviation(sample []float64) float64 { return math.Sqrt(covariance(sample, sample)) }

// correlation returns Pearson's coefficient, or NaN if either side does not vary.
func correlation(x, y []float64) float64 {
	return covariance(x, y) / math.Sqrt(covariance(x, x)*covariance(y, y))
}

// covariance is that of a sample. The sums of the deviations correct for the rounding of the means.
func covariance(x, y []float64) float64 {
	meanX, meanY, n := Mean(x), Mean(y), float64(len(x))
	var products, sumX, sumY float64
	for i := range x {
		dx, dy := x[i]-meanX, y[i]-meanY
		products += float64(dx * dy)
		sumX += dx
		sumY += dy
	}
	return (products - sumX*sumY/n) / (n - 1)
}
