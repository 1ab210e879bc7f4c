package workload

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/gridsweep/gridsweep/internal/dates"
	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
	"github.com/gridsweep/gridsweep/model/param"
)

// maxArrayJobs limits the jobs that rows such as 12_[1-9] add to a log. Slurm
// writes those only for tasks that never started.
const maxArrayJobs = 1_000_000

const stepsReason = "rows for job steps, skipped"

type sacctReader struct {
	*input.Table
	source               source
	log                  *logBuilder
	carrier              *columnar.Carrier
	clusters, partitions *logFilter
	idColumn, userColumn int
	// folded has the header's name of each column that it has, as input.Fold gives it.
	folded [sacctColumns]string
	seen   listings
	// nodes is nil unless the platform has them.
	nodes *sacctNodes
	// arrayJobs counts the jobs that ranges have added, and arrayTasks the others that were looked up one by one.
	arrayJobs, arrayTasks int
	// cutShort is the line of the last row, if that is a job's and is damaged.
	cutShort int

	zone                        dates.Zone
	usesEligible, hasLocalTimes bool
	// Slurm numbers jobs as they are submitted, so the latest one's time bounds the next one's.
	latestNumber, latestSubmit int64
	// suspensions counts the jobs that may have spanned a change of the clocks, and did not.
	suspensions int
}

func readSacct(text *input.Text, s source) (*model.Workload, error) {
	location, err := dates.Load(s.timeZone)
	if err != nil {
		return nil, err
	}
	schema := sacctSchema(s, text.Head)
	switch {
	case isPaddedSacct(text):
		return nil, param.ErrorAt(text.Path, 1,
			"this is sacct's padded output, which cuts values short; run sacct with --parsable2")
	case s.columns == "" && !schema.FoundIn(text):
		return nil, param.ErrorAt(text.Path, 1, "the sacct log has no header; list its columns in workload.columns")
	}
	r := &sacctReader{
		Table: input.NewTable(text, schema), source: s, log: newLogBuilder(text.LikelyLines(), s.onNodes),
		clusters: newLogFilter("cluster", s.cluster), partitions: newLogFilter("partition", s.partition),
		seen: listings{map[uint64]listing{}, map[int32]int32{}}, zone: dates.Zone{Location: location},
	}
	if s.onNodes {
		r.nodes = newSacctNodes(r.log.w, text.LikelyLines())
	}
	r.carrier = columnar.NewCarrier(r.Table, &r.log.w.Attributes, text.LikelyLines())
	refuseOtherKeys(r.Table, r.source,
		"in a sacct log the map gives only id, submit, runtime, cores, limit, user, sacct's own columns")
	sameName := func(a, b string) bool { return input.Fold(a) == input.Fold(b) }
	if s.columns != "" && !slices.EqualFunc(r.Header(), schema.Header, sameName) {
		r.FailIn("workload.columns", "%s has a header, which names other columns; remove this", text.Name)
	}
	r.OnHeader = r.checkColumns
	r.checkColumns()
	for r.Next() {
		r.readRow()
	}
	if r.cutShort > 0 {
		r.FailAt(r.cutShort, "the last row does not fit the log's columns; is the file truncated?")
	}
	if notes := r.log.w.Trace.Notes; r.log.w.Jobs() == 0 && len(notes) == 1 && notes[0].Reason == stepsReason {
		r.FailAt(0, "every id has a point, which marks a job's step; if a spreadsheet wrote 7 as 7.0, save the "+
			"ids as text")
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return r.finish()
}

func (r *sacctReader) finish() (*model.Workload, error) {
	s, order := r.source, r.seen.order(r.log.w.Jobs())
	if r.nodes != nil {
		order = r.joinRows(order)
	}
	w := r.log.finish()
	if len(order) < w.Jobs() || !slices.IsSorted(order) {
		selectJobs(w, order)
	}
	startClock(w)
	if r.nodes != nil {
		w.Withdrawn = r.nodes.withdrawals.since(w.UnixTime)
	}
	w.Notices, w.UsesZone = r.Notices(), r.hasLocalTimes || r.UsesTimeZone()
	return w, cmp.Or(r.Err(), r.clusters.finish(w.Trace, s.file), r.partitions.finish(w.Trace, s.file))
}

func (r *sacctReader) checkColumns() {
	r.Require(sacctJobID, sacctJobIDRaw)
	r.Require(sacctSubmit, sacctEligible)
	r.Require(sacctNCPUS, sacctAllocCPUS, sacctReqCPUS, sacctAllocTRES, sacctReqTRES)
	r.Require(sacctElapsed, sacctElapsedRaw, sacctStart)
	r.Require(sacctElapsed, sacctElapsedRaw, sacctEnd)
	if r.source.cluster != "" {
		r.Require(sacctCluster)
	}
	if r.source.partition != "" {
		r.Require(sacctPartition)
	}
	r.idColumn = r.either(sacctJobID, sacctJobIDRaw)
	r.userColumn = r.either(sacctUser, sacctUID)
	r.usesEligible = r.Has(sacctEligible) && !r.source.mapping.Gives("submit")
	for column := range sacctColumns {
		if r.Has(column) {
			r.folded[column] = input.Fold(r.Written(column))
		}
	}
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
		r.log.note(stepsReason, 1)
	case r.isDamaged():
		r.log.drop("damaged row", 1)
		if isID {
			r.cutShort = r.Line()
		}
	case isID:
		r.readJob(id)
	default:
		r.Refuse(r.idColumn, "is not a job's id")
	}
}

