package workload

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/portable"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

// The traits that real logs share. They are typical, and fitted to no one log.
const (
	serialShare     = 0.3
	powerOfTwoShare = 0.75
	// repeatShare of the jobs are like the one before, and from the same user.
	repeatShare      = 0.4
	runtimeVariation = 3
	// weekendLull is the share of workload.daily_cycle lost at weekends.
	weekendLull = 0.6
)

// traceParams describe an imitation of the log of a cluster.
func traceParams() []param.Param {
	zero, one := param.Bound(0), param.Bound(1)
	return []param.Param{
		jobsParam(5000),
		{
			Key: "workload.machine_cores", Type: param.Int, Default: int64(128),
			Min: one, Max: param.Bound(model.MaxCores),
			Help: "Cores of the machine that the trace is made for. No job is wider, and it is the default platform.",
		},
		{
			Key: "workload.load", Type: param.Float, Default: 0.7, Min: param.Bound(0.001), Max: param.Bound(1000),
			Help: "Core-seconds submitted, as a share of those that the machine has between the first and last " +
				"submission.",
		},
		{
			Key: "workload.users", Type: param.Int, Default: int64(30), Min: one, Max: param.Bound(maxUsers),
			Help: "Number of users, of whom a few submit most jobs.",
		},
		{
			Key: "workload.mean_run_time", Type: param.Float, Unit: param.Seconds, Default: 2.0 * hour,
			Min: one, Max: param.Bound(1e9),
			Help: "Mean of the log-normal run times, before they are capped.",
		},
		{
			Key: "workload.max_run_time", Type: param.Float, Unit: param.Seconds, Default: 1.0 * day,
			Min: one, Max: param.Bound(1e9),
			Help: "Longest time that a job may request, and so run.",
		},
		{
			Key: "workload.overestimate", Type: param.Float, Default: 10.0, Min: one, Max: param.Bound(1e6),
			Help: "Users multiply a run time by up to this, then request the next round time.",
		},
		{
			Key: "workload.daily_cycle", Type: param.Float, Default: 0.7, Min: zero, Max: param.Bound(0.99),
			Help: "How far the rate of submission swings between afternoon and night, as a share of its mean. " +
				"Weekends are quieter with it.",
		},
	}
}

func buildTrace(v param.Values, seed random.Seed) (*model.Workload, error) {
	jobs, cores := v.Int("workload.jobs"), v.Int("workload.machine_cores")
	w := &model.Workload{InSeconds: true, Trace: &model.Trace{Cores: cores}}
	repeats := drawRepeats(jobs, seed.Stream("workload.repeats"))
	users := seed.Stream("workload.users")
	widths := seed.Stream("workload.widths")
	lengths := seed.Stream("workload.lengths")

	names := userNames(min(v.Int("workload.users"), jobs))
	drawUser := func() int32 {
		rank := int(logUniform(float64(len(names)+1), users))
		return int32(min(rank, len(names)) - 1)
	}
	w.User = model.Labels{Names: names, Index: repeated(repeats, drawUser)}
	w.Cores = repeated(repeats, func() int32 { return drawTraceWidth(cores, widths) })
	mean := v.Float("workload.mean_run_time")
	longest := v.Float("workload.max_run_time")
	overestimate := v.Float("workload.overestimate")
	w.Length = repeated(repeats, func() float64 { return lengths.LogNormal(mean, runtimeVariation) })
	requests := seed.Stream("workload.estimates")
	w.Limit = repeated(repeats, func() float64 { return logUniform(overestimate, requests) })

	work := 0.0
	for job, typical := range w.Length {
		w.Length[job] = min(math.Ceil(typical*lengths.Uniform(0.8, 1.2)), longest)
		w.Limit[job] = min(roundRequest(w.Length[job]*w.Limit[job]), longest)
		work += float64(w.Length[job] * float64(w.Cores[job]))
	}
	w.Estimate = w.Limit
	span := work / (v.Float("workload.load") * float64(cores))
	w.Submit = newWeeklyCycle(v.Float("workload.daily_cycle")).submitTimes(jobs, span, seed.Stream("workload.arrivals"))
	w, err := editsOf(v).apply(w, submitOrder, seed)
	if err == nil {
		w.SourceWeeks = 0 // each replication has weeks of its own
	}
	return w, err
}

func drawRepeats(jobs int, stream *random.Stream) []bool {
	repeats := make([]bool, jobs)
	for job := 1; job < jobs; job++ {
		repeats[job] = stream.Float() < repeatShare
	}
	return repeats
}

// repeated draws a column in which some jobs copy the one before.
func repeated[T any](repeats []bool, draw func() T) []T {
	column := make([]T, len(repeats))
	for job, repeat := range repeats {
		if repeat {
			column[job] = column[job-1]
		} else {
			column[job] = draw()
		}
	}
	return column
}

// logUniform returns a number from 1 to most.
func logUniform(most float64, stream *random.Stream) float64 {
	return max(1, portable.Pow(most, stream.Float()))
}

// drawTraceWidth favours narrow jobs, and powers of two.
func drawTraceWidth(cores int, stream *random.Stream) int32 {
	if cores == 1 || stream.Float() < serialShare {
		return 1
	}
	width := 2 * portable.Pow(float64(cores)/2, min(stream.Float(), math.Sqrt(stream.Float())))
	if stream.Float() < powerOfTwoShare {
		_, exponent := math.Frexp(width * math.Sqrt2)
		width = math.Ldexp(0.5, exponent)
	}
	return int32(min(math.Round(width), float64(cores)))
}

// roundRequest returns the next time that a person would type.
func roundRequest(seconds float64) float64 {
	round := []float64{300, 600, 900, 1800, hour, 2 * hour, 4 * hour, 6 * hour, 8 * hour, 12 * hour, 18 * hour}
	if i, _ := slices.BinarySearch(round, seconds); i < len(round) {
		return round[i]
	}
	return math.Ceil(seconds/day) * day
}
