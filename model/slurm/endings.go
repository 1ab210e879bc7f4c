package slurm

import (
	"cmp"
	"slices"
)

// endings lists running jobs in order of expected end.
type endings []ending

// ending repeats its job's end, so that a search need not visit the jobs.
type ending struct {
	end float64
	*job
}

func (e endings) find(j *job) int {
	at, _ := slices.BinarySearchFunc(e, j, func(a ending, b *job) int {
		if a.end != b.end {
			return cmp.Compare(a.end, b.end)
		}
		return cmp.Or(a.number-b.number, cmp.Compare(a.sequence, b.sequence))
	})
	return at
}

func (e *endings) add(j *job) { *e = slices.Insert(*e, e.find(j), ending{j.end, j}) }

func (e *endings) remove(j *job) {
	at := e.find(j)
	*e = slices.Delete(*e, at, at+1)
}

// endingBy counts the jobs that are expected to end by a time.
func (e endings) endingBy(time float64) (count int) {
	if len(e) == 0 || e[0].end > time {
		return 0
	}
	for most := len(e); count < most; {
		if middle := (count + most) / 2; e[middle].end <= time {
			count = middle + 1
		} else {
			most = middle
		}
	}
	return count
}
