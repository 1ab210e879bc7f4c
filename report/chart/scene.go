package chart

// A scene is one panel, with its data thinned and styled. Both renderers draw
// scenes, so they cannot disagree about what a chart shows.
type scene struct {
	title  string
	x, y   scale
	layers []layer
	// height is in points; 0 leaves it to the figure.
	height float64
	// slots is how many bars or boxes share a category, and slotWidth the share of it that each takes.
	slots     int
	slotWidth float64
	// sideways runs x down the side and y across.
	sideways bool
	// heat is the scale of a heatmap's values.
	heat *scale
	// points are all of a scatter chart, drawn or not, and front those on its Pareto front.
	points, front []Point
}

type point struct{ x, y float64 }

// form says what a layer's shapes are.
type form string

// ECharts has a series, and gonum a plotter, for each of these. A shape is one point.
const (
	curve     form = "curve" // a point that is NaN breaks it
	stairs    form = "stairs"
	dots      form = "dots"
	bars      form = "bars"
	quartiles form = "quartiles"
	cells     form = "cells"
	labels    form = "labels"
	level     form = "level" // a line across the panel; the point's other coordinate is NaN
)

// Intervals, Gantt charts and trees are made of these.
const (
	rules form = "rules" // lines
	boxes form = "boxes" // rectangles from two corners, with their text if it fits
	areas form = "areas" // polygons
)

// A layer holds shapes of one form and style. Layers with the same name share
// an entry in the legend; those with none have no entry.
type layer struct {
	name string
	form form
	style
	shapes []shape
}

type shape struct {
	at []point
	// values are a box's five numbers, or a cell's value.
	values []float64
	// base is where a stacked bar starts.
	base float64
	text string
	// tip says what it stands for, with exact values.
	tip string
	// fill replaces the layer's colour.
	fill string
}

func (s *scene) add(name string, f form, st style, shapes ...shape) {
	if len(shapes) > 0 {
		s.layers = append(s.layers, layer{name, f, st, shapes})
	}
}

func through(points ...point) shape { return shape{at: points} }

func rectangle(x0, y0, x1, y1 float64) shape { return through(point{x0, y0}, point{x1, y1}) }

func caption(x, y float64, text string) shape { return shape{at: []point{{x, y}}, text: text} }

// axes returns the scales that run across and up the panel.
func (s *scene) axes() (across, up scale) {
	if !s.sideways {
		return s.x, s.y
	}
	up = s.x
	up.reversed = true
	return s.y, up
}

// coordinates returns what the scales must hold.
func (l layer) coordinates() (xs, ys []float64) {
	for _, sh := range l.shapes {
		for _, p := range sh.at {
			xs, ys = append(xs, p.x), append(ys, sh.base+p.y)
		}
		switch l.form {
		case bars:
			ys = append(ys, sh.base)
		case quartiles:
			ys = append(ys, sh.values...)
		}
	}
	return xs, ys
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}
