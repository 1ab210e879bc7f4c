package transaction

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// failFlock makes flock give an error to the test's goroutine, as a file system would.
func failFlock(t *testing.T, errno unix.Errno) {
	runtime.LockOSThread() // never unlocked, so the thread and its filter end with the test
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the system call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_FLOCK, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Skipf("needs seccomp: %v", err)
	}
	_, _, failure := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if failure != 0 {
		t.Skipf("needs seccomp: %v", failure)
	}
}

func TestFileSystemWithoutLocksKeepsWritersApartToo(t *testing.T) {
	for _, errno := range []unix.Errno{unix.ENOSYS, unix.EOPNOTSUPP, unix.ENOLCK, 524} {
		t.Run(errno.Error(), func(t *testing.T) {
			dir := t.TempDir()
			failFlock(t, errno)
			for _, firstShares := range []bool{false, true} {
				unlockFirst, err := Lock(dir, firstShares)
				if err != nil {
					t.Fatal(err)
				}
				for _, shares := range []bool{false, true} {
					unlock, err := Lock(dir, shares)
					if err == nil {
						unlock()
					}
					if both := firstShares && shares; both && err != nil || !both && !errors.Is(err, disk.ErrLocked) {
						t.Errorf("shared %v after shared %v: got %v", shares, firstShares, err)
					}
				}
				unlockFirst()
			}
			unlock, err := disk.Lock(filepath.Join(dir, LockFile))
			if err != nil {
				t.Fatal(err)
			}
			unlock()
		})
	}
}

func TestOtherLockErrorNamesTheFile(t *testing.T) {
	dir := t.TempDir()
	failFlock(t, unix.EIO)
	if _, err := Lock(dir, false); !errors.Is(err, unix.EIO) || !strings.Contains(err.Error(), dir) {
		t.Errorf("got %v", err)
	}
}

func TestLockedFolderIsRecognised(t *testing.T) {
	dir := t.TempDir()
	unlock, err := Lock(dir, true)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	if _, err := Lock(dir, false); !errors.Is(err, disk.ErrLocked) {
		t.Errorf("got %v", err)
	}
}
