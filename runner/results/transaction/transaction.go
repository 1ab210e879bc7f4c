// Package transaction replaces several files of a folder as one. They are written
// to a staging folder, and a journal then commits them. If the process dies among
// the renames that follow, whoever opens the folder next finishes them.
package transaction

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
)

// PrivateFolder holds all of a folder's files that are not for readers.
const PrivateFolder = ".store"

const (
	stagingFolder = PrivateFolder + "/next"
	retiredFolder = PrivateFolder + "/old"
	journalFile   = PrivateFolder + "/journal.json"
)

// Transaction is a replacement that is being prepared.
type Transaction struct {
	// Staging is the folder to write the new files to.
	Staging string
	dir     string
}

// Begin starts a transaction with an empty staging folder. It needs the folder's Lock.
func Begin(dir string) (*Transaction, error) {
	if err := Recover(dir); err != nil {
		return nil, err
	}
	if err := removeWorkFolders(dir); err != nil {
		return nil, err
	}
	t := &Transaction{dir: dir, Staging: filepath.Join(dir, stagingFolder)}
	return t, errors.Join(os.Mkdir(t.Staging, 0o777), os.Mkdir(filepath.Join(dir, retiredFolder), 0o777))
}

// Staged lists the files in the staging folder.
func (t *Transaction) Staged() (files []string, err error) {
	err = fs.WalkDir(os.DirFS(t.Staging), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files, err
}

// Commit puts the staged files in the place of the old ones. The anchor is the one
// staged file that a reader never finds missing.
func (t *Transaction) Commit(anchor string, old []string) error {
	// What would stop the renames halfway must be found before they are committed.
	entries, err := os.ReadDir(t.Staging)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(t.dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() != entry.IsDir() {
			return param.ErrorAt(path, 0, "it is in the way of the results; move it and try again")
		}
	}
	j := journal{Anchor: anchor, Old: old}
	if err := disk.WriteJSON(filepath.Join(t.dir, journalFile), j); err != nil {
		return err
	}
	return apply(t.dir, j)
}

// Discard removes what was staged, unless it is committed and not yet in place.
func (t *Transaction) Discard() {
	if !disk.Exists(filepath.Join(t.dir, journalFile)) {
		_ = removeWorkFolders(t.dir) // the next transaction tries again
	}
}

func removeWorkFolders(dir string) error {
	err := os.RemoveAll(filepath.Join(dir, stagingFolder))
	return errors.Join(err, os.RemoveAll(filepath.Join(dir, retiredFolder)))
}

func apply(dir string, j journal) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	renames, err := j.renames(root)
	if err != nil {
		return err
	}
	// Freeing a large file is slow, so a second name puts that off until the end.
	_ = root.Link(j.Anchor, retiredFolder+"/"+j.Anchor)
	for _, r := range renames {
		if err := os.Rename(filepath.Join(dir, r.from), filepath.Join(dir, r.to)); err != nil {
			return fmt.Errorf("%s: %w; close any program that has the file open, and try again", dir, err)
		}
	}
	if err := root.Remove(journalFile); err != nil {
		return err
	}
	return removeWorkFolders(dir)
}

// Recover completes a transaction whose process died. It needs the folder's Lock.
func Recover(dir string) error {
	var j journal
	if err := disk.ReadJSON(filepath.Join(dir, journalFile), &j); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || !disk.Exists(filepath.Join(dir, stagingFolder)) {
		// The manifest's checksums show which tables this leaves to be made again.
		return os.Remove(filepath.Join(dir, journalFile))
	}
	if err := os.MkdirAll(filepath.Join(dir, retiredFolder), 0o777); err != nil { // a copy may lack empty folders
		return err
	}
	return apply(dir, j)
}

// Await waits for a transaction that is under way, or completes it.
func Await(dir string) (err error) {
	for range 100 {
		if !disk.Exists(filepath.Join(dir, journalFile)) {
			return nil
		}
		var unlock func()
		if unlock, err = Lock(dir, false); err == nil {
			defer unlock()
			return Recover(dir)
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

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
