package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model/param"
)

// files finds and hashes a sweep's files, once each. What it has seen goes into
// a snapshot, and a restored one gives the same answers.
type files struct {
	// fsys has the packed files, and paths on disk start from working.
	fsys    fs.FS
	working string
	filesRead
	byAddress map[string]*param.File
	// ordered has the inputs in the order in which they were first named.
	ordered []*param.File
	// addresses locates the inputs that are on disk.
	addresses map[*param.File]string
}

// filesRead is what loading has read, by address.
type filesRead struct {
	// Kept has the contents of sweep files, published values and packed inputs.
	Kept  map[string][]byte   `json:"kept"`
	Globs map[string][]string `json:"globs"`
	// Hashes are those of the inputs on disk.
	Hashes map[string]string `json:"hashes"`
}

func newFiles(fsys fs.FS, working string) *files {
	return &files{
		fsys: fsys, working: working, byAddress: map[string]*param.File{}, addresses: map[*param.File]string{},
		filesRead: filesRead{Kept: map[string][]byte{}, Globs: map[string][]string{}, Hashes: map[string]string{}},
	}
}

// keep reads a file that is part of the sweep itself, and holds its contents for a snapshot.
func (f *files) keep(s source, limit int64) ([]byte, error) {
	if contents, ok := f.Kept[f.address(s)]; ok {
		return contents, nil
	}
	file, err := f.open(s, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	contents, err := io.ReadAll(io.LimitReader(file, limit))
	f.Kept[f.address(s)] = contents
	return contents, err
}

func inMemory(contents []byte) *param.File {
	return &param.File{
		Size: int64(len(contents)), Hash: hexOf(xxh3.Hash128(contents)),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(contents)), nil },
	}
}

// inputs returns the one or more files that a path or glob names.
func (f *files) inputs(from source, pattern string) ([]*param.File, error) {
	names, err := f.match(from, pattern)
	if err != nil {
		return nil, err
	}
	matched := make([]*param.File, len(names))
	for i, name := range names {
		if matched[i], err = f.input(from.resolve(name), name); err != nil {
			return nil, fmt.Errorf("%s: %w", from.resolve(name).path, err)
		}
	}
	return matched, nil
}

var errNoMatch = errors.New("no file matches")

func (f *files) match(from source, pattern string) (names []string, err error) {
	question := f.address(from.resolve(".")) + "\n" + pattern
	names = f.Globs[question]
	switch {
	case names != nil:
	case !f.isPattern(from, pattern):
		names = []string{pattern}
	default:
		if names, err = f.glob(from, pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
	}
	f.Globs[question] = names
	if names == nil {
		return nil, fmt.Errorf("%w %s", errNoMatch, from.resolve(pattern).path)
	}
	return names, nil
}

func (f *files) input(s source, name string) (*param.File, error) {
	address := f.address(s)
	file := f.byAddress[address]
	if file != nil {
		return file, nil
	}
	var err error
	if s.packed {
		var contents []byte
		contents, err = f.keep(s, maxInputBytes)
		file = inMemory(contents)
	} else {
		file, err = f.hashOnDisk(s)
	}
	if err != nil {
		return nil, err
	}
	file.Name, file.Path = filepath.ToSlash(name), s.path
	if filepath.IsAbs(name) {
		file.Name = filepath.Base(name)
	}
	f.byAddress[address] = file
	f.ordered = append(f.ordered, file)
	return file, nil
}

// disambiguateNames gives inputs that share a name as much of their folders as tells
// them apart, since result tables show only the name.
func (f *files) disambiguateNames() {
	sharing := map[string][]string{}
	for address, file := range f.byAddress {
		sharing[file.Name] = append(sharing[file.Name], address)
	}
	for _, addresses := range sharing {
		for depth := 2; len(addresses) > 1; depth++ {
			names := make([]string, len(addresses))
			for i, address := range addresses {
				parts := strings.Split(filepath.ToSlash(address), "/")
				names[i] = strings.Join(parts[max(0, len(parts)-depth):], "/")
				f.byAddress[address].Name = names[i]
			}
			if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(addresses) {
				break
			}
		}
	}
}

// named returns the input that a filter means: by its name, or by the end of it.
func (f *files) named(name string) *param.File {
	var endings []*param.File
	for _, file := range f.ordered {
		if file.Name == name || file.Path == name {
			return file
		}
		if strings.HasSuffix(file.Name, "/"+name) {
			endings = append(endings, file)
		}
	}
	if len(endings) == 1 {
		return endings[0]
	}
	return &param.File{Name: name} // which matches no run
}
