package execute

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getThreadTimes = sync.OnceValue(func() *windows.LazyProc {
	return windows.NewLazySystemDLL("kernel32.dll").NewProc("GetThreadTimes")
})

// threadTime returns the CPU time that the calling thread has used. Windows
// counts it in steps of about 16 ms.
func threadTime() time.Duration {
	var created, exited, kernel, user int64                           // in units of 100 ns
	_, _, _ = getThreadTimes().Call(uintptr(windows.CurrentThread()), // it cannot fail for this thread
		uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&exited)),
		uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))
	return time.Duration(kernel+user) * 100
}
