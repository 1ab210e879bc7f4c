package sweeps

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// File is a file for a user to start from. Its Path is relative to the folder
// of their new sweep file, with forward slashes.
type File struct {
	Path     string
	Contents []byte
	// Private keeps it from other users of the machine.
	Private bool
}

// DataFolder names the folder, beside a sweep file of this name, for the files that it needs.
func DataFolder(name string) string {
	return strings.Map(func(letter rune) rune {
		if unicode.IsLetter(letter) || unicode.IsDigit(letter) {
			return letter
		}
		return '-' // so that paths need no quotes in YAML
	}, strings.TrimSuffix(name, path.Ext(name))) + "-data"
}

// Copy returns the sweep, to be saved as name, and after it the files that it
// names, in a folder of their own.
func (b BuiltIn) Copy(name string) ([]File, error) {
	c := &copier{folder: DataFolder(name)}
	err := c.copy(b.Path, name)
	return c.files, err
}

type copier struct {
	folder string
	files  []File
}

// target keeps a file's last folder, as in platforms/grouping.csv.
func (c *copier) target(source string) string {
	return path.Join(c.folder, path.Base(path.Dir(source)), path.Base(source))
}

func (c *copier) copy(source, target string) error {
	if slices.ContainsFunc(c.files, func(f File) bool { return f.Path == target }) {
		return nil
	}
	contents, err := fs.ReadFile(Checkout{}, source)
	at := len(c.files)
	c.files = append(c.files, File{Path: target, Contents: contents})
	if err != nil || path.Ext(source) != ".yaml" {
		return err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(contents, &root); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	lines := strings.Split(string(contents), "\n")
	for _, value := range slices.Backward(scalars(&root)) { // so that columns stay true
		moved, err := c.copyNamed(source, target, value.Value)
		if err != nil {
			return err
		}
		if moved != "" {
			line, column := []rune(lines[value.Line-1]), value.Column-1
			lines[value.Line-1] = string(line[:column]) + strings.Replace(string(line[column:]), value.Value, moved, 1)
		}
	}
	c.files[at].Contents = []byte(strings.Join(lines, "\n"))
	return nil
}

// copyNamed copies the files that a value names, if any, and returns the value
// that names the copies.
func (c *copier) copyNamed(source, target, value string) (moved string, err error) {
	if path.Ext(value) == "" || strings.Contains(value, "\n") {
		return "", nil
	}
	pattern := path.Join(path.Dir(source), value)
	matches, _ := fs.Glob(Checkout{}, pattern) // most values are not patterns
	for _, match := range matches {
		if err := c.copy(match, c.target(match)); err != nil {
			return "", err
		}
	}
	if len(matches) > 0 {
		moved, err = filepath.Rel(path.Dir(target), c.target(pattern))
	}
	return filepath.ToSlash(moved), err
}

func scalars(n *yaml.Node) (all []*yaml.Node) {
	if n.Kind == yaml.ScalarNode {
		return []*yaml.Node{n}
	}
	for _, child := range n.Content {
		all = append(all, scalars(child)...)
	}
	return all
}
