package workload

import (
	"fmt"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/internal/input"
	"github.com/gridsweep/gridsweep/model"
)

// csvReader gathers a jobs table. Its loops visit only the columns that the file has.
type csvReader struct {
	*input.Table
	w       *model.Workload
	ids     ids
	cores   column[int32]
	amounts []amountColumn
	labels  []labelColumn
	after   parentLists
	lines   lineIndex
}

type amountColumn struct {
	column[float64]
	source int
	result *[]float64
}

type labelColumn struct {
	labels
	source int
	into   *model.Labels
}

func readCSV(text *input.Text, s source) (*model.Workload, error) {
	r := newCSVReader(input.NewTable(text, jobSchema(s.mapping)), text.LikelyLines())
	r.Require(miColumn, runtimeColumn)
	batch := r.NewBatch(idColumn, coresColumn, resourceColumn, userColumn, archColumn, osColumn)
	// A number in after, or in both mi and runtime, needs readRow.
	batches := !r.Has(afterColumn) && r.Has(miColumn) != r.Has(runtimeColumn)
	for r.Next() {
		r.readRow(r.w.Jobs())
		if err := text.CheckValues(int64(len(r.after.text) / bytesPerParent)); err != nil {
			r.Fail("%v", err)
		}
		for batches && batch.Next() > 0 {
			r.readBatch(r.w.Jobs(), batch)
		}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	w := r.w
	w.Notices = r.Notices()
	w.Name = r.ids.names
	w.Number = r.ids.numbers
	w.Cores = r.cores.values
	for _, c := range r.amounts {
		*c.result = c.values
	}
	for _, c := range r.labels {
		*c.into = c.result()
	}
	if job, err := link(w, &r.after); err != nil {
		r.FailAt(r.lines.of(job), "%v", err)
	}
	return w, r.Err()
}

func newCSVReader(t *input.Table, capacity int) *csvReader {
	w := &model.Workload{Length: make([]float64, 0, capacity)}
	r := &csvReader{Table: t, w: w, ids: ids{capacity: capacity}, cores: column[int32]{usual: 1, capacity: capacity}}
	for i, result := range []*[]float64{&w.Submit, &w.Estimate, &w.Limit, &w.InBytes, &w.OutBytes, &w.Budget, &w.Deadline} {
		if t.Has(submitColumn + i) {
			r.amounts = append(r.amounts, amountColumn{column[float64]{capacity: capacity}, submitColumn + i, result})
		}
	}
	for i, result := range labelColumns(w) {
		if t.Has(resourceColumn + i) {
			r.labels = append(r.labels, labelColumn{newLabels(capacity), resourceColumn + i, result})
		}
	}
	return r
}

func (r *csvReader) readRow(job int) {
	if job == model.MaxJobs {
		r.Fail("%v", errTooManyJobs())
	}
	r.lines.add(job, r.Line())
	r.w.Length = append(r.w.Length, r.Amount(r.lengthColumn(job)))
	for i := range r.amounts {
		c := &r.amounts[i]
		c.add(job, r.Amount(c.source))
	}
	for i := range r.labels {
		c := &r.labels[i]
		c.addCell(job, r.Table, c.source)
	}
	if r.Has(coresColumn) {
		r.cores.add(job, int32(r.Count(coresColumn, 1, model.MaxCores)))
	}
	if r.Has(idColumn) {
		r.RefuseTotal(idColumn)
		r.ids.addCell(job, r.Table, idColumn)
	}
	if r.Given(afterColumn) {
		r.after.add(job, r.Bytes(afterColumn))
	}
}

// readBatch is readRow for rows of plain numbers, which are never too large.
func (r *csvReader) readBatch(first int, b *input.Batch) {
	length := miColumn
	if r.w.InSeconds {
		length = runtimeColumn
	}
	r.w.Length = append(r.w.Length, b.Column(length)...)
	if r.w.Jobs() > model.MaxJobs {
		r.Fail("%v", errTooManyJobs())
	}
	for i := range r.amounts {
		c := &r.amounts[i]
		c.addAll(first, b.Column(c.source))
	}
	line := r.lines.of(first)
	for i := range r.labels {
		c := &r.labels[i]
		for row, number := range b.Column(c.source) {
			c.addNumber(first+row, int64(number), line+row)
		}
	}
	for row, cores := range b.Column(coresColumn) {
		if cores < 1 || cores > model.MaxCores {
			r.FailAt(line+row, `%s: "%.0f" is not a whole number from 1 to %d`,
				r.Subject(coresColumn), cores, model.MaxCores)
		}
		r.cores.add(first+row, int32(min(cores, model.MaxCores)))
	}
	for row, id := range b.Column(idColumn) {
		r.ids.addNumber(first+row, int64(id))
	}
}

// lengthColumn returns mi or runtime, whichever the job has.
func (r *csvReader) lengthColumn(job int) int {
	inSeconds := r.Given(runtimeColumn)
	switch {
	case inSeconds && r.Given(miColumn):
		r.Fail("the job has both mi and runtime; keep one")
	case !inSeconds && !r.Given(miColumn):
		r.Fail("the job has no length: mi or runtime is needed")
	case job == 0:
		r.w.InSeconds = inSeconds
	case r.w.Timed != nil:
		r.w.Timed = append(r.w.Timed, inSeconds)
	case inSeconds != r.w.InSeconds:
		r.w.Timed = append(slices.Repeat([]bool{r.w.InSeconds}, job), inSeconds)
		r.w.InSeconds = false
	}
	if inSeconds {
		return runtimeColumn
	}
	return miColumn
}

func errTooManyJobs() error {
	return fmt.Errorf("there are more jobs than the limit of %d", model.MaxJobs)
}

// lineIndex finds a job's line. It stores only the jobs that do not follow
// directly on the one before.
type lineIndex struct {
	jumps  []struct{ job, offset int }
	offset int
}

func (x *lineIndex) add(job, line int) {
	if line-job != x.offset {
		x.offset = line - job
		x.jumps = append(x.jumps, struct{ job, offset int }{job, x.offset})
	}
}

func (x *lineIndex) of(job int) int {
	return job + x.jumps[sort.Search(len(x.jumps), func(i int) bool { return x.jumps[i].job > job })-1].offset
}
