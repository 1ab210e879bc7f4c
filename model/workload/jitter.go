package workload

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
)

const (
	jitterKey = "workload.jitter"
	// twinJitter is too small to change a job, and enough to send backfill another way.
	twinJitter = 0.01
)

func jitterOf(v param.Values) float64 {
	if !v.Has(jitterKey) && v.Has(platform.ConfKey) {
		return twinJitter
	}
	return v.Float(jitterKey)
}

// jitter moves each length up or down by at most a share of it. A job near its limit is moved less,
// both ways, so that it still finishes and the mean stays.
func jitter(w *model.Workload, share float64, stream *random.Stream) {
	w.Length, w.Estimate = slices.Clone(w.Length), slices.Clone(w.Estimate)
	for job, length := range w.Length {
		// Every job draws, so that a cap on some leaves the others' draws as they were.
		direction, rounding := stream.Uniform(-1, 1), stream.Float()
		limit, room := model.Optional(w.Limit, job), length
		if limit > 0 && !w.IsTimed(job) { // whether it is killed depends on its resource
			continue
		} else if limit > 0 {
			room = min(room, limit-length)
		}
		isWhole := isInteger(length)
		if isWhole {
			room = min(math.Floor(room), length-1)
		}
		if room <= 0 {
			continue
		}
		move := float64(direction * min(float64(share*length), room))
		if isWhole {
			move = min(math.Floor(move+rounding), room)
		}
		w.Length[job] += move
		if w.Trace != nil && limit == 0 && model.Optional(w.Estimate, job) == length { // it stays exact
			w.Estimate[job] = w.Length[job]
		}
	}
}
