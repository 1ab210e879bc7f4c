package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	stagingFolder = storeFolder + "/next"
	journalFile   = storeFolder + "/journal.json"
)

// change replaces several files of a result folder as one. They are written to
// a staging folder, and a journal then lists the renames. If the process dies
// among those, whoever opens the folder next finishes them. It needs the lock.
type change struct{ dir, staging string }

type journal struct {
	Move   []string `json:"move"`
	Remove []string `json:"remove"`
}

func beginChange(dir string) (*change, error) {
	if err := finishChange(dir); err != nil {
		return nil, err
	}
	c := &change{dir: dir, staging: filepath.Join(dir, stagingFolder)}
	if err := os.RemoveAll(c.staging); err != nil {
		return nil, err
	}
	return c, os.Mkdir(c.staging, 0o777)
}

// staged lists the files in the staging folder.
func (c *change) staged() (files []string, err error) {
	err = fs.WalkDir(os.DirFS(c.staging), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files, err
}

// commit puts the staged files in place, and removes those of old that they do
// not replace.
func (c *change) commit(old []string) error {
	staged, err := c.staged()
	if err != nil {
		return err
	}
	slices.Sort(staged)
	j := journal{Move: staged}
	for _, path := range old {
		if _, replaced := slices.BinarySearch(staged, path); !replaced {
			j.Remove = append(j.Remove, path)
		}
	}
	// Making the folders first leaves nothing after the journal that needs disk space.
	for _, path := range staged {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(c.dir, path)), 0o777); err != nil {
			return err
		}
	}
	if err := writeJSON(filepath.Join(c.dir, journalFile), j); err != nil {
		return err
	}
	return j.apply(c.dir)
}

// discard removes what was staged, unless it is committed and not yet in place.
func (c *change) discard() {
	if !exists(filepath.Join(c.dir, journalFile)) {
		_ = os.RemoveAll(c.staging) // the next change tries again
	}
}

func (j journal) apply(dir string) error {
	for _, path := range j.Remove {
		if err := removeFile(dir, path); err != nil {
			return err
		}
	}
	for _, path := range j.Move {
		staged := filepath.Join(dir, stagingFolder, path)
		if !filepath.IsLocal(path) || !exists(staged) {
			continue
		}
		if err := os.Rename(staged, filepath.Join(dir, path)); err != nil {
			return fmt.Errorf("%w; close any program that has the file open, and try again", err)
		}
	}
	for _, path := range j.Remove {
		removeEmptyParents(dir, path)
	}
	return os.Remove(filepath.Join(dir, journalFile))
}

// removeFile removes a file under dir, if it is there.
func removeFile(dir, path string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(filepath.FromSlash(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func removeEmptyParents(dir, path string) {
	for parent := filepath.Dir(path); parent != "." && os.Remove(filepath.Join(dir, parent)) == nil; {
		parent = filepath.Dir(parent)
	}
}

// finishChange completes a change whose process died. It needs the lock.
func finishChange(dir string) error {
	var j journal
	if err := readJSON(filepath.Join(dir, journalFile), &j); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		// The manifest's checksums show which tables this leaves to be made again.
		return os.Remove(filepath.Join(dir, journalFile))
	}
	return j.apply(dir)
}

// settle waits for a change that is under way, or completes it.
func settle(dir string) (err error) {
	for range 100 {
		if !exists(filepath.Join(dir, journalFile)) {
			return nil
		}
		var unlock func()
		if unlock, err = lockFolder(dir, false); err == nil {
			defer unlock()
			return finishChange(dir)
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}
