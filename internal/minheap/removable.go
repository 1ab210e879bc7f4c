package minheap

// Removable is a Heap from which any item can be removed, given its Key and Tie.
// No two items may have the same Tie. The zero value is empty.
type Removable[T any] struct {
	// A removed item stays in items, and is listed in removed, until it would be the least.
	items, removed Heap[T]
}

// Clear empties the heap, keeping its memory.
func (h *Removable[T]) Clear() {
	h.items = h.items[:0]
	h.removed = h.removed[:0]
}

// Len returns the number of items.
func (h *Removable[T]) Len() int { return len(h.items) - len(h.removed) }

// Least returns the least key, or infinity if the heap is empty.
func (h *Removable[T]) Least() float64 { return h.items.Least() }

// First returns the least item.
func (h *Removable[T]) First() Item[T] { return h.items[0] }

// Push adds an item.
func (h *Removable[T]) Push(item Item[T]) { h.items.Push(item) }

// Pop removes and returns the least item.
func (h *Removable[T]) Pop() Item[T] {
	least := h.items.Pop()
	if len(h.removed) > 0 {
		h.dropRemoved()
	}
	return least
}

// Remove removes an item that the heap holds.
func (h *Removable[T]) Remove(item Item[T]) {
	h.removed.Push(item)
	h.dropRemoved()
}

// Unordered returns the items in no order, and among them some that were removed.
func (h *Removable[T]) Unordered() []Item[T] { return h.items }

func (h *Removable[T]) dropRemoved() {
	for len(h.removed) > 0 && h.removed[0].Tie == h.items[0].Tie {
		h.removed.Pop()
		h.items.Pop()
	}
}
