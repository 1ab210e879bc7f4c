package tree

import (
	"github.com/gridsweep/gridsweep/internal/minheap"
	"github.com/gridsweep/gridsweep/model"
)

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
