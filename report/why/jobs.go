package why

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

// job is one row of the jobs table, without its nulls.
type job struct {
	texts   map[string]string
	numbers map[string]float64
}

// number returns NaN for null.
func (j job) number(column string) float64 {
	if value, given := j.numbers[column]; given {
		return value
	}
	return math.NaN()
}

// jobs holds what one run has of the jobs that were asked for.
type jobs struct {
	byID map[string][]job
	// parts has the ids of an array's tasks or a job's parts, by the id of the whole.
	parts map[string][]string
	// attempts has the rows of lost_attempts, by id.
	attempts map[string][]job
	// example is the id of any job.
	example string
}

func readJobs(r *source.Results, run int32, ids []string) (*jobs, error) {
	found := &jobs{byID: map[string][]job{}, parts: map[string][]string{}, attempts: map[string][]job{}}
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	err := r.ScanRun(results.LostAttemptsFile, r.RunID(run), nil, func(t *frame.Table) error {
		column := t.Column("job_id")
		for row := range t.Rows {
			if id := column.Text(row); wanted[id] {
				found.attempts[id] = append(found.attempts[id], copyRow(t, row))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, r.ScanRun(results.JobsFolder, r.RunID(run), nil, func(t *frame.Table) error {
		column := t.Column("job_id")
		for row := range t.Rows {
			id := column.Text(row)
			if found.example == "" {
				found.example = id
			}
			if at := strings.IndexAny(id, "_+"); at > 0 && wanted[id[:at]] {
				found.parts[id[:at]] = append(found.parts[id[:at]], id)
			}
			if wanted[id] {
				found.byID[id] = append(found.byID[id], copyRow(t, row))
			}
		}
		return nil
	})
}

// copyRow keeps a row of a table that is about to be reused.
func copyRow(t *frame.Table, row int) job {
	j := job{map[string]string{}, map[string]float64{}}
	for _, c := range t.Columns {
		switch {
		case c.IsNull(row):
		case c.Type == param.String:
			j.texts[c.Name] = printable(c.Text(row))
		default:
			j.numbers[c.Name] = c.Float(row)
		}
	}
	return j
}

// printable keeps a log's text from steering the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

func (found *jobs) unknown(r *source.Results, id string) error {
	hint := fmt.Sprintf("its ids look like %s", param.Quote(found.example))
	if parts := found.parts[id]; parts != nil {
		hint = "name one of its parts, such as " + param.Quote(parts[0])
	} else if slices.ContainsFunc(r.Recorded("dropped"), func(jobs float64) bool { return jobs > 0 }) {
		hint += ", and the page says why some of the log's jobs were dropped"
	}
	return param.ErrorAt(r.Dir, 0, "the run has no job %s; %s", param.Quote(id), hint)
}
