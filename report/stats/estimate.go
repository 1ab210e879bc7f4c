// Package stats estimates means from replicated runs and compares them.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Level is the significance level, the complement of the intervals' coverage.
const Level = 0.05

// Observation is one run's value. Runs of one replication share their random
// streams, so they are not independent across scenarios.
type Observation struct {
	Value                 float64
	Scenario, Replication int32
}

// Estimate is a mean with its standard error.
type Estimate struct {
	Mean, Error float64
	// Replications is below 2 if the error is unknown.
	Replications int
}

// Estimator keeps the scratch memory and t quantiles of many estimates.
type Estimator struct {
	deviations []float64
	present    []bool
	critical   map[int]float64
}

// Mean estimates the mean over scenarios of each one's mean, from observations
// in order of scenario. The scenarios are fixed, so the error comes from the
// replications alone, each taken as one cluster. If every scenario has every
// replication, that is the usual error of the replications' averages.
func (e *Estimator) Mean(sample []Observation) Estimate {
	e.deviations, e.present = e.deviations[:0], e.present[:0]
	var total, scenarios float64
	for len(sample) > 0 {
		n := 1
		for n < len(sample) && sample[n].Scenario == sample[0].Scenario {
			n++
		}
		total += e.addScenario(sample[:n])
		sample, scenarios = sample[n:], scenarios+1
	}
	estimate := Estimate{Mean: total / scenarios}
	var squares float64
	for replication, deviation := range e.deviations {
		if e.present[replication] {
			estimate.Replications++
			squares += float64(deviation * deviation)
		}
	}
	if n := float64(estimate.Replications); n > 1 {
		estimate.Error = math.Sqrt(squares*n/(n-1)) / scenarios
	}
	return estimate
}

func (e *Estimator) addScenario(sample []Observation) (mean float64) {
	first, n := sample[0].Value, float64(len(sample))
	if len(sample) == 1 {
		return first
	}
	var offset float64 // summed from the first value, so that equal values have exactly that mean
	for _, o := range sample {
		offset += o.Value - first
	}
	mean = first + offset/n
	for _, o := range sample {
		for int(o.Replication) >= len(e.deviations) {
			e.deviations, e.present = append(e.deviations, 0), append(e.present, false)
		}
		e.deviations[o.Replication] += (o.Value - mean) / n
		e.present[o.Replication] = true
	}
	return mean
}

// Interval returns Student's 95% interval, or NaNs if the error is unknown.
func (e *Estimator) Interval(estimate Estimate) (low, high float64) {
	if estimate.Replications < 2 {
		return math.NaN(), math.NaN()
	}
	critical, ok := e.critical[estimate.Replications]
	if !ok {
		if e.critical == nil {
			e.critical = map[int]float64{}
		}
		critical = estimate.student().Quantile(1 - Level/2)
		e.critical[estimate.Replications] = critical
	}
	half := float64(critical * estimate.Error)
	return estimate.Mean - half, estimate.Mean + half
}

func (e Estimate) student() distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(e.Replications - 1)}
}

// P returns the two-sided p-value of a mean of zero, or NaN if the error is
// unknown. A constant sample is certain, one way or the other.
func (e Estimate) P() float64 {
	switch {
	case e.Replications < 2:
		return math.NaN()
	case e.Mean == 0:
		return 1
	case e.Error == 0:
		return 0
	}
	return 2 * e.student().Survival(math.Abs(e.Mean/e.Error))
}

// Holm corrects a family of p-values in place, passing over NaNs.
func Holm(p []float64) {
	var order []int
	for i := range p {
		if !math.IsNaN(p[i]) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	floor := 0.0
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(order)-rank)))
		p[i] = floor
	}
}
