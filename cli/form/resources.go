package form

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/platform"
	"github.com/gridsweep/gridsweep/model/random"
	"github.com/gridsweep/gridsweep/model/scenario"
)

// resourceFile is an uploaded file, and the choice among its resources. The zero value is no file.
type resourceFile struct {
	// name is only ever shown.
	name, digest   string
	contents       []byte
	resources      []resource
	tree, hasWatts bool
}

type resource struct {
	Name, Detail string
	Ticked       bool
	policy       string
}

// readResources returns a file with all its resources ticked. Its errors begin with the file's name.
func (s *Server) readResources(name string, contents []byte) (resourceFile, error) {
	grid, err := s.buildPlatform(name, contents)
	if err != nil {
		return resourceFile{}, err
	}
	f := resourceFile{
		name: name, digest: fmt.Sprintf("%x", sha256.Sum256(contents)), contents: contents,
		tree: grid.Tree, hasWatts: grid.HasWatts,
	}
	for _, r := range grid.Resources {
		if r.Cores > 0 { // routers are kept where they are needed
			f.resources = append(f.resources, resource{
				Name: r.Name, Detail: fmt.Sprintf("%d × %g MIPS", r.Cores, r.MIPS), Ticked: true, policy: r.Policy,
			})
		}
	}
	return f, nil
}

func (s *Server) buildPlatform(name string, contents []byte) (*model.Platform, error) {
	// The limit on size must hold for what is unpacked, too.
	switch magic := []byte(parquet.Magic); {
	case len(contents) > maxUpload:
		return nil, fmt.Errorf("%s: %w", name, errTooLarge)
	case bytes.HasPrefix(contents, []byte("\x1f\x8b")):
		return nil, fmt.Errorf("%s is compressed; unpack it first", name)
	case bytes.HasPrefix(contents, magic) && bytes.HasSuffix(contents, magic):
		return nil, fmt.Errorf("%s is Parquet; save it as CSV, or use gridsweep run", name)
	}
	file := input.Memory(name, contents)
	own := platform.Own{Columns: scenario.Select[model.Column](s.extensions)}
	for _, policy := range scenario.Policies(s.extensions) {
		own.Policies = append(own.Policies, policy.Name)
	}
	keys := []string{platformKind, platformFile, "platform.scale", platform.IdleWattsKey, platform.BusyWattsKey}
	build := func(idleWatts, busyWatts any) (*model.Platform, error) {
		values := param.Values{Layout: param.NewLayout(keys), Slots: []any{"file", file, 1.0, idleWatts, busyWatts}}
		return platform.Build(values, random.Seed{}, &model.Workload{}, input.NewCache(), own)
	}
	grid, err := build(nil, nil)
	if err != nil { // the form's fields may supply the watts that the file lacks
		grid, err = build(0.0, 1e9)
	}
	if err == nil && len(grid.Resources) > maxResources {
		return nil, fmt.Errorf("%s has %d resources: %w", name, len(grid.Resources), overLimit(maxResources))
	}
	return grid, err
}

// tick chooses the resources that pass a test of their place and name.
func (f *resourceFile) tick(test func(i int, name string) bool) {
	for i, r := range f.resources {
		f.resources[i].Ticked = test(i, r.Name)
	}
}

// ticked returns the names of the chosen resources.
func (f *resourceFile) ticked() (names []string) {
	for _, r := range f.resources {
		if r.Ticked {
			names = append(names, r.Name)
		}
	}
	return names
}
