package cli

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/cli/reference"
	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/sweeps"
)

const schemaFile = "gridsweep.schema.json"

// create writes all of the files or, if one exists, none. The first is the
// sweep. Sweeps in one folder share a schema, and a Python helper that is the same.
func (a *app) create(folder string, files []sweeps.File) error {
	files[0].Contents = append([]byte("# yaml-language-server: $schema="+schemaFile+"\n"), files[0].Contents...)
	files = slices.DeleteFunc(files, func(file sweeps.File) bool {
		if file.Path != sweeps.HelperFile {
			return false
		}
		existing, _ := os.ReadFile(filepath.Join(folder, file.Path)) // if it cannot be read, it is not the same
		return bytes.Equal(existing, file.Contents)
	})
	if err := checkFree(folder, files); err != nil {
		return err
	}
	if !disk.Exists(filepath.Join(folder, schemaFile)) {
		schema, err := reference.Schema(a.library.Catalog())
		if err != nil {
			return err
		}
		files = append(files, sweeps.File{Path: schemaFile, Contents: schema})
	}
	var made creations
	for _, file := range files {
		if err := made.write(filepath.Join(folder, file.Path), file); err != nil {
			made.undo()
			return err
		}
	}
	for _, file := range files {
		a.printf("Wrote %s\n", filepath.Join(folder, file.Path))
	}
	return nil
}

// checkFree refuses files that would take the place of others. The first is the sweep.
func checkFree(folder string, files []sweeps.File) error {
	isSweep := func(file sweeps.File) bool { return strings.EqualFold(file.Path, files[0].Path) }
	if isSweep(sweeps.File{Path: schemaFile}) || slices.ContainsFunc(files[1:], isSweep) {
		return param.ErrorAt(files[0].Path, 0, "new writes another file of this name; choose one that ends in .yaml")
	}
	for _, file := range files {
		if path := filepath.Join(folder, file.Path); disk.Exists(path) {
			return param.ErrorAt(path, 0, "it already exists, and new never overwrites; choose another name or folder")
		} else if err := refuseManaged(path); err != nil {
			return err
		}
	}
	return nil
}

// creations lists the folders and files that were made, in order.
type creations []string

func (c *creations) write(path string, file sweeps.File) error {
	for _, folder := range slices.Backward(missingFolders(filepath.Dir(path))) {
		*c = append(*c, folder)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	permissions := os.FileMode(0o666)
	if file.Private {
		permissions = 0o600
	}
	opened, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	*c = append(*c, path)
	_, err = opened.Write(file.Contents)
	return errors.Join(err, opened.Close())
}

func (c *creations) undo() {
	for _, path := range slices.Backward(*c) {
		_ = os.Remove(path) // a folder stays if another process has put a file in it
	}
}

// missingFolders returns a folder and those above it, up to the first that exists.
func missingFolders(folder string) (missing []string) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, os.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	return missing
}
