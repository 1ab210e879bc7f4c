package metrics

import "strconv"

// cores returns a function that appends the cores of a job that ran, as in "0-3 7".
// They are numbered across the platform, as evalys expects.
func (j *Jobs) cores() func(text []byte, job int) []byte {
	firstCore := make([]int64, len(j.Platform.Resources)+1)
	for r := range j.Platform.Resources {
		firstCore[r+1] = firstCore[r] + int64(j.Platform.Resources[r].Cores)
	}
	return func(text []byte, job int) []byte {
		offset := firstCore[j.Schedule.Resource[job]]
		for i, cores := range j.Schedule.Allocations.Of(job) {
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
}
