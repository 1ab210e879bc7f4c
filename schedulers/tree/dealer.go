package tree

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

// dealer gives each job to the node that is furthest behind its planned share,
// so that every node has work early and ends with that share exactly.
type dealer struct {
	planned, dealt []int
	turns          minheap.Heap[int32]
	skipped        []int
}

func newDealer(planned []int) *dealer {
	d := &dealer{planned: planned, dealt: make([]int, len(planned))}
	for r := range planned {
		d.turns.Push(d.turn(r))
	}
	return d
}

// turn returns how far through the plan a node's next job is due.
func (d *dealer) turn(r int) minheap.Item[int32] {
	// A node with no share is the last resort, for jobs that no other can run.
	const leastShare = 1e-9
	due := (float64(d.dealt[r]) + 0.5) / max(float64(d.planned[r]), leastShare)
	return minheap.Item[int32]{Key: due, Tie: uint32(r), Value: int32(r)}
}

// deal takes a turn from each node that cannot run the job too, or those would
// be asked first for ever after.
func (d *dealer) deal(g *model.Grid, job int) int {
	for !g.CanRun(job, int(d.turns[0].Value)) {
		d.skipped = append(d.skipped, int(d.turns.Pop().Value))
	}
	chosen := int(d.turns[0].Value)
	d.dealt[chosen]++
	d.turns.ReplaceLeast(d.turn(chosen))
	for _, r := range d.skipped {
		d.dealt[r]++
		d.turns.Push(d.turn(r))
	}
	d.skipped = d.skipped[:0]
	return chosen
}
