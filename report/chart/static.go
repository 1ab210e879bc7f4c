package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes in points.
const (
	figureWidth = 540
	// A simple chart is printed smaller, so that its text is legible in one column of a paper.
	columnWidth, columnHeight = 350, 200
	axisWidth                 = 55
	fontSize                  = 9
	letterWidth               = .55 * fontSize // on average
	margin                    = 8
	swatchWidth               = 22
	keyHeight                 = 14
)

// A staticFigure draws a layout's legend and panels with gonum/plot.
type staticFigure struct {
	*layout
	textHandler
	// narrow says that the figure has the width of a column.
	narrow bool
	legend []placedKey
	// legendHeight includes the gap under it.
	legendHeight vg.Length
}

// A placedKey is offset from the legend's top left corner.
type placedKey struct {
	key
	right, down vg.Length
}

func newStaticFigure(l *layout, keys []key, spell func(string) string, narrow bool) *staticFigure {
	s := &staticFigure{layout: l, narrow: narrow}
	s.textHandler = textHandler{text.Plain{Fonts: font.DefaultCache}, spell}
	if len(keys) == 0 {
		return s
	}
	if l.Legend != "" {
		keys = append([]key{{name: l.Legend + ":"}}, keys...)
	}
	var right, down vg.Length
	for _, k := range keys {
		k.name = shorten(k.name, 70)
		width := s.font(ink, fontSize).Width(k.name) + k.indent() + 12
		if right > 0 && right+width > s.width()-2*margin {
			right, down = 0, down+keyHeight
		}
		s.legend = append(s.legend, placedKey{k, right, down})
		right += width
	}
	s.legendHeight = down + keyHeight + 4
	return s
}

// rowHeight is that of the row that a panel is in, without its title.
func (l *layout) rowHeight(nth int) (height float64) {
	first := nth - nth%l.columns
	for _, s := range l.scenes[first:min(first+l.columns, len(l.scenes))] {
		height = max(height, cmp.Or(s.height, [...]float64{1: 250, 2: 200, 3: 175}[l.columns]))
	}
	return height
}

// fitsColumn reports whether the chart is simple enough for a narrow figure.
func (l *layout) fitsColumn(keys []key) bool {
	only := l.scenes[0]
	named := slices.ContainsFunc(only.layers, func(part layer) bool { return part.form == labels })
	wordy := len(keys) > 6 || slices.ContainsFunc(keys, func(k key) bool { return len(k.name) > 40 })
	return len(l.scenes) == 1 && only.height == 0 && !named && !wordy && !only.x.crowded(columnWidth-axisWidth)
}

func (s *staticFigure) width() vg.Length {
	if s.narrow {
		return columnWidth
	}
	return figureWidth
}

func (s *staticFigure) titledHeight(first int) vg.Length {
	switch {
	case s.narrow:
		return columnHeight
	case s.scenes[first].title != "":
		return vg.Length(s.rowHeight(first) + keyHeight)
	}
	return vg.Length(s.rowHeight(first))
}

func (s *staticFigure) height() vg.Length {
	height := s.legendHeight + margin
	for nth := 0; nth < len(s.scenes); nth += s.columns {
		height += s.titledHeight(nth)
	}
	return height
}

func (s *staticFigure) draw(c draw.Canvas) {
	top := c.Max.Y - margin
	for _, k := range s.legend {
		corner := vg.Point{X: margin + k.right, Y: top - k.down - keyHeight}
		k.drawSwatch(region(c, corner, swatchWidth, keyHeight))
		s.write(c, corner.Add(vg.Point{X: k.indent(), Y: keyHeight / 2}), k.name, ink, 0)
	}
	top -= s.legendHeight
	width := (s.width() - margin) / vg.Length(s.columns)
	for first := 0; first < len(s.scenes); first += s.columns {
		height := s.titledHeight(first)
		top -= height
		for column, panel := range s.scenes[first:min(first+s.columns, len(s.scenes))] {
			corner := vg.Point{X: margin + vg.Length(column)*width, Y: top + margin}
			s.drawPanel(region(c, corner, width-margin-2, height-margin-4), panel)
		}
	}
}

func (s *staticFigure) drawPanel(c draw.Canvas, panel *scene) {
	p := s.plot(panel)
	if panel.heat != nil {
		const gap, barWidth = 8, 10
		bar := s.plot(colourBar(*panel.heat))
		room := barWidth + bar.DataCanvas(c).Min.X - c.Min.X
		c = draw.Crop(c, 0, -room-gap, 0, 0)
		beside := p.DataCanvas(c)
		bar.Draw(region(c, vg.Point{X: c.Max.X + gap, Y: beside.Min.Y}, room, beside.Size().Y))
	}
	p.Draw(c)
}

func region(c draw.Canvas, corner vg.Point, width, height vg.Length) draw.Canvas {
	opposite := corner.Add(vg.Point{X: width, Y: height})
	return draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: corner, Max: opposite}}
}

func (s *staticFigure) plot(panel *scene) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.Padding = shorten(panel.title, 100/s.columns), 7
	p.Title.TextStyle = s.font(ink, fontSize+1)
	p.Title.TextStyle.XAlign, p.Title.TextStyle.YAlign = text.XCenter, text.YTop
	across, up := panel.axes()
	s.axis(&p.X, across, 100/s.columns)
	s.axis(&p.Y, up, 48)
	if !across.bare {
		p.X.LineStyle = style{colour: grey, width: .6}.line()
	}
	p.Y.Tick.Label.YAlign = -.58 // gonum sets these labels a little high
	if len(across.Categories) > 0 && across.crowded(s.plotWidth()) {
		label := &p.X.Tick.Label
		label.Rotation = math.Pi / 4
		label.XAlign = text.XRight
		label.YAlign = text.YCenter
	}
	p.Add(painter{scene: panel, textHandler: s.textHandler})
	return p
}

func (s *staticFigure) axis(a *plot.Axis, sc scale, letters int) {
	a.Min = sc.min
	a.Max = sc.max
	a.Padding = 0
	a.Label.Text, a.Label.Padding = shorten(sc.Label, letters), 5
	s.restyle(&a.Label.TextStyle, ink)
	s.restyle(&a.Tick.Label, muted)
	// The ticks are unseen, and only keep the labels off the axis.
	a.Width = 0
	a.Tick.Length = 3
	a.Tick.Color = rgba(paper, 1)
	var ticks plot.ConstantTicks
	for _, t := range sc.ticks {
		ticks = append(ticks, plot.Tick{Value: t.at, Label: t.label})
	}
	a.Tick.Marker = ticks
	if sc.Log {
		a.Scale = logScale{&sc}
	}
	if sc.reversed {
		a.Scale = plot.InvertedScale{Normalizer: a.Scale}
	}
}

// logScale is plot.LogScale without its panics: a bar starts at its floor.
type logScale struct{ *scale }

func (s logScale) Normalize(_, _, v float64) float64 { return s.share(v) }
