// Package buffer reuses the memory of slices from one run to the next.
package buffer

// Zeroed returns n zero values, in the memory of old if that is large enough.
func Zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	old = old[:n]
	clear(old)
	return old
}
