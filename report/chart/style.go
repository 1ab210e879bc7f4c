package chart

import (
	"fmt"
	"math"
	"strings"
)

// style is how a layer is painted. Sizes are in points.
type style struct {
	colour string
	// transparency is the share of the background that shows through a fill.
	transparency float64
	// width is a line's, and radius a marker's. There is no marker without one.
	width, radius float64
	marker        marker
	dash          []float64
	// edge, if set, is the colour of a box's outline.
	edge string
	// align places a label: 0 starts it at its point, 0.5 centres it and 1 ends it there.
	align float64
	// lift raises a label.
	lift float64
	// slot, counted from 1, is the place in a category of a bar or box, and of what goes with it.
	slot int
}

type marker int

const (
	circle marker = iota
	square
	triangle
	diamond
	wedge
	plus
	cross
)

// outline returns the corners of any marker but a circle, around the origin and for a radius near 1.
func (m marker) outline() []point {
	arms := []point{
		{.4, .4}, {.4, 1.2}, {-.4, 1.2}, {-.4, .4}, {-1.2, .4}, {-1.2, -.4},
		{-.4, -.4}, {-.4, -1.2}, {.4, -1.2}, {.4, -.4}, {1.2, -.4}, {1.2, .4},
	}
	switch m {
	case square:
		return []point{{-.9, -.9}, {.9, -.9}, {.9, .9}, {-.9, .9}}
	case triangle:
		return []point{{-1.15, -1}, {1.15, -1}, {0, 1.15}}
	case diamond:
		return []point{{-1.25, 0}, {0, -1.25}, {1.25, 0}, {0, 1.25}}
	case wedge:
		return []point{{1.15, 1}, {-1.15, 1}, {0, -1.15}}
	case cross:
		for i, p := range arms {
			arms[i] = point{(p.x - p.y) / math.Sqrt2, (p.x + p.y) / math.Sqrt2}
		}
	}
	return arms
}

// path outlines the marker anticlockwise, in SVG's notation.
func (m marker) path() string {
	if m == circle {
		return "M1.1 0A1.1 1.1 0 0 0 -1.1 0A1.1 1.1 0 0 0 1.1 0Z"
	}
	corners := each(m.outline(), func(p point) string { return fmt.Sprintf("%.2f %.2f", p.x, -p.y) })
	return "M" + strings.Join(corners, "L") + "Z"
}

func (m marker) letter() string { return string([]rune("●■▲◆▼✚✕")[m]) }
