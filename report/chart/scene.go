package chart

import (
	"iter"
)

// A scene is one panel, laid out as plain shapes in the data's coordinates.
// Both renderers draw scenes, so they cannot disagree about what a chart shows.
type scene struct {
	title  string
	x, y   scale
	layers []layer
	// height is in points; 0 leaves it to the figure.
	height float64
}

type point struct{ x, y float64 }

// form says what a layer's shapes are.
type form string

const (
	curves      form = "curves" // lines that stand for a series
	rules       form = "rules"  // other lines
	dots        form = "dots"   // markers
	hoverPoints form = "probes" // unseen points that have a tip
	boxes       form = "boxes"  // rectangles from two corners, with their text if it fits
	areas       form = "areas"  // polygons
	labels      form = "labels"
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
	at   []point
	text string
	// tip is shown when the pointer rests on the shape.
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

// transpose swaps the axes, so that categories run down the side.
func (s *scene) transpose() {
	s.x, s.y = s.y, s.x
	s.y.reversed = true
	for p := range s.points() {
		p.x, p.y = p.y, p.x
	}
}

func (s *scene) points() iter.Seq[*point] {
	return func(yield func(*point) bool) {
		for _, l := range s.layers {
			for _, sh := range l.shapes {
				for i := range sh.at {
					if !yield(&sh.at[i]) {
						return
					}
				}
			}
		}
	}
}
