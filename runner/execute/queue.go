package execute

import (
	"sync/atomic"
)

// chunkRuns is how many runs a worker claims at once. Neighbours are the cheapest to expand.
const chunkRuns = 256

// queue hands out the numbers 0..size-1, in chunks. Once all chunks are claimed,
// workers help with one another's, so none idles while any run has yet to start.
type queue struct {
	size    int
	claimed atomic.Int64
	// taken counts the numbers that have been asked of each chunk.
	taken []atomic.Int32
}

func newQueue(size int) *queue {
	return &queue{size: size, taken: make([]atomic.Int32, (size+chunkRuns-1)/chunkRuns)}
}

// cursor is one worker's place in a queue.
type cursor struct {
	queue *queue
	chunk int
	// helped counts the chunks that it has turned to without claiming them.
	helped int
}

func (q *queue) newCursor() *cursor {
	c := &cursor{queue: q}
	c.nextChunk()
	return c
}

// take returns the worker's next number, or false if none is left.
func (c *cursor) take() (int, bool) {
	for ; c.chunk < len(c.queue.taken); c.nextChunk() {
		offset := int(c.queue.taken[c.chunk].Add(1)) - 1
		if n := c.chunk*chunkRuns + offset; offset < chunkRuns && n < c.queue.size {
			return n, true
		}
	}
	return 0, false
}

func (c *cursor) nextChunk() {
	c.chunk = int(c.queue.claimed.Add(1)) - 1
	if c.chunk >= len(c.queue.taken) {
		c.chunk = c.helped
		c.helped++
	}
}
