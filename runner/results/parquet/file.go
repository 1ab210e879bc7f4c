package parquet

import (
	"fmt"
	"io"
	"os"

	"github.com/zeebo/xxh3"
)

// File describes a file that was written, as a manifest lists it.
type File struct {
	// Path is relative to the result folder, with forward slashes.
	Path     string `json:"path"`
	Rows     int64  `json:"rows"`
	Size     int64  `json:"size"`
	Checksum string `json:"xxh3"`
}

// IsAt reports whether the file at path has the size and checksum described.
func (f File) IsAt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := xxh3.New()
	size, err := io.Copy(sum, file)
	return err == nil && size == f.Size && checksum(sum) == f.Checksum
}

func checksum(sum *xxh3.Hasher) string { return fmt.Sprintf("%016x", sum.Sum64()) }
