package form

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Limits on what the form runs. docs/form.md states them.
const (
	maxJobs      = 100_000
	maxResources = 1000
	// maxPairs bounds jobs times machines, and jobs times parents.
	maxPairs   = 5_000_000
	maxRunTime = 30 * time.Second
	maxUpload  = 1 << 20
	// maxRequest has room for a new upload and the copy of the last one.
	maxRequest = 3 * maxUpload
)

var errTooLarge = errors.New("a resource file may have up to 1 MiB")

func overLimit(limit int) error {
	return fmt.Errorf("the form takes up to %s; use gridsweep run for more", humanize.Comma(int64(limit)))
}

// checkSize refuses a sweep before anything is built for it.
func checkSize(s *sweep.Sweep) error {
	for run := range s.Points() {
		factor := func(key string) float64 { return float64(max(1, run.Values.Int(key))) }
		jobs := factor("workload.jobs") * factor("workload.workflows")
		for _, size := range []struct {
			key, what string
			amount    float64
			limit     int
		}{
			{"workload.jobs", "jobs", jobs, maxJobs},
			{"platform.resources", "resources", factor("platform.resources"), maxResources},
			{"workload.machines", "machines", factor("workload.machines"), maxResources},
			{"workload.machines", "pairs of a job and a machine", jobs * factor("workload.machines"), maxPairs},
			{"workload.parents", "dependencies", jobs * factor("workload.parents"), maxPairs},
		} {
			if size.amount > float64(size.limit) {
				return param.ErrorIn(size.key, "too many %s: %v", size.what, overLimit(size.limit))
			}
		}
	}
	return nil
}
