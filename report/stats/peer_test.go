package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestTheFormulasAgreeWithGonum(t *testing.T) {
	check := func(name string, size, got, want float64) {
		t.Helper()
		if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-13*math.Abs(want) {
			t.Errorf("%s of %v is %v, want %v", name, size, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 7, 1000} {
		x, y := normals(random, n), normals(random, n)
		for i := range x {
			x[i] += 1e9 // which leaves few digits for the deviations
		}
		check("the mean", float64(n), Mean(x), stat.Mean(x, nil))
		check("the deviation", float64(n), Deviation(x), stat.StdDev(x, nil))
		check("the correlation", float64(n), correlation(x, y), stat.Correlation(x, y, nil))
	}
	for _, freedom := range []float64{1, 2.5, 9, 4000} {
		student := distuv.StudentsT{Sigma: 1, Nu: freedom}
		check("the critical value", freedom, studentQuantile(1-Level/2, freedom), student.Quantile(1-Level/2))
		for _, x := range []float64{1e-9, 0.3, 2, 30, math.Inf(1)} {
			check("the tails", freedom, studentTails(x, freedom), 2*student.Survival(x))
		}
	}
}
