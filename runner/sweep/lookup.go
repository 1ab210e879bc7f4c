package sweep

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/internal/yamltree"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
)

// Catalog returns the library's declarations, with the sweep's free-form parameters and its own metrics.
func (s *Sweep) Catalog() *param.Catalog {
	catalog := *s.keys.catalog
	catalog.Params = slices.Clip(catalog.Params)
	for _, k := range s.keys.keys {
		if k.freeForm {
			catalog.Params = append(catalog.Params, k.Param)
		}
	}
	return metrics.WithFormulas(&catalog, s.Metrics)
}

// FilterValue reads text as a value that runs are compared with, as exclude does.
func (s *Sweep) FilterValue(name, text string) (any, error) {
	k := s.keys.find(name)
	if k == nil {
		return nil, param.ErrorIn(name, "no such parameter")
	}
	n, err := yamltree.ParseArgument(text, k.Type, "")
	if err != nil {
		return nil, param.ErrorIn(name, "%v", err)
	}
	return s.filterValue(k, n)
}

// Resources names the resources of a run's platform.
func (s *Sweep) Resources(r *Run) ([]string, error) { return s.library.Resources(r.Values) }

// Attach reads a file that is named at a node, and is no input of any run. It becomes one of the Sources.
func (s *Sweep) Attach(at yamltree.Node, name string) (*param.File, error) {
	attached := s.files.sourceOf(at).resolve(name)
	contents, err := s.files.keep(attached, maxSweepBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", attached.path, err)
	}
	file := inMemory(contents)
	file.Name, file.Path = name, attached.path
	return file, nil
}

// Sources returns the absolute paths of the files on disk that the sweep is known
// to depend on: its own, its inputs, and those that its commands name.
func (s *Sweep) Sources() []string {
	paths := slices.Concat(slices.Collect(maps.Keys(s.files.Kept)), slices.Collect(maps.Keys(s.files.Hashes)))
	if s.Commands() != nil {
		for r := range s.Points() {
			for _, key := range commandKeys() {
				paths = append(paths, r.Values.FilesNamedIn(key)...)
			}
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) }) // built-in files
	slices.Sort(paths)
	return slices.Compact(paths)
}

// ParseValue reads text as a value of the parameter, with its units, aliases
// and bounds. A list is written as a, b or [a, b]. It opens no file: a
// parameter that names one is an error.
func ParseValue(p param.Param, text string) (any, error) {
	n, err := yamltree.ParseArgument(text, p.Type, "")
	if err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	value, err := n.Read(&p)
	if err != nil {
		return nil, err
	}
	if err := p.Check(value); err != nil {
		return nil, param.ErrorIn(p.Key, "%v", err)
	}
	return value, nil
}
