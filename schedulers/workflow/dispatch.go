package workflow

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

const nobody = -1

// dispatch sends the batch by planned start, each job behind the one whose core
// it takes over. The sort is stable, so parents stay ahead of their children
// even if they take no time.
func (p *planner) dispatch() {
	slices.SortStableFunc(p.batch, func(a, b int) int {
		first, second := &p.tasks[a], &p.tasks[b]
		return cmp.Or(cmp.Compare(rounded(first.start), rounded(second.start)), cmp.Compare(rounded(first.end), rounded(second.end)))
	})
	for _, job := range p.batch {
		r := int(p.tasks[job].resource)
		p.chains[r] = chains{unused: p.grid.Resource(r).Cores, last: p.chains[r].last[:0]}
	}
	for _, job := range p.batch {
		// A parallel job would need several leaders and followers. Its resource
		// gets no chains, and the order of dispatch stands in for them.
		if p.grid.Cores(job) > 1 {
			p.chains[p.tasks[job].resource].unused = len(p.batch)
		}
	}
	for at, job := range p.batch {
		t := &p.tasks[job]
		d := model.Dispatch{Jobs: p.batch[at : at+1], Resource: int(t.resource)}
		p.leader = p.chains[t.resource].extend(job, rounded(t.end))
		if p.leader != nobody {
			d.After = &p.leader
		}
		p.grid.Dispatch(d)
	}
}

// chains keep the order on each core of a resource.
type chains struct {
	unused int
	// last has the last job of each chain, by its end.
	last minheap.Heap[int32]
}

// extend puts a job on the core that is free first, and returns the job before it, or nobody.
func (c *chains) extend(job int, end float64) (leader int) {
	leader = nobody
	c.unused--
	if c.unused < 0 {
		leader = int(c.last.Pop().Value)
	}
	c.last.Push(minheap.Item[int32]{Key: end, Tie: uint32(job), Value: int32(job)})
	return leader
}
