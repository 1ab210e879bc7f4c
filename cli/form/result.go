package form

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
)

const archiveName = "setup.zip"

// A result is a finished run's report, tables and set-up, held in memory.
type result struct {
	id    string
	files map[string][]byte
}

// newResult starts a result with the files of a set-up, and their archive, which it also returns opened.
func newResult(setup map[string][]byte) (*result, fs.FS, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(setup)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o644)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(setup[name])
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, nil, err
	}
	r := &result{id: rand.Text(), files: maps.Clone(setup)}
	r.files[archiveName] = archive.Bytes()
	opened, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	return r, opened, err
}

// addFolder adds the public files of a result folder.
func (r *result) addFolder(folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".") {
			r.files[path], err = fs.ReadFile(folder, path)
		}
		return err
	})
}

// recent holds the last few results.
type recent struct {
	mu      sync.Mutex
	results []*result
}

func (r *recent) keep(latest *result) {
	const kept = 8
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results = append(slices.Delete(r.results, 0, max(0, len(r.results)-kept+1)), latest)
}

// find returns nil for a result that is unknown or no longer kept.
func (r *recent) find(id string) *result {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.results, func(kept *result) bool { return kept.id == id }); i >= 0 {
		return r.results[i]
	}
	return nil
}
