// Package sweeps holds the built-in sweep files.
package sweeps

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/data"
)

//go:embed starter.yaml papers studies examples
var files embed.FS

// The groups of built-in sweeps, each a folder here.
const (
	Papers   = "papers"
	Studies  = "studies"
	Examples = "examples"
)

// Templates is the group of examples that need the user's own data. Each is
// examples/NAME/NAME.yaml.
const Templates = "templates"

// Checkout holds sweeps/ and data/ as a checkout does, so that the relative
// paths in the sweeps lead to the same files in both.
type Checkout struct{}

// Open implements fs.FS.
func (Checkout) Open(name string) (fs.File, error) {
	switch top, rest, _ := strings.Cut(name, "/"); top {
	case "sweeps":
		return files.Open(path.Clean(rest))
	case "data":
		return data.Files.Open(path.Clean(rest))
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// BuiltIn is one built-in sweep.
type BuiltIn struct {
	Name, Group string
	// Path is its place in Checkout.
	Path string
}

// All returns the built-in sweeps, by group and name.
func All() (all []BuiltIn) {
	for _, group := range []string{Papers, Studies, Examples} {
		paths, _ := fs.Glob(files, group+"/*.yaml") // the pattern is valid
		for _, p := range paths {
			all = append(all, BuiltIn{strings.TrimSuffix(path.Base(p), ".yaml"), group, "sweeps/" + p})
		}
	}
	paths, _ := fs.Glob(files, Examples+"/*/*.yaml")
	for _, p := range paths {
		if name := path.Base(path.Dir(p)); path.Base(p) == name+".yaml" {
			all = append(all, BuiltIn{name, Templates, "sweeps/" + p})
		}
	}
	return all
}

// Find returns the built-in sweeps with a name or path, or those of a group.
func Find(name string) []BuiltIn {
	return slices.DeleteFunc(All(), func(b BuiltIn) bool { return b.Name != name && b.Group != name && b.Path != name })
}

// Names returns the names of some sweeps.
func Names(sweeps []BuiltIn) []string {
	names := make([]string, len(sweeps))
	for i, b := range sweeps {
		names[i] = b.Name
	}
	return names
}

// Title returns the title that the sweep's file gives.
func (b BuiltIn) Title() (string, error) {
	text, err := fs.ReadFile(Checkout{}, b.Path)
	if err != nil {
		return "", err
	}
	var heading struct{ Title string }
	err = yaml.Unmarshal(text, &heading)
	return heading.Title, err
}
