package buffer

import "syscall"

// useHugePages takes memory that starts a page, as the Go runtime's large objects do.
func useHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice, which a kernel may refuse
}
