package transaction

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/testenv"
)

func listing(t *testing.T, dir string) []string {
	t.Helper()
	return testenv.Listing(t, dir, PrivateFolder)
}

// stopAfter stages new tables over old ones, and does so many of the renames.
func stopAfter(t *testing.T, done int, mine ...string) (dir string, finished bool) {
	dir = t.TempDir()
	s := journal{Anchor: "runs", Old: []string{"details", "gone", "jobs/1", "jobs/2", "runs"}}
	err := errors.Join(
		testenv.WriteAll("old", s.Old...)(dir), testenv.WriteAll("mine", mine...)(dir),
		testenv.WriteAll("new", "details", "jobs/2", "jobs/3", "runs")(filepath.Join(dir, stagingFolder)),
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
