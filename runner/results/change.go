package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gridsweep/gridsweep/model/param"
)

const (
	stagingFolder = storeFolder + "/next"
	retiredFolder = storeFolder + "/old"
	journalFile   = storeFolder + "/journal.json"
)

// change replaces several files of a result folder as one. They are written to
// a staging folder, and a journal then commits them. If the process dies among
// the renames, whoever opens the folder next finishes them. It needs the lock.
type change struct{ dir, staging string }

func beginChange(dir string) (*change, error) {
	if err := finishChange(dir); err != nil {
		return nil, err
	}
	if err := clearUp(dir); err != nil {
		return nil, err
	}
	c := &change{dir: dir, staging: filepath.Join(dir, stagingFolder)}
	return c, errors.Join(os.Mkdir(c.staging, 0o777), os.Mkdir(filepath.Join(dir, retiredFolder), 0o777))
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

// commit puts the staged files in the place of the old ones.
func (c *change) commit(s swap) error {
	// What would stop the renames halfway must be found before they are committed.
	entries, err := os.ReadDir(c.staging)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(c.dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() != entry.IsDir() {
			return param.ErrorAt(path, 0, "it is in the way of the results; move it and try again")
		}
	}
	if err := writeJSON(filepath.Join(c.dir, journalFile), s); err != nil {
		return err
	}
	return apply(c.dir, s)
}

// discard removes what was staged, unless it is committed and not yet in place.
func (c *change) discard() {
	if !exists(filepath.Join(c.dir, journalFile)) {
		_ = clearUp(c.dir) // the next change tries again
	}
}

func clearUp(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, stagingFolder)), os.RemoveAll(filepath.Join(dir, retiredFolder)))
}

func apply(dir string, s swap) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	renames, err := s.renames(root)
	if err != nil {
		return err
	}
	// Freeing a large file is slow, so a second name puts that off until the end.
	_ = root.Link(s.Anchor, retiredFolder+"/"+s.Anchor)
	for _, r := range renames {
		if err := os.Rename(filepath.Join(dir, r.from), filepath.Join(dir, r.to)); err != nil {
			return fmt.Errorf("%s: %w; close any program that has the file open, and try again", dir, err)
		}
	}
	if err := root.Remove(journalFile); err != nil {
		return err
	}
	return clearUp(dir)
}

// finishChange completes a change whose process died. It needs the lock.
func finishChange(dir string) error {
	var s swap
	if err := readJSON(filepath.Join(dir, journalFile), &s); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || !exists(filepath.Join(dir, stagingFolder)) {
		// The manifest's checksums show which tables this leaves to be made again.
		return os.Remove(filepath.Join(dir, journalFile))
	}
	if err := os.MkdirAll(filepath.Join(dir, retiredFolder), 0o777); err != nil { // a copy may lack empty folders
		return err
	}
	return apply(dir, s)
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
