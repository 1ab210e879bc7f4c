package export

import (
	"bytes"
	"math"

	"github.com/gridsweep/gridsweep/internal/frame"
)

// evalysColumns gives job rows the columns of Batsim's jobs file. A job holds its
// cores until finish_time there, so that is our end_time.
func evalysColumns(jobs *frame.Table, workload string) []column {
	submit := jobs.Column("submission_time").Float
	start := jobs.Column("starting_time").Float
	end := jobs.Column("end_time").Float
	requested, state := jobs.Column("requested_time"), jobs.Column("final_state")
	between := func(from, to func(int) float64) func(int) float64 {
		return func(row int) float64 { return to(row) - from(row) }
	}
	return []column{
		plain(jobs.Column("job_id")),
		{"workload_name", func(line []byte, _ int) []byte { return appendText(line, workload) }},
		decimals("submission_time", submit),
		plain(jobs.Column("requested_number_of_resources")),
		decimals("requested_time", func(row int) float64 {
			if requested.IsNull(row) {
				return -1 // Batsim's mark for a job without a limit
			}
			return requested.Float(row)
		}),
		{"success", func(line []byte, row int) []byte {
			if state.Text(row) == "finished" {
				return append(line, '1')
			}
			return append(line, '0')
		}},
		decimals("starting_time", start),
		decimals("execution_time", between(start, end)),
		decimals("finish_time", end),
		decimals("waiting_time", between(submit, start)),
		decimals("turnaround_time", between(submit, end)),
		decimals("stretch", func(row int) float64 {
			if end(row) == start(row) {
				return math.NaN()
			}
			return (end(row) - submit(row)) / (end(row) - start(row))
		}),
		plain(jobs.Column("allocated_resources")),
	}
}

// decimals writes a whole number with a decimal point too. pandas would make
// integers of a column without one, and evalys cannot put fractions in those.
func decimals(name string, of func(row int) float64) column {
	shortest := numbers(name, of).cell
	return column{name, func(line []byte, row int) []byte {
		start := len(line)
		line = shortest(line, row)
		if len(line) > start && !bytes.ContainsAny(line[start:], ".eI") {
			line = append(line, ".0"...)
		}
		return line
	}}
}

// ran keeps the jobs that have times, since evalys can draw no other.
func ran(jobs *frame.Table) func(row int) bool {
	start := jobs.Column("starting_time")
	return func(row int) bool { return !start.IsNull(row) }
}
