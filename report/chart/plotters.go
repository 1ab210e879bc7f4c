package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A painter draws a scene with gonum's plotters. It calls them itself, since bars
// need the size of the canvas, and a plot would refit its axes and margins to them.
type painter struct {
	*scene
	textHandler
	canvas draw.Canvas
	plot   *plot.Plot
}

func (p painter) Plot(c draw.Canvas, axes *plot.Plot) {
	p.canvas, p.plot = c, axes
	var grid plotter.Grid
	across, up := p.axes()
	if !across.fixed {
		grid.Vertical = style{colour: faint, width: .6}.line()
	}
	if !up.fixed {
		grid.Horizontal = style{colour: faint, width: .6}.line()
	}
	p.draw(&grid)
	for _, l := range p.layers {
		switch l.form {
		case curve, stairs:
			p.curve(l)
		case cells:
			p.cells(l)
		default:
			for _, sh := range l.shapes {
				p.shape(l, sh)
			}
		}
	}
}

func (p painter) draw(part plot.Plotter) { part.Plot(p.canvas, p.plot) }

// offset returns how far a slot's centre lies from its category's.
func (s *scene) offset(slot int) float64 {
	if slot == 0 {
		return 0
	}
	return (float64(slot) - float64(s.slots+1)/2) * s.slotWidth
}

func (p painter) xys(st style, points ...point) (xys plotter.XYs) {
	for _, at := range points {
		xy := plotter.XY{X: at.x + p.offset(st.slot), Y: at.y}
		if p.sideways {
			xy.X, xy.Y = xy.Y, xy.X
		}
		xys = append(xys, xy)
	}
	return xys
}

// size returns the width and height on the canvas of the rectangle between two points.
func (p painter) size(a, b point) vg.Point {
	x, y := p.plot.Transforms(&p.canvas)
	ends := p.xys(style{}, a, b)
	span := func(from, to vg.Length) vg.Length { return max(to-from, from-to) }
	return vg.Point{X: span(x(ends[0].X), x(ends[1].X)), Y: span(y(ends[0].Y), y(ends[1].Y))}
}

func (p painter) curve(l layer) {
	line := &plotter.Line{LineStyle: l.line()}
	if l.form == stairs {
		line.StepStyle = plotter.PostStep
	}
	for i, sh := range l.shapes {
		gap := math.IsNaN(sh.at[0].y)
		if !gap {
			line.XYs = append(line.XYs, p.xys(l.style, sh.at...)...)
		}
		if gap || i == len(l.shapes)-1 {
			p.draw(line)
			p.draw(&plotter.Scatter{XYs: line.XYs, GlyphStyle: l.glyph()})
			line.XYs = nil
		}
	}
}

func (p painter) shape(l layer, sh shape) {
	l.colour = cmp.Or(sh.fill, l.colour)
	at := sh.at[0]
	switch l.form {
	case dots:
		p.draw(&plotter.Scatter{XYs: p.xys(l.style, at), GlyphStyle: l.glyph()})
	case labels:
		p.label(at, sh.text, l.style)
	case level:
		ends := []point{{p.x.min, at.y}, {p.x.max, at.y}}
		if math.IsNaN(at.y) {
			ends = []point{{at.x, p.y.min}, {at.x, p.y.max}}
		}
		p.draw(&plotter.Line{XYs: p.xys(l.style, ends...), LineStyle: l.line()})
	case rules:
		p.draw(&plotter.Line{XYs: p.xys(l.style, sh.at...), LineStyle: l.line()})
	case areas:
		p.draw(&plotter.Polygon{XYs: []plotter.XYs{p.xys(l.style, sh.at...)}, Color: l.fill()})
	case boxes:
		p.rectangle(l, at, sh.at[1], sh.text)
	case bars:
		p.bar(l, sh)
	case quartiles:
		p.box(l, at.x, sh.values)
	}
}

func (p painter) rectangle(l layer, from, to point, text string) {
	corners := p.xys(l.style, from, point{to.x, from.y}, to, point{from.x, to.y})
	p.draw(&plotter.Polygon{XYs: []plotter.XYs{corners}, Color: l.fill(), LineStyle: l.outline()})
	if room := p.size(from, to); room.Y > fontSize+1 && room.X > max(fontSize, p.font(ink, fontSize).Width(text)+3) {
		p.label(point{(from.x + to.x) / 2, (from.y + to.y) / 2}, text, style{colour: readableOn(l.colour), align: .5})
	}
}

