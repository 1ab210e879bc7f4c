package nodes

// AllMemory stands for all the memory of each node, like Slurm's --mem=0.
const AllMemory = -1

// Request is what a job asks of a machine. Only Cores is required.
type Request struct {
	// Cores is the number on all its nodes.
	Cores int32
	// Nodes is how many nodes it needs, or 0 if any number will do. They get equal
	// shares of the cores, unless that is impossible or Uneven allows otherwise.
	Nodes  int32
	Uneven bool
	// CoresPerTask is the unit in which cores are divided among nodes; 0 means 1.
	CoresPerTask int32
	// GPUs and Memory are for each node, and MemoryPerCore takes Memory's place. Both are bytes.
	GPUs                  int32
	Memory, MemoryPerCore int64
	// Exclusive takes all the cores of its nodes.
	Exclusive bool
	// Features is a condition on each node, such as "a100" or "ib&(intel|amd)".
	Features string
	// Partition may list several, with commas. The job runs within one.
	Partition string
	// With is the next part of a job whose parts start together.
	With *Request
}

// AllCores returns the cores of all its parts.
func (r *Request) AllCores() (cores int) {
	for ; r != nil; r = r.With {
		cores += int(r.Cores)
	}
	return cores
}

// NeedsNodes reports whether it asks for GPUs or features, which a pool of cores lacks.
func (r *Request) NeedsNodes() bool {
	return r.GPUs > 0 || r.Features != "" || r.With != nil && r.With.NeedsNodes()
}

// Share is what a job holds of one node.
type Share struct {
	Node int32
	Amount
}

// Placement is all that a job holds. A node is listed once for each part of the job that is on it.
type Placement []Share

// Cores returns the cores on all its nodes.
func (p Placement) Cores() (cores int32) {
	for i := range p {
		cores += p[i].Cores
	}
	return cores
}

// Touches reports whether any of its nodes is in a set.
func (p Placement) Touches(set Set) bool {
	for i := range p {
		if set.Has(p[i].Node) {
			return true
		}
	}
	return false
}
