package stats

import "math"

// Variance is the estimated variance of a mean. The zero value means unknown.
type Variance struct {
	SquaredError float64
	// Freedom is the number of degrees of freedom, which need not be whole.
	Freedom float64
}

// Known reports whether there was a sample to estimate the variance from.
func (v Variance) Known() bool { return v.Freedom > 0 }

// Plus adds an independent source of variation, with Welch and Satterthwaite's degrees of freedom.
func (v Variance) Plus(other Variance) Variance {
	switch {
	case !other.Known():
		return v
	case v.SquaredError == 0:
		return other
	case other.SquaredError == 0:
		return v
	}
	total := v.SquaredError + other.SquaredError
	ours, theirs := v.SquaredError/total, other.SquaredError/total
	return Variance{total, 1 / (ours*ours/v.Freedom + theirs*theirs/other.Freedom)}
}

// Bootstrapped corrects the variance of a mean of replications that each drew
// some units, with replacement, from the same few source units. More
// replications tell more about those units, but no more about the population.
func (v Variance) Bootstrapped(drawn, source int) Variance {
	if !v.Known() {
		return v
	}
	replications, unitFreedom := v.Freedom+1, float64(source-1)
	// The variance is a product of two estimates. For that, the lesser of their degrees of freedom covers too
	// little and Satterthwaite's rule too much; this lies between them, and its coverage is tested by simulation.
	freedom := v.Freedom * unitFreedom / math.Sqrt(float64(v.Freedom*v.Freedom)+float64(unitFreedom*unitFreedom))
	return Variance{v.SquaredError * (1 + replications*float64(drawn)/unitFreedom), max(1, freedom)}
}

// clusters sums deviations from a mean by the unit that they belong to.
type clusters struct {
	sums    []float64
	present []bool
	// units lists those present, so that clearing does not depend on the highest number.
	units []int32
}

func (c *clusters) add(unit int32, deviation float64) {
	for int(unit) >= len(c.sums) {
		c.sums = append(c.sums, 0)
		c.present = append(c.present, false)
	}
	if !c.present[unit] {
		c.present[unit] = true
		c.units = append(c.units, unit)
	}
	c.sums[unit] += deviation
}

// take returns the variance of a mean over so many scenarios, and clears the sums.
func (c *clusters) take(scenarios int) Variance {
	var squares float64
	for _, unit := range c.units {
		squares += float64(c.sums[unit] * c.sums[unit])
		c.sums[unit], c.present[unit] = 0, false
	}
	n := float64(len(c.units))
	c.units = c.units[:0]
	if n < 2 {
		return Variance{}
	}
	return Variance{squares * n / (n - 1) / float64(scenarios) / float64(scenarios), n - 1}
}
