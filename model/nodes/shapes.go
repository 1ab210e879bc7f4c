package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// AnyPartition stands for the partition of a job that may run on any nodes.
const AnyPartition = -1

// Shape is a Request in one partition of one machine.
type Shape struct {
	// ID numbers the shapes of a run's resource from 0.
	ID int
	// Request has the partition's defaults filled in, and no further parts.
	Request Request
	// Partition is a position in Machine.Partitions, or AnyPartition.
	Partition int
	// LeastNodes is the fewest nodes that it could run on.
	LeastNodes int32
	// With is the next part of a job whose parts start together.
	With *Shape
	// Or is the same job in its next partition.
	Or *Shape

	need *need
	// even is nil unless the shape's nodes may get unequal shares. It is then the need for equal ones.
	even *need
	// hosts joins those of all the parts.
	hosts Set
	// apart keeps the later parts off this one's nodes, as Slurm does. It holds unless that leaves no room.
	apart bool
}

// Hosts returns the nodes on which it could run if they were idle. The caller must not change them.
func (s *Shape) Hosts() Set { return s.hosts }

// Need returns a number that is the same for the shapes that ask the same of each node.
func (s *Shape) Need() int { return int(s.need.id) }

// Least returns what must be free on one of its hosts for this part of a job to use it at all.
func (s *Shape) Least(node *Node) Amount {
	n := s.need
	least := Amount{Cores: n.least, GPUs: n.gpus, Memory: n.memory}
	if n.exclusive {
		least.Cores = node.Cores
	}
	if n.memory == AllMemory {
		least.Memory = node.Memory
	} else if n.memoryPerCore > 0 {
		least.Memory = n.memoryPerCore * int64(n.least)
	}
	return least
}

// Shapes makes the shapes of one machine in one run. Only ByRequest is safe for concurrent use.
type Shapes struct {
	// ByRequest has the shape of each of the workload's distinct requests, or nil if it never fits.
	ByRequest []*Shape

	machine *Machine
	idle    *State
	shapes  map[Request]*Shape
	count   int
	needs   map[terms]*need
	// bundles has the shapes of those that need one node.
	bundles map[*need]*Shape
	local   map[int32]*Shape
	// sets are by the kinds of node that they hold.
	sets map[string]*Set
}

// NewShapes returns the shapes of a workload's distinct requests.
func (m *Machine) NewShapes(requests []Request) *Shapes {
	s := &Shapes{
		machine: m, idle: m.NewState(), bundles: map[*need]*Shape{}, local: map[int32]*Shape{},
		shapes: make(map[Request]*Shape, len(requests)), needs: map[terms]*need{}, sets: map[string]*Set{},
		ByRequest: make([]*Shape, len(requests)),
	}
	for i, request := range requests {
		s.ByRequest[i] = s.Of(request)
	}
	return s
}

// Of returns the shape of a request, or nil if it does not fit even the idle machine.
func (s *Shapes) Of(r Request) *Shape {
	first, known := s.shapes[r]
	if known {
		return first
	}
	last := &first
	for _, partition := range s.partitionsOf(&r) {
		if shape := s.inPartition(r, partition); shape != nil {
			*last, last = shape, &shape.Or
		}
	}
	s.shapes[r] = first
	return first
}

// OfLocalJob returns the shape of a job that needs only cores, at most the machine's, in any partition.
func (s *Shapes) OfLocalJob(cores int32) *Shape {
	if s.local[cores] == nil {
		s.local[cores] = s.part(Request{Cores: cores}, AnyPartition)
	}
	return s.local[cores]
}

