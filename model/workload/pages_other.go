//go:build !linux

package workload

func adviseHugePages[T any]([]T) {}
