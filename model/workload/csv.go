package workload

import (
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// csvReader reads a table of jobs. It visits only the columns that the file has.
type csvReader struct {
	*input.Table
	text *input.Text
	w    *model.Workload
	// columns has the column that each of the readers takes.
	readers []columnar.Reader
	columns []int
	after   parentLists
	carrier *columnar.Carrier
	// leftOut counts the rows that workload.where does not keep.
	leftOut int
	// requests is nil unless a column says what jobs ask of nodes.
	requests *csvRequests
	// hasDates says that the submit times are dates.
	hasDates bool
	// jumps has only the jobs whose lines do not follow directly on the one before.
	jumps []lineJump
}

// lineJump says that from a job on, each job's line is its position plus an offset.
type lineJump struct{ job, offset int }

func readCSV(text *input.Text, s source, own []model.Column) (*model.Workload, error) {
	capacity := text.LikelyLines()
	w := &model.Workload{Length: make([]float64, 0, capacity)}
	r := &csvReader{Table: input.NewTable(text, jobSchema(own, s)), text: text, w: w}
	r.Require(r.Named("mi"), r.Named("runtime"))
	batch := r.NewBatch()
	for column, c := range jobColumns(w, own, s.onNodes) {
		if !r.Has(column) {
			continue
		}
		if r.Named(c.Name) != column { // it has the name of a column for nodes
			r.Remark(c.Name + " is this program's own column, so it has no bearing on where jobs run")
		}
		reader := c.reader(r, columnar.Source{Table: r.Table, Column: column, Capacity: capacity})
		r.readers = append(r.readers, reader)
		r.columns = append(r.columns, column)
		if reader.WholeOnly {
			batch.TakeOnlyWhole(column)
		}
	}
	r.carrier = columnar.NewCarrier(r.Table, &w.Attributes, capacity)
	if r.after.leftOut = map[string]bool{}; s.mapping.HasFilter() && !r.Has(r.Named("id")) {
		r.readers = append(r.readers, readRowNumbers(r, capacity))
	}
	for r.Next() {
		if r.IsLeftOut() {
			r.leaveOut()
			continue
		}
		r.readRow()
		for r.requests == nil && !r.hasDates && batch.Next() > 0 {
			r.readBatch(batch)
		}
	}
	return r.finish(s)
}

func (r *csvReader) finish(s source) (*model.Workload, error) {
	w := r.w
	if s.mapping.HasFilter() {
		remarkOnLeftOut(r.Table, r.leftOut, w.Jobs())
	}
	if r.Err() == nil {
		r.finishTimes()
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	w.Notices, w.UsesZone, w.LimitsAreRequests = r.Notices(), r.UsesTimeZone(), w.Limit != nil
	job, err := link(w, &r.after)
	if err == nil && r.requests != nil {
		job, err = joinByLabel(w, r.requests.builder, &r.requests.partOf)
	}
	if err != nil {
		next := sort.Search(len(r.jumps), func(i int) bool { return r.jumps[i].job > job })
		r.FailAt(job+r.jumps[next-1].offset, "%v", err)
	}
	return w, r.Err()
}

func (r *csvReader) readRow() {
	job := r.w.Jobs()
	if job == model.MaxJobs {
		r.Fail("%v", errTooManyJobs)
	}
	if last := len(r.jumps) - 1; last < 0 || r.jumps[last].offset != r.Line()-job {
		r.jumps = append(r.jumps, lineJump{job, r.Line() - job})
	}
	for i := range r.readers {
		r.readers[i].Row(job)
	}
	r.carrier.Row(job)
	if r.w.Jobs() == job {
		r.Fail("the job has no length: mi or runtime is needed")
	}
	if r.requests != nil {
		r.addRequest(job)
	}
}

func (r *csvReader) readBatch(batch *input.Batch) {
	first := r.w.Jobs()
	for i, column := range r.columns {
		r.readers[i].Batch(first, batch.Column(column))
	}
	r.carrier.Batch(first, batch)
	if r.w.Jobs() > model.MaxJobs {
		r.Fail("%v", errTooManyJobs)
	}
}

// readLengths reads runtime if inSeconds is set, and otherwise mi. Each job has one of the two.
func readLengths(inSeconds bool) readFunc {
	const twoLengths = "the job has both mi and runtime; keep one"
	return func(r *csvReader, s columnar.Source) columnar.Reader {
		w := r.w
		return columnar.Reader{
			Row: func(job int) {
				switch {
				case !s.Given(s.Column):
				case w.Jobs() > job:
					s.Fail(twoLengths)
				default:
					addLength(w, s.Amount(s.Column), inSeconds)
				}
			},
			// A batch has no empty cell, so it comes from a file with lengths in one unit, or is refused.
			Batch: func(first int, values []float64) {
				if w.Jobs() > first {
					s.FailAt(s.FirstLine(values), twoLengths)
				}
				w.Length = append(w.Length, values...)
			},
		}
	}
}

// addLength starts the column Timed once the jobs differ in their units.
func addLength(w *model.Workload, length float64, inSeconds bool) {
	switch {
	case w.Jobs() == 0:
		w.InSeconds = inSeconds
	case w.Timed != nil:
		w.Timed = append(w.Timed, inSeconds)
	case inSeconds != w.InSeconds:
		w.Timed = append(slices.Repeat([]bool{w.InSeconds}, w.Jobs()), inSeconds)
		w.InSeconds = false
	}
	w.Length = append(w.Length, length)
}
