package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/nodes"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// CheckNodes checks a run by its recorded cores alone, without the code that places
// jobs: each job had nodes that suit it, and no node gave more than it has. Where the
// record leaves open which part of a job was on a node, that node is not charged.
func CheckNodes(o *scenario.Outcome) error {
	s := o.Schedule
	var stays []stay
	for job, state := range s.State {
		if state.Ran() {
			stays = append(stays, stay{
				job: job, resource: int(s.Resource[job]), from: s.Start[job], to: s.End[job],
				cores: s.Allocations.Of(job), mayBeBundled: s.Bundle[job] >= 0,
			})
		}
	}
	for _, l := range s.Lost {
		if l.Cores != nil && l.CoreSeconds > 0 {
			// It may have stopped long before it was lost, with its output on the way, but surely ran this long.
			held := l.CoreSeconds / float64(2*o.Platform.Resources[l.Resource].Cores)
			stays = append(stays, stay{l.Job, l.Resource, l.Start, l.Start + held, l.Cores, true})
		}
	}
	for r := range o.Platform.Resources {
		if resource := &o.Platform.Resources[r]; resource.Nodes != nil {
			own := slices.DeleteFunc(slices.Clone(stays), func(s stay) bool { return s.resource != r })
			if err := checkMachine(resource, o.Workload, own); err != nil {
				return fmt.Errorf("on %s, %w", resource.Name, err)
			}
		}
	}
	return nil
}

// stay is a time for which a job had some cores.
type stay struct {
	job, resource int
	from, to      float64
	cores         model.Allocation
	mayBeBundled  bool
}

// use is what a stay surely took of one node.
type use struct {
	*stay
	nodes.Amount
	isExclusive bool
}

func checkMachine(r *model.Resource, w *model.Workload, stays []stay) error {
	sharing := model.SharingOf(r.Policy)
	if sharing.ImitatesGridSim() {
		return nil
	}
	uses := make([][]use, len(r.Nodes.Nodes))
	for i := range stays {
		s := &stays[i]
		taken, err := s.uses(r.Nodes, w.Request(s.job), sharing.Oversubscribes())
		if err != nil {
			return fmt.Errorf("job %s %w", w.ID(s.job), err)
		}
		for node, u := range taken {
			if u.Cores > 0 {
				uses[node] = append(uses[node], u)
			}
		}
	}
	for node := range uses {
		if err := checkNode(&r.Nodes.Nodes[node], uses[node], sharing.Oversubscribes()); err != nil {
			return err
		}
	}
	return nil
}

// uses returns one for each node.
func (s *stay) uses(m *nodes.Machine, request nodes.Request, sharesCores bool) ([]use, error) {
	uses, held := make([]use, len(m.Nodes)), 0
	for _, cores := range s.cores {
		for core := cores.First; core < cores.End; core++ {
			u := &uses[m.NodeOfCore(core)]
			if u.stay, u.Cores = s, u.Cores+1; u.Cores == 1 {
				held++
			}
		}
	}
	isWhole := request.With == nil && !s.mayBeBundled
	for part := &request; part != nil; part = part.With {
		suitable := suitableNodes(m, part, uses)
		if len(suitable) == 0 || isWhole && (len(suitable) < held || part.Nodes > 0 && held != int(part.Nodes)) {
			return nil, errors.New("had other nodes than it asked for")
		}
		if !isWhole && len(suitable) > max(int(part.Nodes), 1) {
			continue
		}
		for _, node := range suitable {
			u, described := &uses[node], &m.Nodes[node]
			cores := int32(1)
			if isWhole && !sharesCores && described.Threads == 1 && u.Cores < described.Cores {
				cores = u.Cores
			}
			if !m.SharesMemory {
				u.Memory += memoryOn(described, part, cores)
			}
			u.GPUs += part.GPUs
			u.isExclusive = u.isExclusive || part.Exclusive
		}
	}
	return uses, nil
}

func memoryOn(node *nodes.Node, r *nodes.Request, cores int32) int64 {
	switch r.Memory {
	case nodes.AllMemory:
		return node.Memory
	case 0:
		return r.MemoryPerCore * int64(cores)
	}
	return r.Memory
}

// suitableNodes returns those of a stay that could be a part's, or none if they are too few in each of its partitions.
func suitableNodes(m *nodes.Machine, part *nodes.Request, uses []use) (suitable []int32) {
	for name := range strings.SplitSeq(part.Partition, ",") {
		partition := m.FindPartition(name)
		var found []int32
		cores := int32(0)
		for node := range int32(len(uses)) {
			n, held := &m.Nodes[node], uses[node].Cores
			if held > 0 && n.Meets(part.Features) && n.GPUs >= part.GPUs && n.Memory >= memoryOn(n, part, 1) &&
				(!part.Exclusive || held == n.Cores) &&
				(partition < 0 || slices.Contains(m.Partitions[partition].Nodes, node)) {
				found = append(found, node)
				cores += held
			}
		}
		if cores >= part.Cores && len(found) >= int(part.Nodes) {
			suitable = append(suitable, found...)
		}
	}
	slices.Sort(suitable)
	return slices.Compact(suitable)
}

// checkNode looks at each start, since only then can a node come to give more.
func checkNode(node *nodes.Node, uses []use, sharesCores bool) error {
	for _, u := range uses {
		var given nodes.Amount
		for _, other := range uses {
			if !(other.from <= u.from && u.from < other.to && u.from < u.to) {
				continue
			}
			given.GPUs += other.GPUs
			given.Memory += other.Memory
			if other.stay != u.stay && (u.isExclusive || other.isExclusive || !sharesCores && overlap(u, other)) {
				return fmt.Errorf("at %v s two jobs had the same cores of %s", u.from, node.Name)
			}
		}
		if !node.Holds(given) {
			return fmt.Errorf("at %v s %s gave more memory or GPUs than it has", u.from, node.Name)
		}
	}
	return nil
}

func overlap(a, b use) bool {
	return slices.ContainsFunc(a.cores, func(x model.CoreRange) bool {
		return slices.ContainsFunc(b.cores, func(y model.CoreRange) bool { return x.First < y.End && y.First < x.End })
	})
}
