package sweep

import (
	"embed"
	"encoding/json"
	"fmt"
)

// snapshot holds all that loading saw, apart from the inputs on disk. Loading
// again from it gives the same sweep.
type snapshot struct {
	Path    string    `json:"path"`
	Packed  bool      `json:"packed"`
	Working string    `json:"working"`
	Options Options   `json:"options"`
	Seen    filesRead `json:"seen"`
	// These hold what the check of the report added after loading.
	Checked
	Notices []string `json:"notices,omitempty"`
}

// Snapshot returns the sweep in a form that Restore reads in another process.
// Later edits to the sweep file or its includes do not affect it.
func (s *Sweep) Snapshot() ([]byte, error) {
	return json.Marshal(snapshot{
		Path: s.File, Packed: s.files.fsys != nil, Working: s.files.working, Options: s.options,
		Seen: s.files.filesRead, Checked: s.Checked, Notices: s.Notices,
	})
}

// Restore loads a snapshot. It fails if an input on disk has changed since.
func Restore(text []byte, library Library) (*Sweep, error) {
	saved := snapshot{Seen: newFiles(nil, "").filesRead}
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("the saved sweep is damaged: %w", err)
	}
	f := newFiles(nil, saved.Working)
	f.filesRead = saved.Seen
	if saved.Packed {
		f.fsys = embed.FS{} // empty: the snapshot has every packed file
	}
	s, err := load(f, saved.Path, library, saved.Options)
	if err != nil {
		return nil, err
	}
	s.Checked, s.Notices = saved.Checked, saved.Notices
	return s, nil
}
