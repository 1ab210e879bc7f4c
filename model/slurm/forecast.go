package slurm

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// forecast tells when a job would fit, if the running ones end at their time limits.
type forecast struct {
	preview nodes.Preview
	running endings
	// ended counts the running jobs that have ended in the preview.
	ended int
	// previewed is the findings of the search that the preview is for, if any.
	previewed *findings
	// listed has where each of the first running jobs' releases begin in the preview's list, and then their end.
	listed []int
	// version rises whenever the running jobs change.
	version int
	// usable is the memory for the nodes that one job may use.
	usable nodes.Set
}

// reset begins from a state, and the jobs that run in it.
func (f *forecast) reset(state *nodes.State, running endings) {
	f.version++
	f.preview.Reset(state)
	f.running = append(f.running[:0], running...)
	f.listed = append(f.listed[:0], 0)
}

func (f *forecast) add(j *job) {
	f.preview.Base().Take(j.placement)
	f.running.add(j)
	f.unlist()
}

func (f *forecast) remove(j *job) {
	f.preview.Base().Release(j.placement)
	f.running.remove(j)
	f.unlist()
}

func (f *forecast) unlist() {
	f.version++
	f.preview.Unlist()
	f.listed = f.listed[:1]
}

// releasesOf returns where those of so many running jobs end in the preview's list.
func (f *forecast) releasesOf(jobs int) int {
	for len(f.listed) <= jobs {
		f.listed = append(f.listed, f.preview.List(f.running[len(f.listed)-1].releases))
	}
	return f.listed[jobs]
}

// begin previews a job without some nodes, which none of the first so many running jobs is on.
func (f *forecast) begin(shape *nodes.Shape, without nodes.Set, passedOver int) *nodes.Preview {
	f.preview.Begin(shape, without)
	f.ended, f.previewed = passedOver, nil
	return &f.preview
}

// after moves the preview on until so many jobs have ended.
func (f *forecast) after(count int) *nodes.Preview {
	f.preview.End(f.releasesOf(f.ended), f.releasesOf(count))
	f.ended = count
	return &f.preview
}

// firstBatch is the length of the first of the batches in which Slurm releases running jobs.
const firstBatch = 30

// search is one question to a forecast.
type search struct {
	shape *nodes.Shape
	// The job may use the nodes of its partition, but for those that are barred.
	partition, barred nodes.Set
	// Running jobs count as ended up to one time, and are left out after another.
	ended, leftOut float64
	// latest is the last answer that is of interest.
	latest   float64
	unixTime float64
	// found may hold what earlier searches from the same start have found, with fewer nodes barred.
	found *findings
}

// findings hold in one version of a forecast, even once more nodes are barred.
type findings struct {
	version int
	shape   *nodes.Shape
	// None of the first running jobs, up to firstUsable, is on a node that the job may use.
	// It has no room until more than tooFew have ended.
	firstUsable, tooFew int
}

// fitsAfter reports whether the job has room once so many running jobs have ended.
func (f *forecast) fitsAfter(s *search, count int) bool {
	found := s.found
	if count <= found.tooFew {
		return false
	}
	if f.previewed == found && f.ended <= count {
		f.preview.Narrow()
	} else {
		f.begin(s.shape, s.barred, min(found.firstUsable, count))
		f.previewed = found
	}
	if !f.after(count).MayFit() {
		found.tooFew = count
		return false
	}
	return f.preview.Fits()
}

// earliest returns when Slurm expects a job to fit, and leaves the preview as it is then. That is
// minus infinity if it fits already, and infinity if it does not by the latest time.
//
// Slurm rounds the first end on the job's nodes up to a multiple of 30 s, and releases together the
// jobs that end within 30, 60, 120 s and so on of that. A batch whose last job is on other nodes
// goes on to the next that is not. The answer is the last end in the first batch that makes room.
func (f *forecast) earliest(s *search) float64 {
	found := s.found
	if found.version != f.version || found.shape != s.shape {
		if found.version != f.version || found.shape.Partition != s.shape.Partition {
			found.firstUsable = 0
		}
		found.version, found.shape, found.tooFew = f.version, s.shape, -1
		if f.previewed == found {
			f.previewed = nil
		}
	}
	ended := f.running.endingBy(s.ended)
	if f.fitsAfter(s, ended) {
		return math.Inf(-1)
	}
	end := f.running.endingBy(s.leftOut)
	soon := min(end, f.running.endingBy(s.latest))
	if max(found.firstUsable, found.tooFew) >= soon {
		return math.Inf(1)
	}
	f.usable = append(f.usable[:0], s.partition...)
	if s.shape.With != nil {
		f.usable.AddAll(s.shape.Hosts())
	}
	f.usable.RemoveAll(s.barred)
	first := f.nextOnUsable(max(ended, found.firstUsable), soon)
	if ended == 0 {
		found.firstUsable = first
	}
	if first == soon {
		return math.Inf(1)
	}
	return f.firstBatchWithRoom(s, first, end)
}

// firstBatchWithRoom looks at the running jobs from one position until another.
func (f *forecast) firstBatchWithRoom(s *search, next, end int) (lastEnd float64) {
	origin := roundDown(f.running[next].end, firstBatch, s.unixTime) + firstBatch
	for length := float64(firstBatch); next < end; length *= 2 {
		if f.running[next].end > origin+length {
			continue
		}
		within := min(f.running.endingBy(origin+length), end)
		last := f.nextOnUsable(within-1, end)
		if last == end { // the last batch
			for last = within - 1; f.nextOnUsable(last, last+1) > last; {
				last--
			}
			end = last + 1
		}
		if f.running[last].end > s.latest || last < next {
			break
		}
		if next = last + 1; f.fitsAfter(s, next) {
			return f.running[last].end
		}
	}
	return math.Inf(1)
}

// nextOnUsable returns the first position in a range of a job that is on the usable nodes, or else the range's end.
func (f *forecast) nextOnUsable(from, to int) int {
	const stretch = 64 // so that a near answer lists few releases
	for ; from < to; from += stretch {
		if at := f.preview.FirstOn(f.usable, f.releasesOf(from), f.releasesOf(min(from+stretch, to))); at >= 0 {
			for f.listed[from+1] <= at {
				from++
			}
			return from
		}
	}
	return to
}

// roundDown rounds one of the cluster's times to a multiple of some seconds of Unix time.
func roundDown(time, seconds, unixTime float64) float64 {
	offset := unixTime - float64(math.Floor(unixTime/seconds)*seconds)
	return float64(math.Floor((time+offset)/seconds)*seconds) - offset
}
