package form

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// Limits on what the form runs. docs/form.md states them.
const (
	maxJobs      = 100_000
	maxResources = 1000
	// maxPairs bounds jobs times machines, and jobs times parents.
	maxPairs   = 5_000_000
	maxRunTime = 30 * time.Second
	// maxRunning stays below the six connections that a browser opens to one server, since each run holds one.
	maxRunning = 4
	maxUpload  = 1 << 20
	// maxRequest has room for a new upload and the copy of the last one.
	maxRequest = 3 * maxUpload
	// maxResults and maxAttempts are how many of each the server remembers.
	maxResults, maxAttempts = 8, 100
)

var errTooLarge = errors.New("a resource file may have up to 1 MiB; use gridsweep run for more")

func overLimit(limit int) error {
	return fmt.Errorf("the form takes up to %s, so use fewer, or gridsweep run", humanize.Comma(int64(limit)))
}

// checkSize refuses values, which are by the name of their field, before anything is built for them.
func checkSize(values map[string]any, found problems) {
	factor := func(key string) float64 {
		count, _ := values[key].(int64)
		return float64(max(1, count))
	}
	jobs := factor("workload.jobs") * factor("workload.workflows")
	jobsKey := "workload.jobs"
	if factor("workload.workflows") > factor(jobsKey) {
		jobsKey = "workload.workflows"
	}
	for _, size := range []struct {
		key, what string
		amount    float64
		limit     int
	}{
		{jobsKey, "jobs", jobs, maxJobs},
		{"platform.resources", "resources", factor("platform.resources"), maxResources},
		{"workload.machines", "machines", factor("workload.machines"), maxResources},
		{"workload.machines", "pairs of a job and a machine", jobs * factor("workload.machines"), maxPairs},
		{"workload.parents", "dependencies", jobs * factor("workload.parents"), maxPairs},
	} {
		if size.amount > float64(size.limit) {
			found[size.key] = fmt.Sprintf("too many %s: %v", size.what, overLimit(size.limit))
			return
		}
	}
}
