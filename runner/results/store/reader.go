package store

import (
	"fmt"
	"os"
	"slices"

	"github.com/gridsweep/gridsweep/runner/sweep"
)

// frameReader reads frames for one goroutine. They are mostly wanted in the
// order that they have on disk, so it reads ahead in each segment. It keeps no file
// open, as a thousand shards leave a thousand segments.
type frameReader struct {
	store   *Store
	windows []window
	record  record
}

type window struct {
	offset int64
	data   []byte
}

func (s *Store) newReader() *frameReader {
	return &frameReader{store: s, windows: make([]window, len(s.segments))}
}

// frame returns a frame that is valid until the next call.
func (r *frameReader) frame(e entry) ([]byte, error) {
	w, seg := &r.windows[e.segment], r.store.segments[e.segment]
	if e.offset < w.offset || e.offset+int64(e.size) > w.offset+int64(len(w.data)) {
		readAhead := int64(min(64<<10, 8<<20/len(r.windows)))
		size := min(max(readAhead, int64(e.size)), seg.size-e.offset)
		w.offset = e.offset
		w.data = slices.Grow(w.data[:0], int(size))[:size]
		file, err := os.Open(seg.path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if _, err := file.ReadAt(w.data, w.offset); err != nil {
			return nil, fmt.Errorf("read %s: %w", seg.path, err)
		}
	}
	frame := w.data[e.offset-w.offset:][:e.size]
	if !frameIsIntact(frame) {
		return nil, fmt.Errorf("%s is damaged; run the sweep again to repair it", seg.path)
	}
	return frame, nil
}

// read returns a run's record and encoded values, which are valid until the next call.
func (r *frameReader) read(id sweep.ID) (_ *record, values []byte, _ error) {
	e, ok := r.store.index[id]
	if !ok {
		return nil, nil, fmt.Errorf("run %s has no result", id)
	}
	frame, err := r.frame(e)
	if err != nil {
		return nil, nil, err
	}
	return &r.record, r.record.decode(frame), nil
}
