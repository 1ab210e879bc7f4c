package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridsweep/gridsweep/internal/disk"
)

// segmentKind says how long a segment's runs are of use.
type segmentKind int

const (
	// reusable runs serve until the program changes.
	reusable segmentKind = iota
	// temporary runs failed, or may not be reused. They serve only the process that
	// stored them or, if that was a shard, the next merge.
	temporary
	segmentKinds
)

// The extensions of segments. A shard's temporary segment ends as in .2of8.shard.
const (
	reusableExtension  = ".runs"
	temporaryExtension = ".once"
	shardExtension     = ".shard"
)

func (s *Store) extension(kind segmentKind) string {
	switch {
	case kind == reusable:
		return reusableExtension
	case s.mode == Shard:
		return "." + s.shard + shardExtension
	}
	return temporaryExtension
}

// BeginShard names the shard that this process runs. It forgets the temporary runs
// of an earlier attempt at that shard, and of another division into shards, so
// that a merge cannot take them for this attempt's. With resume, it keeps those
// of the earlier attempt, and counts them as stored.
func (s *Store) BeginShard(index, count int, resume bool) error {
	s.shard = fmt.Sprintf("%dof%d", index, count)
	var superseded []string
	for _, path := range s.obsolete {
		sameDivision := strings.HasSuffix(path, fmt.Sprint("of", count, shardExtension))
		sameShard := strings.HasSuffix(path, s.extension(temporary))
		build, _, _, _ := parseSegmentName(filepath.Base(path))
		if resume && sameShard && build == s.build {
			if err := s.loadSegment(s.addSegment(path, temporary)); err != nil {
				return err
			}
		} else if sameShard || filepath.Ext(path) == shardExtension && !sameDivision {
			superseded = append(superseded, path)
		}
	}
	return removeAll(superseded)
}

// segment is a file of the store, named BUILD-SEQUENCE-UNIQUE.KIND. One process
// writes it. Of two frames for a run, the later in the order of names counts.
type segment struct {
	path   string
	kind   segmentKind
	number int32
	size   int64
	file   *os.File // while it is written
}

func (s *Store) addSegment(path string, kind segmentKind) *segment {
	seg := &segment{path: path, kind: kind, number: int32(len(s.segments))}
	s.segments = append(s.segments, seg)
	return seg
}

func (s *Store) createSegment(kind segmentKind) error {
	name := fmt.Sprintf("%s-%09d-%s%s", s.build, s.sequence, disk.UniqueName(), s.extension(kind))
	if err := os.WriteFile(s.path(unpublishedFile), nil, 0o666); err != nil {
		return err
	}
	file, err := os.Create(s.path(name))
	if err == nil {
		s.writing[kind] = s.addSegment(file.Name(), kind)
		s.writing[kind].file = file
	}
	return err
}

// parseSegmentName returns false for a file that is no segment.
func parseSegmentName(name string) (build string, sequence int, kind segmentKind, ok bool) {
	words := strings.Split(name, "-")
	extension := filepath.Ext(name)
	if extension == temporaryExtension || extension == shardExtension {
		kind = temporary
	}
	if len(words) != 3 || kind == reusable && extension != reusableExtension {
		return "", 0, 0, false
	}
	sequence, err := strconv.Atoi(words[1])
	return words[0], sequence, kind, err == nil
}

func (s *Store) load() error {
	files, err := os.ReadDir(s.path(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		build, sequence, kind, ok := parseSegmentName(file.Name())
		if !ok {
			continue
		}
		s.sequence = max(s.sequence, sequence+1)
		awaited := s.mode == Merge && filepath.Ext(file.Name()) == shardExtension
		switch path := s.path(file.Name()); {
		case s.mode.reusesNothing() || kind == temporary && s.mode.runsAlone():
			// They go now, so that they are not used later if this process is interrupted.
			err = errors.Join(err, os.Remove(path))
		case build != s.build || kind == temporary && !awaited:
			s.obsolete = append(s.obsolete, path)
		default:
			err = errors.Join(err, s.loadSegment(s.addSegment(path, kind)))
		}
	}
	return err
}

// loadSegment indexes a segment's intact frames. One that is cut short is the normal
// end of a segment whose writer died, and is not counted as damage.
func (s *Store) loadSegment(seg *segment) error {
	file, err := os.Open(seg.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	in := bufio.NewReaderSize(file, int(min(info.Size(), flushBytes)))
	var frame []byte
	damaged := false
	for seg.size+frameHeader <= info.Size() {
		header, err := in.Peek(frameHeader)
		if err != nil {
			return err
		}
		size := frameSize(header)
		if size > info.Size()-seg.size {
			break
		}
		frame = slices.Grow(frame[:0], int(size))[:size]
		if _, err := io.ReadFull(in, frame); err != nil {
			return err
		}
		if frameIsIntact(frame) {
			s.addToIndex(seg, frame)
		} else {
			damaged = true
		}
		seg.size += size
	}
	seg.size = info.Size()
	if damaged {
		s.damaged++
	}
	return nil
}
