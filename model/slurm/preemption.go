package slurm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// preemption finds the running jobs that must make room for another.
type preemption struct {
	*controller
	// ifPreempted is what would be free if every job that can be preempted were. It is nil if none can.
	ifPreempted *nodes.State
	// tierAbove has, by partition, the highest tier of those that share its nodes, and tierBelow the lowest.
	tierAbove, tierBelow []float64
	// preempts has the pairs of QOS of which the first may preempt the second, and preemptible each such second.
	preempts    map[[2]*site.QOS]bool
	preemptible map[*site.QOS]bool
	// levels has the longest chain of QOS below each, of which each may preempt the next.
	levels map[*site.QOS]int
}

func newPreemption(p *controller) preemption {
	found := preemption{
		controller: p, preempts: map[[2]*site.QOS]bool{}, preemptible: map[*site.QOS]bool{},
		levels: map[*site.QOS]int{},
	}
	if p.site.Preemption.By == site.NoPreemption {
		return found
	}
	found.ifPreempted = p.machine.NewState()
	for i, own := range p.site.Partitions {
		above, below := own.Tier, own.Tier
		for k, other := range p.site.Partitions {
			if p.main.members[i+1].Overlaps(p.main.members[k+1]) {
				above, below = max(above, other.Tier), min(below, other.Tier)
			}
		}
		found.tierAbove, found.tierBelow = append(found.tierAbove, above), append(found.tierBelow, below)
	}
	if p.site.Preemption.By == site.ByQOS {
		found.orderQOS()
	}
	return found
}

// orderQOS works out which QOS may preempt which. It drops a rule that closes a cycle, which
// Slurm does not allow, and with which two jobs could preempt each other for ever.
func (p *preemption) orderQOS() {
	byName, isOpen := map[string]*site.QOS{}, map[*site.QOS]bool{}
	for i := range p.site.QOS {
		byName[strings.ToLower(p.site.QOS[i].Name)] = &p.site.QOS[i]
	}
	var visit func(above *site.QOS)
	visit = func(above *site.QOS) {
		if _, isKnown := p.levels[above]; isKnown {
			return
		}
		p.levels[above], isOpen[above] = 0, true
		for _, name := range above.Preempts {
			if below := byName[strings.ToLower(name)]; below != nil && !isOpen[below] {
				visit(below)
				p.preempts[[2]*site.QOS{above, below}], p.preemptible[below] = true, true
				p.levels[above] = max(p.levels[above], p.levels[below]+1)
			}
		}
		isOpen[above] = false
	}
	for i := range p.site.QOS {
		visit(&p.site.QOS[i])
	}
}

// mayPreempt reports whether a job could ever preempt another.
func (p *preemption) mayPreempt(o *option) bool {
	switch p.site.Preemption.By {
	case site.ByPartition:
		return o.shape.Partition != nodes.AnyPartition && p.tierBelow[o.shape.Partition] < o.terms.Partition.Tier
	case site.ByQOS:
		return p.levels[o.terms.QOS] > 0
	}
	return false
}

// precedence puts a job before those whose QOS it may preempt, and then one in a reservation before others.
func (p *preemption) precedence(o *option) int {
	precedence := 2 * p.levels[o.terms.QOS]
	if o.job.reservation != nil {
		precedence++
	}
	return precedence
}

// modeOf returns what happens to a job if it is preempted, which is site.Off if nothing can preempt it.
func (p *preemption) modeOf(o *option) site.PreemptMode {
	switch by := p.site.Preemption.By; {
	case by == site.ByPartition && o.shape.Partition != nodes.AnyPartition && p.tierAbove[o.shape.Partition] > o.tier:
		return cmp.Or(o.terms.Partition.Mode, p.site.Preemption.Mode, site.Off)
	case by == site.ByQOS && p.preemptible[o.terms.QOS]:
		return cmp.Or(o.terms.QOS.Mode, p.site.Preemption.Mode, site.Off)
	}
	return site.Off
}

