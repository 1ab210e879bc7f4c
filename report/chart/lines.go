package chart

import (
	"slices"
)

const (
	lineWidth    = 1.4
	markerRadius = 2.8
	// maxMarkers is the most points of a line that each get a marker.
	maxMarkers = 30
)

func (p Point) hasInterval() bool { return p.Low < p.High }

func (s *scene) shows(p Point) bool { return s.x.shows(p.X) && s.y.shows(p.Y) }

// interval returns a point's bounds. One below a log axis becomes 0, for
// ground to move; any other that the scale cannot show is drawn at the point.
func (s *scene) interval(p Point) (low, high point) {
	low, high = point{p.X, p.Y}, point{p.X, p.Y}
	if p.hasInterval() && s.y.shows(p.Low) {
		low.y = p.Low
	} else if p.hasInterval() && s.y.Log {
		low.y = 0
	}
	if p.hasInterval() && s.y.shows(p.High) {
		high.y = p.High
	}
	return low, high
}

func (s *scene) tip(series Series, p Point) string {
	value := s.y.name(p.Y)
	if p.hasInterval() {
		value += " (" + number(p.Low, 5) + " to " + number(p.High, 5) + ")"
	}
	return phrase(": ", phrase(" at ", series.label(), s.x.name(p.X)), value)
}

func (l *layout) lines(s *scene, panel Panel) {
	if l.longLines() {
		s.height = 105
	}
	for _, series := range panel.Series {
		l.line(s, series, l.thin(s, series.Points, l.share(panel)), len(panel.Series) > 5)
	}
}

// line shows intervals as whiskers if the points are few, and as a band unless
// that would add nothing but clutter to a busy panel.
func (l *layout) line(s *scene, series Series, points []Point, busy bool) {
	st := l.style(series)
	marked := len(points) <= maxMarkers
	var strokes, whiskers, bands, marks, unmarked []shape
	for _, run := range s.unbroken(points) {
		var stroke shape
		var lows, highs []point
		for _, p := range run {
			low, high := s.interval(p)
			stroke.at = append(stroke.at, point{p.X, p.Y})
			lows = append(lows, low)
			highs = append(highs, high)
			if marked && low != high {
				whiskers = append(whiskers, through(low, high))
			}
			if mark := (shape{at: []point{{p.X, p.Y}}, tip: s.tip(series, p)}); marked || len(run) == 1 {
				marks = append(marks, mark)
			} else {
				unmarked = append(unmarked, mark)
			}
		}
		strokes = append(strokes, stroke)
		if (!marked || !busy) && !slices.Equal(lows, highs) {
			slices.Reverse(highs)
			bands = append(bands, through(append(lows, highs...)...))
		}
	}
	if marked && l.palette.look(l.Legend, series).order < len(markers) {
		st.dash = nil // the marker alone tells it apart
	}
	s.add(series.label(), areas, style{colour: st.colour, transparency: .86}, bands...)
	s.add(series.label(), rules, style{colour: st.colour, size: .9}, whiskers...)
	s.add(series.label(), curves, st.sized(lineWidth), strokes...)
	s.add(series.label(), dots, st.sized(markerRadius), marks...)
	s.add(series.label(), hoverPoints, st, unmarked...)
}

func (st style) sized(size float64) style {
	st.size = size
	return st
}

// unbroken splits points at the gaps.
func (s *scene) unbroken(points []Point) [][]Point {
	var runs [][]Point
	start := 0
	for i := range len(points) + 1 {
		if i == len(points) || !s.shows(points[i]) {
			if i > start {
				runs = append(runs, points[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

func (l *layout) steps(s *scene, panel Panel) {
	var xs []float64
	for _, series := range panel.Series {
		for _, p := range series.Points {
			xs = append(xs, p.X)
		}
	}
	_, right := s.x.extent(xs)
	for _, series := range panel.Series {
		var stairs shape
		var corners []shape
		for _, p := range l.thin(s, series.Points, l.share(panel)) {
			if !s.shows(p) {
				continue
			}
			if n := len(stairs.at); n > 0 {
				stairs.at = append(stairs.at, point{p.X, stairs.at[n-1].y})
			}
			stairs.at = append(stairs.at, point{p.X, p.Y})
			corners = append(corners, shape{at: []point{{p.X, p.Y}}, tip: s.tip(series, p)})
		}
		if n := len(stairs.at); n > 0 {
			stairs.at = append(stairs.at, point{right, stairs.at[n-1].y})
			st := l.style(series)
			s.add(series.label(), curves, st.sized(lineWidth), stairs)
			if middle := len(corners) / 2; series.Name != "" { // a marker only ties it to the legend
				s.add(series.label(), dots, st.sized(markerRadius), corners[middle])
				corners = slices.Delete(corners, middle, middle+1)
			}
			s.add(series.label(), hoverPoints, st, corners...)
		}
	}
}

// thin keeps the two ends, and the lowest and highest point of each stretch
// between them, so that no peak is lost.
func (l *layout) thin(s *scene, points []Point, most int) []Point {
	l.noteHidden(s, points)
	most = min(most, 500)
	if len(points) <= most {
		return points
	}
	l.note("Long series are thinned to %d points or fewer, keeping the lowest and highest value of each stretch.", most)
	kept := []Point{points[0]}
	inner := points[1 : len(points)-1]
	for stretch := range slices.Chunk(inner, divideUp(len(inner), most/2-1)) {
		low, high := 0, 0
		for i, p := range stretch {
			if s.shows(p) && (!s.shows(stretch[low]) || p.Y < stretch[low].Y) {
				low = i
			}
			if s.shows(p) && (!s.shows(stretch[high]) || p.Y > stretch[high].Y) {
				high = i
			}
		}
		kept = append(kept, stretch[min(low, high)])
		if low != high {
			kept = append(kept, stretch[max(low, high)])
		}
	}
	return append(kept, points[len(points)-1])
}

func (l *layout) noteHidden(s *scene, points []Point) {
	if slices.ContainsFunc(points, func(p Point) bool { return s.x.Log && p.X <= 0 || s.y.Log && p.Y <= 0 }) {
		l.note("Values of zero or less have no place on a log axis and are left out.")
	}
}
