package results

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/gridsweep/gridsweep/model/param"
)

// storeFolder holds all that is not for readers: finished runs, the lock, and
// files on their way into the result folder.
const storeFolder = ".store"

const lockFile = storeFolder + "/lock"

// lockFolder takes the lock that lets a process change a result folder. Shards
// share it. The system releases it when a process ends, however it ends.
func lockFolder(dir string, shared bool) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Join(dir, storeFolder), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	switch locked, err := try(); {
	case errors.Is(err, errors.ErrUnsupported): // as on Lustre mounted without flock
	case err != nil:
		return nil, err
	case !locked:
		return nil, param.ErrorAt(dir, 0, "in use by another %s process; wait for it to end, or choose another folder with --name", program)
	}
	return func() { _ = lock.Close() }, nil
}
