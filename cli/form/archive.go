package form

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"time"
)

const archiveName = "setup.zip"

// withArchive returns some files, and one more that holds them all.
func withArchive(files map[string][]byte) (map[string][]byte, error) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	files = maps.Clone(files)
	files[archiveName] = zipped.Bytes()
	return files, err
}
