// Package disk replaces, links and locks files in ways that are safe beside other processes.
package disk

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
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
	temporary := filepath.Join(dir, "."+UniqueName()+".tmp")
	err := write(temporary)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return err
}

// UniqueName returns a file name that no other process will choose.
func UniqueName() string { return rand.Text()[:10] }

// WriteJSON is WriteFile for a value, as indented JSON.
func WriteJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(text, '\n'))
}

// ReadJSON reads a JSON file into a value.
func ReadJSON(path string, value any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

// Link gives a file a second name, or copies it where the file system cannot.
func Link(from, to string) error {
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
	return Copy(source, to, 0o666)
}

// Copy makes a new file with a reader's contents.
func Copy(source io.Reader, to string, permissions os.FileMode) error {
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// Exists reports whether anything, even a broken link, has this path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
