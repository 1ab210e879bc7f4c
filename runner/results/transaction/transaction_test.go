package transaction

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
)

func listing(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if path == PrivateFolder {
			return fs.SkipDir
		}
		if text, err := os.ReadFile(filepath.Join(dir, path)); err == nil {
			files = append(files, path+"="+string(text))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func writeAll(text string, paths ...string) func(dir string) error {
	return func(dir string) (err error) {
		for _, path := range paths {
			err = errors.Join(err, disk.WriteFile(filepath.Join(dir, path), []byte(text)))
		}
		return err
	}
}

// stopAfter stages new tables over old ones, and does so many of the renames.
func stopAfter(t *testing.T, done int, mine ...string) (dir string, finished bool) {
	dir = t.TempDir()
	s := journal{Anchor: "runs", Old: []string{"details", "gone", "jobs/1", "jobs/2", "runs"}}
	err := errors.Join(
		writeAll("old", s.Old...)(dir), writeAll("mine", mine...)(dir),
		writeAll("new", "details", "jobs/2", "jobs/3", "runs")(filepath.Join(dir, stagingFolder)),
		os.Mkdir(filepath.Join(dir, retiredFolder), 0o777),
		disk.WriteJSON(filepath.Join(dir, journalFile), s))
	root, opening := os.OpenRoot(dir)
	if err := errors.Join(err, opening); err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	renames, err := s.renames(root)
	for _, r := range renames[:done] {
		err = errors.Join(err, root.Rename(r.from, r.to))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir, done == len(renames)
}

func TestTransactionThatDiesAtAnyRenameMixesNothingAndIsCompleted(t *testing.T) {
	for _, mine := range [][]string{nil, {"jobs/notes"}} {
		want := []string{"details=new", "jobs/2=new", "jobs/3=new", "jobs/notes=mine", "runs=new"}
		if mine == nil {
			want = slices.Delete(want, 3, 4)
		}
		for done, finished := 0, false; !finished; done++ {
			var dir string
			dir, finished = stopAfter(t, done, mine...)
			seen := strings.Join(listing(t, dir), " ")
			mixed := strings.Contains(seen, "=old") && strings.Contains(seen, "=new")
			if mixed || !strings.Contains(seen, "runs=") || mine == nil && strings.Count(seen, "jobs/") == 1 {
				t.Errorf("after %d renames a reader sees %s", done, seen)
			}
			if err := Await(dir); err != nil || !slices.Equal(listing(t, dir), want) {
				t.Errorf("after %d renames it is completed as %v, %v", done, listing(t, dir), err)
			}
		}
	}
}
