package slurm

import (
	"math"
	"slices"
)

// queue holds the waiting jobs' options in the order of Slurm's passes.
type queue struct {
	// options keeps those that no longer wait until a pass has gone by them.
	options []*option
	jobs    int
	// inPartition counts the waiting options, from nodes.AnyPartition on.
	inPartition []int
	// These are memory for sorting.
	keys     []uint64
	unsorted []*option
}

// inOrder puts the higher precedence, tier and priority first, and then the earlier submission and lower number.
func inOrder(a, b *option) int {
	first := a.job.number < b.job.number || a.job.number == b.job.number && a.shape.ID < b.shape.ID
	switch {
	case a.precedence != b.precedence:
		first = a.precedence > b.precedence
	case a.tier != b.tier:
		first = a.tier > b.tier
	case a.priority != b.priority:
		first = a.priority > b.priority
	case a.job.submitted != b.job.submitted:
		first = a.job.submitted < b.job.submitted
	}
	if first {
		return -1
	}
	return 1
}

func (q *queue) add(j *job) {
	q.jobs++
	for i := range j.options {
		o := &j.options[i]
		at, _ := slices.BinarySearchFunc(q.options, o, inOrder)
		q.options = slices.Insert(q.options, at, o)
		q.inPartition[o.shape.Partition+1]++
	}
}

func (q *queue) remove(j *job) {
	q.jobs--
	for i := range j.options {
		j.options[i].isQueued = false
		q.inPartition[j.options[i].shape.Partition+1]--
	}
}

// tidy drops what no longer waits among the first so many options. It leaves the rest of a long queue in place.
func (q *queue) tidy(count int) {
	first := count
	for i := count - 1; i >= 0; i-- {
		if o := q.options[i]; o.isQueued {
			first--
			q.options[first] = o
		}
	}
	clear(q.options[:first])
	q.options = q.options[first:]
}

// reprioritise gives every waiting job its priority as of a time.
func (p *controller) reprioritise(time float64) {
	q := &p.queue
	q.tidy(len(q.options))
	for _, o := range q.options {
		o.priority = p.accounts.Priority(o.terms, o.fixedPriority, time-o.job.eligible)
	}
	q.sort()
	if q.jobs > 0 {
		p.timers.noteChange(p.now)
		p.causes.isStale = true
	}
}

// sort orders the options of each tier by priority alone, as numbers, which leaves the slow comparison only the ties.
func (q *queue) sort() {
	const positionBits = 32
	for rest := q.options; len(rest) > 0; rest = rest[len(q.keys):] {
		q.keys = q.keys[:0]
		for i := 0; i < len(rest) && rest[i].tier == rest[0].tier && rest[i].precedence == rest[0].precedence; i++ {
			q.keys = append(q.keys, uint64(math.MaxUint32-rest[i].priority)<<positionBits|uint64(i))
		}
		slices.Sort(q.keys)
		q.unsorted = append(q.unsorted[:0], rest[:len(q.keys)]...)
		for i, key := range q.keys {
			rest[i] = q.unsorted[uint32(key)]
		}
		for first, end := 0, 1; first < len(q.keys); first, end = end, end+1 {
			for end < len(q.keys) && q.keys[end]>>positionBits == q.keys[first]>>positionBits {
				end++
			}
			slices.SortFunc(rest[first:end], inOrder)
		}
	}
}
