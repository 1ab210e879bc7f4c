package form

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// opening is the preset that comes first, and that the form opens with.
const opening = "defaults"

// A preset is a starting point for the form, read from a file.
type preset struct {
	name         string
	Title, About string
	// Resources is the path of a resource file, from the preset's folder.
	// Only names those of its resources that are ticked; by default all.
	Resources string
	Only      []string
	Beside    string
	// The fields in Ask are in view. Those in Set are too, but apart, and one button clears them.
	Ask, Set map[string]string
	Labels   map[string]string
	file     resourceFile
}

func (s *Server) loadPresets(files fs.FS, pattern string) error {
	paths, err := fs.Glob(files, pattern)
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("no presets match %s", pattern)
	}
	for _, name := range paths {
		p, err := s.loadPreset(files, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if p.name == opening {
			s.presets = slices.Insert(s.presets, 0, p)
		} else {
			s.presets = append(s.presets, p)
		}
	}
	return nil
}

func (s *Server) loadPreset(files fs.FS, name string) (*preset, error) {
	p := &preset{name: strings.TrimSuffix(path.Base(name), path.Ext(name))}
	text, err := fs.ReadFile(files, name)
	if err == nil {
		err = yaml.Unmarshal(text, p)
	}
	if err != nil || p.Resources == "" {
		return p, err
	}
	if text, err = fs.ReadFile(files, path.Join(path.Dir(name), p.Resources)); err == nil {
		p.file, err = s.readResources(path.Base(p.Resources), text)
	}
	p.file.tick(func(_ int, name string) bool { return p.Only == nil || slices.Contains(p.Only, name) })
	return p, err
}

// presetNamed returns the one with a name, or else the first.
func (s *Server) presetNamed(name string) *preset {
	return s.presets[max(0, slices.IndexFunc(s.presets, func(p *preset) bool { return p.name == name }))]
}

// fill returns the form as a preset fills it in. A scheduler's parameter goes to all that take it.
func (s *Server) fill(p *preset) *entries {
	e := &entries{preset: p, beside: p.Beside, file: p.file, typed: map[string]string{}}
	if p.Resources != "" {
		e.typed[platformKind] = "file"
	}
	given := map[string]string{}
	maps.Copy(given, p.Set)
	maps.Copy(given, p.Ask)
	for key, text := range given {
		if !isOfScheduler(key) {
			e.typed[key] = text
		}
	}
	u := &setup{Server: s, entries: e}
	for _, scheduler := range s.schedulers() {
		for _, f := range u.applying(scheduler) {
			if text, isGiven := given[f.Key]; isGiven {
				e.typed[f.name()] = text
			}
		}
	}
	return e
}

// dropPresetSettings gives the fields in the preset's Set their ordinary defaults.
func (e *entries) dropPresetSettings() {
	maps.DeleteFunc(e.typed, func(name, _ string) bool {
		key, _, _ := strings.Cut(name, "@")
		return e.preset.sets(key)
	})
}

func (p *preset) sets(key string) bool {
	_, isSet := p.Set[key]
	return isSet
}
