package results

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Private returns a path within a result folder that readers do not look at.
func Private(dir, name string) string { return filepath.Join(dir, privateFolder, name) }

// BelongsToFolder reports whether a path is one that a result folder keeps for
// its own files. The path must be absolute, and have no symbolic link.
func BelongsToFolder(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		m, err := ReadManifest(dir)
		if err != nil && !disk.Exists(filepath.Join(dir, ownerFile)) {
			continue
		}
		name := RelativeTo(dir, path)
		own := append(publishedFiles(dir, m), PageFile)
		if strings.HasPrefix(name, privateFolder+"/") || slices.Contains(own, name) {
			return true
		}
	}
	return false
}

// IsSource reports whether the folder's sweep depends on a file. The folder or
// the file may have moved, so an input is also known by its contents.
func (f *Folder) IsSource(path string) bool {
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return false
	}
	dir, _ := filepath.Abs(f.Dir) // if this fails, so did Stat
	for _, source := range append([]string{f.Manifest.Origin.File}, f.Manifest.Sources...) {
		if !filepath.IsAbs(source) {
			source = filepath.Join(dir, source)
		}
		if other, err := os.Stat(source); err == nil && os.SameFile(file, other) {
			return true
		}
	}
	return slices.ContainsFunc(f.Manifest.Sweep.Inputs, func(input *param.File) bool {
		return input.Size == file.Size() && sweep.HasContents(path, input)
	})
}

// RelativeTo returns a path as seen from a folder, or unchanged if there is no such path.
func RelativeTo(dir, path string) string {
	dir, absoluteErr := filepath.Abs(dir)
	relative, err := filepath.Rel(dir, path)
	if absoluteErr != nil || err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}
