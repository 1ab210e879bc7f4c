package workload

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"
)

// listings finds the jobs that a log lists again, as dumps of adjacent periods do.
// Slurm knows a job by its cluster, id and submit time: a requeued one, or one whose
// id is used again, has another submit time. The other columns may change between dumps.
type listings struct {
	byKey map[uint64]listing
	// places holds, for each job that was first listed unfinished, its place then.
	places map[int32]int32
}

const inOrder = -1

type listing struct {
	// place counts the jobs kept before it.
	place int32
	// end is when the run ended, in the low bits of a wall clock's reading, or 0.
	end uint32
	// cluster is a hash of its name, or 0 if the log does not say.
	cluster uint16
	// unfinished is set while every row has shown the job waiting or running.
	unfinished progress
}

// progress is how far a job had come when it was listed.
type progress uint8

const (
	finished progress = iota
	waiting
	running
)

func (p progress) reason() string {
	return [...]string{waiting: "never started", running: "still running"}[p]
}

func differ[T comparable](a, b T) bool {
	var unstated T
	return a != b && a != unstated && b != unstated
}

// add returns the earlier listing of the same job, if any, and keeps the one that had come further.
func (s *listings) add(id []byte, submit int64, now listing) (earlier listing, isRepeat bool) {
	for key := xxh3.HashSeed(id, uint64(submit)); ; key++ {
		earlier, isRepeat = s.byKey[key]
		bothFinished := earlier.unfinished == finished && now.unfinished == finished
		if isRepeat && (differ(earlier.cluster, now.cluster) || bothFinished && differ(earlier.end, now.end)) {
			continue
		}
		if isRepeat {
			now.place = earlier.place
		}
		if !isRepeat || now.supersedes(earlier) {
			s.byKey[key] = now
		} else if earlier.cluster == 0 { // it can stand for only one cluster's job
			earlier.cluster = now.cluster
			s.byKey[key] = earlier
		}
		return earlier, isRepeat
	}
}

func (s listing) supersedes(earlier listing) bool {
	return earlier.unfinished != finished && s.unfinished != waiting && s.unfinished != earlier.unfinished
}

// order returns the jobs as they were first listed, since that decides among equal submit times.
func (s *listings) order(count int) []int32 {
	jobs, ranks := make([]int32, count), make([]int, count)
	for job := range jobs {
		jobs[job], ranks[job] = int32(job), 2*job+1
		if place, ok := s.places[int32(job)]; ok {
			ranks[job] = 2 * int(place)
		}
	}
	slices.SortStableFunc(jobs, func(a, b int32) int { return cmp.Compare(ranks[a], ranks[b]) })
	return jobs
}
