package results

import (
	"errors"
	"path/filepath"
	"sync"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const jobFilesFolder = storeFolder + "/jobs"

// Mode says what a store is opened for.
type Mode int

const (
	// Resume has the folder to itself, and reuses what may be reused.
	Resume Mode = iota
	// Fresh is Resume that reuses nothing.
	Fresh
	// Scratch is Fresh that also takes a folder over from another sweep.
	Scratch
	// Shard shares the folder with other shards, and cannot publish.
	Shard
	// Merge has the folder to itself, and accepts all that shards have stored,
	// failures included.
	Merge
	// Inspect sees what Resume would, takes no lock and changes nothing.
	Inspect
)

// reusesNothing and runsAlone are the traits that several modes share.
func (m Mode) reusesNothing() bool { return m == Fresh || m == Scratch }
func (m Mode) runsAlone() bool     { return m == Resume || m.reusesNothing() }

// Store keeps a result folder's finished runs, in parts that only ever grow. A
// process that dies leaves at worst half a frame, which fails its checksum.
type Store struct {
	dir     string
	mode    Mode
	build   string
	catalog *param.Catalog
	origin  Origin
	sources []string
	unlock  func()

	mu    sync.Mutex
	index map[sweep.ID]entry
	// jobFiles describes the files of the runs that have one.
	jobFiles map[sweep.ID]File
	parts    []*part
	// writing has the parts that this process appends to, once it has any.
	writing  [partKinds]*part
	sequence int
	// shard names the shard that this process runs, if it does.
	shard string
	// obsolete lists the parts that were not loaded.
	obsolete []string
	damaged  int
	// seen has every flag that any run has.
	seen flags
}

// entry locates a run's latest frame.
type entry struct {
	offset int64
	size   uint32
	part   int32
	flags
}

// OpenStore opens the store of a sweep's result folder, and makes both if need
// be. It refuses a folder that is not the sweep's own, or is in use. Only runs
// that this build stored are seen.
func OpenStore(dir string, s *sweep.Sweep, catalog *param.Catalog, buildID string, mode Mode) (*Store, error) {
	owner, err := newOwner(dir, s)
	if err != nil {
		return nil, err
	}
	store := &Store{
		dir: dir, mode: mode, build: buildID, catalog: catalog, origin: owner.Origin, unlock: func() {},
		index: make(map[sweep.ID]entry, s.Size), jobFiles: map[sweep.ID]File{},
	}
	for _, path := range s.Sources() {
		store.sources = append(store.sources, relativeTo(dir, path))
	}
	if err := owner.check(dir, mode); err != nil {
		return nil, err
	}
	if mode != Inspect {
		if store.unlock, err = owner.claim(dir, mode); err != nil {
			return nil, err
		}
	}
	if err := store.load(); err != nil {
		store.unlock()
		return nil, err
	}
	return store, nil
}

// Has reports whether a run is stored with all that record asks for. It must
// not be called while results are being added.
func (s *Store) Has(id sweep.ID, record sweep.Record) bool {
	e, ok := s.index[id]
	wanted := flagsOf(record)
	if !ok || e.flags&wanted != wanted {
		return false
	}
	if record.Jobs && e.flags&hasJobFile != 0 && !s.jobFiles[id].intact(s.jobFilePath(id, s.jobFiles[id])) {
		s.damaged++
		return false
	}
	return true
}

// Failure is a run that failed or is not applicable, and why.
type Failure struct{ RunID, Cause string }

// WithStatus counts those of some stored runs that have a status, and returns
// the first few.
func (s *Store) WithStatus(runs []Wanted, status string, few int) (first []Failure, count int, err error) {
	if s.seen.status() == OK {
		return nil, 0, nil
	}
	reader := s.newReader()
	for _, run := range runs {
		if s.index[run.ID].status() != status {
			continue
		}
		count++
		if count <= few {
			r, _, err := reader.read(run.ID)
			if err != nil {
				return nil, 0, err
			}
			first = append(first, Failure{run.ID.String(), string(r.cause)})
		}
	}
	return first, count, nil
}

// Damaged counts the damaged parts and job files found so far.
func (s *Store) Damaged() int { return s.damaged }

// Close releases the folder.
func (s *Store) Close() error {
	defer s.unlock()
	return s.closeParts()
}

func (s *Store) closeParts() (err error) {
	for kind, p := range s.writing {
		if p != nil {
			err = errors.Join(err, p.file.Close())
			s.writing[kind] = nil
		}
	}
	return err
}

func (s *Store) jobFilePath(id sweep.ID, file File) string {
	return filepath.Join(s.dir, jobFilesFolder, id.String()+"-"+file.Checksum+".parquet")
}

// append writes whole frames to this process's part of one kind.
func (s *Store) append(kind partKind, frames []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writing[kind] == nil {
		if err := s.createPart(kind); err != nil {
			return err
		}
	}
	p := s.writing[kind]
	// After a failed write, as on a full disk, the next one overwrites its remains.
	if _, err := p.file.WriteAt(frames, p.size); err != nil {
		return err
	}
	for len(frames) > 0 {
		size := frameSize(frames)
		s.note(p, frames[:size])
		p.size, frames = p.size+size, frames[size:]
	}
	return nil
}

// note indexes an intact frame that lies at the part's present size.
func (s *Store) note(p *part, frame []byte) {
	var r record
	r.decode(frame)
	s.seen |= r.flags
	s.index[r.id] = entry{offset: p.size, size: uint32(len(frame)), part: p.number, flags: r.flags}
	if r.flags&hasJobFile != 0 {
		s.jobFiles[r.id] = r.jobFile
	}
}
