package chart

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/bins"
)

// band draws how many jobs are in a phase over time, scaled to its own peak.
func (g *ganttPanel) band(name, owner string, p phase, jobs []*Job, height float64) {
	steps := g.occupancy(p, jobs, func(*Job) float64 { return 1 })
	if peak := peakOf(steps); peak > 0 {
		area := g.area(steps, height, .9*height/peak)
		area.tip = fmt.Sprintf("%s\n%s: up to %s at once", owner, p.name, number(peak, 3))
		g.add(p.name, areas, style{colour: p.colour}, area)
	}
	g.advance(name, height)
}

// load draws a lane's busy cores over time, scaled to all its cores.
func (g *ganttPanel) load(r lane, height float64) {
	steps := g.occupancy(computing, r.jobs, func(j *Job) float64 { return float64(max(1, j.Cores)) })
	cores := float64(max(1, r.Cores))
	for i := range steps {
		steps[i].y = min(steps[i].y, cores) // jobs may share cores
	}
	if peak := peakOf(steps); peak > 0 {
		area := g.area(steps, height, height/cores)
		area.tip = fmt.Sprintf("%s\n%s jobs, up to %s of %s cores busy",
			r.Name, count(len(r.jobs)), number(peak, 4), count(r.Cores))
		g.add(computing.name, areas, style{colour: computing.colour}, area)
	}
}

func peakOf(steps []point) (peak float64) {
	for _, step := range steps {
		peak = max(peak, step.y)
	}
	return peak
}

// area outlines a step function that stands on the bottom of the next band.
func (g *ganttPanel) area(steps []point, height, perUnit float64) shape {
	var outline shape
	foot, level := g.y+height, 0.0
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
func (g *ganttPanel) occupancy(p phase, jobs []*Job, weight func(*Job) float64) []point {
	if len(jobs) <= maxJobs {
		if steps := exactOccupancy(p, jobs, weight); len(steps) <= g.bins {
			return steps
		}
	}
	g.note("Bands show means over %d equal spans of time.", g.bins)
	series := bins.New(g.bins)
	for _, j := range jobs {
		if from, to := p.times(j); p.lasts(j) {
			series.Add(g.inBins(from), g.inBins(to), weight(j))
		}
	}
	var steps []point
	width := (g.to - g.from) / float64(g.bins)
	for i, mean := range series.Means() {
		steps = append(steps, point{g.from + float64(i)*width, mean})
	}
	return append(steps, point{g.to, 0})
}

// inBins returns how many bins lie before a time.
func (g *ganttPanel) inBins(time float64) float64 {
	if !(g.from < g.to) {
		return 0
	}
	return min(max((time-g.from)/(g.to-g.from), 0), 1) * float64(g.bins)
}

func exactOccupancy(p phase, jobs []*Job, weight func(*Job) float64) []point {
	var changes, steps []point
	for _, j := range jobs {
		if from, to := p.times(j); p.lasts(j) {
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
