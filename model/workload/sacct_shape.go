package workload

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/slurmtext"
	"github.com/gridsweep/gridsweep/model/nodes"
)

// amounts are totals over a job's nodes. Each is 0 where the log does not say.
type amounts struct {
	cores, nodes int32
	memory       int64
	gpus         gpuCount
	// isListed says that a list of trackable resources gave them.
	isListed bool
}

// shapeFacts is all that a row says of what a job asked of nodes.
type shapeFacts struct {
	asked, given amounts
	line         submitOptions
	tasks        int32
	// Before Slurm 21.08, ReqMem said which of these a job asked for.
	memoryPerNode, memoryPerCore int64
	// gres is ReqGRES, which is for each node.
	gres                gpuCount
	features, partition string
}

// request returns the job's request, and what had to be assumed for it. It needs given.cores.
func (f *shapeFacts) request() (r nodes.Request, assumed remarks) {
	assumed = f.findCores(&r)
	assumed |= f.findNodes(&r)
	gpus, isAssumed := f.findGPUs(&r)
	if r.GPUs = gpus.count; isAssumed {
		assumed |= assumedGPUs
	}
	if assumed |= f.findMemory(&r); f.lowerMemory(&r) {
		assumed |= assumedMemory
	}
	if f.line.hasUnmodelled {
		assumed |= unmodelledOption
	}
	r.Features = cmp.Or(f.features, f.line.features)
	if nodes.CheckFeatures(r.Features) != nil {
		r.Features, assumed = "", assumed|unreadFeatures
	}
	r.Features = withGPUType(r.Features, gpus.kind)
	r.Partition = cmp.Or(f.partition, f.line.partition)
	// The column names the one that it ran in, which is not in the list if the job was moved.
	if list := f.line.partition; strings.Contains(list, ",") && slices.Contains(strings.Split(list, ","), r.Partition) {
		r.Partition = list
	}
	return r, assumed
}

func (f *shapeFacts) asksForGPUs() bool {
	return f.asked.gpus.count+f.gres.count+f.line.gpus.count+f.line.gpusPerNode.count+f.line.gpusPerTask.count > 0
}

// findCores tells whole nodes from the other ways to get more cores than were asked for: whole cores of several
// threads, and cores that come with GPUs. Such a job asks for what it got.
func (f *shapeFacts) findCores(r *nodes.Request) (assumed remarks) {
	const mostThreads = 4
	asked, given, onNodes := f.asked.cores, f.given.cores, max(f.given.nodes, 1)
	r.Cores, r.Exclusive = given, f.line.exclusive
	switch {
	case asked == 0 || asked >= given:
	case r.Exclusive:
		r.Cores = asked
	case given-asked <= onNodes || given == 2*asked || given/mostThreads <= onNodes || f.asksForGPUs():
		assumed = assumedCores
	default:
		r.Cores, r.Exclusive, assumed = asked, true, assumedExclusive
	}
	if perTask := f.line.coresPerTask; perTask > 1 && r.Cores%perTask == 0 {
		r.CoresPerTask = perTask
	} else if tasks := cmp.Or(f.line.tasks, f.tasks); tasks > 0 && r.Cores > tasks && r.Cores%tasks == 0 {
		r.CoresPerTask = r.Cores / tasks
	}
	return assumed
}

func (f *shapeFacts) findNodes(r *nodes.Request) (assumed remarks) {
	line, asked, given := &f.line, f.asked.nodes, f.given.nodes
	tasks := r.Cores / max(r.CoresPerTask, 1)
	// Slurm writes node=1 for a job that names no number of nodes.
	mayVary := line.leastNodes == 0 && line.tasksPerNode == 0 && asked <= 1
	switch {
	case tasks == 1 && given <= 1:
		r.Nodes = 1
	case line.leastNodes > 0 && line.leastNodes == line.mostNodes && cmp.Or(given, line.leastNodes) == line.leastNodes:
		r.Nodes = line.leastNodes
		r.Uneven = line.tasks > 0 && line.tasksPerNode == 0
	case mayVary && line.isWhole && line.tasks > 0, mayVary && asked == 1 && given > 1:
	case asked > 1 && cmp.Or(given, asked) == asked:
		r.Nodes = asked
		if line.tasksPerNode == 0 && tasks > asked {
			assumed = assumedEvenShares
		}
	case cmp.Or(given, asked) == 0:
		assumed = assumedAnyNodes
	default:
		r.Nodes = cmp.Or(given, asked)
		if line.tasksPerNode == 0 && !line.isWhole || line.leastNodes != line.mostNodes {
			assumed = assumedNodes
		}
	}
	r.Cores = max(r.Cores, r.Nodes)
	r.Uneven = r.Nodes > 1 && tasks > r.Nodes && (r.Uneven || tasks%r.Nodes != 0)
	return assumed
}

