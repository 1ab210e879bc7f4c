package workload

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/input"
	"github.com/gridsweep/gridsweep/model/param"
)

// maxArrayJobs limits the jobs that rows such as 12_[1-9] add to a log. Slurm
// writes those only for tasks that never started.
const maxArrayJobs = 1_000_000

type sacctReader struct {
	*input.Table
	log                  *logBuilder
	zone                 *time.Location
	zoneStated           bool
	clusters, partitions *division
	idColumn, userColumn int
	// seen holds a hash of each row, since dumps of adjacent periods overlap.
	seen      map[uint64]struct{}
	arrayJobs int
	// cutShort is the line of the last row, if that is a job's and is damaged.
	cutShort int
}

func readSacct(text *input.Text, s source) (*model.Workload, error) {
	zone, err := time.LoadLocation(s.timeZone)
	if err != nil || zone == time.Local {
		return nil, param.ErrorIn("workload.time_zone", "%s is not a time zone; name one such as UTC or Europe/Paris", input.Quote(s.timeZone))
	}
	schema := sacctSchema(strings.FieldsFunc(s.columns, func(r rune) bool { return r == ',' || r == '|' }))
	switch {
	case isPaddedSacct(text):
		return nil, param.ErrorAt(text.Path, 1, "this is sacct's padded output, which cuts values short; run sacct with --parsable2")
	case s.columns == "" && !schema.FoundIn(text):
		return nil, param.ErrorAt(text.Path, 1, "the sacct log has no header; list its columns in workload.columns")
	}
	r := &sacctReader{
		Table: input.NewTable(text, schema), log: newLogBuilder(text.LikelyLines()), zone: zone, zoneStated: s.timeZone != "",
		clusters: newDivision("cluster", s.cluster), partitions: newDivision("partition", s.partition), seen: map[uint64]struct{}{},
	}
	r.checkColumns(s)
	for r.Next() {
		r.readRow()
	}
	if r.cutShort > 0 {
		r.FailAt(r.cutShort, "the last row does not fit the log's columns; is the file truncated?")
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	w := r.log.finish()
	startAtZero(w.Submit)
	return w, cmp.Or(r.clusters.finish(w.Trace, s.file), r.partitions.finish(w.Trace, s.file))
}

func startAtZero(times []float64) {
	if len(times) == 0 {
		return
	}
	first := slices.Min(times)
	for i := range times {
		times[i] -= first
	}
}

func (r *sacctReader) checkColumns(s source) {
	r.Require(sacctJobID, sacctJobIDRaw)
	r.Require(sacctSubmit, sacctEligible)
	r.Require(sacctNCPUS, sacctAllocCPUS, sacctReqCPUS)
	r.Require(sacctElapsed, sacctElapsedRaw, sacctStart)
	r.Require(sacctElapsed, sacctElapsedRaw, sacctEnd)
	if s.cluster != "" {
		r.Require(sacctCluster)
	}
	if s.partition != "" {
		r.Require(sacctPartition)
	}
	r.idColumn, r.userColumn = r.either(sacctJobID, sacctJobIDRaw), r.either(sacctUser, sacctUID)
}

func (r *sacctReader) either(column, fallback int) int {
	if r.Has(column) {
		return column
	}
	return fallback
}

func (r *sacctReader) readRow() {
	id, isID := parseJobID(r.Bytes(r.idColumn))
	r.cutShort = 0
	switch {
	case isID && id.isStep:
		note(r.log.w.Trace, "rows for job steps, skipped", 1, false)
	case r.isDamaged():
		if r.log.drop("damaged row", 1); isID {
			r.cutShort = r.Line()
		}
	case isID:
		r.readJob(id)
	case input.Fold(string(r.Bytes(r.idColumn))) != input.Fold(r.Written(r.idColumn)): // joined dumps repeat the header
		r.Refuse(r.idColumn, "is not a job's id")
	}
}

func (r *sacctReader) isDamaged() bool {
	for column := range sacctColumns {
		if r.Lost(column) {
			return true
		}
	}
	return false
}

func (r *sacctReader) readJob(id jobID) {
	rec, reason := r.record()
	inCluster, inPartition := r.clusters.admits(r.Bytes(sacctCluster)), r.partitions.admits(r.Bytes(sacctPartition))
	hash := xxh3.Hash(r.Lines.Bytes())
	switch _, repeated := r.seen[hash]; {
	case repeated:
		reason = "listed twice"
	case !inCluster:
		reason = r.clusters.reason
	case !inPartition:
		reason = r.partitions.reason
	}
	r.seen[hash] = struct{}{}
	switch {
	case reason != "":
		r.log.drop(reason, id.jobs())
	case id.array == nil:
		r.keep(&rec, nil)
	default:
		r.keepTasks(&rec, id)
	}
}

// record returns the row's job, and why it cannot be replayed, if so.
func (r *sacctReader) record() (rec record, unusable string) {
	start, end := r.time(sacctStart), r.time(sacctEnd)
	rec = record{
		submit: max(r.time(sacctSubmit), r.time(sacctEligible)), wait: unknown,
		run: r.duration(sacctElapsed, sacctElapsedRaw, 1), requested: r.duration(sacctTimelimit, sacctTimelimitRaw, 60),
		width: cmp.Or(r.Amount(sacctNCPUS), r.Amount(sacctAllocCPUS), r.Amount(sacctReqCPUS)),
	}
	state := r.Bytes(sacctState)
	switch {
	case r.Has(sacctStart) && start == unknown, bytes.EqualFold(state, []byte("PENDING")):
		return rec, "never started"
	case r.Has(sacctEnd) && end == unknown, bytes.EqualFold(state, []byte("RUNNING")), bytes.EqualFold(state, []byte("SUSPENDED")):
		return rec, "still running"
	case start == unknown:
		return rec, rec.unusable()
	}
	rec.wait = max(0, start-rec.submit)
	if rec.run == unknown && end != unknown {
		rec.run = end - start
	} else if !r.zoneStated && end != unknown && math.Abs(end-start-rec.run) == hour {
		r.Fail("the job spans a change of the clocks, so the log is not in UTC; name its zone in workload.time_zone")
	}
	return rec, rec.unusable()
}

func (r *sacctReader) time(column int) float64 {
	seconds, ok := parseTime(r.Bytes(column), r.zone)
	if !ok {
		r.Refuse(column, "is not a time such as 2024-03-01T14:05:00")
	}
	return seconds
}

// duration reads a column such as Elapsed, or else its twin that counts in units of seconds.
func (r *sacctReader) duration(column, raw int, unit float64) float64 {
	if !r.Has(column) && !isUnset(r.Bytes(raw)) {
		return r.Amount(raw) * unit
	}
	seconds, ok := parseDuration(r.Bytes(column))
	if !ok {
		r.Refuse(column, "is not a duration such as 1-02:30:00")
	}
	return seconds
}

func (r *sacctReader) keepTasks(rec *record, id jobID) {
	if r.arrayJobs += id.jobs(); r.arrayJobs > maxArrayJobs {
		r.Fail("ranges of array tasks add more jobs than the limit of %d", maxArrayJobs)
		return
	}
	name := slices.Clone(id.array)
	for _, tasks := range id.ranges {
		for task := tasks.first; task <= tasks.last; task += tasks.stride {
			name = strconv.AppendInt(name[:len(id.array)], task, 10)
			r.keep(rec, name)
		}
	}
}

// keep adds a job under a name, or if that is nil under the row's id.
func (r *sacctReader) keep(rec *record, name []byte) {
	job, err := r.log.add(rec)
	if err != nil {
		r.Fail("%v", err)
	}
	r.clusters.keep()
	r.partitions.keep()
	r.log.users.addCell(job, r.Table, r.userColumn)
	if name == nil {
		r.log.ids.addCell(job, r.Table, r.idColumn)
	} else {
		r.log.ids.addName(job, string(name))
	}
}
