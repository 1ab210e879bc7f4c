package nodes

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
