package item

import (
	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
)

// Opener finds a file by its path relative to the sweep file that names it.
type Opener func(path string) (*param.File, error)

// Parse reads the list under a sweep file's report key, and the published
// values that it names. Faults are *param.InputError.
func Parse(list *yaml.Node, file string, open Opener) ([]Item, error) {
	return nil, nil
}

// Check tests items against the grid, and returns them with every value spelt
// as the results spell it. Faults are *param.InputError.
func Check(items []Item, grid Grid) ([]Item, error) {
	return items, nil
}
