//go:build !linux

package buffer

func useHugePages([]byte) {}
