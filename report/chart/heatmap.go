package chart

import (
	"math"
	"slices"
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
		s.x, s.y = newScale(s.x.merged(wide)), newScale(s.y.merged(tall))
	}
	across := len(s.x.Categories)
	sums := make([]float64, across*len(s.y.Categories))
	counts := make([]float64, len(sums))
	for _, c := range panel.Cells {
		if c.X >= 0 && c.X < columns && c.Y >= 0 && c.Y < rows && values.shows(c.Value) {
			block := c.Y/tall*across + c.X/wide
			sums[block], counts[block] = sums[block]+c.Value, counts[block]+1
		}
	}
	var drawn []shape
	widest := 0
	for block, n := range counts {
		if n > 0 {
			x, y, mean := float64(block%across), float64(block/across), sums[block]/n
			cell := caption(x, y, values.brief(mean))
			cell.values, cell.tip = []float64{mean}, phrase("\n", s.x.reading(x), s.y.reading(y), values.reading(mean))
			drawn, widest = append(drawn, cell), max(widest, utf8.RuneCountInString(cell.text))
		}
	}
	const colourBarLetters = 6
	letters := across*(widest+1) + colourBarLetters
	if len(s.y.ticks) > 0 {
		letters += slices.Max(each(s.y.ticks, func(t tick) int { return utf8.RuneCountInString(t.label) }))
	}
	if float64(letters)*letterWidth > l.plotWidth()+axisWidth/2 { // numbers in only some cells would seem to mark them
		for i := range drawn {
			drawn[i].text = ""
		}
		if values.Format != nil {
			l.note("The cells have no room for their numbers.")
		}
	}
	var st style
	if len(drawn) <= 600 {
		st.edge = paper
	}
	s.add("", cells, st, drawn...)
	s.title, s.heat = phrase(": ", panel.heading(&values.Axis), values.Label), values
	s.x.bare, s.y.reversed = true, true
	s.height = 70 + max(90, 17*float64(min(rows, len(s.y.ticks)+10)))
}

// heatScale spans the values of all the panels that show the same thing.
func (l *layout) heatScale(axis Axis) *scale {
	var all []float64
	for _, panel := range l.Panels {
		if or(panel.Scale, l.Scale).Label == axis.Label {
			for _, c := range panel.Cells {
				all = append(all, c.Value)
			}
		}
	}
	values := &scale{Axis: axis}
	values.fit(all, 4)
	return values
}

// brief writes a value as a cell shows it.
func (a Axis) brief(v float64) string {
	if a.Format != nil {
		return a.Format(v)
	}
	return number(v, 3)
}

// ends names the top and bottom of the live chart's key to the colours, in as few digits as tell them apart.
func (s *scale) ends() []string {
	digits := 3
	for digits < 15 && number(s.max, digits-1) == number(s.min, digits-1) {
		digits++
	}
	return []string{number(s.max, digits), number(s.min, digits)}
}

// colourBar is the still chart's key to the colours of a scale.
func colourBar(values scale) *scene {
	const shades = 32
	bar := &scene{x: blank(0, 1), y: values}
	bar.y.Label, bar.y.fixed = "", true
	for i := range shades {
		// Each shade covers the rest of the bar, which leaves no seams.
		shade := rectangle(.1, values.at(float64(i)/shades), 1, values.max)
		bar.add("", boxes, style{colour: heat((float64(i) + .5) / shades)}, shade)
	}
	return bar
}
