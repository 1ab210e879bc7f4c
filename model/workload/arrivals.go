package workload

import (
	"strconv"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/random"
)

const maxUsers = 1_000_000

func gapParams() []param.Param {
	return []param.Param{
		{
			Key: "workload.gap", Type: param.Float, Unit: param.Seconds, Default: 0.0,
			Min: param.Bound(0), Max: param.Bound(model.MaxAmount),
			Help: "Mean time between arrivals, the first of which is at 0. With 0, all jobs arrive at once.",
		},
		{
			Key: "workload.arrivals", Type: param.String, Default: "poisson", Choices: []string{"poisson", "fixed"},
			Help: "Whether the times between arrivals are exponential or all equal to workload.gap.",
		},
	}
}

func arrivalParams() []param.Param {
	return append(gapParams(), []param.Param{
		{
			Key: "workload.burst", Type: param.Int, Default: int64(1), Min: param.Bound(1),
			Help: "Jobs that arrive together.",
		},
		{
			Key: "workload.users", Type: param.Int, Min: param.Bound(1), Max: param.Bound(maxUsers),
			Help: "Number of users; job i belongs to user i mod this. Without it, jobs have no user.",
		},
	}...)
}

func arrivalsDraw(v param.Values) bool {
	return v.Float("workload.gap") > 0 && v.String("workload.arrivals") == "poisson"
}

// drawSubmits returns nil if all jobs arrive at once.
func drawSubmits(jobs, burst int, v param.Values, seed random.Seed) []float64 {
	switch gap := v.Float("workload.gap"); {
	case gap == 0:
		return nil
	case arrivalsDraw(v):
		return submitTimes(jobs, burst, gap, seed.Stream("workload.arrivals"))
	default:
		return submitTimes(jobs, burst, gap, nil)
	}
}

func addArrivals(w *model.Workload, v param.Values, seed random.Seed) {
	w.Submit = drawSubmits(w.Jobs(), v.Int("workload.burst"), v, seed)
	if users := min(v.Int("workload.users"), w.Jobs()); users > 0 {
		w.User = model.Labels{Index: make([]int32, w.Jobs()), Names: userNames(users)}
		for job := range w.User.Index {
			w.User.Index[job] = int32(job % users)
		}
	}
}

// submitTimes spaces bursts evenly if the stream is nil.
func submitTimes(jobs, burst int, gap float64, stream *random.Stream) []float64 {
	times := make([]float64, jobs)
	for job := 1; job < jobs; job++ {
		switch {
		case stream == nil:
			times[job] = float64(job/burst) * gap
		case job%burst == 0:
			times[job] = times[job-1] + stream.Exponential(gap)
		default:
			times[job] = times[job-1]
		}
	}
	return times
}

func userNames(users int) []string {
	names := make([]string, users)
	for user := range names {
		names[user] = "user" + strconv.Itoa(user)
	}
	return names
}
