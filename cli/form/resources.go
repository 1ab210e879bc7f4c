package form

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
)

// resourceFile is an uploaded file, and the choice among its resources.
type resourceFile struct {
	// fileName is only ever shown.
	fileName  string
	contents  []byte
	resources []resource
	tree      bool
	fileFault error
}

type resource struct {
	Name, Detail string
	Ticked       bool
}

// useFile reads a resource file and ticks the named resources, or all if ticked is nil.
func (f *resourceFile) useFile(name string, contents []byte, ticked []string) {
	grid, err := readResources(name, contents)
	*f = resourceFile{fileFault: err}
	if err != nil {
		return
	}
	f.fileName = name
	f.contents = contents
	f.tree = grid.Tree
	for _, r := range grid.Resources {
		if r.Cores > 0 { // routers are kept where they are needed
			detail := fmt.Sprintf("%d × %g MIPS", r.Cores, r.MIPS)
			isTicked := ticked == nil || slices.Contains(ticked, r.Name)
			f.resources = append(f.resources, resource{r.Name, detail, isTicked})
		}
	}
}

func readResources(name string, contents []byte) (*model.Platform, error) {
	switch {
	case name == "":
		return nil, errors.New("choose a resource file")
	case len(contents) > maxUpload:
		return nil, errTooLarge
	case bytes.HasPrefix(contents, []byte("\x1f\x8b")): // the limit on size must hold for the text
		return nil, fmt.Errorf("%s is compressed; unpack it first", name)
	}
	file := &param.File{Name: name, Path: name, Size: int64(len(contents)), Open: func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(contents)), nil
	}}
	layout := param.NewLayout([]string{platformKind, platformFile, "platform.scale"})
	values := param.Values{Layout: layout, Slots: []any{"file", file, 1.0}}
	grid, err := platform.Build(values, random.Seed{}, &model.Workload{}, input.NewCache(), platform.Own{})
	if err == nil && len(grid.Resources) > maxResources {
		return nil, fmt.Errorf("%s has %d resources: %w", name, len(grid.Resources), overLimit(maxResources))
	}
	return grid, err
}

// chosen returns the names of the ticked resources.
func (f *resourceFile) chosen() ([]string, error) {
	var names []string
	for _, r := range f.resources {
		if r.Ticked {
			names = append(names, r.Name)
		}
	}
	if f.fileFault == nil && len(names) == 0 {
		return nil, errors.New("tick at least one resource")
	}
	return names, f.fileFault
}
