package nodes

import "cmp"

// OfBundle returns the shape of one-core jobs that run one after another. That is one
// core of a node that suits them all, or if there is none, one of each kind that they need.
func (s *Shapes) OfBundle(jobs []*Shape) *Shape {
	var parts []terms
	for _, job := range jobs {
		parts = s.join(parts, job.need)
	}
	if known := s.bundles[s.needOf(parts[0])]; known != nil && len(parts) == 1 {
		return known
	}
	var whole *Shape
	for _, t := range parts {
		n := s.needOf(t)
		request := Request{
			Cores: 1, Nodes: 1, CoresPerTask: 1, GPUs: t.gpus, Memory: t.memory, Exclusive: t.exclusive,
		}
		part := &Shape{ID: s.count, Request: request, Partition: t.partition, LeastNodes: 1, With: whole, need: n}
		s.count++
		if part.hosts = *n.hosts; whole != nil {
			part.hosts = s.machine.NewSet()
			part.hosts.AddAll(*n.hosts)
			part.hosts.AddAll(whole.hosts)
		}
		whole = part
	}
	if len(parts) == 1 {
		s.bundles[whole.need] = whole
	}
	return whole
}

// join adds a job's need to the first part with which it can share a node.
func (s *Shapes) join(parts []terms, n *need) []terms {
	own := terms{
		partition: n.partition, least: 1, step: 1, gpus: n.gpus, memory: cmp.Or(n.memory, n.memoryPerCore),
		exclusive: n.exclusive, within: n.hosts,
	}
	for i, t := range parts {
		if !t.within.Overlaps(*own.within) {
			continue
		}
		t.within = s.intersection(t.within, own.within)
		t.gpus = max(t.gpus, own.gpus)
		t.exclusive = t.exclusive || own.exclusive
		if t.memory != AllMemory && (own.memory == AllMemory || own.memory > t.memory) {
			t.memory = own.memory
		}
		parts[i] = t
		return parts
	}
	return append(parts, own)
}

func (s *Shapes) intersection(a, b *Set) *Set {
	if a == b {
		return a
	}
	common := make([]byte, len(s.machine.kinds))
	for i, k := range s.machine.kinds {
		if a.Has(k.nodes[0]) && b.Has(k.nodes[0]) {
			common[i] = 1
		}
	}
	return s.setOfKinds(common)
}
