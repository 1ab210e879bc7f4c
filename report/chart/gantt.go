package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// maxJobs is the most jobs that a Gantt chart draws one by one.
	maxJobs  = 1200
	maxLanes = 32
	// Heights, in points.
	stripHeight = 10
	laneGap     = 7
)

// A phase is a stretch of a job's life.
type phase struct {
	name, short, colour string
	span                func(*Job) (from, to float64)
}

var (
	computing = phase{"Computing", "", blue, func(j *Job) (float64, float64) { return j.Start, j.End }}
	held      = phase{"Waiting at the broker", "", grey, func(j *Job) (float64, float64) { return j.Submit, j.Dispatch }}
	// strips are drawn under each resource's jobs, in this order.
	strips = [...]phase{
		{"Input in transit", "in", orange, func(j *Job) (float64, float64) { return j.Dispatch, known(j.Arrival, j.End) }},
		{"Waiting at the resource", "wait", pink, func(j *Job) (float64, float64) { return j.Arrival, known(j.Start, j.End) }},
		{"Output in transit", "out", green, func(j *Job) (float64, float64) { return j.End, j.Finish }},
	}
)

func known(time, otherwise float64) float64 {
	if math.IsNaN(time) {
		return otherwise
	}
	return time
}

// lasts reports whether a job spends any time in the phase.
func (p phase) lasts(j *Job) bool {
	from, to := p.span(j)
	return from < to && to-from < 1e150
}

// A row is one lane of the chart, or several merged, with its jobs.
type row struct {
	Lane
	jobs []*Job
}

// A timetable draws one schedule from the top down; y is in points.
type timetable struct {
	*layout
	*scene
	rows     []row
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
	t := &timetable{layout: l, scene: s}
	t.gather(panel.Schedule)
	phases := slices.DeleteFunc(slices.Clone(strips[:]), func(p phase) bool { return !slices.ContainsFunc(t.all, p.lasts) })
	t.bins = min(300, max(24, 2*maxShapes/len(l.Panels)/(1+len(t.rows)*(1+len(phases)))))
	single := len(t.all) <= maxJobs && len(t.all)*len(l.Panels) <= maxShapes
	if !single {
		l.note("Too many jobs to draw one by one: the height of each band shows the busy cores, or the jobs in that state.")
	}
	if slices.ContainsFunc(t.all, held.lasts) {
		t.band("Broker", "All jobs", held, t.all, 2*stripHeight)
		t.y += laneGap
	}
	cores := 0
	for _, r := range t.rows {
		cores += r.Cores
	}
	for _, r := range t.rows {
		t.lane(r, max(16, 170*float64(r.Cores)/float64(max(1, cores))), single, phases)
	}
	s.y.max = max(t.y, 1)
	s.y.reversed = true
	s.height = t.y + 55
}

// gather sorts jobs into rows, and finds the span of time.
func (t *timetable) gather(schedule *Schedule) {
	merged := divideUp(len(schedule.Lanes), maxLanes)
	if merged > 1 {
		t.note("Each lane holds %s resources.", count(merged))
	}
	for lanes := range slices.Chunk(schedule.Lanes, merged) {
		r := row{Lane: Lane{Name: lanes[0].Name}}
		if len(lanes) > 1 {
			r.Name += " to " + lanes[len(lanes)-1].Name
		}
		for _, lane := range lanes {
			r.Cores += lane.Cores
		}
		t.rows = append(t.rows, r)
	}
	t.from = math.Inf(1)
	t.to = math.Inf(-1)
	t.all = joinBundles(schedule.Jobs)
	for _, j := range t.all {
		if j.Lane >= 0 && j.Lane < len(schedule.Lanes) {
			t.rows[j.Lane/merged].jobs = append(t.rows[j.Lane/merged].jobs, j)
		}
		for _, time := range [...]float64{j.Submit, j.Dispatch, j.Arrival, j.Start, j.End, j.Finish} {
			if t.x.shows(time) {
				t.from, t.to = min(t.from, time), max(t.to, time)
			}
		}
	}
}

