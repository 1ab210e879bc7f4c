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
	// members has the nodes of each partition, from nodes.AnyPartition on.
	members []nodes.Set
	// usable is the memory for the nodes that one job may use.
	usable nodes.Set
}

// reset begins from the present, but without some of the jobs that run.
func (f *forecast) reset(p *controller, leftOut func(*job) bool) {
	f.members = p.main.members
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
	at := positionOf(f.running, j)
	f.running = slices.Insert(f.running, at, j)
	if at < f.released {
		f.released++
	} else {
		f.state.Take(j.placement)
	}
}

// at returns the state once all that should end by a time has.
func (f *forecast) at(time float64) *nodes.State { return f.after(endingAfter(f.running, time)) }

// after returns the state once so many jobs have ended.
func (f *forecast) after(count int) *nodes.State {
	for ; f.released < count; f.released++ {
		f.state.Release(f.running[f.released].placement)
	}
	for ; f.released > count; f.released-- {
		f.state.Take(f.running[f.released-1].placement)
	}
	return &f.state
}

// firstBatch is the length of the first of the batches in which Slurm releases running jobs.
const firstBatch = 30

// earliest returns when Slurm expects a job to fit without some nodes, and leaves the state as it is then.
// That is minus infinity if it fits once the jobs up to one time have ended, and infinity if it does
// not with those up to another.
//
// Slurm rounds the first end on the job's nodes up to a multiple of 30 s, and releases together the
// jobs that end within 30, 60, 120 s and so on of that. A batch whose last job is on other nodes
// goes on to the next that is not. The answer is the last end in the first batch that makes room.
func (f *forecast) earliest(shape *nodes.Shape, without nodes.Set, ended, until, unixTime float64) float64 {
	if f.at(ended).Fits(shape, without) {
		return math.Inf(-1)
	}
	f.usable = append(f.usable[:0], f.members[shape.Partition+1]...)
	if shape.With != nil {
		f.usable.AddAll(shape.Hosts())
	}
	f.usable.RemoveAll(without)
	end := endingAfter(f.running, until)
	for end > f.released && !f.running[end-1].placement.Touches(f.usable) {
		end--
	}
	if end <= f.released {
		return math.Inf(1)
	}
	origin := roundDown(f.running[f.nextOnUsable(f.released)].end, firstBatch, unixTime) + firstBatch
	for length := float64(firstBatch); f.released < end; length *= 2 {
		if within := min(endingAfter(f.running, origin+length), end); within > f.released {
			if last := f.nextOnUsable(within - 1); f.after(last+1).Fits(shape, without) {
				return f.running[last].end
			}
		}
	}
	return math.Inf(1)
}

// nextOnUsable returns the position of the first job, from one on, that is on the usable nodes. There must be one.
func (f *forecast) nextOnUsable(position int) int {
	for !f.running[position].placement.Touches(f.usable) {
		position++
	}
	return position
}

// roundDown rounds one of the cluster's times to a multiple of some seconds of Unix time.
func roundDown(time, seconds, unixTime float64) float64 {
	offset := math.Mod(unixTime, seconds)
	return float64(math.Floor((time+offset)/seconds)*seconds) - offset
}
