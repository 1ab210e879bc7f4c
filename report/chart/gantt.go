package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
)

const (
	// maxJobs is the most jobs that a Gantt chart draws one by one.
	maxJobs  = 1200
	maxLanes = 32
	// Heights, in points.
	stripHeight = 10
	laneGap     = 7
)

// A phase is a part of a job's life.
type phase struct {
	name, short, colour string
	times               func(*Job) (from, to float64)
}

var (
	computing = phase{"Computing", "", blue, func(j *Job) (float64, float64) { return j.Start, j.End }}
	held      = phase{"Waiting at the broker", "", grey, func(j *Job) (float64, float64) {
		return j.Submit, j.Dispatch
	}}
	// strips are drawn under each resource's jobs, in this order.
	strips = [...]phase{
		{"Input in transit", "in", orange, func(j *Job) (float64, float64) { return j.Dispatch, j.Arrival }},
		{"Waiting at the resource", "wait", pink, func(j *Job) (float64, float64) { return j.Arrival, j.Start }},
		{"Output in transit", "out", green, func(j *Job) (float64, float64) { return j.End, j.Finish }},
		// Whether a lost attempt was on its way or in the queue is not recorded.
		{"Sent, but never started", "lost", vermilion, func(j *Job) (float64, float64) {
			if math.IsNaN(j.Start) {
				return j.Dispatch, j.End
			}
			return 0, 0
		}},
	}
)

// lasts reports whether a job spends any time in the phase.
func (p phase) lasts(j *Job) bool {
	from, to := p.times(j)
	return from < to && to-from < 1e150
}

// A lane is one resource of the chart, or several merged, with its jobs.
type lane struct {
	Lane
	firstCore int
	jobs      []*Job
}

// A ganttPanel draws one schedule from the top down; y is in points.
type ganttPanel struct {
	*layout
	*scene
	lanes    []lane
	all      []*Job
	from, to float64
	// bins is the most steps in one area.
	bins int
	y    float64
}

func (l *layout) gantt(s *scene, panel Panel) {
	s.x.Label = cmp.Or(s.x.Label, "Time (s)")
	s.x.Log, s.y = false, blank(0, 1)
	if panel.Schedule == nil || len(panel.Schedule.Jobs) == 0 {
		return
	}
	g := &ganttPanel{layout: l, scene: s}
	g.gather(panel.Schedule)
	unused := func(p phase) bool { return !slices.ContainsFunc(g.all, p.lasts) }
	phases := slices.DeleteFunc(slices.Clone(strips[:]), unused)
	g.bins = min(300, max(24, 2*maxShapes/len(l.Panels)/(1+len(g.lanes)*(1+len(phases)))))
	single := len(g.all) <= maxJobs && len(g.all)*len(l.Panels) <= maxShapes
	if !single {
		l.note("Too many jobs to draw one by one: " +
			"the height of each band shows the busy cores, or the jobs in that state.")
	}
	if len(g.all) > maxJobRows {
		l.note("The chart's data has the first %s jobs. The Parquet files in jobs/ have them all.", count(maxJobRows))
	}
	if slices.ContainsFunc(g.all, held.lasts) {
		g.band("Broker", "All jobs", held, g.all, 2*stripHeight)
		g.y += laneGap
	}
	cores := 0
	for _, r := range g.lanes {
		cores += r.Cores
	}
	for _, r := range g.lanes {
		g.drawLane(r, max(16, 170*float64(r.Cores)/float64(max(1, cores))), single, phases)
	}
	s.y.max = max(g.y, 1)
	s.y.reversed = true
	s.height = g.y + 55
}

// gather sorts jobs into lanes, and finds the span of time.
func (g *ganttPanel) gather(schedule *Schedule) {
	merged := divideUp(len(schedule.Lanes), maxLanes)
	if merged > 1 {
		g.note("Each lane holds %s resources.", count(merged))
	}
	cores := 0
	for resources := range slices.Chunk(schedule.Lanes, merged) {
		r := lane{Lane: Lane{Name: resources[0].Name}, firstCore: cores}
		if len(resources) > 1 {
			r.Name += " to " + resources[len(resources)-1].Name
		}
		for _, resource := range resources {
			r.Cores += resource.Cores
		}
		cores += r.Cores
		g.lanes = append(g.lanes, r)
	}
	g.from = math.Inf(1)
	g.to = math.Inf(-1)
	g.all = make([]*Job, len(schedule.Jobs))
	for i := range schedule.Jobs {
		j := &schedule.Jobs[i]
		g.all[i] = j
		if j.Lane >= 0 && j.Lane < len(schedule.Lanes) {
			g.lanes[j.Lane/merged].jobs = append(g.lanes[j.Lane/merged].jobs, j)
		}
		for _, time := range [...]float64{j.Submit, j.Dispatch, j.Arrival, j.Start, j.End, j.Finish} {
			if g.x.shows(time) {
				g.from, g.to = min(g.from, time), max(g.to, time)
			}
		}
	}
}

