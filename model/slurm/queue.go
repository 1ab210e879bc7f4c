package slurm

import "slices"

// queue holds the waiting jobs' options in the order of Slurm's passes.
type queue struct {
	// options keeps those that no longer wait until a pass has gone by them.
	options []*option
	jobs    int
	// inPartition counts the waiting options, from nodes.AnyPartition on.
	inPartition []int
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
	slices.SortFunc(q.options, inOrder)
	if q.jobs > 0 {
		p.timers.noteChange(p.now)
		p.causes.isStale = true
	}
}
