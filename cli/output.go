package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/runner/results"
)

// writeOutput replaces a file only once write has succeeded, and never one of a
// result folder or baseline. A pipe, device or link cannot be replaced, and is written to.
func writeOutput(path string, write func(io.Writer) error) error {
	if err := refuseManaged(path); err != nil {
		return err
	}
	fill := func(name string) error {
		file, err := os.Create(name)
		if err != nil {
			return param.ErrorAt(path, 0, "cannot be written: %v", errors.Unwrap(err))
		}
		return errors.Join(write(file), file.Close())
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fill(path)
	}
	return disk.Replace(path, fill)
}

// refuseManaged refuses a path that a result folder or baseline keeps for its own files.
func refuseManaged(path string) error {
	if target := physicalPath(path); results.BelongsToFolder(target) || diff.BelongsToBaseline(target) {
		return param.ErrorAt(path, 0, "it belongs to a result folder or baseline; choose another name")
	}
	return nil
}

// physicalPath returns an absolute path, with the symbolic links in its existing part followed.
func physicalPath(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		path = followed
	}
	path, _ = filepath.Abs(path) // it fails only without a working folder, and then so does writing
	if followed, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return followed
	}
	return filepath.Join(physicalPath(filepath.Dir(path)), filepath.Base(path))
}

// isStream reports whether a path names a pipe or device, or standard output.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	stdout, err := os.Stdout.Stat()
	return !info.Mode().IsRegular() && !info.IsDir() || err == nil && os.SameFile(info, stdout)
}