func (g *ganttPanel) drawLane(r lane, height float64, single bool, phases []phase) {
	if g.from < g.to {
		g.add("", boxes, style{colour: faint, transparency: .5}, rectangle(g.from, g.y, g.to, g.y+height))
	}
	var levels map[*Job]float64
	if single {
		levels = g.jobs(r, height)
	} else {
		g.load(r, height)
	}
	g.endings(r, levels, g.y+height/2)
	g.advance(r.Name, height)
	for _, p := range phases {
		if len(g.lanes) <= 10 {
			g.band(p.short, r.Name, p, r.jobs, stripHeight)
		} else {
			g.band("", r.Name, p, r.jobs, stripHeight/3.)
		}
	}
	g.y += laneGap
}

// advance names the next band of the y axis and moves past it.
func (g *ganttPanel) advance(name string, height float64) {
	if name != "" {
		g.scene.y.ticks = append(g.scene.y.ticks, tick{g.y + height/2, shorten(name, 24)})
	}
	g.y += height
}

// jobs draws a box for each job, as tall as its cores, in alternating shades.
// It returns where each job's box lies.
func (g *ganttPanel) jobs(r lane, height float64) (levels map[*Job]float64) {
	levels = map[*Job]float64{}
	jobs := slices.DeleteFunc(slices.Clone(r.jobs), func(j *Job) bool { return !computing.lasts(j) })
	slices.SortStableFunc(jobs, func(a, b *Job) int { return cmp.Compare(a.Start, b.Start) })
	rows, used := stackJobs(jobs, r.firstCore)
	perCore := height / float64(max(used, r.Cores, 1))
	shapes, drawn := map[Ending][]shape{}, map[int]int{}
	for i, j := range jobs {
		core := rows[i][0].From
		drawn[core]++
		for _, cores := range rows[i] {
			box := rectangle(j.Start, g.y+float64(cores.From)*perCore, j.End, g.y+float64(cores.To)*perCore)
			box.text, box.tip = j.Name, describe(j, r.Name)
			levels[j] = (box.at[0].y + box.at[1].y) / 2
			if j.Ending == Finished && (core+drawn[core])%2 == 0 {
				box.fill = sky
			}
			shapes[j.Ending] = append(shapes[j.Ending], box)
		}
	}
	for ending, look := range endings {
		st := style{colour: look.colour}
		if len(jobs) <= 60 {
			st.edge = paper
		}
		g.add(look.name, boxes, st, shapes[Ending(ending)]...)
	}
	return levels
}

var endings = [...]struct {
	name, colour string
	marker       marker
}{
	Finished:  {"Computing", blue, circle},
	Killed:    {"Killed at its limit", olive, wedge},
	Lost:      {"Lost in a failure", vermilion, cross},
	Cancelled: {"Cancelled", purple, diamond},
	Preempted: {"Preempted", brown, square},
}

// endings marks where jobs were cut short, but for marks that would cover each other.
func (g *ganttPanel) endings(r lane, levels map[*Job]float64, middle float64) {
	marks, taken := map[Ending][]shape{}, map[[3]int]bool{}
	for _, j := range r.jobs {
		if j.Ending == Finished || !g.x.shows(j.End) {
			continue
		}
		y := cmp.Or(levels[j], middle)
		if spot := [3]int{int(j.Ending), int(g.inBins(j.End) / 4), int(y / markerRadius)}; !taken[spot] {
			taken[spot] = true
			marks[j.Ending] = append(marks[j.Ending], shape{at: []point{{j.End, y}}, tip: describe(j, r.Name)})
		}
	}
	for ending, look := range endings {
		g.add(look.name, dots, style{colour: ink, marker: look.marker, radius: markerRadius}, marks[Ending(ending)]...)
	}
}

func describe(j *Job, lane string) string {
	tip := fmt.Sprintf("Job %s on %s", j.Name, cmp.Or(j.Nodes, lane))
	if j.Bundled {
		tip = fmt.Sprintf("%s on %s, %s", strings.TrimSpace("Bundle "+j.Bundle), lane, j.Name)
	}
	if j.Cores > 1 {
		tip += fmt.Sprintf(", %d cores", j.Cores)
	}
	for _, p := range [...]phase{held, strips[0], strips[1], computing, strips[2], strips[3]} {
		if from, to := p.times(j); p.lasts(j) {
			tip += fmt.Sprintf("\n%s: %s s to %s s", p.name, frame.Exact(from), frame.Exact(to))
		}
	}
	if j.Ending != Finished {
		tip += "\n" + endings[j.Ending].name
	}
	return tip
}
