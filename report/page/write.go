package page

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// Name is the file that holds a page. Beside it, the folder Downloads holds its
// figures and tables, and Scripts holds ECharts if the build has a copy.
const (
	Name      = "index.html"
	Downloads = "figures"
	Scripts   = "scripts"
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
	stale := offered(folder)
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

// offered returns the paths of the downloads and scripts that a folder's page links to.
func offered(folder string) map[string]bool {
	paths := map[string]bool{}
	if html, err := os.ReadFile(filepath.Join(folder, Name)); err == nil && isOurs(html) {
		const file = `(?:` + Downloads + `|` + Scripts + `)/[a-z0-9][a-z0-9.-]*`
		links := regexp.MustCompile(`<(?:a href|script async src)="(` + file + `)"`)
		for _, link := range links.FindAllSubmatch(html, -1) {
			paths[string(link[1])] = true
		}
	}
	return paths
}

func isOurs(html []byte) bool {
	return bytes.Contains(html, []byte(`name="generator" content="gridsweep"`))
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
	if old, err := os.ReadFile(path); err == nil && !isOurs(old) {
		path = filepath.Join(folder, otherFrontName)
	}
	return path, disk.WriteFile(path, html)
}

// Remove deletes a folder's page and its downloads. It leaves someone else's page.
func Remove(folder string) error {
	html, _ := os.ReadFile(filepath.Join(folder, Name)) // there may be none
	if !isOurs(html) {
		return nil
	}
	downloads := offered(folder)
	err := os.RemoveAll(filepath.Join(folder, Name))
	for path := range downloads {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder, path)))
	}
	return err
}

// HasFront reports whether WriteFront has written a page into a folder.
func HasFront(folder string) bool {
	for _, name := range []string{Name, otherFrontName} {
		html, _ := os.ReadFile(filepath.Join(folder, name)) // there may be none
		if isOurs(html) && bytes.Contains(html, []byte(`<body class="front">`)) {
			return true
		}
	}
	return false
}
