package results

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"
)

// WriteFile replaces a file in one step, so that no reader sees half of it.
func WriteFile(path string, data []byte) error {
	return Replace(path, func(temporary string) error { return os.WriteFile(temporary, data, 0o666) })
}

// Replace has write make a file beside path, and then renames it.
func Replace(path string, write func(temporary string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(dir, "."+uniqueName()+".tmp")
	err := write(temporary)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return err
}

func uniqueName() string { return rand.Text()[:10] }

func checksum(sum *xxh3.Hasher) string { return fmt.Sprintf("%016x", sum.Sum64()) }

// intact reports whether the file at path is the one described.
func (f File) intact(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := xxh3.New()
	size, err := io.Copy(sum, file)
	return err == nil && size == f.Size && checksum(sum) == f.Checksum
}

// link gives a file a second name, or copies it where the file system cannot.
func link(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if os.Link(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
