package store

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// compact removes what can never be used again. If keep is not nil, it also removes
// every other run. It rewrites the segments if they are damaged, outdated or mostly superseded.
func (s *Store) compact(keep []Wanted) error {
	if keep != nil {
		kept := make(map[sweep.ID]entry, len(keep))
		for _, run := range keep {
			kept[run.ID] = s.index[run.ID]
		}
		s.index = kept
	}
	// What is plainly unused goes first, since a rewrite needs room.
	err := errors.Join(s.closeSegments(), removeAll(s.obsolete), removeAll(s.unusedJobFiles()))
	var live, total int64
	for _, e := range s.index {
		live += int64(e.size)
	}
	var all, unneeded []string
	for _, seg := range s.segments {
		total += seg.size
		all = append(all, seg.path)
		if seg.kind == temporary {
			unneeded = append(unneeded, seg.path)
		}
	}
	if s.damaged > 0 || s.hasOutdated || 2*live < total || keep != nil && live < total {
		if err := s.rewrite(); err != nil {
			return err
		}
		unneeded = all
	}
	return errors.Join(err, removeAll(unneeded))
}

func removeAll(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// rewrite copies the reusable runs that are in the index to a new segment.
func (s *Store) rewrite() error {
	s.sequence++
	var frames []byte
	reader := s.newReader()
	entries := slices.SortedFunc(maps.Values(s.index), func(a, b entry) int { // in their order on disk
		return cmp.Or(cmp.Compare(a.segment, b.segment), cmp.Compare(a.offset, b.offset))
	})
	for _, e := range entries {
		if s.segments[e.segment].kind != reusable {
			continue
		}
		frame, err := reader.frame(e)
		if err != nil {
			return err
		}
		frames = append(frames, frame...)
		if len(frames) >= flushBytes {
			if err := s.append(reusable, frames); err != nil {
				return err
			}
			frames = frames[:0]
		}
	}
	return errors.Join(s.append(reusable, frames), s.closeSegments())
}

func (s *Store) unusedJobFiles() (paths []string) {
	used := map[string]bool{}
	for id, file := range s.jobFiles {
		if e := s.index[id]; e.flags&hasJobFile != 0 && s.segments[e.segment].kind == reusable {
			used[s.jobFilePath(id, file)] = true
		}
	}
	files, _ := os.ReadDir(s.path(jobFilesFolder)) // there may be none
	for _, file := range files {
		path := filepath.Join(s.path(jobFilesFolder), file.Name())
		if ext := filepath.Ext(path); !used[path] && (ext == ".parquet" || ext == ".tmp") {
			paths = append(paths, path)
		}
	}
	return paths
}
