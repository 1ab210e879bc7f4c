package chart

import "slices"

// stackJobs returns the rows of a lane that each job's box covers, and how many rows there are.
// A row is a core. A job that had no cores to itself, as on a time-shared resource,
// or whose cores are not recorded, takes the first rows where it hides no other.
func stackJobs(jobs []*Job, firstCore int) (rows [][]CoreRange, height int) {
	rows = make([][]CoreRange, len(jobs))
	takenDuring := func(j *Job) (taken []CoreRange) {
		for i, other := range jobs {
			if other.Start < j.End && j.Start < other.End {
				taken = append(taken, rows[i]...)
			}
		}
		return taken
	}
	for i, j := range jobs {
		rows[i] = recordedRows(j, firstCore, takenDuring(j))
	}
	for i, j := range jobs {
		if rows[i] == nil {
			rows[i] = firstFreeRows(max(1, j.Cores), takenDuring(j))
		}
		height = max(height, rows[i][len(rows[i])-1].To)
	}
	return rows, height
}

// recordedRows returns nil unless the job had just the cores that it asked for, and had them alone.
func recordedRows(j *Job, firstCore int, taken []CoreRange) (rows []CoreRange) {
	cores := 0
	for _, r := range j.Allocation {
		r = CoreRange{r.From - firstCore, r.To - firstCore}
		overlaps := func(t CoreRange) bool { return t.From < r.To && r.From < t.To }
		if r.From < 0 || slices.ContainsFunc(taken, overlaps) {
			return nil
		}
		rows = append(rows, r)
		cores += r.To - r.From
	}
	if cores != j.Cores {
		return nil
	}
	return rows
}

func firstFreeRows(wanted int, taken []CoreRange) (rows []CoreRange) {
	slices.SortFunc(taken, func(a, b CoreRange) int { return a.From - b.From })
	next := 0
	for _, t := range taken {
		if gap := min(t.From-next, wanted); gap > 0 {
			rows = append(rows, CoreRange{next, next + gap})
			wanted -= gap
		}
		next = max(next, t.To)
	}
	if wanted > 0 {
		rows = append(rows, CoreRange{next, next + wanted})
	}
	return rows
}
