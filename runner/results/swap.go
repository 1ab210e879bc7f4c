package results

import (
	"io/fs"
	"os"
	"path"
	"strings"
)

// swap orders the renames of a change so that, wherever they stop, no old file
// lies beside a new one: the old files leave, the anchor is replaced in one
// step, and the other new files come.
type swap struct {
	// Anchor is staged, and is the one file that a reader never finds missing.
	Anchor string   `json:"anchor"`
	Old    []string `json:"old"`
}

type rename struct{ from, to string }

// renames lists those that are left to do. A folder moves whole unless it holds
// someone else's files, so that no reader sees only some of the job rows.
func (s swap) renames(root *os.Root) (renames []rename, err error) {
	leaving := map[string]bool{}
	if _, err := root.Lstat(path.Join(stagingFolder, s.Anchor)); err == nil {
		for _, old := range s.departures(root) {
			if !leaving[old] {
				leaving[old] = true
				renames = append(renames, rename{old, path.Join(retiredFolder, uniqueName())})
			}
		}
		renames = append(renames, rename{path.Join(stagingFolder, s.Anchor), s.Anchor})
	}
	err = fs.WalkDir(root.FS(), stagingFolder, func(from string, entry fs.DirEntry, err error) error {
		to := strings.TrimPrefix(from, stagingFolder+"/")
		if err != nil || from == stagingFolder || to == s.Anchor {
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

// departures lists the old files that are still there, or their folders.
func (s swap) departures(root *os.Root) (paths []string) {
	old := map[string]bool{}
	for _, file := range s.Old {
		old[file] = true
	}
	whole := map[string]bool{}
	for _, file := range s.Old {
		folder, _, nested := strings.Cut(file, "/")
		if _, known := whole[folder]; nested && !known {
			whole[folder] = folder != storeFolder && holdsOnly(root, folder, old)
		}
		if whole[folder] {
			paths = append(paths, folder)
		} else if info, err := root.Lstat(file); err == nil && !info.IsDir() && file != s.Anchor {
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
