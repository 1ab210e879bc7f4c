package metrics

import (
	"strconv"

	"github.com/gridsweep/gridsweep/model"
)

// CoreNumbers has the number of each resource's first core. Cores are numbered across
// the platform, as evalys expects.
type CoreNumbers []int64

// NumberCores numbers the cores of the run's platform.
func (j *Jobs) NumberCores() CoreNumbers {
	first := make(CoreNumbers, len(j.Platform.Resources)+1)
	for r := range j.Platform.Resources {
		first[r+1] = first[r] + int64(j.Platform.Resources[r].Cores)
	}
	return first
}

// Append appends some of a resource's cores to text, as in "0-3 7".
func (n CoreNumbers) Append(text []byte, resource int, allocation model.Allocation) []byte {
	for i, cores := range allocation {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, n[resource]+int64(cores.First), 10)
		if cores.End-cores.First > 1 {
			text = strconv.AppendInt(append(text, '-'), n[resource]+int64(cores.End-1), 10)
		}
	}
	return text
}

func (j *Jobs) cores() func(text []byte, job int) []byte {
	numbers, s := j.NumberCores(), j.Schedule
	return func(text []byte, job int) []byte {
		return numbers.Append(text, int(s.Resource[job]), s.Allocations.Of(job))
	}
}
