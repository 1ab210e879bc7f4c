package nodes

// terms say what a job needs of each of its nodes.
type terms struct {
	partition int
	features  string
	// least is the fewest cores that are of use on a node, and step the unit of more.
	least, step           int32
	gpus                  int32
	memory, memoryPerCore int64
	exclusive             bool
	// within, if set, keeps the job to these nodes.
	within *Set
}

// need is terms on one machine. Many shapes share one, and a State remembers which nodes meet it.
type need struct {
	terms
	id int32
	// hosts are the nodes that meet the terms when idle.
	hosts *Set
	// idleOffer is what each of the hosts offers when idle, or 0 if they differ, and widestOffer the most.
	idleOffer, widestOffer int32
}

// offer returns how many cores the job could have on a node of which so much is free.
func (t *terms) offer(node *Node, free Amount) int32 {
	cores := free.Cores
	switch {
	case cores < t.least || free.GPUs < t.gpus || free.Memory < t.memory:
		return 0
	case t.exclusive && cores != node.Cores || t.memory == AllMemory && free.Memory != node.Memory:
		return 0
	case t.memoryPerCore > 0:
		cores = int32(min(int64(cores), free.Memory/t.memoryPerCore))
	}
	if t.step > 1 {
		cores -= cores % t.step
	}
	if cores < t.least {
		return 0
	}
	return cores
}

// share returns what the job holds of a node on which it uses so many cores.
func (n *need) share(s *State, node, cores int32) Share {
	described, free := &s.machine.Nodes[node], s.Free(node)
	held := Amount{Cores: cores, GPUs: n.gpus, Memory: n.memory}
	if n.exclusive {
		held.Cores = described.Cores
	} else if threads := described.Threads; threads > 1 {
		held.Cores = (cores + threads - 1) / threads * threads
	}
	switch {
	case s.machine.SharesMemory:
		held.Memory = 0
	case n.memory == AllMemory || n.memoryPerCore > free.Memory/int64(held.Cores):
		held.Memory = free.Memory
	case n.memoryPerCore > 0:
		held.Memory = n.memoryPerCore * int64(held.Cores)
	}
	return Share{node, held}
}
