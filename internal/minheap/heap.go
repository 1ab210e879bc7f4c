// Package minheap holds the priority queues of the simulator's inner loops.
// Unlike container/heap they box nothing, and ties have a fixed order.
package minheap

import "math"

// Item is an entry of a Heap. Items leave by rising Key, then rising Tie.
type Item[T any] struct {
	Key   float64
	Tie   uint32
	Value T
}

// Before reports whether a leaves before b.
func (a Item[T]) Before(b Item[T]) bool { return a.Key < b.Key || a.Key == b.Key && a.Tie < b.Tie }

// Heap is a binary heap whose least item is at index 0. The zero value is empty.
type Heap[T any] []Item[T]

// Least returns the least key, or infinity if the heap is empty.
func (h Heap[T]) Least() float64 {
	if len(h) == 0 {
		return math.Float64frombits(infinityBits)
	}
	return h[0].Key
}

// Push adds an item.
func (h *Heap[T]) Push(item Item[T]) {
	items := append(*h, item)
	*h = items
	at := len(items) - 1
	for at > 0 {
		parent := (at - 1) / 2
		if !item.Before(items[parent]) {
			break
		}
		items[at] = items[parent]
		at = parent
	}
	items[at] = item
}

// Pop removes and returns the least item.
func (h *Heap[T]) Pop() Item[T] {
	items := *h
	least, last := items[0], len(items)-1
	*h = items[:last]
	if last > 0 {
		items[:last].ReplaceLeast(items[last])
	}
	return least
}

// second returns 1 if b leaves before a. Unless they tie it takes no branch, which would be mispredicted.
func second[T any](a, b *Item[T]) (one int) {
	if a.Key == b.Key && b.Tie < a.Tie {
		return 1
	}
	if b.Key < a.Key {
		one = 1
	}
	return one
}

// ReplaceLeast removes the least item and adds another.
func (h Heap[T]) ReplaceLeast(item Item[T]) {
	at := 0
	for child := 1; child < len(h); child = 2*at + 1 {
		if child+1 < len(h) {
			child += second(&h[child], &h[child+1])
		}
		if !h[child].Before(item) {
			break
		}
		h[at] = h[child]
		at = child
	}
	h[at] = item
}
