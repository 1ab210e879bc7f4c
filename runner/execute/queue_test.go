package execute

import (
	"slices"
	"sync"
	"testing"
)

func TestQueueGivesEachNumberOnce(t *testing.T) {
	for _, size := range []int{0, 1, chunkRuns, chunkRuns + 1, 20*chunkRuns - 1} {
		q := newQueue(size)
		given := make([]int, size)
		var workers sync.WaitGroup
		for range 5 {
			workers.Go(func() {
				c := q.newCursor()
				for n, ok := c.take(); ok; n, ok = c.take() {
					given[n]++
				}
			})
		}
		workers.Wait()
		if at := slices.IndexFunc(given, func(times int) bool { return times != 1 }); at >= 0 {
			t.Errorf("%d of %d was given %d times", at, size, given[at])
		}
	}
}
