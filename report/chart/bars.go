package chart

import (
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
)

// divide shares each category among the series. Series that never meet in one,
// such as one for each, each get its whole width.
func (s *scene) divide(all []Series, stacked bool) {
	s.slots = 1
	owners := map[float64]int{}
	claim := func(x float64, series int) {
		if owner, taken := owners[x]; taken && owner != series && !stacked {
			s.slots = len(all)
		}
		owners[x] = series
	}
	for i, series := range all {
		for _, p := range series.Points {
			claim(p.X, i)
		}
		for _, b := range series.Boxes {
			claim(float64(b.X), i)
		}
	}
	// A few bars would be huge if they filled the panel.
	s.slotWidth = min(.8/float64(s.slots), .11*float64(max(1, len(s.x.Categories))))
}

// barGap is the room between neighbours, as a share of a bar's width.
const barGap = .09

func (s *scene) barWidth() float64 { return s.slotWidth / (1 + barGap) }

// hue returns the colour of a category's bar or box, or "" for the series' own.
func (s *scene) hue(category int) string {
	if category < 0 || category >= len(s.x.Hues) {
		return ""
	}
	return colours[colourOf(s.x.Hues[category])]
}

func (l *layout) bars(s *scene, panel Panel) {
	merged := divideUp(len(l.X.Categories), l.share(panel)/4)
	if merged > 1 {
		l.note("Each bar is the mean of %s neighbouring values.", count(merged))
		s.x = newScale(l.X.merged(merged))
	}
	s.divide(panel.Series, l.Stacked)
	// Stacks grow up from zero with positive values, and down with negative ones.
	tops := map[bool]map[float64]float64{true: {}, false: {}}
	for nth, series := range panel.Series {
		l.noteHidden(s, series.Points)
		var drawn, whiskers []shape
		for _, p := range mergeBars(s.shown(series.Points), merged, len(s.x.Categories)) {
			bar := s.alone(p)
			bar.fill = s.hue(int(p.X))
			if l.Stacked {
				bar.base = tops[p.Y >= 0][p.X]
				tops[p.Y >= 0][p.X] += p.Y
			} else if low, high := s.interval(p); low != high {
				whiskers = append(whiskers, whisker(low, high, s.barWidth()/6))
			}
			drawn = append(drawn, bar)
		}
		st := l.style(series)
		st.slot = 1 + nth%s.slots
		if len(panel.Series) > 1 && s.barWidth()*l.plotWidth() > 6*(s.x.max-s.x.min) {
			st.radius = 1.9
		}
		s.add(series.label(), bars, st, drawn...)
		s.add(series.label(), rules, style{colour: ink, width: .8, slot: st.slot}, whiskers...)
	}
}

// whisker is an upright line with a cap at each end.
func whisker(low, high point, reach float64) shape {
	return through(
		point{low.x - reach, low.y}, point{low.x + reach, low.y}, low,
		high, point{high.x - reach, high.y}, point{high.x + reach, high.y})
}

// mergeBars replaces each stretch of so many categories by its mean.
func mergeBars(points []Point, width, stretches int) (means []Point) {
	if width == 1 {
		return points
	}
	sums, counts := make([]float64, stretches), make([]float64, stretches)
	for _, p := range points {
		if i := int(p.X) / width; i >= 0 && i < stretches {
			sums[i], counts[i] = sums[i]+p.Y, counts[i]+1
		}
	}
	for i, n := range counts {
		if n > 0 {
			means = append(means, Point{X: float64(i), Y: sums[i] / n})
		}
	}
	return means
}

// foot returns where a bar has its series' marker, if there is room. There it
// tells the series apart without their colours, and cannot pass for a value.
func (s *scene) foot(bar shape) (at point, fits bool) {
	const foot = .025 // of the axis
	from, to := s.y.share(bar.base), s.y.share(bar.base+bar.at[0].y)
	if to < from {
		return point{bar.at[0].x, s.y.at(from - foot)}, from-to >= 2*foot
	}
	return point{bar.at[0].x, s.y.at(from + foot)}, to-from >= 2*foot
}

func (l *layout) boxes(s *scene, panel Panel) {
	s.divide(panel.Series, false)
	most := max(2, l.share(panel)*maxBoxes/maxShapes)
	for nth, series := range panel.Series {
		if len(series.Boxes) > most {
			l.note("An even sample of %d boxes of each series is drawn.", most)
		}
		var drawn []shape
		for _, b := range sample(series.Boxes, most) {
			l.noteHidden(s, []Point{{X: 1, Y: b.Min}})
			values := slices.DeleteFunc(b.numbers(), func(v float64) bool { return !s.y.shows(v) })
			if len(values) == 0 {
				continue
			}
			values = append(slices.Repeat(values[:1], 5-len(values)), values...)
			tip := phrase("\n", s.x.reading(float64(b.X)), s.y.Label,
				fmt.Sprintf("Median %s\nQuartiles %s to %s\nExtremes %s to %s", frame.Exact(b.Median),
					frame.Exact(b.Q1), frame.Exact(b.Q3), frame.Exact(b.Min), frame.Exact(b.Max)))
			median := point{float64(b.X), values[2]}
			drawn = append(drawn, shape{at: []point{median}, values: values, tip: tip, fill: s.hue(b.X)})
		}
		st := l.style(series)
		st.slot, st.transparency, st.width = 1+nth%s.slots, .72, 1
		s.add(series.label(), quartiles, st, drawn...)
	}
}

func (q Quartiles) numbers() []float64 { return []float64{q.Min, q.Q1, q.Median, q.Q3, q.Max} }
