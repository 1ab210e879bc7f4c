package results

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/testenv"
)

func listing(t *testing.T, dir string) []string {
	t.Helper()
	return testenv.Listing(t, dir, privateFolder, ManifestFile, ChecksFile)
}

func emptyFolder(t *testing.T) *Folder {
	dir := t.TempDir()
	written := disk.WriteJSON(filepath.Join(dir, ManifestFile), Manifest{Program: program, Format: format})
	f, err := Open(dir)
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestReportReplacesOnlyItsOwnFiles(t *testing.T) {
	f := emptyFolder(t)
	err := errors.Join(
		f.WriteReport(nil, testenv.WriteAll("1", "index.html", "charts/a.svg", "tables/a.csv")),
		testenv.WriteAll("mine", "charts/mine.svg")(f.Dir),
		f.WriteReport(nil, testenv.WriteAll("2", "index.html", "charts/b.svg")),
		f.WriteReport(nil, nil))
	failed := f.WriteReport(nil, func(dir string) error {
		return errors.Join(testenv.WriteAll("3", "index.html")(dir), fs.ErrInvalid)
	})
	want := []string{"charts/b.svg=2", "charts/mine.svg=mine", "index.html=2"}
	if got := listing(t, f.Dir); err != nil || failed == nil || !slices.Equal(got, want) {
		t.Errorf("%v, %v, %v", got, err, failed)
	}
}

func TestReportRemovesNothingOutsideItsFolder(t *testing.T) {
	f, outside := emptyFolder(t), t.TempDir()
	path, err := filepath.Rel(f.Dir, filepath.Join(outside, "thesis"))
	err = errors.Join(err, testenv.WriteAll("mine", "thesis")(outside),
		disk.WriteJSON(filepath.Join(f.Dir, reportList), []string{path}), f.WriteReport(nil, testenv.WriteAll("")))
	if got := listing(t, outside); err != nil || len(got) != 1 {
		t.Errorf("%v, %v", got, err)
	}
}

func TestFileInTheWayChangesNothing(t *testing.T) {
	f := emptyFolder(t)
	err := errors.Join(
		f.WriteReport(nil, testenv.WriteAll("1", "index.html")),
		testenv.WriteAll("mine", "charts")(f.Dir))
	refused := f.WriteReport(nil, testenv.WriteAll("2", "index.html", "charts/a.svg"))
	_, opening := Open(f.Dir)
	want := []string{"charts=mine", "index.html=1"}
	if got := listing(t, f.Dir); errors.Join(err, opening) != nil || refused == nil || !slices.Equal(got, want) {
		t.Errorf("%v, %v, %v, %v", got, err, refused, opening)
	}
}

func TestFolderOfTheReportMayBeALink(t *testing.T) {
	f, paper := emptyFolder(t), t.TempDir()
	if err := os.Symlink(paper, filepath.Join(f.Dir, "charts")); err != nil {
		t.Skip(err)
	}
	err := errors.Join(
		f.WriteReport(nil, testenv.WriteAll("1", "charts/a.svg")),
		f.WriteReport(nil, testenv.WriteAll("2", "charts/a.svg")))
	if got := listing(t, paper); err != nil || !slices.Equal(got, []string{"a.svg=2"}) {
		t.Errorf("%v, %v", got, err)
	}
}
