package chart

import (
	"cmp"
	"fmt"
	"slices"
)

// joinBundles makes one job of each bundle, since it travels and runs as one.
func joinBundles(jobs []Job) []*Job {
	type trip struct {
		bundle string
		lane   int
		ending Ending
	}
	type bundle struct {
		Job
		size int
	}
	joined, bundles := make([]*Job, 0, len(jobs)), map[trip]*bundle{}
	for i := range jobs {
		j := &jobs[i]
		if j.Bundle == "" {
			joined = append(joined, j)
			continue
		}
		key := trip{j.Bundle, j.Lane, j.Ending}
		b := bundles[key]
		if b == nil {
			b = &bundle{Job: *j}
			bundles[key] = b
			joined = append(joined, &b.Job)
		}
		b.size = b.size + 1
		b.Cores = max(b.Cores, j.Cores)
		b.Submit = min(b.Submit, j.Submit)
		b.Start = min(known(b.Start, j.Start), known(j.Start, b.Start))
		b.End = max(known(b.End, j.End), known(j.End, b.End))
	}
	for _, b := range bundles {
		if b.size == 1 {
			b.Bundle = ""
		} else {
			b.Name = count(b.size) + " jobs"
		}
	}
	return joined
}

// A coreRange runs from one core up to, but not including, another.
type coreRange struct{ from, to int }

// seat gives each job, in order of start, the lowest cores that are free, and
// returns how many were needed. Jobs that share cores are stacked beyond them.
func seat(jobs []*Job) (seats [][]coreRange, cores int) {
	type tenancy struct {
		coreRange
		until float64
	}
	var taken []tenancy
	for _, j := range jobs {
		taken = slices.DeleteFunc(taken, func(t tenancy) bool { return t.until <= j.Start })
		slices.SortFunc(taken, func(a, b tenancy) int { return a.from - b.from })
		var given []coreRange
		next, wanted := 0, max(1, j.Cores)
		for _, t := range taken {
			if gap := min(t.from-next, wanted); gap > 0 {
				given = append(given, coreRange{next, next + gap})
				wanted = wanted - gap
			}
			next = t.to
		}
		if wanted > 0 {
			given = append(given, coreRange{next, next + wanted})
		}
		for _, r := range given {
			taken = append(taken, tenancy{r, j.End})
			cores = max(cores, r.to)
		}
		seats = append(seats, given)
	}
	return seats, cores
}

// band draws how many jobs are in a phase over time, scaled to its own peak.
func (t *timetable) band(name, owner string, p phase, jobs []*Job, height float64) {
	steps := t.occupancy(p, jobs, func(*Job) float64 { return 1 })
	if peak := peakOf(steps); peak > 0 {
		area := t.area(steps, height, .9*height/peak)
		area.tip = fmt.Sprintf("%s\n%s: up to %s at once", owner, p.name, number(peak, 3))
		t.add(p.name, areas, style{colour: p.colour}, area)
	}
	t.advance(name, height)
}

// load draws a lane's busy cores over time, scaled to all its cores.
func (t *timetable) load(r row, height float64) {
	steps := t.occupancy(computing, r.jobs, func(j *Job) float64 { return float64(max(1, j.Cores)) })
	cores := float64(max(1, r.Cores))
	for i := range steps {
		steps[i].y = min(steps[i].y, cores) // jobs may share cores
	}
	if peak := peakOf(steps); peak > 0 {
		area := t.area(steps, height, height/cores)
		area.tip = fmt.Sprintf("%s\n%s jobs, up to %s of %s cores busy", r.Name, count(len(r.jobs)), number(peak, 4), count(r.Cores))
		t.add(computing.name, areas, style{colour: computing.colour}, area)
	}
}

func peakOf(steps []point) (peak float64) {
	for _, step := range steps {
		peak = max(peak, step.y)
	}
	return peak
}

// area outlines a step function that stands on the foot of the next stretch.
func (t *timetable) area(steps []point, height, perUnit float64) shape {
	var outline shape
	foot, level := t.y+height, 0.0
	for _, step := range steps {
		if step.y != level {
			outline.at = append(outline.at, point{step.x, foot - level*perUnit}, point{step.x, foot - step.y*perUnit})
			level = step.y
		}
	}
	return outline
}

// occupancy returns the total weight of the jobs in a phase, as steps that end at
// zero. It is exact for a few jobs, and otherwise the mean over each bin of time.
func (t *timetable) occupancy(p phase, jobs []*Job, weight func(*Job) float64) []point {
	if len(jobs) <= maxJobs {
		if steps := exactOccupancy(p, jobs, weight); len(steps) <= t.bins {
			return steps
		}
	}
	t.note("Bands show means over %d equal spans of time.", t.bins)
	width := (t.to - t.from) / float64(t.bins)
	// partial holds the weight in the bins where a job starts or ends, and
	// whole the change in the weight of jobs that span a bin.
	partial, whole := make([]float64, t.bins), make([]float64, t.bins+1)
	for _, j := range jobs {
		if from, to := p.span(j); p.lasts(j) {
			first := t.bin(from)
			last := t.bin(to)
			w := weight(j)
			partial[first] -= w * ((from-t.from)/width - float64(first))
			partial[last] += w * ((to-t.from)/width - float64(last))
			whole[first] += w
			whole[last] -= w
		}
	}
	steps, level := make([]point, t.bins+1), 0.0
	for i := range t.bins {
		level += whole[i]
		steps[i] = point{t.from + float64(i)*width, max(0, level+partial[i])}
	}
	steps[t.bins] = point{t.to, 0}
	return steps
}

func (t *timetable) bin(time float64) int {
	if !(t.from < t.to) {
		return 0
	}
	return min(max(int((time-t.from)/(t.to-t.from)*float64(t.bins)), 0), t.bins-1)
}

func exactOccupancy(p phase, jobs []*Job, weight func(*Job) float64) []point {
	var changes, steps []point
	for _, j := range jobs {
		if from, to := p.span(j); p.lasts(j) {
			changes = append(changes, point{from, weight(j)}, point{to, -weight(j)})
		}
	}
	slices.SortFunc(changes, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	level := 0.0
	for i, change := range changes {
		level += change.y
		if i == len(changes)-1 || changes[i+1].x > change.x {
			steps = append(steps, point{change.x, level})
		}
	}
	return steps
}
