package slurm

import (
	"cmp"

	"github.com/gridsweep/gridsweep/model/site"
)

// quotas limit how many jobs of one group a pass of backfill tests.
type quotas struct {
	pass int
	// most is for a user, a partition, a user in a partition, and an association.
	most        [4]int
	mostOfArray int
	counts      map[group]*count
}

// group has -1 in the fields that do not matter to its quota.
type group struct{ user, partition, association int }

// count is how many jobs of a group have been tested in one pass.
type count struct{ pass, jobs int }

func (c *count) in(pass int) *count {
	if c.pass != pass {
		*c = count{pass: pass}
	}
	return c
}

func newQuotas(s *site.Backfill) quotas {
	return quotas{
		most:        [...]int{s.MaxPerUser, s.MaxPerPartition, s.MaxPerUserAndPartition, s.MaxPerAssociation},
		mostOfArray: s.MaxPerArray, counts: map[group]*count{},
	}
}

// admit counts a job, unless it would pass a quota.
func (q *quotas) admit(o *option) bool {
	if a := o.job.array; a != nil {
		if a.tested.in(q.pass).jobs++; isPast(a.tested.jobs, q.mostOfArray) {
			return false
		}
	}
	if q.most == [len(q.most)]int{} {
		return true
	}
	if o.counts == nil {
		o.counts = q.countsOf(o)
	}
	for i, c := range o.counts {
		if isPast(c.in(q.pass).jobs+1, q.most[i]) {
			return false
		}
	}
	for _, c := range o.counts {
		c.jobs++
	}
	return true
}

// started gives an array its place back, since only the tasks that go on waiting count.
func (q *quotas) started(o *option) {
	if o.job.array != nil {
		o.job.array.tested.jobs--
	}
}

func (q *quotas) countsOf(o *option) *[4]*count {
	var counts [4]*count
	user, partition, association := o.terms.User, o.shape.Partition+1, o.terms.Association
	for i, g := range [...]group{{user, -1, -1}, {-1, partition, -1}, {user, partition, -1}, {-1, -1, association}} {
		counts[i] = cmp.Or(q.counts[g], new(count))
		q.counts[g] = counts[i]
	}
	return &counts
}
