package metrics

import (
	"strconv"

	"github.com/gridsweep/gridsweep/model"
)

// Allocations writes out which cores each job had, numbered across the platform as evalys expects.
type Allocations struct {
	schedule *model.Schedule
	// firstCore is the number of each resource's first core.
	firstCore []int64
}

// Allocate numbers the cores of a schedule that recorded them.
func Allocate(_ *model.Workload, p *model.Platform, s *model.Schedule) *Allocations {
	a := &Allocations{schedule: s, firstCore: make([]int64, len(p.Resources)+1)}
	for r := range p.Resources {
		a.firstCore[r+1] = a.firstCore[r] + int64(p.Resources[r].Cores)
	}
	return a
}

// Append appends the cores of a job that ran to text, as in "0-3 7".
func (a *Allocations) Append(text []byte, job int) []byte {
	offset := a.firstCore[a.schedule.Resource[job]]
	for i, cores := range a.schedule.Allocations.Of(job) {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, offset+int64(cores.First), 10)
		if cores.End-cores.First > 1 {
			text = strconv.AppendInt(append(text, '-'), offset+int64(cores.End-1), 10)
		}
	}
	return text
}
