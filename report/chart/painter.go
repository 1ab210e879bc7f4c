package chart

import (
	"cmp"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A painter is the gonum plotter for a scene.
type painter struct {
	*scene
	textHandler
}

// labelGap is the room between a label and the point that it starts or ends at.
const labelGap = 4

func (p painter) Plot(c draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&c)
	var at []vg.Point
	for _, l := range append(p.gridLines(), p.layers...) {
		for _, sh := range l.shapes {
			at = at[:0]
			for _, pt := range sh.at {
				at = append(at, vg.Point{X: x(pt.x), Y: y(pt.y)})
			}
			l.paint(c, at, sh.fill)
			p.annotate(c, l, sh, at)
		}
	}
}

// gridLines returns the lines behind the data.
func (s *scene) gridLines() []layer {
	lines := layer{form: rules, style: style{colour: faint, size: .6}}
	if !s.x.fixed {
		for _, t := range s.x.ticks {
			lines.shapes = append(lines.shapes, through(point{t.at, s.y.min}, point{t.at, s.y.max}))
		}
	}
	if !s.y.fixed {
		for _, t := range s.y.ticks {
			lines.shapes = append(lines.shapes, through(point{s.x.min, t.at}, point{s.x.max, t.at}))
		}
	}
	edge := layer{form: rules, style: style{colour: grey, size: .6}}
	if foot := s.y.min; !s.x.bare {
		if s.y.reversed {
			foot = s.y.max
		}
		edge.shapes = []shape{through(point{s.x.min, foot}, point{s.x.max, foot})}
	}
	return []layer{lines, edge}
}

func (p painter) annotate(c draw.Canvas, l layer, sh shape, at []vg.Point) {
	switch {
	case sh.text == "":
	case l.form == labels:
		offset := vg.Point{X: vg.Length(labelGap * (1 - 2*l.align)), Y: vg.Length(l.lift)}
		p.write(c, at[0].Add(offset), sh.text, l.colour, l.align)
	case l.form == boxes:
		width, height := math.Abs(float64(at[1].X-at[0].X)), math.Abs(float64(at[1].Y-at[0].Y))
		if height > fontSize+1 && width > fontSize && vg.Length(width) > p.font(ink, fontSize).Width(sh.text)+3 {
			p.write(c, at[0].Add(at[1]).Scale(.5), sh.text, readableOn(cmp.Or(sh.fill, l.colour)), .5)
		}
	}
}

// paint draws one of the layer's shapes, without its text.
func (l layer) paint(c draw.Canvas, at []vg.Point, fill string) {
	c.SetColor(rgba(cmp.Or(fill, l.colour), l.transparency))
	switch l.form {
	case curves, rules:
		line := draw.LineStyle{Color: rgba(l.colour, 0), Width: vg.Length(l.size)}
		for _, length := range l.dash {
			line.Dashes = append(line.Dashes, vg.Length(length))
		}
		c.StrokeLines(line, at)
	case areas:
		c.Fill(polygon(at))
	case boxes:
		outline := vg.Rectangle{Min: at[0], Max: at[1]}.Path()
		c.Fill(outline)
		if l.edge != "" {
			c.SetLineStyle(draw.LineStyle{Color: rgba(l.edge, 0), Width: .6})
			c.Stroke(outline)
		}
	case dots:
		c.Fill(l.marker.path(at[0], vg.Length(l.size)))
	}
}

func polygon(corners []vg.Point) (path vg.Path) {
	path.Move(corners[0])
	for _, corner := range corners[1:] {
		path.Line(corner)
	}
	path.Close()
	return path
}

func (m marker) path(centre vg.Point, radius vg.Length) (path vg.Path) {
	if m == circle {
		path.Move(centre.Add(vg.Point{X: radius}))
		path.Arc(centre, radius, 0, 2*math.Pi)
		path.Close()
		return path
	}
	var corners []vg.Point
	for _, p := range m.outline() {
		corners = append(corners, centre.Add(vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)}.Scale(radius)))
	}
	return polygon(corners)
}

// drawSwatch shows a key's layers in miniature.
func (k key) drawSwatch(c draw.Canvas) {
	centre := c.Center()
	for _, l := range k.layers {
		switch l.form {
		case curves:
			l.paint(c, []vg.Point{{X: c.Min.X, Y: centre.Y}, {X: c.Max.X, Y: centre.Y}}, "")
		case boxes, areas:
			l.form = boxes
			l.paint(c, []vg.Point{centre.Sub(vg.Point{X: 8, Y: 4.5}), centre.Add(vg.Point{X: 8, Y: 4.5})}, "")
		case dots:
			l.paint(c, []vg.Point{centre}, "")
		}
	}
}