// partitionsOf leaves out the names that the machine lacks. One without partitions takes any.
func (s *Shapes) partitionsOf(r *Request) (found []int) {
	all := s.machine.Partitions
	if r.Partition == "" || len(all) == 0 {
		return []int{slices.IndexFunc(all, func(p Partition) bool { return p.IsDefault })}
	}
	for name := range strings.SplitSeq(r.Partition, ",") {
		if p := s.machine.FindPartition(strings.TrimSpace(name)); p >= 0 && !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

func (s *Shapes) inPartition(r Request, partition int) *Shape {
	parts := []*Shape{s.part(r, partition)}
	for next := r.With; next != nil; next = next.With {
		var part *Shape
		for _, own := range s.partitionsOf(next) {
			part = cmp.Or(part, s.part(*next, own))
		}
		parts = append(parts, part)
	}
	if slices.Contains(parts, nil) {
		return nil
	}
	if len(parts) == 1 {
		return parts[0]
	}
	// The part with the least choice goes first, or another might take its only node.
	slices.SortStableFunc(parts, func(a, b *Shape) int { return cmp.Compare(a.hosts.Count(), b.hosts.Count()) })
	whole, hosts := parts[0], s.machine.NewSet()
	for i, part := range parts {
		hosts.AddAll(part.hosts)
		if i > 0 {
			parts[i-1].With = part
		}
	}
	whole.hosts = hosts
	for _, apart := range []bool{true, false} {
		for _, part := range parts {
			part.apart = apart
		}
		if s.idle.Fits(whole, nil) {
			return whole
		}
	}
	return nil
}

// part returns a new shape for the first part of a request, or nil.
func (s *Shapes) part(r Request, partition int) *Shape {
	r = s.withDefaults(r, partition)
	shape := &Shape{ID: s.count, Request: r, Partition: partition, LeastNodes: r.Nodes}
	t := terms{
		partition: partition, features: r.Features, least: r.CoresPerTask, step: r.CoresPerTask,
		gpus: r.GPUs, memory: r.Memory, memoryPerCore: r.MemoryPerCore, exclusive: r.Exclusive,
	}
	if r.Nodes > 0 {
		tasks, even := r.Cores/r.CoresPerTask, t
		even.least = (tasks + r.Nodes - 1) / r.Nodes * r.CoresPerTask
		shape.need = s.needOf(even)
		if r.Nodes > 1 && (r.Uneven || tasks%r.Nodes != 0 || !s.idle.Fits(shape, nil)) {
			shape.need, shape.even = s.needOf(t), shape.need
		}
	} else {
		shape.need = s.needOf(t)
	}
	if !s.idle.Fits(shape, nil) {
		return nil
	}
	if r.Nodes == 0 {
		widest := shape.need.widestOffer
		shape.LeastNodes = (r.Cores + widest - 1) / widest
	}
	shape.hosts = *shape.need.hosts
	s.count++
	return shape
}

func (s *Shapes) withDefaults(r Request, partition int) Request {
	r.With = nil
	r.Cores = max(r.Cores, r.Nodes, 1)
	if r.CoresPerTask < 1 || r.Cores%r.CoresPerTask != 0 || r.Cores/r.CoresPerTask < r.Nodes {
		r.CoresPerTask = 1
	}
	if r.Cores == r.CoresPerTask { // one task
		r.Nodes, r.CoresPerTask = 1, 1
	}
	if r.Memory != 0 {
		r.MemoryPerCore = 0
	}
	if partition == AnyPartition {
		return r
	}
	p := &s.machine.Partitions[partition]
	r.Partition = p.Name
	r.Exclusive = r.Exclusive || p.Exclusive
	switch {
	case r.Memory != 0 || r.MemoryPerCore != 0:
	case r.GPUs > 0 && p.MemoryPerGPU > 0:
		r.Memory = min(p.MemoryPerGPU, Unlimited/int64(r.GPUs)) * int64(r.GPUs)
	default:
		r.Memory, r.MemoryPerCore = p.Memory, p.MemoryPerCore
	}
	return r
}

func (s *Shapes) needOf(t terms) *need {
	if known := s.needs[t]; known != nil {
		return known
	}
	n := &need{terms: t, id: int32(len(s.needs)), idleOffer: -1}
	kinds := s.machine.kinds
	hosts := make([]byte, len(kinds))
	for i := range kinds {
		node := &s.machine.Nodes[kinds[i].nodes[0]]
		if t.partition != AnyPartition && !slices.Contains(kinds[i].partitions, t.partition) ||
			!node.Meets(t.features) || t.within != nil && !t.within.Has(kinds[i].nodes[0]) {
			continue
		}
		if offer := t.offer(node, node.Amount); offer > 0 {
			hosts[i], n.widestOffer = 1, max(n.widestOffer, offer)
			if n.idleOffer != -1 && n.idleOffer != offer {
				offer = 0
			}
			n.idleOffer = offer
		}
	}
	n.hosts = s.setOfKinds(hosts)
	s.needs[t] = n
	return n
}

func (s *Shapes) setOfKinds(chosen []byte) *Set {
	set := s.sets[string(chosen)]
	if set == nil {
		set = new(s.machine.NewSet())
		for i, k := range s.machine.kinds {
			for _, node := range k.nodes[:len(k.nodes)*int(chosen[i])] {
				set.Add(node)
			}
		}
		s.sets[string(chosen)] = set
	}
	return set
}

// Relaxed returns a shape that asks for no memory, and perhaps no GPUs either, but can
// use only the nodes that the given one can. It tells what keeps a job waiting.
func (s *Shapes) Relaxed(shape *Shape, keepGPUs bool) *Shape {
	if shape == nil {
		return nil
	}
	relax := func(n *need) *need {
		if n == nil || n.memory == 0 && n.memoryPerCore == 0 && (keepGPUs || n.gpus == 0) {
			return n
		}
		t := n.terms
		t.memory, t.memoryPerCore = 0, 0
		if !keepGPUs {
			t.gpus = 0
		}
		t.within = n.hosts
		return s.needOf(t)
	}
	relaxed := *shape
	relaxed.need, relaxed.even = relax(shape.need), relax(shape.even)
	relaxed.With, relaxed.Or = s.Relaxed(shape.With, keepGPUs), nil
	return &relaxed
}

// Misfit says why a request has no shape.
func (s *Shapes) Misfit(r Request) error {
	for part := &r; part != nil; part = part.With {
		alone := *part
		alone.With = nil
		if s.Of(alone) == nil {
			return s.misfitOfPart(alone)
		}
	}
	return errors.New("its parts do not fit together")
}

func (s *Shapes) misfitOfPart(r Request) error {
	partitions := s.partitionsOf(&r)
	if len(partitions) == 0 {
		return fmt.Errorf("there is no partition %s", r.Partition)
	}
	r = s.withDefaults(r, partitions[0])
	where := ""
	if partitions[0] != AnyPartition {
		where = " in the partition " + r.Partition
	}
	fits := func(r Request) bool {
		r.Memory = cmp.Or(r.Memory, 1) // or the partition's default would come back
		return s.part(r, partitions[0]) != nil
	}
	if r.Memory, r.MemoryPerCore = 0, 0; fits(r) {
		return errors.New("too few nodes" + where + " have the memory")
	}
	if r.GPUs = 0; fits(r) {
		return errors.New("too few nodes" + where + " have the GPUs")
	}
	features := r.Features
	if r.Features = ""; fits(r) {
		return fmt.Errorf("too few nodes%s have the features %s", where, features)
	}
	return errors.New("there are too few nodes or cores" + where)
}
