// Package buffer provides the memory of large slices, and reuses it from one run to the next.
package buffer

import "unsafe"

// Zeroed returns n zero values, in the memory of old if that is large enough.
func Zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return Make[T](n, n)
	}
	old = old[:n]
	clear(old)
	return old
}

// Make is make for a slice that will be filled from its start. A large one asks for huge pages:
// faulting in small ones takes a sixth of the time of a simple run of a million jobs.
func Make[T any](length, capacity int) []T {
	values := make([]T, length, capacity)
	first := unsafe.SliceData(values)
	if bytes := capacity * int(unsafe.Sizeof(*first)); bytes >= hugePage {
		useHugePages(unsafe.Slice((*byte)(unsafe.Pointer(first)), bytes))
	}
	return values
}

const hugePage = 2 << 20

// Entry returns a list's entry at an index, after lengthening the list with zero values if it is too short.
func Entry[T any](list *[]T, at int) *T {
	if missing := at + 1 - len(*list); missing > 0 {
		*list = append(*list, make([]T, missing)...)
	}
	return &(*list)[at]
}
