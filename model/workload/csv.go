package workload

import (
	"fmt"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// csvReader reads a table of jobs. It visits only the columns that the file has.
type csvReader struct {
	*input.Table
	text    *input.Text
	w       *model.Workload
	readers []columnReader
	after   parentLists
	lines   lineIndex
}

type columnReader struct {
	columnar.Reader
	column int
}

func readCSV(text *input.Text, mapping input.Mapping, own []model.Column) (*model.Workload, error) {
	columns := csvColumns(own)
	capacity := text.LikelyLines()
	w := &model.Workload{Length: make([]float64, 0, capacity)}
	r := &csvReader{Table: input.NewTable(text, jobSchema(columns, mapping)), text: text, w: w}
	r.Require(r.Named("mi"), r.Named("runtime"))
	batch := r.NewBatch()
	for column, c := range columns {
		if !r.Has(column) {
			continue
		}
		reader := c.read(r, columnar.Source{Table: r.Table, Column: column, Capacity: capacity})
		r.readers = append(r.readers, columnReader{reader, column})
		if reader.WholeOnly {
			batch.TakeOnlyWhole(column)
		}
	}
	for r.Next() {
		r.readRow()
		for batch.Next() > 0 {
			r.readBatch(batch)
		}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	w.Notices = r.Notices()
	if job, err := link(w, &r.after); err != nil {
		r.FailAt(r.lines.of(job), "%v", err)
	}
	return w, r.Err()
}

func (r *csvReader) readRow() {
	job := r.w.Jobs()
	if job == model.MaxJobs {
		r.Fail("%v", errTooManyJobs())
	}
	r.lines.add(job, r.Line())
	for i := range r.readers {
		r.readers[i].Row(job)
	}
	if r.w.Jobs() == job {
		r.Fail("the job has no length: mi or runtime is needed")
	}
}

func (r *csvReader) readBatch(batch *input.Batch) {
	first := r.w.Jobs()
	for _, reader := range r.readers {
		reader.Batch(first, batch.Column(reader.column))
	}
	if r.w.Jobs() > model.MaxJobs {
		r.Fail("%v", errTooManyJobs())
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

func errTooManyJobs() error {
	return fmt.Errorf("there are more jobs than the limit of %d", model.MaxJobs)
}

// lineIndex finds a job's line. It stores only the jobs that do not follow
// directly on the one before.
type lineIndex struct {
	jumps  []lineJump
	offset int
}

// lineJump says that from a job on, each job's line is its position plus an offset.
type lineJump struct{ job, offset int }

func (x *lineIndex) add(job, line int) {
	if line-job != x.offset {
		x.offset = line - job
		x.jumps = append(x.jumps, lineJump{job, x.offset})
	}
}

func (x *lineIndex) of(job int) int {
	next := sort.Search(len(x.jumps), func(i int) bool { return x.jumps[i].job > job })
	return job + x.jumps[next-1].offset
}
