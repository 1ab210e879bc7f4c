package results

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// tidy removes what can never be used again, and all but keep if that is set.
// It rewrites the parts if they are damaged or mostly superseded.
func (s *Store) tidy(keep []Wanted) error {
	if keep != nil {
		kept := make(map[sweep.ID]entry, len(keep))
		for _, run := range keep {
			kept[run.ID] = s.index[run.ID]
		}
		s.index = kept
	}
	// What is plainly unused goes first, since a rewrite needs room.
	err := errors.Join(s.closeParts(), removeAll(s.obsolete), removeAll(s.unusedJobFiles()))
	var live, total int64
	for _, e := range s.index {
		live += int64(e.size)
	}
	var all, spent []string
	for _, p := range s.parts {
		total, all = total+p.size, append(all, p.path)
		if p.kind == passing {
			spent = append(spent, p.path)
		}
	}
	if s.damaged > 0 || 2*live < total || keep != nil && live < total {
		if err := s.rewrite(); err != nil {
			return err
		}
		spent = all
	}
	return errors.Join(err, removeAll(spent))
}

func removeAll(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// rewrite copies the lasting runs that are in the index to a new part.
func (s *Store) rewrite() error {
	s.sequence++
	var frames []byte
	reader := s.newReader()
	for _, e := range s.lastingEntries() {
		frame, err := reader.frame(e)
		if err != nil {
			return err
		}
		frames = append(frames, frame...)
		if len(frames) >= flushBytes {
			if err := s.append(lasting, frames); err != nil {
				return err
			}
			frames = frames[:0]
		}
	}
	return errors.Join(s.append(lasting, frames), s.closeParts())
}

// lastingEntries lists them in the order in which they lie.
func (s *Store) lastingEntries() []entry {
	entries := slices.DeleteFunc(slices.Collect(maps.Values(s.index)), func(e entry) bool { return s.parts[e.part].kind != lasting })
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.offset, b.offset)) })
	return entries
}

func (s *Store) unusedJobFiles() (paths []string) {
	used := map[string]bool{}
	for id, file := range s.jobFiles {
		if e := s.index[id]; e.flags&hasJobFile != 0 && s.parts[e.part].kind == lasting {
			used[s.jobFilePath(id, file)] = true
		}
	}
	files, _ := os.ReadDir(filepath.Join(s.dir, jobFilesFolder)) // there may be none
	for _, file := range files {
		path := filepath.Join(s.dir, jobFilesFolder, file.Name())
		if ext := filepath.Ext(path); !used[path] && (ext == ".parquet" || ext == ".tmp") {
			paths = append(paths, path)
		}
	}
	return paths
}
