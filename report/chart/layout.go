package chart

import (
	"fmt"
	"math"
	"slices"
)

// Limits that keep a figure legible and its page small.
const (
	// MaxPanels and MaxSeries, in each panel, are for the caller to keep.
	MaxPanels = 36
	MaxSeries = 40
	// maxShapes bounds the points, bars or cells of a whole chart.
	maxShapes = 4000
	maxBoxes  = 300
)

// A layout turns a chart into scenes.
type layout struct {
	*Chart
	palette Palette
	scenes  []*scene
	columns int
	// fullLabels are those of the series, by their labels.
	fullLabels map[string]string
	// notes say what was thinned or left out.
	notes []string
}

func arrange(c *Chart, palette Palette) (*layout, error) {
	shown := *c
	l := &layout{Chart: &shown, palette: palette, fullLabels: map[string]string{}}
	if len(l.Panels) == 0 {
		l.Panels = []Panel{{}}
	}
	l.chooseColumns()
	compose, known := map[Kind]func(*scene, Panel){
		Line: l.lines, Steps: l.steps, Scatter: l.scatter, Bar: l.bars, Box: l.boxes,
		Heatmap: l.heatmap, Gantt: l.gantt, Tree: l.tree,
	}[c.Kind]
	if !known {
		return nil, fmt.Errorf("no such kind of chart: %q", c.Kind)
	}
	var series []Series
	for _, panel := range l.Panels {
		series = append(series, panel.Series...)
	}
	for _, one := range series {
		l.fullLabels[one.label()] = one.fullLabel()
	}
	palette.admit(l.Legend, series)
	for _, panel := range l.Panels {
		s := &scene{x: newScale(l.X), y: newScale(or(panel.Y, l.Y))}
		s.title = panel.heading(&s.y.Axis)
		compose(s, panel)
		if len(s.layers) > 0 {
			s.mark(panel.Marks)
		}
		l.scenes = append(l.scenes, s)
	}
	l.fitScales()
	for i, s := range l.scenes {
		l.finish(s, l.Panels[i])
	}
	return l, nil
}

func or(own *Axis, shared Axis) Axis {
	if own != nil {
		return *own
	}
	return shared
}

func (l *layout) chooseColumns() {
	switch n := len(l.Panels); {
	case n == 1, l.Kind == Gantt, l.Kind == Tree, l.Kind == Heatmap && len(l.X.Categories) > 6:
		l.columns = 1
	case l.longLines():
		l.columns = min(2, divideUp(n, 4))
	case (n == 3 || n > 4) && len(l.X.Categories) == 0:
		l.columns = 3
	default:
		l.columns = 2
	}
}

// longLines reports whether the chart is small multiples of one long line, which need width more than height.
func (l *layout) longLines() bool {
	const long = 100
	return l.Kind == Line && len(l.Panels) > 1 && !slices.ContainsFunc(l.Panels, func(p Panel) bool {
		return len(p.Series) != 1 || len(p.Series[0].Points) < long
	})
}

func (l *layout) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(l.notes, note) {
		l.notes = append(l.notes, note)
	}
}

// share returns how many shapes each series of a panel may have.
func (l *layout) share(panel Panel) int {
	return max(8, maxShapes/len(l.Panels)/max(1, len(panel.Series)))
}

func (l *layout) style(series Series) style {
	own := l.palette.look(l.Legend, series)
	marker := markers[own.order%len(markers)]
	return style{colour: colours[own.colour], marker: marker, dash: dashes[own.order%len(dashes)]}
}

// finish adds what needs the final scales.
func (l *layout) finish(s *scene, panel Panel) {
	if len(s.layers) == 0 {
		*s = scene{title: s.title, x: blank(0, 1), y: blank(0, 1), height: 60}
		s.add("", labels, style{colour: muted, align: .5}, caption(.5, .5, "No values to show"))
		return
	}
	s.ground()
	if l.Kind == Scatter {
		l.namePoints(s, panel)
	}
	if n := len(s.x.ticks); s.slots > 0 && len(s.x.Categories) > 0 && s.x.crowded(l.plotWidth()) {
		s.sideways, s.height = true, 50+float64(n)*max(15, 4+7*float64(s.slots))
	}
}

// ground moves an interval that reaches zero to the floor of a log axis, which has none.
func (s *scene) ground() {
	for _, l := range s.layers {
		for _, sh := range l.shapes {
			for i, p := range sh.at {
				if (l.form == rules || l.form == areas) && !s.y.shows(p.y) {
					sh.at[i].y = s.y.min
				}
			}
		}
	}
}

// plotWidth estimates the room for data across one panel, in points.
func (l *layout) plotWidth() float64 { return figureWidth/float64(l.columns) - axisWidth }

// mark names each line in the legend, where the name cannot cover the data.
func (s *scene) mark(marks []Mark) {
	for nth, m := range marks {
		name, line := "", style{colour: muted, width: .9, dash: dashes[1+nth%(len(dashes)-1)]}
		if m.Label != "" {
			name = m.Label + " (" + number(m.Value, 6) + ")"
		}
		switch {
		case m.Vertical && s.x.shows(m.Value):
			s.add(name, level, line, through(point{m.Value, math.NaN()}))
		case !m.Vertical && s.y.shows(m.Value):
			s.add(name, level, line, through(point{math.NaN(), m.Value}))
		}
	}
}

func divideUp(a, b int) int { return max(1, (a+b-1)/b) }
