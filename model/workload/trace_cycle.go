package workload

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/random"
)

// weeklyCycle holds the submissions expected by each hour of a week, from
// Monday 00:00, at a mean of about one an hour.
type weeklyCycle [week/hour + 1]float64

func newWeeklyCycle(swing float64) *weeklyCycle {
	const busiestHour, workingHours = 14, 5 * 24
	var c weeklyCycle
	for h := range week / hour {
		fromBusiest := math.Abs(float64((h-busiestHour+36)%24 - 12))
		rate := 1 + float64(swing*(1-fromBusiest/6))
		if h >= workingHours {
			rate *= 1 - float64(swing*weekendLull)
		}
		c[h+1] = c[h] + float64(rate)
	}
	return &c
}

// expected returns the submissions expected by a time.
func (c *weeklyCycle) expected(time float64) float64 {
	hours := math.Mod(time, week) / hour
	h := min(int(hours), len(c)-2)
	return float64(math.Floor(time/week)*c[len(c)-1]) + c[h] + float64((hours-float64(h))*(c[h+1]-c[h]))
}

// timeOf is the inverse of expected.
func (c *weeklyCycle) timeOf(expected float64) float64 {
	weeks := math.Floor(expected / c[len(c)-1])
	within := expected - float64(weeks*c[len(c)-1])
	h, _ := slices.BinarySearch(c[1:len(c)-1], within)
	return float64(weeks*week) + float64(hour*(float64(h)+(within-c[h])/(c[h+1]-c[h])))
}

// submitTimes stretches a Poisson process over the span, in whole seconds.
func (c *weeklyCycle) submitTimes(jobs int, span float64, stream *random.Stream) []float64 {
	times := submitTimes(jobs, 1, 1, stream)
	if last := times[jobs-1]; last > 0 {
		total := c.expected(span)
		for job := range times {
			times[job] = math.Round(c.timeOf(float64(times[job] / last * total)))
		}
	}
	return times
}
