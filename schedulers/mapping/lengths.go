package mapping

import "slices"

// Where run times follow from speeds, a longer task takes longer on every
// machine, unless a limit in seconds cuts it short on the slower ones.

// length returns a task's work, cut to a limit that stretches with it.
func (p *Problem) length(task int) float64 {
	job := p.jobs[task]
	if limit, stretches := p.grid.Limit(job); stretches && limit > 0 {
		return min(p.grid.Length(job), limit)
	}
	return p.grid.Length(job)
}

// bindingLimit returns a task's limit if that does not stretch, and the task
// would reach it on some machine; otherwise 0.
func (p *Problem) bindingLimit(task int) float64 {
	limit, stretches := p.grid.Limit(p.jobs[task])
	if limit == 0 || stretches || p.grid.Length(p.jobs[task])/p.slowest <= limit {
		return 0
	}
	return limit
}

// splitByLimit parts tasks by their bindingLimit.
func (p *Problem) splitByLimit(tasks []int) (parts [][]int) {
	if !slices.ContainsFunc(tasks, func(task int) bool { return p.bindingLimit(task) > 0 }) {
		return [][]int{tasks}
	}
	partOf := map[float64]int{}
	for _, task := range tasks {
		limit := p.bindingLimit(task)
		if _, known := partOf[limit]; !known {
			partOf[limit] = len(parts)
			parts = append(parts, nil)
		}
		parts[partOf[limit]] = append(parts[partOf[limit]], task)
	}
	return parts
}

func (p *Problem) byLength(tasks []int, d direction) []entry {
	entries := make([]entry, len(tasks))
	for i, task := range tasks {
		entries[i] = newEntry(task, p.length(task))
	}
	p.sorter.sort(entries, d, p.length)
	return entries
}