// findGPUs returns those on each node. A job that asks for a total is kept to the nodes that it got.
func (f *shapeFacts) findGPUs(r *nodes.Request) (gpus gpuCount, isAssumed bool) {
	line, onNodes := &f.line, max(cmp.Or(r.Nodes, f.given.nodes), 1)
	total := f.asked.gpus
	if total.count == 0 {
		if perNode := cmp.Or(line.gpusPerNode, f.gres); perNode.count > 0 {
			return perNode, false
		}
		total = line.gpus
	}
	// A job with whole nodes is given their GPUs unasked.
	if total.count == 0 && (!r.Exclusive || !f.asked.isListed || f.asksForGPUs()) {
		total.count = f.given.gpus.count
	}
	total.kind = cmp.Or(total.kind, line.gpusPerNode.kind, line.gpus.kind, line.gpusPerTask.kind, f.gres.kind)
	switch {
	case total.count == 0:
		return gpuCount{}, false
	case r.Nodes == 0 && (line.gpusPerNode.count > 0 || f.given.gpus.count == total.count*onNodes && onNodes > 1):
		return total, false // ReqTRES has one node's
	}
	isPinned := r.Nodes == 0
	r.Nodes = min(onNodes, r.Cores)
	r.Uneven = r.Uneven || isPinned && r.Nodes > 1
	return gpuCount{(total.count + r.Nodes - 1) / r.Nodes, total.kind}, isPinned || total.count%r.Nodes != 0
}

func (f *shapeFacts) findMemory(r *nodes.Request) (assumed remarks) {
	if r.Memory, r.MemoryPerCore = f.line.memory, f.line.memoryPerCore; r.Memory != 0 || r.MemoryPerCore != 0 {
		return 0
	}
	if r.Memory, r.MemoryPerCore = f.memoryPerNode, f.memoryPerCore; r.Memory != 0 || r.MemoryPerCore != 0 {
		return 0
	}
	asked, given := f.asked.memory, f.given.memory
	askedNodes, givenNodes := max(cmp.Or(f.asked.nodes, r.Nodes), 1), max(cmp.Or(f.given.nodes, r.Nodes), 1)
	askedCores := cmp.Or(f.asked.cores, r.Cores)
	perNode, perCore := share(asked, askedNodes), share(asked, askedCores)
	// Where a job got more nodes or cores than it asked for, its memory grew with one of them.
	switch {
	case asked == 0 && given == 0:
		return noMemory
	case givenNodes != askedNodes && perNode == share(given, givenNodes):
		r.Memory = perNode
	case askedCores != f.given.cores && perCore == share(given, f.given.cores):
		r.MemoryPerCore = perCore
	case asked == 0 || given > asked && !r.Exclusive:
		if assumed, r.Memory = assumedMemory, share(given, givenNodes); r.Nodes == 0 || r.Exclusive || r.Uneven {
			r.Memory, r.MemoryPerCore = 0, share(given, f.given.cores)
		}
	case r.Nodes == 0:
		r.MemoryPerCore = perCore
	default:
		r.Memory = share(asked, r.Nodes)
	}
	return assumed
}

// lowerMemory keeps a job to the memory that it got, and reports whether it had to. Slurm counts --mem-per-cpu
// only for the threads that a job uses, and lowers it as MaxMemPerCPU adds cores; users edit jobs that wait.
func (f *shapeFacts) lowerMemory(r *nodes.Request) bool {
	lower := func(each *int64, among int32) bool {
		const rounding = 100 // sacct rounds a size by less than one part in so many
		if f.given.memory == 0 || among == 0 {
			return false
		}
		got := share(f.given.memory, among)
		isMore := *each > got+got/rounding
		if isMore {
			*each = got
		}
		return isMore
	}
	return lower(&r.MemoryPerCore, f.given.cores) || lower(&r.Memory, f.given.nodes)
}

// share divides memory, in Slurm's whole megabytes.
func share(total int64, among int32) int64 {
	if total == 0 {
		return 0
	}
	return max(total/int64(among)/slurmtext.Megabyte, 1) * slurmtext.Megabyte
}
