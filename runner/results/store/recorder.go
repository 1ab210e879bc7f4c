package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/internal/parquet"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/metrics"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

const (
	// A run with this many jobs gets a file of its own, which its worker writes
	// and the store and the jobs table share. Shorter runs are packed together.
	ownFileJobs = 1 << 13

	// A recorder buffers results for at most this long, and up to this many bytes.
	flushInterval = 100 * time.Millisecond
	flushBytes    = 128 << 10
)

// Result is what one run gave.
type Result struct {
	ID sweep.ID
	// Status is OK, Failed or NotApplicable, and Cause explains the last two.
	Status, Cause string
	EndReason     string
	// Notices say, in a line each, which of the scheduler's inputs had no effect.
	Notices []string
	// Values has one for each of the catalog's metrics; NaN is null.
	Values             []float64
	Details            []model.Detail
	CPU, SchedulerTime time.Duration
	// IsTrace says that the run has details per time and quantile whatever it records.
	IsTrace bool
	// Record is what the run was asked to keep; Jobs is set if that has its jobs.
	Record sweep.Record
	Jobs   *metrics.Jobs
	// Reusable lets later executions of the sweep use the result, unless it failed.
	Reusable bool
}

// Recorder adds one worker's results to a store.
type Recorder struct {
	store *Store
	packer
	record                      record
	details, lostAttempts, jobs *parquet.Batch
	// ownOutputs are the schedulers' own details, which they note whatever is recorded.
	ownOutputs []param.Metric
	// section is scratch memory for packDetails.
	section []byte
	// pending holds frames for each kind of segment.
	pending   [segmentKinds][]byte
	lastFlush time.Time
}

// NewRecorder returns a recorder for one goroutine. Flush it when done.
func (s *Store) NewRecorder() *Recorder {
	isOther := func(m param.Metric) bool { return m.When == nil || m.Scope == param.PerRun }
	return &Recorder{
		store:        s,
		ownOutputs:   slices.DeleteFunc(slices.Clone(s.catalog.Metrics), isOther),
		details:      parquet.NewBatch(results.DetailFields()),
		lostAttempts: parquet.NewBatch(results.LostAttemptFields()),
		jobs:         parquet.NewBatch(s.jobFields),
		lastFlush:    time.Now(),
	}
}

// Add stores a result, and keeps nothing that it points to.
func (r *Recorder) Add(result *Result) error {
	ownFile := result.Jobs != nil && result.Jobs.Workload.Jobs() >= ownFileJobs
	r.fill(result, ownFile)
	if ownFile {
		if err := r.writeJobFile(result); err != nil {
			return err
		}
	}
	kind := reusable
	if !result.Reusable || result.Status == results.Failed {
		kind = temporary
	}
	r.pending[kind] = r.record.appendFrame(r.pending[kind])
	if len(r.pending[kind]) >= flushBytes || time.Since(r.lastFlush) >= flushInterval {
		return r.Flush()
	}
	return nil
}

func (r *Recorder) fill(result *Result, ownFile bool) {
	if jobs := result.Jobs; jobs != nil {
		results.AddLostAttempts(r.lostAttempts, jobs)
		if !ownFile {
			results.AddJobs(r.jobs, jobs, 0, jobs.Workload.Jobs())
		}
	}
	ended := flagIf(result.Status == results.Failed, failed) |
		flagIf(result.Status == results.NotApplicable, notApplicable)
	last := &r.record
	r.record = record{
		id: result.ID, contents: r.store.contents.of(flagsOf(result.Record)),
		flags: ended | flagsOf(result.Record) | flagIf(ownFile, hasJobFile),
		cpu:   result.CPU, schedulerTime: result.SchedulerTime,
		cause:        append(last.cause[:0], strings.ToValidUTF8(result.Cause, "\uFFFD")...),
		endReason:    append(last.endReason[:0], result.EndReason...),
		notices:      append(last.notices[:0], strings.Join(result.Notices, "\n")...),
		details:      r.packDetails(last.details[:0], result),
		lostAttempts: r.pack(last.lostAttempts, r.lostAttempts),
		jobs:         r.pack(last.jobs, r.jobs),
		values:       result.Values,
	}
}

func (r *Recorder) writeJobFile(result *Result) (err error) {
	path := filepath.Join(r.store.path(jobFilesFolder), disk.UniqueName()+".tmp")
	w, err := parquet.Create(path, r.jobs)
	if err != nil {
		return err
	}
	defer func() {
		w.Abandon()
		if err != nil {
			err = errors.Join(err, os.Remove(path))
		}
	}()
	for from, count := 0, result.Jobs.Workload.Jobs(); from < count; from += parquet.GroupRows {
		results.AddJobs(w.Batch, result.Jobs, from, min(from+parquet.GroupRows, count))
		w.FillKey(result.ID[:])
		if err := w.Flush(); err != nil {
			return err
		}
	}
	if r.record.jobFile, err = w.Close(); err != nil {
		return err
	}
	return os.Rename(path, r.store.jobFilePath(result.ID, r.record.jobFile))
}

// Flush writes the results that the recorder still holds.
func (r *Recorder) Flush() error {
	r.lastFlush = time.Now()
	for kind, frames := range r.pending {
		if len(frames) == 0 {
			continue
		}
		r.pending[kind] = frames[:0]
		if err := r.store.append(segmentKind(kind), frames); err != nil {
			return err
		}
	}
	return nil
}

// DiskUse estimates the bytes that a result takes in the store and the tables,
// if it had scale times as many jobs.
func (s *Store) DiskUse(result *Result, scale float64) int64 {
	const (
		copies   = 2  // one in the store, one in the tables
		labels   = 30 // its rows in the runs and timings tables, apart from the metrics
		sampling = 4096
	)
	r := s.NewRecorder()
	r.fill(result, true)
	size := copies*int64(len(r.record.appendFrame(nil))) + labels
	if result.Jobs == nil || result.Jobs.Workload.Jobs() == 0 {
		return size
	}
	count := result.Jobs.Workload.Jobs()
	sample := min(count, sampling)
	results.AddJobs(r.jobs, result.Jobs, count-sample, count)
	jobs := int64(len(r.pack(nil, r.jobs))) * int64(count) / int64(sample)
	if count < ownFileJobs {
		jobs *= copies
	}
	return size + int64(float64(jobs)*scale)
}