func (p *preemption) started(j *job) {
	switch {
	case p.ifPreempted == nil:
	case p.modeOf(j.chosen) == site.Off:
		p.ifPreempted.Take(j.placement)
	case p.exemptUntil(j) > p.now:
		p.exemptions.Push(j.at(p.exemptUntil(j)))
	}
}

// exemptUntil returns when a running job may first be preempted.
func (p *preemption) exemptUntil(j *job) float64 {
	if qos := j.chosen.terms.QOS; qos != nil && qos.ExemptTime != 0 {
		return j.start + qos.ExemptTime
	}
	return j.start + p.site.Preemption.ExemptTime
}

func (p *preemption) stopped(j *job) {
	if p.ifPreempted != nil && p.modeOf(j.chosen) == site.Off {
		p.ifPreempted.Release(j.placement)
	}
}

// rank orders the jobs that could be preempted: the lowest goes first.
func (p *preemption) rank(j *job) float64 {
	if p.site.Preemption.By == site.ByQOS {
		return j.chosen.terms.QOS.Priority
	}
	return j.chosen.tier
}

func (p *preemption) candidates(o *option) (found []*job) {
	for _, j := range p.running {
		isBelow := j.chosen.tier < o.tier
		if p.site.Preemption.By == site.ByQOS {
			isBelow = p.preempts[[2]*site.QOS{o.terms.QOS, j.chosen.terms.QOS}]
		}
		if isBelow && p.modeOf(j.chosen) != site.Off && p.now >= p.exemptUntil(j.job) &&
			j.placement.Touches(o.shape.Hosts()) {
			found = append(found, j.job)
		}
	}
	slices.SortFunc(found, func(a, b *job) int {
		return cmp.Or(cmp.Compare(p.rank(a), p.rank(b)), len(a.placement)-len(b.placement),
			a.number-b.number, cmp.Compare(a.sequence, b.sequence))
	})
	return found
}

// makeRoom removes jobs in thought until one that has no room fits. It then puts the last one
// removed first, and the rest by their overlap with the chosen nodes, and tries again. The victims
// are those that were removed and are on the chosen nodes.
func (p *preemption) makeRoom(o *option, without nodes.Set, memory nodes.Placement) (nodes.Placement, []*job, bool) {
	const reorderings = 2
	if !p.plain && !p.ifPreempted.MayFit(o.shape, without) {
		return memory, nil, false
	}
	candidates, chosen := p.candidates(o), p.machine.NewSet()
	for turn := 0; ; turn++ {
		placement, removed, fits := p.removeUntilFit(o, without, candidates, memory)
		if !fits {
			return memory, nil, false
		}
		clear(chosen)
		chosen.AddNodesOf(placement)
		if turn == reorderings || turn+1 >= len(candidates) {
			isSpared := func(j *job) bool { return !j.placement.Touches(chosen) }
			return placement, slices.DeleteFunc(candidates[:removed], isSpared), true
		}
		last := candidates[removed-1]
		copy(candidates[1:removed], candidates)
		candidates[0] = last
		slices.SortStableFunc(candidates[1:removed], func(a, b *job) int {
			return overlap(b.placement, chosen) - overlap(a.placement, chosen)
		})
	}
}

func (p *preemption) removeUntilFit(
	o *option, without nodes.Set, candidates []*job, memory nodes.Placement,
) (placement nodes.Placement, removed int, fits bool) {
	for removed < len(candidates) && !fits {
		p.free.Release(candidates[removed].placement)
		removed++
		placement, fits = p.free.Place(o.shape, without, memory[:0])
	}
	for _, j := range candidates[:removed] {
		p.free.Take(j.placement)
	}
	return placement, removed, fits
}

func overlap(p nodes.Placement, set nodes.Set) (count int) {
	for _, share := range p {
		if set.Has(share.Node) {
			count++
		}
	}
	return count
}
