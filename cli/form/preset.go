package form

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A preset is a starting point for the form, read from a file.
type preset struct {
	name  string
	Title string
	// Resources is the path of a resource file, from the preset's folder.
	// Only names those of its resources that are ticked; by default all.
	Resources string
	Only      []string
	Beside    string
	// Bundling begins the keys of the parameters that show a scheduler to send bundles, which then get a table.
	// If it is a whole key, that parameter turns them off.
	Bundling string
	// The fields in Ask are always in view, and those in Set are folded away.
	Ask, Set map[string]string
	Labels   map[string]string
	file     []byte
}

func loadPresets(files fs.FS, pattern string) ([]*preset, error) {
	paths, err := fs.Glob(files, pattern)
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no presets match %s", pattern)
	}
	var presets []*preset
	for _, name := range paths {
		p := &preset{name: strings.TrimSuffix(path.Base(name), path.Ext(name))}
		text, err := fs.ReadFile(files, name)
		if err == nil {
			err = yaml.Unmarshal(text, p)
		}
		if err == nil {
			p.file, err = fs.ReadFile(files, path.Join(path.Dir(name), p.Resources))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		presets = append(presets, p)
	}
	return presets, nil
}

// entries returns the form as the preset fills it in.
func (p *preset) entries() *entries {
	e := &entries{
		preset: p, beside: p.Beside,
		typed: map[string]string{platformKind: "file"}, problems: map[string]string{},
	}
	maps.Copy(e.typed, p.Set)
	maps.Copy(e.typed, p.Ask)
	e.useFile(path.Base(p.Resources), p.file, p.Only)
	return e
}

// label returns the name of a field: the preset's, or the last part of its key in words.
func (p *preset) label(key string) string {
	if label, ok := p.Labels[key]; ok {
		return label
	}
	group, name, _ := strings.Cut(key, ".")
	switch name {
	case "", "name":
		name = group
	case "kind", "file":
		name = group + " " + name
	}
	return capitalised(strings.ReplaceAll(name, "_", " "))
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
