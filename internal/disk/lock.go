package disk

import (
	"cmp"
	"errors"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// ErrLocked is matched by the error for a file or result folder that another process has locked.
var ErrLocked = errors.New("locked by another process")

// Lock waits for an exclusive lock on a file, which it creates if need be. The system releases a lock when its process
// ends, however it ends. On a file system that has no locks, marker files beside that one take their place.
func Lock(path string) (unlock func(), err error) {
	return takeLock(path, func(lock *flock.Flock) (bool, error) { return true, lock.Lock() }, awaitMarker)
}

// TryLock is Lock that returns ErrLocked instead of waiting.
func TryLock(path string) (unlock func(), err error) {
	return takeLock(path, (*flock.Flock).TryLock, exclusive.mark)
}

// TryLockShared is TryLock for a lock that other callers of it may hold too.
func TryLockShared(path string) (unlock func(), err error) {
	return takeLock(path, (*flock.Flock).TryRLock, shared.mark)
}

func takeLock(
	path string, take func(*flock.Flock) (bool, error), mark func(path string) (unlock func(), err error),
) (unlock func(), err error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(path, flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch locked, err := take(lock); {
	case lacksLocks(err):
		return mark(path)
	case err != nil:
		return nil, &os.PathError{Op: "lock", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
	case !locked:
		return nil, ErrLocked
	}
	return func() { _ = lock.Close() }, nil
}

// lacksLocks recognises the answers of Lustre mounted without flock, NFS without a lock manager, and Cray's DVS.
func lacksLocks(err error) bool {
	const kernelENOTSUPP = syscall.Errno(524)
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) || errors.Is(err, kernelENOTSUPP)
}
