package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// studentTails returns the chance that Student's t lies at least so far from 0, on either side.
func studentTails(t, freedom float64) float64 {
	return mathext.RegIncBeta(freedom/2, 0.5, freedom/(float64(t*t)+freedom))
}

// studentQuantile returns the value that t lies below with a chance of more than a half.
func studentQuantile(chance, freedom float64) float64 {
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 2*(1-chance))
	return math.Sqrt(freedom * (1 - x) / x)
}
