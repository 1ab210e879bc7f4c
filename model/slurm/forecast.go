package slurm

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/nodes"
)

// forecast tells when a job would fit, if the running ones end at their time limits.
type forecast struct {
	preview nodes.Preview
	running endings
	// ended counts the running jobs that have ended in the preview.
	ended int
	// releases has those of the first running jobs in one list, and firstRelease where each job's begin and end.
	releases     []nodes.Release
	firstRelease []int32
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
	f.releases, f.firstRelease = f.releases[:0], append(f.firstRelease[:0], 0)
}

func (f *forecast) add(j *job) {
	f.preview.Base().Take(j.placement)
	f.unlist(f.running.add(j))
}

func (f *forecast) remove(j *job) {
	f.preview.Base().Release(j.placement)
	f.unlist(f.running.remove(j))
}

// unlist forgets the releases from a position among the running jobs on.
func (f *forecast) unlist(position int) {
	f.version++
	f.firstRelease = f.firstRelease[:min(position+1, len(f.firstRelease))]
	f.releases = f.releases[:f.firstRelease[len(f.firstRelease)-1]]
}

// releasesOf returns those of the running jobs from one position until another.
func (f *forecast) releasesOf(from, to int) []nodes.Release {
	for len(f.firstRelease) <= to {
		f.releases = append(f.releases, f.running[len(f.firstRelease)-1].releases...)
		f.firstRelease = append(f.firstRelease, int32(len(f.releases)))
	}
	return f.releases[f.firstRelease[from]:f.firstRelease[to]]
}

// begin previews a job without some nodes, once all that should end by a time has.
func (f *forecast) begin(shape *nodes.Shape, without nodes.Set, time float64) *nodes.Preview {
	f.preview.Begin(shape, without)
	f.ended = 0
	return f.after(f.running.endingBy(time))
}

// after moves the preview on until so many jobs have ended.
func (f *forecast) after(count int) *nodes.Preview {
	f.preview.End(f.releasesOf(f.ended, count))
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
	// known is nil, or is kept for searches that have the same start, and ever more nodes barred.
	known *firstEnd
}

// firstEnd says that, in one version of a forecast, no job before a position is on a partition's usable nodes.
type firstEnd struct{ version, partition, position int }

// earliest returns when Slurm expects a job to fit, and leaves the preview as it is then. That is
// minus infinity if it fits already, and infinity if it does not by the latest time.
//
// Slurm rounds the first end on the job's nodes up to a multiple of 30 s, and releases together the
// jobs that end within 30, 60, 120 s and so on of that. A batch whose last job is on other nodes
// goes on to the next that is not. The answer is the last end in the first batch that makes room.
func (f *forecast) earliest(s *search) float64 {
	isKnown := s.known != nil && s.known.version == f.version && s.known.partition == s.shape.Partition
	first := f.running.endingBy(s.ended)
	if isKnown && first == 0 && s.known.position >= f.running.endingBy(s.latest) &&
		!f.preview.Base().MayFit(s.shape, s.barred) {
		return math.Inf(1)
	}
	if f.begin(s.shape, s.barred, s.ended).Fits() {
		return math.Inf(-1)
	}
	f.usable = append(f.usable[:0], s.partition...)
	if s.shape.With != nil {
		f.usable.AddAll(s.shape.Hosts())
	}
	f.usable.RemoveAll(s.barred)
	if isKnown {
		first = s.known.position
	}
	end := f.running.endingBy(s.leftOut)
	soon := max(first, min(end, f.running.endingBy(s.latest)))
	last := f.nextOnUsable(first, soon)
	if f.ended = last; last < 0 {
		f.ended = soon
	}
	if s.known != nil {
		*s.known = firstEnd{f.version, s.shape.Partition, f.ended}
	}
	if last < 0 {
		return math.Inf(1)
	}
	origin := roundDown(f.running[last].end, firstBatch, s.unixTime) + firstBatch
	for length := float64(firstBatch); f.ended < end; length *= 2 {
		if f.running[f.ended].end > origin+length {
			continue
		}
		within := min(f.running.endingBy(origin+length), end)
		if last = f.nextOnUsable(within-1, end); last < 0 {
			for last = within - 1; !f.isOnUsable(last); {
				last--
			}
			end = last + 1
		}
		if f.running[last].end > s.latest || last < f.ended {
			break
		}
		if f.after(last + 1).Fits() {
			return f.running[last].end
		}
	}
	return math.Inf(1)
}

// nextOnUsable returns the first position, from one until another, of a job that is on the usable nodes, or -1.
func (f *forecast) nextOnUsable(from, to int) int {
	const stretch = 64 // so that a near answer lists few releases
	for ; from < to; from += stretch {
		for i, r := range f.releasesOf(from, min(from+stretch, to)) {
			if r.Bits&f.usable[r.Index] != 0 {
				after, _ := slices.BinarySearch(f.firstRelease[from:], f.firstRelease[from]+int32(i)+1)
				return from + after - 1
			}
		}
	}
	return -1
}

func (f *forecast) isOnUsable(position int) bool { return f.nextOnUsable(position, position+1) >= 0 }

// roundDown rounds one of the cluster's times to a multiple of some seconds of Unix time.
func roundDown(time, seconds, unixTime float64) float64 {
	offset := unixTime - float64(math.Floor(unixTime/seconds)*seconds)
	return float64(math.Floor((time+offset)/seconds)*seconds) - offset
}
