package model

// Reserve returns an empty column with room for n values.
func Reserve[T any](n int) []T {
	column := make([]T, 0, n)
	adviseHugePages(column)
	return column
}

// Zeroed returns n zero values, in the memory of old if that is large enough.
func Zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return Reserve[T](n)[:n]
	}
	old = old[:n]
	clear(old)
	return old
}
