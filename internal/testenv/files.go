package testenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// Listing returns the files under a folder as path=text, but for the files and folders to skip.
func Listing(t testing.TB, dir string, skip ...string) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && slices.Contains(skip, path) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(skip, path):
			return err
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

// WriteAll returns a function that writes one text to some paths under a folder.
func WriteAll(text string, paths ...string) func(dir string) error {
	return func(dir string) (err error) {
		for _, path := range paths {
			err = errors.Join(err, disk.WriteFile(filepath.Join(dir, path), []byte(text)))
		}
		return err
	}
}

// ExpectColumnInManual fails the test unless docs/inputs.md has the row for a column of input.
func ExpectColumnInManual(t testing.TB, name, help, unit string, aliases []string) {
	t.Helper()
	manual, err := os.ReadFile(filepath.Join(Root(t), "docs", "inputs.md"))
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.ReplaceAll("`"+strings.Join(aliases, "`, `")+"`", "``", "")
	row := fmt.Sprintf("| `%s` | %s | %s | %s |", name, help, unit, listed)
	row = strings.Join(strings.Fields(row), " ")
	if !strings.Contains(string(manual), row) {
		t.Errorf("docs/inputs.md lacks the row %s", row)
	}
}
