package results

import (
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
)

const reservationFile = privateFolder + "/reserved.txt"

// Reserve keeps all but shards and merges out of a folder until Release, even
// after this process has ended. Others are refused with the reason.
func Reserve(dir, reason string) error {
	return disk.WriteFile(filepath.Join(dir, reservationFile), []byte(reason))
}

// CheckReservation returns the reason for a folder's reservation, if it has one.
func CheckReservation(dir string) error {
	if reason, err := os.ReadFile(filepath.Join(dir, reservationFile)); err == nil {
		return param.ErrorAt(dir, 0, "%s", reason)
	}
	return nil
}

// Release ends a reservation, if there is one.
func Release(dir string) error { return os.RemoveAll(filepath.Join(dir, reservationFile)) }
