package param

import (
	"encoding/binary"
	"math/bits"
)

// Layout gives each key a slot. All runs of a sweep share one.
type Layout struct {
	keys []string
	// cells is an open-addressed table of slots, counted from 1. A run looks up
	// some 200 keys, and with a map a tiny run takes a sixth more instructions.
	cells []int32
	// absent, if set, is told of each key that is asked for and has no value.
	absent func(key string)
}

// Watched returns a layout with the same slots, which calls absent whenever a
// getter finds no value.
func (l *Layout) Watched(absent func(key string)) *Layout {
	return &Layout{keys: l.keys, cells: l.cells, absent: absent}
}

// NewLayout returns a layout of distinct keys, in the order given.
func NewLayout(keys []string) *Layout {
	const sparseness = 16 // so that most absent keys meet an empty cell
	l := &Layout{keys: keys, cells: make([]int32, sparseness<<bits.Len(uint(len(keys))))}
	for slot, key := range keys {
		l.cells[l.cellOf(key)] = int32(slot + 1)
	}
	return l
}

// Keys returns the keys in slot order. The caller must not change them.
func (l *Layout) Keys() []string { return l.keys }

// Slot returns the position of a key.
func (l *Layout) Slot(key string) (int, bool) {
	slot := int(l.cells[l.cellOf(key)]) - 1
	return slot, slot >= 0
}

// value takes the slots alone, since copying a Values costs as much as a look-up.
func (l *Layout) value(slots []any, key string) any {
	if slot := l.cells[l.cellOf(key)]; slot > 0 && slots[slot-1] != nil {
		return slots[slot-1]
	}
	if l.absent != nil {
		l.absent(key)
	}
	return nil
}

// cellOf returns the cell that holds a key, or the empty one that would. It
// hashes only the key's length and its end, which is where keys differ.
func (l *Layout) cellOf(key string) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := uint64(len(key))
	if len(key) >= 8 {
		hash += binary.LittleEndian.Uint64([]byte(key[len(key)-8:]))
	}
	high, low := bits.Mul64(hash, goldenRatio)
	for cell := int((high ^ low) >> 33); ; cell++ {
		cell &= len(l.cells) - 1
		if slot := l.cells[cell]; slot == 0 || l.keys[slot-1] == key {
			return cell
		}
	}
}
