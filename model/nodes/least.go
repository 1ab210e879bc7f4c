package nodes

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

// AreLikePool reports whether the nodes make no difference to the jobs that fit
// them: any free cores will do for each.
func (s *Shapes) AreLikePool() bool {
	for _, k := range s.machine.kinds {
		if s.machine.Nodes[k.nodes[0]].Threads > 1 {
			return false
		}
	}
	for _, shape := range s.ByRequest {
		if shape != nil && (!shape.takesAnyCores() || shape.hosts.Count() < len(s.machine.Nodes)) {
			return false
		}
	}
	return true
}

func (s *Shape) takesAnyCores() bool {
	r := &s.Request
	return s.With == nil && !r.Exclusive && r.GPUs == 0 && r.Memory == 0 && r.MemoryPerCore == 0 &&
		r.CoresPerTask == 1 && (r.Nodes == 0 || r.Cores == 1)
}
