package page

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Name is the file that holds a page. Beside it, the folder Downloads holds its
// figures and tables, and Scripts holds ECharts if the build has a copy.
const (
	Name      = results.PageFile
	Downloads = results.DownloadsFolder
	Scripts   = results.ScriptsFolder
)

// File is one rendered file. Its Path is relative, with forward slashes.
type File struct {
	Path string
	Data []byte
}

// Write renders a page into a folder, which it creates if need be, and returns
// its path. Downloads that only the folder's earlier page offered are removed.
func Write(folder string, p *Page) (string, error) {
	files, err := Render(p)
	if err != nil {
		return "", err
	}
	stale := map[string]bool{}
	for _, path := range results.PageFiles(folder) {
		stale[path] = true
	}
	for _, f := range files {
		if err := disk.WriteFile(filepath.Join(folder, f.Path), f.Data); err != nil {
			return "", err
		}
		delete(stale, f.Path)
	}
	for path := range stale {
		_ = os.Remove(filepath.Join(folder, path)) // it may be gone already
	}
	return filepath.Join(folder, Name), nil
}

// otherFrontName is for an output folder that has someone else's page.
const otherFrontName = "gridsweep.html"

// WriteFront writes the front page into a folder, and returns its path.
func WriteFront(folder string, f *Front) (string, error) {
	html, err := execute("front", f)
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, Name)
	if old, err := os.ReadFile(path); err == nil && !results.IsOurPage(old) {
		path = filepath.Join(folder, otherFrontName)
	}
	return path, disk.WriteFile(path, html)
}

// Remove deletes a folder's page and its downloads. It leaves someone else's page.
func Remove(folder string) (err error) {
	for _, path := range slices.Backward(results.PageFiles(folder)) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder, path)))
	}
	return err
}

// HasFront reports whether WriteFront has written a page into a folder.
func HasFront(folder string) bool {
	for _, name := range []string{Name, otherFrontName} {
		html, _ := os.ReadFile(filepath.Join(folder, name)) // there may be none
		if results.IsOurPage(html) && bytes.Contains(html, []byte(`<body class="front">`)) {
			return true
		}
	}
	return false
}
