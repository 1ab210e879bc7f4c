// Package sweep loads sweep files and expands them into runs. docs/sweeps.md
// is the reference.
package sweep

import (
	"errors"
	"io/fs"
	"iter"

	"github.com/gridsweep/gridsweep/model/param"
)

// Library is what a sweep is checked against; *scenario.Library is one.
type Library interface {
	Catalog() *param.Catalog
	// Draws reports whether a run uses its seed.
	Draws(v param.Values) bool
	// Check finds the faults that no single parameter's declaration does.
	Check(v param.Values) error
	// Command returns the command that a run starts, or nil.
	Command(v param.Values) []string
}

// Options are the command line's changes to a sweep.
type Options struct {
	// Name replaces the name of the result folder.
	Name string
	// Set holds overrides, as KEY=VALUE. Paths in them are on disk.
	Set []string
}

// Sweep is a sweep file with its includes, overrides and defaults resolved. It
// never changes, and is safe for concurrent use.
type Sweep struct {
	Description
	// Origin tells sweep files apart: the absolute path of one on disk, or
	// "built-in:" and its path for one from LoadFS.
	Origin string
	// Layout is that of every run's Values. Its keys are those of Params.
	Layout *param.Layout
}

var errPending = errors.New("the sweep loader is not written yet")

// Load reads a sweep file from disk and hashes the inputs that it names.
// Faults are *param.InputError.
func Load(path string, library Library, o Options) (*Sweep, error) { return nil, errPending }

// LoadFS is Load for a sweep whose files all lie in fsys, such as an embed.FS
// or an fstest.MapFS. It touches the disk only for paths in o.Set.
func LoadFS(fsys fs.FS, path string, library Library, o Options) (*Sweep, error) {
	return nil, errPending
}

// Snapshot returns the sweep in a form that Restore reads in another process.
// Later edits to the sweep file or its includes do not affect it.
func (s *Sweep) Snapshot() ([]byte, error) { return nil, errPending }

// Restore loads a snapshot. It fails if an input on disk has changed since.
func Restore(snapshot []byte, library Library) (*Sweep, error) { return nil, errPending }

// Runs yields every run in grid order: by study, then by axis with the first
// outermost, then by replication. A Run is valid until the next; see CopyTo.
func (s *Sweep) Runs() iter.Seq[*Run] { return func(func(*Run) bool) {} }

// Points is Runs with only the first replication of each.
func (s *Sweep) Points() iter.Seq[*Run] { return func(func(*Run) bool) {} }

// Preflight has the library check every combination of parameters, which reads
// the input files. Call it before anything runs.
func (s *Sweep) Preflight() error { return errPending }

// Commands returns the distinct commands that the runs would start.
func (s *Sweep) Commands() [][]string { return nil }

// Locate gives an InputError that has only a Key the file and line where the
// run's value for that key was set. Other errors are returned as they are.
func (r *Run) Locate(err error) error { return err }

// ParseValue reads text as a value of the parameter, with its units, aliases
// and bounds. A list is written as a, b or [a, b]. It opens no file: a
// parameter that names one is an error.
func ParseValue(p param.Param, text string) (any, error) { return nil, errPending }
