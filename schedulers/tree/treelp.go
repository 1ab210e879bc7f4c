package tree

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
)

// LinearProgramme splits the jobs as section 2 asks. For each level, from the deepest
// up, it finds the shares x of the jobs that
//
//	minimise T  such that  x[i] × (compute time at i) ≤ T   for every node i
//	                       Σ x[i] × (transfer time to i) ≤ T  over the master's children,
//
// and the level then counts as one node of that speed. Jobs follow the shares by
// weighted round robin.
func LinearProgramme() model.SchedulerType {
	return model.SchedulerType{
		Name: "tree-lp",
		Help: "Plans how many jobs of the mean length and size each node gets, " +
			"by a linear programme for each level of the tree that weighs speeds against links. " +
			"Jobs are then dealt singly in those proportions.",
		Wants:  model.ReadyEvents,
		Cannot: model.ETCMatrices,
		// The mean job is that of the whole workload.
		Clairvoyant: true,
		Outputs: append(pushOutputs(),
			param.Metric{Name: "planned_makespan", Label: "Planned makespan", Unit: param.Seconds,
				Help: "The linear programme's optimum, for jobs that can be divided at will."},
			param.Metric{Scope: param.PerResource, Name: "planned_jobs", Type: param.Int, Label: "Planned jobs",
				Help: "Its share by the linear programme, rounded by largest remainder."}),
		RelativeTime: true, Ignores: model.Incidentals,
		New: func(param.Values) model.Scheduler {
			var turns *weightedRoundRobin
			return model.Immediate(func(g *model.Grid, job int) int {
				if turns == nil {
					turns = newWeightedRoundRobin(newProgramme(g).solve())
				}
				return turns.next(g, job)
			})
		},
	}
}

// programme works in jobs per second.
type programme struct {
	grid      *model.Grid
	mi, bytes float64 // of the mean job
	// A node computes at its own rate. Its subtree could take the equivalent
	// rate, and its master feeds it at the granted one.
	own, equivalent, granted []float64
}

func newProgramme(g *model.Grid) *programme {
	p := &programme{grid: g, own: speeds(g), granted: make([]float64, g.Resources())}
	for job := range g.Jobs() {
		p.mi += float64(g.MI(job) * float64(g.Cores(job)))
		p.bytes += g.InBytes(job)
	}
	const leastMI = 1e-9 // keeps the rates finite
	p.mi = max(p.mi/float64(g.Jobs()), leastMI)
	p.bytes /= float64(g.Jobs())
	for r := range p.own {
		p.own[r] /= p.mi
	}
	p.equivalent = slices.Clone(p.own)
	return p
}

// solve returns the number of jobs for each node.
func (p *programme) solve() []int {
	g, levels := p.grid, pushSequence(p.grid)
	for step, l := range levels {
		if rate := p.push(l); l.master == model.AtBroker {
			g.Note("planned_makespan", float64(g.Jobs())/rate)
		} else {
			p.equivalent[l.master] += rate
			notePush(g, step, l, p.equivalent[l.master]*p.mi)
		}
	}
	jobs := make([]int, g.Resources())
	for _, l := range slices.Backward(levels) {
		p.pull(l, jobs)
	}
	for r, count := range jobs {
		g.NoteResource(r, "planned_jobs", float64(count))
	}
	return jobs
}

// push solves one level and returns the rate of all its children. The optimum
// spends each second of the master's link on the cheapest links first.
func (p *programme) push(l level) (rate float64) {
	cost := func(child int) float64 { return p.bytes / p.grid.Path(l.master, child).Bandwidth }
	children := slices.Clone(l.children)
	slices.SortStableFunc(children, func(a, b int) int { return cmp.Compare(cost(a), cost(b)) })
	budget := 1.0
	for _, child := range children {
		granted := p.equivalent[child]
		if c := cost(child); c > 0 {
			granted = min(granted, budget/c)
			budget = max(0, budget-float64(granted*c))
		}
		p.granted[child] = granted
		rate += granted
	}
	return rate
}

// pull shares the jobs that have reached a master between it and its children.
func (p *programme) pull(l level, jobs []int) {
	nodes, total := l.children, p.grid.Jobs()
	if l.master != model.AtBroker {
		at, _ := slices.BinarySearch(nodes, l.master)
		nodes, total = slices.Insert(slices.Clone(nodes), at, l.master), jobs[l.master]
	}
	rates := make([]float64, len(nodes))
	for i, node := range nodes {
		rates[i] = p.granted[node]
		if node == l.master {
			rates[i] = p.own[node]
		}
	}
	for i, share := range apportion(total, rates) {
		jobs[nodes[i]] = share
	}
}

// apportion divides a total in proportion to rates by largest remainder, with
// ties to the earlier.
func apportion(total int, rates []float64) []int {
	shares, sum := make([]int, len(rates)), 0.0
	if total == 0 {
		return shares
	}
	for _, rate := range rates {
		sum += rate
	}
	left, remainders := total, minheap.Heap[int32]{}
	for i, rate := range rates {
		whole, remainder := math.Modf(float64(total) * rate / sum)
		shares[i] = int(whole)
		left -= shares[i]
		remainders.Push(minheap.Item[int32]{Key: -remainder, Tie: uint32(i), Value: int32(i)})
	}
	for range left {
		shares[remainders.Pop().Value]++
	}
	return shares
}

// weightedRoundRobin gives each job to the node that is furthest behind its planned
// share, so that every node has work early and ends with that share exactly.
type weightedRoundRobin struct {
	planned, taken []int
	turns          minheap.Heap[int32]
	skipped        []int
}

func newWeightedRoundRobin(planned []int) *weightedRoundRobin {
	w := &weightedRoundRobin{planned: planned, taken: make([]int, len(planned))}
	for r := range planned {
		w.turns.Push(w.turn(r))
	}
	return w
}

// turn returns how far through the plan a node's next job is due.
func (w *weightedRoundRobin) turn(r int) minheap.Item[int32] {
	// A node with no share is the last resort, for jobs that no other can run.
	const leastShare = 1e-9
	due := (float64(w.taken[r]) + 0.5) / max(float64(w.planned[r]), leastShare)
	return minheap.Item[int32]{Key: due, Tie: uint32(r), Value: int32(r)}
}

// next returns a job's node. One that cannot run the job loses its turn, or it would
// be asked first for ever after.
func (w *weightedRoundRobin) next(g *model.Grid, job int) int {
	for !g.CanRun(job, int(w.turns[0].Value)) {
		w.skipped = append(w.skipped, int(w.turns.Pop().Value))
	}
	chosen := int(w.turns[0].Value)
	w.taken[chosen]++
	w.turns.ReplaceLeast(w.turn(chosen))
	for _, r := range w.skipped {
		w.taken[r]++
		w.turns.Push(w.turn(r))
	}
	w.skipped = w.skipped[:0]
	return chosen
}
