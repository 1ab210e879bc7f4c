package transaction

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
)

// LockFile is where in a folder its lock is.
const LockFile = PrivateFolder + "/lock"

// Lock takes the lock that lets a process change a folder, without waiting.
// Shards share it, and so cannot begin a transaction.
func Lock(dir string, shared bool) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, PrivateFolder), 0o777); err != nil {
		return nil, err
	}
	take := disk.TryLock
	if shared {
		take = disk.TryLockShared
	}
	unlock, err = take(filepath.Join(dir, LockFile))
	if errors.Is(err, disk.ErrLocked) {
		const cause = "in use by another gridsweep process; wait for it to end, or choose another folder with --name"
		return nil, folderInUse{param.ErrorAt(dir, 0, cause)}
	}
	return unlock, err
}

// folderInUse is both a *param.InputError and disk.ErrLocked.
type folderInUse struct{ error }

func (e folderInUse) Unwrap() []error { return []error{e.error, disk.ErrLocked} }