func (p painter) bar(l layer, sh shape) {
	at := sh.at[0]
	bar := &plotter.BarChart{Values: plotter.Values{at.y}, Width: p.breadth(), Color: l.fill(), Horizontal: p.sideways}
	bar.StackOn(&plotter.BarChart{Values: plotter.Values{sh.base}, XMin: at.x + p.offset(l.slot)})
	p.draw(bar)
	if foot, fits := p.foot(sh); fits {
		p.draw(&plotter.Scatter{XYs: p.xys(l.style, foot), GlyphStyle: l.badge()})
	}
}

func (p painter) box(l layer, x float64, five []float64) {
	box := &plotter.BoxPlot{
		Width: p.breadth(), CapWidth: p.breadth() / 2, FillColor: l.fill(), Horizontal: p.sideways,
		BoxStyle: l.solid(), MedianStyle: l.solid(), WhiskerStyle: l.solid(),
	}
	box.Location, box.AdjLow, box.AdjHigh = x+p.offset(l.slot), five[0], five[4]
	box.Quartile1, box.Median, box.Quartile3 = five[1], five[2], five[3]
	p.draw(box)
}

// breadth is that of a bar or box on the canvas.
func (p painter) breadth() vg.Length {
	size := p.size(point{0, p.y.min}, point{p.barWidth(), p.y.min})
	return max(size.X, size.Y)
}

func (p painter) label(at point, text string, st style) {
	if text != "" {
		x, y := p.plot.Transforms(&p.canvas)
		place := vg.Point{X: x(at.x) + vg.Length(labelGap*(1-2*st.align)), Y: y(at.y) + vg.Length(st.lift)}
		p.write(p.canvas, place, text, st.colour, st.align)
	}
}

func (p painter) cells(l layer) {
	columns, rows := len(p.x.Categories), len(p.y.Categories)
	shares := heatGrid{columns, slices.Repeat([]float64{math.NaN()}, columns*rows)}
	for _, sh := range l.shapes {
		shares.values[int(sh.at[0].y)*columns+int(sh.at[0].x)] = min(p.heat.share(sh.values[0]), 1)
	}
	p.draw(&plotter.HeatMap{GridXYZ: shares, Palette: shares, Max: 1})
	for _, sh := range l.shapes {
		p.label(sh.at[0], sh.text, style{colour: readableOn(heat(p.heat.share(sh.values[0]))), align: .5})
	}
}

// A heatGrid holds shares from 0 to 1, row by row, and has their colours.
type heatGrid struct {
	columns int
	values  []float64
}

func (g heatGrid) Dims() (columns, rows int) { return g.columns, len(g.values) / g.columns }
func (g heatGrid) Z(column, row int) float64 { return g.values[row*g.columns+column] }
func (heatGrid) X(column int) float64        { return float64(column) }
func (heatGrid) Y(row int) float64           { return float64(row) }

func (heatGrid) Colors() (shades []color.Color) {
	for i := range 256 {
		shades = append(shades, rgba(heat(float64(i)/255), 0))
	}
	return shades
}

func (st style) fill() color.Color { return rgba(st.colour, st.transparency) }

func (st style) solid() draw.LineStyle {
	return draw.LineStyle{Color: rgba(st.colour, 0), Width: vg.Length(st.width)}
}

func (st style) line() draw.LineStyle {
	line := st.solid()
	for _, length := range st.dash {
		line.Dashes = append(line.Dashes, vg.Length(length))
	}
	return line
}

func (st style) outline() draw.LineStyle {
	if st.edge == "" {
		return draw.LineStyle{}
	}
	return style{colour: st.edge, width: .6}.solid()
}

func (st style) glyph() draw.GlyphStyle {
	if st.radius == 0 {
		return draw.GlyphStyle{}
	}
	return draw.GlyphStyle{Color: st.fill(), Radius: vg.Length(st.radius), Shape: st.marker}
}

// badge is the marker on a bar, or in the legend.
func (l layer) badge() draw.GlyphStyle {
	if l.form == bars {
		l.colour = readableOn(l.colour)
	}
	l.transparency = 0
	return l.glyph()
}

func (m marker) DrawGlyph(c *draw.Canvas, st draw.GlyphStyle, centre vg.Point) {
	if m == circle {
		draw.CircleGlyph{}.DrawGlyph(c, st, centre)
		return
	}
	var corners []vg.Point
	for _, p := range m.outline() {
		corners = append(corners, centre.Add(vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)}.Scale(st.Radius)))
	}
	c.FillPolygon(st.Color, corners)
}
