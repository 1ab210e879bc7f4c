package results

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func listing(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if path == storeFolder {
			return fs.SkipDir
		}
		if text, err := os.ReadFile(filepath.Join(dir, path)); err == nil && path != ManifestFile && path != ChecksFile {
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
			err = errors.Join(err, WriteFile(filepath.Join(dir, path), []byte(text)))
		}
		return err
	}
}

func emptyFolder(t *testing.T) *Folder {
	dir := t.TempDir()
	written := writeJSON(filepath.Join(dir, ManifestFile), Manifest{Program: program, Format: format})
	f, err := Open(dir)
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestReportReplacesOnlyItsOwnFiles(t *testing.T) {
	f := emptyFolder(t)
	err := errors.Join(
		f.WriteReport(nil, writeAll("1", "index.html", "charts/a.svg", "tables/a.csv")),
		writeAll("mine", "charts/mine.svg")(f.Dir),
		f.WriteReport(nil, writeAll("2", "index.html", "charts/b.svg")),
		f.WriteReport(nil, nil))
	failed := f.WriteReport(nil, func(dir string) error { return errors.Join(writeAll("3", "index.html")(dir), fs.ErrInvalid) })
	if got := listing(t, f.Dir); err != nil || failed == nil || !slices.Equal(got, []string{"charts/b.svg=2", "charts/mine.svg=mine", "index.html=2"}) {
		t.Errorf("%v, %v, %v", got, err, failed)
	}
}

// stoppedChange stages new tables over old ones, and does so many of the renames.
func stoppedChange(t *testing.T, done int, mine ...string) (f *Folder, finished bool) {
	f = emptyFolder(t)
	s := swap{Anchor: "runs", Old: []string{"details", "gone", "jobs/1", "jobs/2", "runs"}}
	err := errors.Join(
		writeAll("old", s.Old...)(f.Dir), writeAll("mine", mine...)(f.Dir),
		writeAll("new", "details", "jobs/2", "jobs/3", "runs")(filepath.Join(f.Dir, stagingFolder)),
		os.Mkdir(filepath.Join(f.Dir, retiredFolder), 0o777), writeJSON(filepath.Join(f.Dir, journalFile), s))
	root, opening := os.OpenRoot(f.Dir)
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
	return f, done == len(renames)
}

func TestChangeThatDiesAtAnyRenameMixesNothingAndIsCompleted(t *testing.T) {
	for _, mine := range [][]string{nil, {"jobs/notes"}} {
		want := []string{"details=new", "jobs/2=new", "jobs/3=new", "jobs/notes=mine", "runs=new"}
		if mine == nil {
			want = slices.Delete(want, 3, 4)
		}
		for done, finished := 0, false; !finished; done++ {
			var f *Folder
			f, finished = stoppedChange(t, done, mine...)
			seen := strings.Join(listing(t, f.Dir), " ")
			mixed := strings.Contains(seen, "=old") && strings.Contains(seen, "=new")
			if mixed || !strings.Contains(seen, "runs=") || mine == nil && strings.Count(seen, "jobs/") == 1 {
				t.Errorf("after %d renames a reader sees %s", done, seen)
			}
			if _, err := Open(f.Dir); err != nil || !slices.Equal(listing(t, f.Dir), want) {
				t.Errorf("after %d renames it is completed as %v, %v", done, listing(t, f.Dir), err)
			}
		}
	}
}

func TestReportRemovesNothingOutsideItsFolder(t *testing.T) {
	f, outside := emptyFolder(t), t.TempDir()
	path, err := filepath.Rel(f.Dir, filepath.Join(outside, "thesis"))
	err = errors.Join(err, writeAll("mine", "thesis")(outside), writeJSON(filepath.Join(f.Dir, reportList), []string{path}), f.WriteReport(nil, writeAll("")))
	if got := listing(t, outside); err != nil || len(got) != 1 {
		t.Errorf("%v, %v", got, err)
	}
}

func TestFileInTheWayChangesNothing(t *testing.T) {
	f := emptyFolder(t)
	err := errors.Join(f.WriteReport(nil, writeAll("1", "index.html")), writeAll("mine", "charts")(f.Dir))
	refused := f.WriteReport(nil, writeAll("2", "index.html", "charts/a.svg"))
	_, opening := Open(f.Dir)
	if got := listing(t, f.Dir); errors.Join(err, opening) != nil || refused == nil || !slices.Equal(got, []string{"charts=mine", "index.html=1"}) {
		t.Errorf("%v, %v, %v, %v", got, err, refused, opening)
	}
}

func TestFolderOfTheReportMayBeALink(t *testing.T) {
	f, paper := emptyFolder(t), t.TempDir()
	if err := os.Symlink(paper, filepath.Join(f.Dir, "charts")); err != nil {
		t.Skip(err)
	}
	err := errors.Join(f.WriteReport(nil, writeAll("1", "charts/a.svg")), f.WriteReport(nil, writeAll("2", "charts/a.svg")))
	if got := listing(t, paper); err != nil || !slices.Equal(got, []string{"a.svg=2"}) {
		t.Errorf("%v, %v", got, err)
	}
}
