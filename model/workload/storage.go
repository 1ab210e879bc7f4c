package workload

import (
	"reflect"
	"sync"

	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/internal/columnar"
)

// storage says how a workload holds a column.
type storage struct {
	// read is nil for a column that no CSV file has.
	read readFunc
	// selectJobs replaces the column with its values for some jobs, and bytes estimates
	// its memory. They are nil where that is not done column by column.
	selectJobs func(w *model.Workload, jobs []int32)
	bytes      func(w *model.Workload) int
}

type readFunc func(r *csvReader, s columnar.Source) columnar.Reader

func inSlice[T any](field func(*model.Workload) *[]T, read readFunc) storage {
	return storage{
		read:       read,
		selectJobs: func(w *model.Workload, jobs []int32) { *field(w) = columnar.Select(*field(w), jobs) },
		bytes:      func(w *model.Workload) int { return len(*field(w)) * int(reflect.TypeFor[T]().Size()) },
	}
}

// amounts are numbers from 0 to model.MaxAmount.
func amounts(field func(*model.Workload) *[]float64) storage {
	return inSlice(field, func(r *csvReader, s columnar.Source) columnar.Reader { return s.Amounts(field(r.w)) })
}

func counts(field func(*model.Workload) *[]int32, least, most int) storage {
	return inSlice(field, func(r *csvReader, s columnar.Source) columnar.Reader {
		return s.Counts(field(r.w), least, most)
	})
}

func labels(field func(*model.Workload) *model.Labels) storage {
	return storage{
		read:       func(r *csvReader, s columnar.Source) columnar.Reader { return s.Labels(field(r.w)) },
		selectJobs: func(w *model.Workload, jobs []int32) { field(w).Index = columnar.Select(field(w).Index, jobs) },
		bytes:      func(w *model.Workload) int { return columnar.LabelBytes(field(w)) },
	}
}

// attribute needs only to be read: a workload lists its own attributes.
func attribute(c model.Column) storage {
	return storage{
		read: func(r *csvReader, s columnar.Source) columnar.Reader { return s.Attribute(c, &r.w.Attributes) },
	}
}

// builtInColumns is made once, since each resampled run goes through it.
var builtInColumns = sync.OnceValue(func() []jobColumn { return jobColumns(nil) })

// selectJobs replaces a workload's jobs with some of them. Unless they depend on
// each other, they may repeat and be in any order.
func selectJobs(w *model.Workload, jobs []int32) {
	for _, c := range builtInColumns() {
		c.selectJobs(w, jobs)
	}
	w.Attributes = columnar.SelectAttributes(w.Attributes, jobs)
	if w.ETC != nil {
		rows := make([]float64, 0, len(jobs)*w.ETC.Machines)
		for _, job := range jobs {
			rows = append(rows, w.ETC.Row(int(job))...)
		}
		w.ETC = &model.ETC{Machines: w.ETC.Machines, Seconds: rows}
	}
}

// columnBytes estimates the memory of a workload without its edges and its matrix.
func columnBytes(w *model.Workload) int {
	bytes := columnar.AttributeBytes(w.Attributes)
	for _, c := range builtInColumns() {
		if c.bytes != nil {
			bytes += c.bytes(w)
		}
	}
	return bytes
}

// workloadBytes estimates all the memory of a workload.
func workloadBytes(w *model.Workload) int64 {
	const edgeBytes = 32
	bytes := columnBytes(w) + edgeBytes*w.Graph.Edges()
	if w.ETC != nil {
		bytes += 8 * len(w.ETC.Seconds)
	}
	return int64(bytes)
}
