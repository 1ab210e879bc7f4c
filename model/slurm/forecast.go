package slurm

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// forecast tells when a job would fit, if the running ones end at their time limits.
type forecast struct {
	// state has the first released of the running jobs, which are in order of expected end, taken off.
	state    nodes.State
	running  []*job
	released int
	// usable is the memory for the nodes that one job may use.
	usable nodes.Set
}

// reset begins from the present, but without some of the jobs that run.
func (f *forecast) reset(p *controller, leftOut func(*job) bool) {
	f.state.CopyFrom(p.free)
	f.running, f.released = f.running[:0], 0
	for _, j := range p.running {
		if leftOut(j) {
			f.state.Release(j.placement)
		} else {
			f.running = append(f.running, j)
		}
	}
}

// add takes in a job that has started.
func (f *forecast) add(j *job) {
	at := endingAfter(f.running, j.end)
	f.running = slices.Insert(f.running, at, j)
	if at < f.released {
		f.released++
	} else {
		f.state.Take(j.placement)
	}
}

// at returns the state once all that should end by a time has.
func (f *forecast) at(time float64) *nodes.State {
	for ; f.released < len(f.running) && f.running[f.released].end <= time; f.released++ {
		f.state.Release(f.running[f.released].placement)
	}
	for ; f.released > 0 && f.running[f.released-1].end > time; f.released-- {
		f.state.Take(f.running[f.released-1].placement)
	}
	return &f.state
}

// firstBatch is the length of the first of the batches in which Slurm releases running jobs.
const firstBatch = 30

// earliest returns when Slurm expects a job to fit without some nodes, and leaves the state as it is then.
// That is minus infinity if it fits once the jobs up to a time have ended, and infinity if it never does.
//
// Slurm looks only at the jobs on the nodes that this one may use. It rounds the first end up
// to a multiple of 30 s, and releases together those that end within 30, 60, 120 s and so on of that.
// The answer is the last end in the first batch that makes room.
func (f *forecast) earliest(shape *nodes.Shape, without nodes.Set, ended, unixTime float64) float64 {
	f.usable = append(f.usable[:0], shape.Hosts()...)
	f.usable.RemoveAll(without)
	if f.at(ended).Fits(shape, without) {
		return math.Inf(-1)
	}
	first := slices.IndexFunc(f.running[f.released:], func(j *job) bool { return j.placement.Touches(f.usable) })
	if first < 0 {
		return math.Inf(1)
	}
	origin := roundDown(f.running[f.released+first].end, firstBatch, unixTime) + firstBatch
	for length := float64(firstBatch); !f.at(origin+length).Fits(shape, without); length *= 2 {
		if f.released == len(f.running) {
			return math.Inf(1)
		}
	}
	last := f.released - 1
	for !f.running[last].placement.Touches(f.usable) {
		last--
	}
	return f.running[last].end
}

// roundDown rounds one of the cluster's times to a multiple of some seconds of Unix time.
func roundDown(time, seconds, unixTime float64) float64 {
	offset := math.Mod(unixTime, seconds)
	return float64(math.Floor((time+offset)/seconds)*seconds) - offset
}
