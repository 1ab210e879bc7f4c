package transaction

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// journal records a committed transaction. Its renames are so ordered that, wherever
// they stop, no old file lies beside a new one: the old files leave, the anchor is
// replaced in one step, and the other new files come.
type journal struct {
	Anchor string   `json:"anchor"`
	Old    []string `json:"old"`
}

type rename struct{ from, to string }

// renames lists those that are left to do. A folder moves whole unless it holds
// someone else's files, so that no reader sees only some of the job rows.
func (j journal) renames(root *os.Root) (renames []rename, err error) {
	leaving := map[string]bool{}
	if _, err := root.Lstat(path.Join(stagingFolder, j.Anchor)); err == nil {
		for _, old := range j.remainingOld(root) {
			if !leaving[old] {
				leaving[old] = true
				renames = append(renames, rename{old, path.Join(retiredFolder, disk.UniqueName())})
			}
		}
		renames = append(renames, rename{path.Join(stagingFolder, j.Anchor), j.Anchor})
	}
	err = fs.WalkDir(root.FS(), stagingFolder, func(from string, entry fs.DirEntry, err error) error {
		to := strings.TrimPrefix(from, stagingFolder+"/")
		if err != nil || from == stagingFolder || to == j.Anchor {
			return err
		}
		if !entry.IsDir() {
			renames = append(renames, rename{from, to})
		} else if _, absent := root.Lstat(to); absent != nil || leaving[to] {
			renames = append(renames, rename{from, to})
			return fs.SkipDir
		}
		return nil
	})
	return renames, err
}

// remainingOld lists the old files that are still there, or their folders.
func (j journal) remainingOld(root *os.Root) (paths []string) {
	old := map[string]bool{}
	for _, file := range j.Old {
		old[file] = true
	}
	whole := map[string]bool{}
	for _, file := range j.Old {
		folder, _, nested := strings.Cut(file, "/")
		if _, known := whole[folder]; nested && !known {
			whole[folder] = folder != PrivateFolder && holdsOnly(root, folder, old)
		}
		if whole[folder] {
			paths = append(paths, folder)
		} else if info, err := root.Lstat(file); err == nil && !info.IsDir() && file != j.Anchor {
			paths = append(paths, file)
		}
	}
	return paths
}

func holdsOnly(root *os.Root, folder string, files map[string]bool) bool {
	return fs.WalkDir(root.FS(), folder, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !files[file] {
			return fs.ErrExist
		}
		return err
	}) == nil
}