func (t *timetable) lane(r row, height float64, single bool, phases []phase) {
	if t.from < t.to {
		t.add("", boxes, style{colour: faint, veil: .5}, rectangle(t.from, t.y, t.to, t.y+height))
	}
	var levels map[*Job]float64
	if single {
		levels = t.jobs(r, height)
	} else {
		t.load(r, height)
	}
	t.endings(r, levels, t.y+height/2)
	t.advance(r.Name, height)
	for _, p := range phases {
		if len(t.rows) <= 10 {
			t.band(p.short, r.Name, p, r.jobs, stripHeight)
		} else {
			t.band("", r.Name, p, r.jobs, stripHeight/3.)
		}
	}
	t.y += laneGap
}

// advance names the next stretch of the y axis and moves past it.
func (t *timetable) advance(name string, height float64) {
	if name != "" {
		t.scene.y.ticks = append(t.scene.y.ticks, tick{t.y + height/2, shorten(name, 24)})
	}
	t.y += height
}

// jobs draws a box for each job, as tall as its cores, in alternating shades.
// It returns where each job's box lies.
func (t *timetable) jobs(r row, height float64) (levels map[*Job]float64) {
	levels = map[*Job]float64{}
	jobs := slices.DeleteFunc(slices.Clone(r.jobs), func(j *Job) bool { return !computing.lasts(j) })
	slices.SortStableFunc(jobs, func(a, b *Job) int { return cmp.Compare(a.Start, b.Start) })
	seats, cores := seat(jobs)
	perCore := height / float64(max(cores, r.Cores, 1))
	shapes, drawn := map[Ending][]shape{}, map[int]int{}
	for i, j := range jobs {
		core := seats[i][0].from
		drawn[core]++
		for _, cores := range seats[i] {
			box := rectangle(j.Start, t.y+float64(cores.from)*perCore, j.End, t.y+float64(cores.to)*perCore)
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
		t.add(look.name, boxes, st, shapes[Ending(ending)]...)
	}
	return levels
}

var endings = [...]struct {
	name, colour string
	marker       marker
}{
	Finished: {"Computing", blue, circle},
	Killed:   {"Killed at its limit", olive, wedge},
	Lost:     {"Lost in a failure", vermilion, cross},
}

// endings marks where jobs were cut short, but for marks that would cover each other.
func (t *timetable) endings(r row, levels map[*Job]float64, middle float64) {
	marks, taken := map[Ending][]shape{}, map[[3]int]bool{}
	for _, j := range r.jobs {
		if j.Ending == Finished || !t.x.shows(j.End) {
			continue
		}
		y := cmp.Or(levels[j], middle)
		if place := [3]int{int(j.Ending), t.bin(j.End) / 4, int(y / markerRadius)}; !taken[place] {
			taken[place] = true
			marks[j.Ending] = append(marks[j.Ending], shape{at: []point{{j.End, y}}, tip: describe(j, r.Name)})
		}
	}
	for ending, look := range endings {
		t.add(look.name, dots, style{colour: ink, marker: look.marker, size: markerRadius}, marks[Ending(ending)]...)
	}
}

func describe(j *Job, lane string) string {
	tip := fmt.Sprintf("Job %s on %s", j.Name, lane)
	if j.Bundle != "" {
		tip = fmt.Sprintf("Bundle %s on %s, %s", j.Bundle, lane, j.Name)
	}
	if j.Cores > 1 {
		tip += fmt.Sprintf(", %d cores", j.Cores)
	}
	for _, p := range [...]phase{held, strips[0], strips[1], computing, strips[2]} {
		if from, to := p.span(j); p.lasts(j) {
			tip += fmt.Sprintf("\n%s: %s to %s", p.name, number(from, 6), number(to, 6))
		}
	}
	if j.Ending != Finished {
		tip += "\n" + endings[j.Ending].name
	}
	return tip
}
