package page

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
)

// Name is the file that holds a page, and Downloads the folder beside it that
// holds everything else.
const (
	Name      = "index.html"
	Downloads = "figures"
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
		if err := f.write(folder); err != nil {
			return "", err
		}
		delete(stale, f.Path)
	}
	for path := range stale {
		_ = os.Remove(filepath.Join(folder, path)) // it may be gone already
	}
	return filepath.Join(folder, Name), nil
}

// offered returns the paths of the downloads that a folder's page links to.
func offered(folder string) map[string]bool {
	paths := map[string]bool{}
	if html, err := os.ReadFile(filepath.Join(folder, Name)); err == nil && isOurs(html) {
		links := regexp.MustCompile(`href="(` + Downloads + `/[a-z0-9-]+\.[a-z]+)" download`)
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
	name := Name
	if old, err := os.ReadFile(filepath.Join(folder, name)); err == nil && !isOurs(old) {
		name = otherFrontName
	}
	return filepath.Join(folder, name), File{name, html}.write(folder)
}

// write replaces the file in one step, so that no reader sees half of it.
func (f File) write(folder string) error {
	path := filepath.Join(folder, filepath.FromSlash(f.Path))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Commands that finish together all write the front page.
	draft := path + "." + rand.Text()
	err := os.WriteFile(draft, f.Data, 0o666)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}
