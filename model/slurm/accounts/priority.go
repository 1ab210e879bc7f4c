package accounts

import (
	"math"

	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

// scales are what the factors of priority are divided by.
type scales struct {
	partition, qos, association float64
	// capacity is by partition, from nodes.AnyPartition on.
	capacity []tres
}

func scalesOf(s *site.Site, m *nodes.Machine) (found scales) {
	capacityOf := func(members func(yield func(int32) bool)) tres {
		var all nodes.Placement
		for node := range members {
			all = append(all, nodes.Share{Node: node, Amount: m.Nodes[node].Amount})
		}
		return tresOf(SizeOf(m, all).All)
	}
	found.capacity = append(found.capacity, capacityOf(m.AllNodes().All))
	for i, p := range s.Partitions {
		found.partition = max(found.partition, p.JobFactor)
		found.capacity = append(found.capacity, capacityOf(m.SetOf(m.Partitions[i].Nodes).All))
	}
	for _, q := range s.QOS {
		found.qos = max(found.qos, q.Priority)
	}
	for _, each := range s.Associations {
		found.association = max(found.association, each.Priority)
	}
	return found
}

// FixedPriority returns the part of a job's priority that does not change as it waits. The
// size has the cores and nodes that it asks for.
func (a *Accounts) FixedPriority(t *Terms, size site.TRES, seconds float64) (sum float64) {
	p := &a.site.Priority
	if !p.Multifactor {
		return 0
	}
	add := func(weight, value, scale float64, isRaw bool) {
		if isRaw {
			scale = 1
		}
		if scale > 0 {
			sum += float64(weight * (value / scale))
		}
	}
	add(p.JobSize, a.sizeFactor(size, seconds), 1, true)
	add(p.Partition, t.Partition.JobFactor, a.scales.partition, p.RawPartition)
	add(p.Association, t.association.Priority, a.scales.association, p.RawAssociation)
	if t.QOS != nil {
		add(p.QOS, t.QOS.Priority, a.scales.qos, p.RawQOS)
	}
	amounts := tresOf(size)
	for i, weight := range tresOf(p.TRES) {
		add(weight, amounts[i], a.scales.capacity[t.partition+1][i], p.RawTRES)
	}
	return sum
}

func (a *Accounts) sizeFactor(size site.TRES, seconds float64) float64 {
	const minute = 60
	ofNodes, ofCores := size.Nodes/float64(len(a.machine.Nodes)), size.Cores/float64(a.machine.Cores())
	factor := float64((ofNodes + ofCores) / 2)
	if a.site.Priority.SmallRelativeToTime {
		factor = max(ofNodes, ofCores) / max(seconds/minute, 1)
	}
	if a.site.Priority.FavorSmall {
		factor = 1 - factor
	}
	return min(max(factor, 0), 1)
}

// Priority returns a job's priority at an age, by the last fair shares. Under priority/basic all
// have the highest, so that their order of submission decides.
func (a *Accounts) Priority(t *Terms, fixed, age float64) float64 {
	p := &a.site.Priority
	if !p.Multifactor {
		return math.MaxUint32
	}
	ageFactor := 1.0
	if age < p.MaxAge {
		ageFactor = max(age, 0) / p.MaxAge
	}
	sum := fixed + float64(p.Age*ageFactor) + float64(p.FairShare*t.association.fairShare)
	return min(max(math.Floor(sum), 1), math.MaxUint32)
}
