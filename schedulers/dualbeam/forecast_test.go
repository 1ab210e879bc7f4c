package dualbeam

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/schedulers/internal/fixture"
)

// naiveForecast returns x'Ax for some loads, by inverting the covariance of the
// undecided tasks. A large variance along the prices makes an even rise free.
func naiveForecast(pr *pricing, loads []float64, undecided []int) float64 {
	size := pr.machines()
	x, covariance := mat.NewVecDense(size, nil), mat.NewDense(size, size, nil)
	for j, price := range pr.price {
		x.SetVec(j, price*loads[j]+pr.temperature)
		covariance.Set(j, j, idleVariance*pr.temperature)
	}
	prices := mat.NewVecDense(size, pr.price)
	covariance.RankOne(covariance, 1e8/mat.Dot(prices, prices), prices, prices)
	for _, task := range undecided {
		mean := mat.NewVecDense(size, nil)
		for _, o := range pr.optionsOf(task) {
			j := int(o.machine)
			mean.SetVec(j, o.share*o.cost)
			covariance.Set(j, j, covariance.At(j, j)+o.share*o.cost*o.cost/pr.temperature)
		}
		x.AddVec(x, mean)
		covariance.RankOne(covariance, -1/pr.temperature, mean, mean)
	}
	var y mat.VecDense
	if err := y.SolveVec(covariance, x); err != nil {
		panic(err)
	}
	return mat.Dot(x, &y) / 2
}

func TestScoresFollowTheForecastWorkedOutInFull(t *testing.T) {
	const tasks, machines, limit = 30, 5, 100
	stream := random.Seed{}.Stream("forecast")
	seconds := make([]float64, tasks*machines)
	for i := range seconds {
		seconds[i] = stream.Uniform(5, 10)
	}
	time := func(task, m int) float64 { return seconds[task*machines+m] }
	p := &instance{tasks: tasks, ready: []float64{0, 3, 0, 7, 1}, time: time}
	pr := newPricing(p, limit, 1e6)
	pr.balancePrices(0.01, schedule{makespan: limit}, 0)
	order := pr.largestFirst()
	levels, b := pr.levels(order), pr.newBeam(tasks, 1, never)
	copy(b.loads, p.ready)
	for depth := range levels {
		l, before := &levels[depth], naiveForecast(pr, b.loads, order[depth:])
		best := b.expand(l)
		for _, c := range b.children {
			o, loads := l.options[c.option], slices.Clone(b.loads)
			loads[o.machine] += o.seconds
			want := o.cost - l.options[0].cost + naiveForecast(pr, loads, order[depth+1:]) - before
			fixture.Near(t, "change in score", c.score-b.scores[0], want, 1e-5)
		}
		b.prune(best)
		b.advance(l, depth)
	}
	if len(pr.options) < 2*tasks {
		t.Errorf("%d options are too few to test splits", len(pr.options))
	}
}
