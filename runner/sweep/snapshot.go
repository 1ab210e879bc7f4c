package sweep

import (
	"encoding/json"
	"fmt"
	"testing/fstest"
)

// snapshot holds all that loading saw, apart from the inputs on disk. Loading
// again from it gives the same sweep.
type snapshot struct {
	Path    string  `json:"path"`
	Packed  bool    `json:"packed"`
	Working string  `json:"working"`
	Options Options `json:"options"`
	Seen    seen    `json:"seen"`
}

// Snapshot returns the sweep in a form that Restore reads in another process.
// Later edits to the sweep file or its includes do not affect it.
func (s *Sweep) Snapshot() ([]byte, error) {
	return json.Marshal(snapshot{s.root.path, s.root.packed, s.files.working, s.options, s.files.seen})
}

// Restore loads a snapshot. It fails if an input on disk has changed since.
func Restore(text []byte, library Library) (*Sweep, error) {
	saved := snapshot{Seen: newFiles(storage{}).seen}
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("the saved sweep is damaged: %w", err)
	}
	f := newFiles(storage{fstest.MapFS{}, saved.Working})
	f.seen = saved.Seen
	root := onDisk(saved.Path)
	if saved.Packed {
		root = packed(saved.Path)
	}
	return load(f, root, library, saved.Options)
}
