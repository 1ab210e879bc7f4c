package accounts

import (
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/site"
)

const megabyte = 1 << 20

// tres is a site.TRES that a loop can go over.
type tres [5]float64

const nodesInTRES = 2

func tresOf(t site.TRES) tres { return tres{t.Cores, t.Memory, t.Nodes, t.GPUs, t.Billing} }

// Size is what a job holds, or would.
type Size struct {
	// All has no billing. Its nodes count those that it is on, and NodeShare the parts of them that it holds.
	All       site.TRES
	NodeShare float64
	// MostOnANode has neither nodes nor billing.
	MostOnANode site.TRES
}

// SizeOf adds up a placement.
func SizeOf(m *nodes.Machine, p nodes.Placement) (s Size) {
	for _, share := range p {
		node := &m.Nodes[share.Node]
		cores, gpus, memory := float64(share.Cores), float64(share.GPUs), float64(share.Memory/megabyte)
		if share.Memory == nodes.Unlimited {
			memory = 0
		}
		s.All.Cores += cores
		s.All.GPUs += gpus
		s.All.Memory += memory
		s.NodeShare += cores / float64(node.Cores)
		most := &s.MostOnANode
		most.Cores, most.GPUs, most.Memory = max(most.Cores, cores), max(most.GPUs, gpus), max(most.Memory, memory)
	}
	s.All.Nodes = float64(len(p))
	return s
}

// billed returns a size with its billing, by TRESBillingWeights.
func (a *Accounts) billed(t *Terms, size site.TRES) site.TRES {
	size.Billing = size.Cores
	if t.Partition.BillingWeights == (site.TRES{}) {
		return size
	}
	size.Billing = 0
	amounts := tresOf(size)
	for i, weight := range tresOf(t.Partition.BillingWeights) {
		if part := float64(weight * amounts[i]); a.site.Priority.MaxTRES {
			size.Billing = max(size.Billing, part)
		} else {
			size.Billing += part
		}
	}
	return size
}

// counted returns what a job adds to a group's usage. Slurm counts a node once however many
// of the group's jobs are on it, which the parts of nodes that they hold come close to.
func (a *Accounts) counted(t *Terms, size *Size) tres {
	all := a.billed(t, size.All)
	all.Nodes = size.NodeShare
	return tresOf(all)
}
