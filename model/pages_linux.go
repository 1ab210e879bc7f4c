package model

import (
	"os"
	"syscall"
	"unsafe"
)

// adviseHugePages asks for a large column to be mapped in huge pages. Faulting
// in small ones takes a tenth of a large run.
func adviseHugePages[T any](column []T) {
	const worthwhile = 4 << 20
	size := cap(column) * int(unsafe.Sizeof(*new(T)))
	if size < worthwhile {
		return
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), size)
	toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(memory[toPage:], syscall.MADV_HUGEPAGE) // only a hint
}
