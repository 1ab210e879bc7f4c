package minheap

import (
	"math"
	"slices"
)

// Indexed holds a key, 0 or more, for some of a set of numbered owners, and
// knows the least. Unlike a Heap, it can change any owner's key.
type Indexed struct {
	// heap starts at index 1. Entries past last hold infinity, so that the last
	// parent always has two children to compare.
	heap []entry
	last int
	// place gives each owner's index in heap, or 0.
	place []int32
}

// entry holds a key's bits, which order as non-negative floats do.
type entry struct {
	key   uint64
	owner int32
}

const infinityBits = 0x7FF << 52

// Earlier returns the lesser of two times, 0 or more. It is min without the care
// for NaN, which is slow.
func Earlier(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

// Later is the same for max.
func Later(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// Reset empties the heap, for a number of owners.
func (t *Indexed) Reset(owners int) {
	t.heap = append(t.heap[:0], entry{}, entry{key: infinityBits})
	t.last = 0
	t.place = t.place[:0]
	for range owners {
		t.AddOwner()
	}
}

// AddOwner makes room for one more owner.
func (t *Indexed) AddOwner() {
	t.heap = append(t.heap, entry{key: infinityBits})
	t.place = append(t.place, 0)
}

// Set gives an owner a key. An infinite key takes it off the heap.
func (t *Indexed) Set(owner int32, key float64) {
	e, at := entry{math.Float64bits(key) &^ (1 << 63), owner}, int(t.place[owner]) // -0 counts as 0
	switch {
	case e.key >= infinityBits:
		t.Clear(owner)
	case at == 0:
		t.last++
		t.raise(t.last, e)
	case e.key > t.heap[at].key:
		t.sink(at, e)
	case e.key < t.heap[at].key:
		t.raise(at, e)
	}
}

// Clear takes an owner off the heap.
func (t *Indexed) Clear(owner int32) {
	at := int(t.place[owner])
	if at == 0 {
		return
	}
	moved := t.heap[t.last]
	t.place[owner], t.heap[t.last].key = 0, infinityBits
	t.last--
	switch {
	case at > t.last:
	case moved.key < t.heap[at].key:
		t.raise(at, moved)
	default:
		t.sink(at, moved)
	}
}

// raise stops at the root without a test, as index 0 holds the key 0.
func (t *Indexed) raise(at int, e entry) {
	heap, place := t.heap, t.place
	for parent := heap[at>>1]; e.key < parent.key; parent = heap[at>>1] {
		heap[at], place[parent.owner] = parent, int32(at)
		at >>= 1
	}
	heap[at], place[e.owner] = e, int32(at)
}

func (t *Indexed) sink(at int, e entry) {
	heap, place := t.heap[:t.last+2], t.place
	for child := 2 * at; child+1 < len(heap); child = 2 * at {
		child += int((heap[child+1].key - heap[child].key) >> 63) // a branch here would be mispredicted
		less := heap[child]
		if less.key >= e.key {
			break
		}
		heap[at], place[less.owner] = less, int32(at)
		at = child
	}
	heap[at], place[e.owner] = e, int32(at)
}

// Least returns the least key, or infinity.
func (t *Indexed) Least() float64 { return math.Float64frombits(t.heap[1].key) }

// First returns an owner of the least key, which must be finite.
func (t *Indexed) First() int32 { return t.heap[1].owner }

// AppendFirst appends every owner of the least key, which must be finite, in rising order.
func (t *Indexed) AppendFirst(owners []int32) []int32 {
	if first := t.heap[1]; t.heap[2].key != first.key && (t.last < 3 || t.heap[3].key != first.key) {
		return append(owners, first.owner)
	}
	start := len(owners)
	owners = t.appendTied(owners, 1)
	slices.Sort(owners[start:])
	return owners
}

func (t *Indexed) appendTied(owners []int32, at int) []int32 {
	if at > t.last || t.heap[at].key != t.heap[1].key {
		return owners
	}
	return t.appendTied(t.appendTied(append(owners, t.heap[at].owner), 2*at), 2*at+1)
}
