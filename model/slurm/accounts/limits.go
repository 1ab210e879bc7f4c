package accounts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/site"
)

// running adds up the running jobs of an association or QOS.
type running struct {
	jobs float64
	// timesEnd weighs each job's amounts by its expected end.
	amounts, timesEnd tres
}

type limit struct {
	of                  *running
	jobs                float64
	amounts, runMinutes tres
}

// gatherLimits applies Slurm's precedence: of each kind of limit, the first that is set counts,
// in the order of the partition's QOS, the job's QOS and the associations.
func (t *Terms) gatherLimits(own, ofPartition *qos) {
	order := []*qos{ofPartition, own}
	if own != nil && own.OverridesPartition {
		slices.Reverse(order)
	}
	group, perUser, perAccount := noLimit(), noLimit(), noLimit()
	user, account := strings.ToLower(t.association.User), strings.ToLower(t.association.Account)
	for _, q := range slices.Compact(order) {
		if q != nil {
			group.override(t.addLimit(&q.running, q.Group, &group))
			perUser.override(t.addLimit(runningOf(q.byUser, user), q.PerUser, &perUser))
			perAccount.override(t.addLimit(runningOf(q.byAccount, account), q.PerAccount, &perAccount))
			t.addJobLimits(q.PerJob)
		}
	}
	t.addJobLimits(t.association.PerJob)
	perUser.override(perAccount)
	for above := t.association; above != nil; above = above.parent {
		t.addLimit(&above.running, above.Group, &group)
	}
	t.addLimit(&t.association.running, t.association.PerUser, &perUser)
	t.counted = t.counted[:len(t.counted)-1] // the user's association came twice
}

func runningOf(byName map[string]*running, name string) *running {
	if byName[name] == nil {
		byName[name] = new(running)
	}
	return byName[name]
}

func limitOf(of *running, l site.Limits) limit {
	return limit{of, l.Jobs, tresOf(l.TRES), tresOf(l.RunMinutes)}
}

func noLimit() limit { return limitOf(nil, site.NoLimits()) }

// pairs visits the two values of each kind in two limits.
func (l *limit) pairs(other *limit, visit func(own, others *float64)) {
	visit(&l.jobs, &other.jobs)
	for i := range l.amounts {
		visit(&l.amounts[i], &other.amounts[i])
		visit(&l.runMinutes[i], &other.runMinutes[i])
	}
}

// override notes which kinds of limit another has set.
func (l *limit) override(other limit) {
	l.pairs(&other, func(own, others *float64) { *own = min(*own, *others) })
}

// addLimit adds those of some limits that earlier ones have not set, and returns them.
func (t *Terms) addLimit(of *running, limits site.Limits, earlier *limit) limit {
	t.counted = append(t.counted, of)
	added := limitOf(nil, limits)
	added.pairs(earlier, func(own, others *float64) {
		if *others != site.NoLimit {
			*own = site.NoLimit
		}
	})
	if added != noLimit() {
		added.of = of
		t.hasRunMinutes = t.hasRunMinutes || added.runMinutes != noLimit().runMinutes
		t.limits = append(t.limits, added)
	}
	return added
}

func (t *Terms) addJobLimits(l site.JobLimits) {
	fill := func(own *float64, other float64) {
		if *own == site.NoLimit {
			*own = other
		}
	}
	fill(&t.perJob.Time, l.Time)
	for _, pair := range [][2]*site.TRES{{&t.perJob.TRES, &l.TRES}, {&t.perJob.PerNode, &l.PerNode}} {
		own, other := pair[0], pair[1]
		fill(&own.Cores, other.Cores)
		fill(&own.Memory, other.Memory)
		fill(&own.Nodes, other.Nodes)
		fill(&own.GPUs, other.GPUs)
		fill(&own.Billing, other.Billing)
	}
}

// HasLimits reports whether running jobs can keep a job with these terms waiting.
func (t *Terms) HasLimits() bool { return len(t.limits) > 0 }

// HasRunMinutes reports whether one of its limits is on the time that running jobs have left, and so eases by itself.
func (t *Terms) HasRunMinutes() bool { return t.hasRunMinutes }

// MaxNodes returns the most nodes that one job may be on, or infinity.
func (t *Terms) MaxNodes() float64 {
	most := min(cmp.Or(float64(t.Partition.MaxNodes), site.NoLimit), t.perJob.TRES.Nodes)
	for i := range t.limits {
		most = min(most, t.limits[i].amounts[nodesInTRES])
	}
	return most
}

// MaxTime returns the longest time that a job may request, or infinity.
func (t *Terms) MaxTime() float64 {
	if t.Partition.MaxTime == 0 || t.QOS != nil && t.QOS.IgnoresMaxTime {
		return t.perJob.Time
	}
	return min(t.Partition.MaxTime, t.perJob.Time)
}

// Refusal says why a job could never start, or is empty. It leaves the job's time to MaxTime.
func (a *Accounts) Refusal(t *Terms, size *Size, seconds float64) string {
	switch most := t.Partition.MaxNodes; {
	case most > 0 && size.All.Nodes > float64(most):
		return "the partition's MaxNodes is too low"
	case size.All.Nodes > t.MaxNodes() || a.IsTooLarge(t, size):
		return "the association or QOS allows no job of that size"
	}
	amounts := a.counted(t, size)
	for _, l := range t.limits {
		if l.of = new(running); !l.allows(&amounts, seconds, 0) {
			return "even one such job passes a limit on all those of the association or QOS"
		}
	}
	return ""
}

// IsTooLarge reports whether a size passes a limit on each job.
func (a *Accounts) IsTooLarge(t *Terms, size *Size) bool {
	return exceeds(tresOf(a.billed(t, size.All)), tresOf(t.perJob.TRES)) ||
		exceeds(tresOf(size.MostOnANode), tresOf(t.perJob.PerNode))
}

func exceeds(amounts, most tres) bool {
	for i := range amounts {
		if amounts[i] > most[i] {
			return true
		}
	}
	return false
}

// Allows reports whether a job that requests so many seconds may start now, beside those that run.
func (a *Accounts) Allows(t *Terms, size *Size, seconds, now float64) bool {
	if len(t.limits) == 0 {
		return true
	}
	amounts := a.counted(t, size)
	for i := range t.limits {
		if !t.limits[i].allows(&amounts, seconds, now) {
			return false
		}
	}
	return true
}

func (l *limit) allows(amounts *tres, seconds, now float64) bool {
	const minute, slack = 60, 1 + 1e-9 // for the rounding of sums
	if l.of.jobs+1 > l.jobs {
		return false
	}
	for i, amount := range amounts {
		used := l.of.amounts[i]
		if amount > 0 && used+amount > l.amounts[i]*slack {
			return false
		}
		if amount > 0 && l.runMinutes[i] != site.NoLimit {
			left := max(l.of.timesEnd[i]-float64(used*now), 0)
			if left+float64(amount*seconds) > l.runMinutes[i]*minute*slack {
				return false
			}
		}
	}
	return true
}

// add counts a job, or with the sign -1 takes it off.
func (r *running) add(amounts *tres, end, sign float64) {
	if r.jobs += sign; r.jobs == 0 {
		*r = running{} // leaves no rounding behind
		return
	}
	for i, amount := range amounts {
		r.amounts[i] += float64(sign * amount)
		r.timesEnd[i] += float64(sign * amount * end)
	}
}
