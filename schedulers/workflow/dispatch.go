package workflow

import (
	"cmp"
	"slices"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/minheap"
)

const nobody = -1

// dispatch sends the batch by planned start, each job behind the one whose core
// it takes over. The sort is stable, so parents stay ahead of their children
// even if they take no time.
func (p *planner) dispatch() {
	slices.SortStableFunc(p.batch, func(a, b int) int {
		first, second := &p.tasks[a], &p.tasks[b]
		return cmp.Or(cmp.Compare(first.start, second.start), cmp.Compare(first.end, second.end))
	})
	for _, job := range p.batch {
		r := int(p.tasks[job].resource)
		p.holders[r] = append(p.holders[r][:0], minheap.Item{Key: -never, Tie: uint32(p.grid.Resource(r).Cores), ID: nobody})
	}
	for at, job := range p.batch {
		t, cores := &p.tasks[job], uint32(p.grid.Cores(job))
		d := model.Dispatch{Jobs: p.batch[at : at+1], Resource: int(t.resource)}
		if p.leader = takeCores(&p.holders[t.resource], cores); p.leader != nobody {
			d.After = &p.leader
		}
		p.holders[t.resource].Push(minheap.Item{Key: t.end, Tie: cores, ID: int32(job)})
		p.grid.Dispatch(d)
	}
}

// takeCores takes the cores that are released first, and returns the last job to
// release one, unless that has a follower already. Each holder has its end as
// Key, its cores as Tie and its job as ID.
func takeCores(holders *minheap.Heap, cores uint32) (leader int) {
	for cores > 0 {
		h := holders.Pop()
		if leader = int(h.ID); h.Tie > cores {
			holders.Push(minheap.Item{Key: h.Key, Tie: h.Tie - cores, ID: nobody})
			break
		}
		cores -= h.Tie
	}
	return leader
}
