package tree

import (
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/minheap"
)

// dealer gives each job to the node that is furthest behind its planned share,
// so that every node has work early and ends with that share exactly.
type dealer struct {
	planned, dealt []int
	turns, skipped minheap.Heap
}

func newDealer(planned []int) *dealer {
	d := &dealer{planned: planned, dealt: make([]int, len(planned))}
	for r := range planned {
		d.turns.Push(d.turn(r))
	}
	return d
}

// turn returns how far through the plan a node's next job is due.
func (d *dealer) turn(r int) minheap.Item {
	// A node with no share is the last resort, for jobs that no other can run.
	const leastShare = 1e-9
	due := (float64(d.dealt[r]) + 0.5) / max(float64(d.planned[r]), leastShare)
	return minheap.Item{Key: due, Tie: uint32(r), ID: int32(r)}
}

func (d *dealer) deal(g *model.Grid, job int) int {
	for !g.CanRun(job, int(d.turns[0].ID)) {
		d.skipped = append(d.skipped, d.turns.Pop())
	}
	r := int(d.turns[0].ID)
	d.dealt[r]++
	d.turns.ReplaceLeast(d.turn(r))
	for _, turn := range d.skipped {
		d.turns.Push(turn)
	}
	d.skipped = d.skipped[:0]
	return r
}
