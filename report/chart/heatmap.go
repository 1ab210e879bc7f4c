package chart

import (
	"math"
	"unicode/utf8"
)

func (l *layout) heatmap(s *scene, panel Panel) {
	columns, rows := len(s.x.Categories), len(s.y.Categories)
	values := l.heatScale(or(panel.Scale, l.Scale))
	side := int(math.Sqrt(float64(maxShapes / len(l.Panels))))
	wide := divideUp(columns, max(side, side*side/max(1, rows)))
	tall := divideUp(rows, max(side, side*side/max(1, columns)))
	if wide*tall > 1 {
		l.note("Each cell is the mean of a block of %d by %d values.", wide, tall)
	}
	across := divideUp(columns, wide)
	sums := make([]float64, across*divideUp(rows, tall))
	counts := make([]float64, across*divideUp(rows, tall))
	for _, c := range panel.Cells {
		if c.X >= 0 && c.X < columns && c.Y >= 0 && c.Y < rows && values.shows(c.Value) {
			block := c.Y/tall*across + c.X/wide
			sums[block], counts[block] = sums[block]+c.Value, counts[block]+1
		}
	}
	var cells []shape
	widest := 0
	for block, n := range counts {
		if n == 0 {
			continue
		}
		x := float64(block % across * wide)
		y := float64(block / across * tall)
		mean := sums[block] / n
		cell := rectangle(x-.5, y-.5, min(x+float64(wide), float64(columns))-.5, min(y+float64(tall), float64(rows))-.5)
		cell.fill, cell.text = heat(values.share(mean)), number(mean, 3)
		cell.tip = s.x.name(x) + ", " + s.y.name(y) + ": " + number(mean, 6)
		cells = append(cells, cell)
		widest = max(widest, utf8.RuneCountInString(cell.text))
	}
	if len(cells) == 0 {
		return
	}
	if float64(across*(widest+1))*letterWidth > l.plotWidth() { // numbers in only some cells would seem to mark them
		for i := range cells {
			cells[i].text = ""
		}
	}
	st := style{colour: blue}
	if len(cells) <= 600 {
		st.edge = paper
	}
	s.add("", boxes, st, cells...)
	s.title = phrase(": ", s.title, values.Label)
	s.x.bare = true
	s.y.bare = true
	s.y.reversed = true
	s.height = 70 + max(90, 17*float64(min(rows, len(s.y.ticks)+10)))
	s.colourBar(values, 60/l.plotWidth())
}

// heatScale spans the values of all the panels that show the same thing.
func (l *layout) heatScale(axis Axis) scale {
	var all []float64
	for _, panel := range l.Panels {
		if or(panel.Scale, l.Scale).Label == axis.Label {
			for _, c := range panel.Cells {
				all = append(all, c.Value)
			}
		}
	}
	values := scale{Axis: axis}
	values.fit(all, 4)
	return values
}

// colourBar adds the key to the colours at the right, in a share of the width.
func (s *scene) colourBar(values scale, room float64) {
	const shades = 32
	margin := (s.x.max - s.x.min) * room / (1 - room)
	left, right := s.x.max+.15*margin, s.x.max+.33*margin
	s.x.max += margin
	height := func(share float64) float64 { return s.y.at(.96 - .92*share) }
	var bar, names []shape
	for i := range shades {
		// Each shade covers the rest of the bar, which leaves no seams.
		shade := rectangle(left, height(float64(i)/shades), right, height(1))
		shade.fill = heat((float64(i) + .5) / shades)
		bar = append(bar, shade)
	}
	for _, t := range values.ticks {
		names = append(names, caption(right, height(values.share(t.at)), t.label))
	}
	s.add("", boxes, style{colour: blue}, bar...)
	s.add("", labels, style{colour: muted}, names...)
}
