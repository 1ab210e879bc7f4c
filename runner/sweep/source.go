package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/yamltree"
)

// source locates a file, on disk or packed in the sweep's fs.FS.
type source struct {
	// path is what messages show.
	path   string
	packed bool
}

// resolve locates a path that the file names.
func (s source) resolve(name string) source {
	switch {
	case s.packed:
		return source{path: path.Join(path.Dir(s.path), name), packed: true}
	case filepath.IsAbs(name):
		return source{path: filepath.Clean(name)}
	}
	return source{path: joinPhysically(filepath.Dir(s.path), name)}
}

// joinPhysically joins paths as the operating system would follow them: ".."
// leaves the folder that a symbolic link points to, not the one that holds it.
func joinPhysically(folder, name string) string {
	joined := filepath.Join(folder, name)
	if strings.HasPrefix(name, "..") {
		if linked, err := filepath.EvalSymlinks(folder); err == nil && linked != folder {
			return filepath.Join(linked, name)
		}
	}
	return joined
}

// sourceOf returns the file that holds a value. The command line counts as one in the working folder.
func (f *files) sourceOf(n yamltree.Node) source {
	return source{path: n.File, packed: f.fsys != nil && n.File != overridesPath}
}

// address tells a file from every other.
func (f *files) address(s source) string {
	switch {
	case s.packed:
		return "built-in:" + s.path
	case filepath.IsAbs(s.path):
		return s.path
	}
	return joinPhysically(f.working, s.path)
}

func (f *files) stat(s source) (fs.FileInfo, error) {
	if s.packed {
		return fs.Stat(f.fsys, s.path)
	}
	return os.Stat(f.address(s))
}

// open opens a regular file of at most limit bytes. Its errors leave out the path.
func (f *files) open(s source, limit int64) (file fs.File, err error) {
	info, err := f.stat(s)
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		err = errors.New("this is not a regular file")
	case info.Size() > limit:
		err = fmt.Errorf("the file has %d bytes, and the limit is %d MiB", info.Size(), limit>>20)
	case s.packed:
		file, err = f.fsys.Open(s.path)
	default:
		file, err = os.Open(f.address(s))
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("no such file")
	} else if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return file, err
}

// isPattern reports whether a path is a glob, and not a file with an odd name.
func (f *files) isPattern(from source, name string) bool {
	if !strings.ContainsAny(name, "*?[") {
		return false
	}
	_, err := f.stat(from.resolve(name))
	return err != nil
}

// glob returns the regular files that match, sorted and written as the pattern
// is. As in a shell, a wildcard does not match a leading dot.
func (f *files) glob(from source, pattern string) (names []string, err error) {
	pattern = path.Clean(filepath.ToSlash(pattern))
	fixed := pattern[:strings.LastIndexByte(pattern[:max(0, strings.IndexAny(pattern, "*?["))], '/')+1]
	var folder fs.FS
	if start := from.resolve(fixed); !start.packed {
		folder = os.DirFS(f.address(start))
	} else if folder, err = fs.Sub(f.fsys, start.path); err != nil {
		return nil, err
	}
	matches, err := fs.Glob(folder, pattern[len(fixed):])
	for _, match := range matches {
		info, err := fs.Stat(folder, match)
		hidden := strings.HasPrefix(path.Base(match), ".") && !strings.HasPrefix(path.Base(pattern), ".")
		if err == nil && info.Mode().IsRegular() && !hidden {
			names = append(names, fixed+match)
		}
	}
	slices.Sort(names)
	return names, err
}