// isDamaged lets a column be lost if a better one gives the same.
func (r *sacctReader) isDamaged() bool {
	hasCores := false
	for column := range sacctColumns {
		givesCores := column >= sacctNCPUS && column <= sacctReqTRES
		if r.Lost(column) && (!givesCores || !hasCores) && column != sacctSuspended {
			return true
		}
		hasCores = hasCores || givesCores && r.Has(column)
	}
	return false
}

func (r *sacctReader) readJob(id jobID) {
	job := r.readValues(id)
	reason := job.unusable
	inCluster := r.clusters.admits(r.Bytes(sacctCluster))
	inPartition := r.partitions.admits(r.Bytes(sacctPartition))
	isWanted := inCluster && inPartition && !r.IsLeftOut()
	switch {
	case job.progress == finished && !inCluster:
		reason = r.clusters.reason
	case job.progress == finished && !inPartition:
		reason = r.partitions.reason
	case job.progress == finished && !isWanted:
		reason = whereReason
	case job.progress == running && r.nodes != nil && isWanted && job.assumeEnd():
		reason = "" // it held its nodes
	}
	jobs := id.jobs()
	if id.array != nil && job.unusable != "" && r.arrayTasks+jobs <= maxArrayJobs { // a later dump lists them singly
		r.arrayTasks += jobs
		jobs = 0
		for name := range id.tasks {
			jobs += r.countNew(name, 1, &job)
		}
	} else {
		jobs = r.countNew(r.Bytes(r.idColumn), jobs, &job)
	}
	if jobs > 0 && reason == "" && r.nodes != nil {
		r.readRequest(&job, id)
	}
	switch {
	case jobs == 0:
	case job.progress == finished && !isWanted:
		r.log.note(reason, jobs)
	case reason != "":
		r.log.drop(reason, jobs)
		if job.leftQueue > 0 && isWanted {
			r.withdraw(&job, id)
		}
	case id.array == nil:
		r.keep(&job, id, nil)
		r.noteHeterogeneous(id)
	default:
		r.keepTasks(&job, id)
	}
}

// countNew returns the jobs of a name, or 0 if an earlier row has said as much of them.
// If it said less, they are no longer counted as dropped.
func (r *sacctReader) countNew(name []byte, jobs int, job *sacctJob) int {
	now := listing{place: int32(r.log.w.Jobs()), end: uint32(max(job.ended, 0)), unfinished: job.progress}
	if cluster := r.Bytes(sacctCluster); len(cluster) > 0 {
		now.cluster = max(uint16(xxh3.Hash(cluster)), 1)
	}
	earlier, isRepeat := r.seen.add(name, job.submitted, now)
	if !isRepeat {
		return jobs
	}
	r.log.note("listed twice", jobs)
	if !now.supersedes(earlier) {
		return 0
	}
	r.log.drop(earlier.unfinished.reason(), -jobs)
	job.place = earlier.place
	if r.nodes != nil {
		r.nodes.withdrawals.forget(name, job.submitted)
	}
	return jobs
}

// noteHeterogeneous counts the first component with the second, which shows that there are several.
func (r *sacctReader) noteHeterogeneous(id jobID) {
	const reason = "parts of a heterogeneous job, each scheduled alone"
	if r.nodes != nil {
		return
	}
	if id.component == 1 {
		r.log.note(reason, 2)
		r.Remark("the parts of a heterogeneous job are not made to start together")
	} else if id.component > 1 {
		r.log.note(reason, 1)
	}
}

func (r *sacctReader) keepTasks(job *sacctJob, id jobID) {
	r.arrayJobs += id.jobs()
	if r.arrayJobs > maxArrayJobs {
		r.Fail("ranges of array tasks add more jobs than the limit of %d", maxArrayJobs)
		return
	}
	for name := range id.tasks {
		task, _ := parseJobID(name)
		r.keep(job, task, name)
	}
}

// keep adds a job under a name, or if that is nil under the row's id.
func (r *sacctReader) keep(kept *sacctJob, id jobID, name []byte) {
	job, err := r.log.add(&kept.logRecord)
	if err != nil {
		r.Fail("%v", err)
	}
	if kept.place != inOrder {
		r.seen.places[int32(job)] = kept.place
	}
	if kept.timesGuessed {
		r.log.note("times in a repeated hour, taken as its first pass", 1)
	}
	if r.nodes != nil {
		r.keepRequest(job, kept, id)
	} else { // which mixes the partitions
		r.partitions.keep()
	}
	r.clusters.keep()
	r.carrier.Row(job)
	r.log.users.AddCell(job, r.Table, r.userColumn)
	if name == nil {
		r.log.ids.addCell(job, r.Table, r.idColumn)
	} else {
		r.log.ids.addName(job, string(name))
	}
}
