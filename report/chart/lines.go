package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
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

// value writes y exactly, with its interval.
func (p Point) value() string {
	if p.hasInterval() {
		return fmt.Sprintf("%s (%s to %s)", frame.Exact(p.Y), frame.Exact(p.Low), frame.Exact(p.High))
	}
	return frame.Exact(p.Y)
}

func (p Point) place() shape { return through(point{p.X, p.Y}) }

// onLine has only the value in its tip: ECharts lists all the lines at one x, under the names of the axes.
func (p Point) onLine() shape { return shape{at: []point{{p.X, p.Y}}, tip: p.value()} }

// alone is a bar or a dot, whose tip says everything.
func (s *scene) alone(p Point) shape {
	tip := phrase("\n", p.Label, s.x.reading(p.X), phrase(": ", s.y.Label, p.value()))
	return shape{at: []point{{p.X, p.Y}}, tip: tip}
}

// shown returns the points that have a place on the scales.
func (s *scene) shown(points []Point) []Point { return slices.Concat(s.unbroken(points)...) }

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
	var stroke, whiskers, bands, lone []shape
	for i, run := range s.unbroken(points) {
		if i > 0 {
			stroke = append(stroke, through(point{math.NaN(), math.NaN()}))
		}
		stroke = append(stroke, each(run, Point.onLine)...)
		var lows, highs []point
		for _, p := range run {
			low, high := s.interval(p)
			lows, highs = append(lows, low), append(highs, high)
			if marked && low != high {
				whiskers = append(whiskers, through(low, high))
			}
		}
		if (!marked || !busy) && !slices.Equal(lows, highs) {
			slices.Reverse(highs)
			bands = append(bands, through(append(lows, highs...)...))
		}
		if !marked && len(run) == 1 {
			lone = append(lone, run[0].place())
		}
	}
	st.width = lineWidth
	if marked {
		st.radius = markerRadius
		if l.palette.look(l.Legend, series).order < len(markers) {
			st.dash = nil // the marker alone tells it apart
		}
	}
	s.add(series.label(), areas, style{colour: st.colour, transparency: .86}, bands...)
	s.add(series.label(), rules, style{colour: st.colour, width: .9}, whiskers...)
	s.add(series.label(), curve, st, stroke...)
	s.add(series.label(), dots, st.marked(), lone...)
}

func (st style) marked() style {
	st.radius = markerRadius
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
	right := math.Inf(-1)
	all := each(panel.Series, func(series Series) []Point {
		points := s.shown(l.thin(s, series.Points, l.share(panel)))
		for _, p := range points {
			right = max(right, p.X)
		}
		return points
	})
	for i, series := range panel.Series {
		if len(all[i]) == 0 {
			continue
		}
		corners, st := each(all[i], Point.onLine), l.style(series)
		middle := all[i][len(corners)/2].place()
		if last := all[i][len(all[i])-1]; last.X < right {
			corners = append(corners, Point{X: right, Y: last.Y}.onLine())
		}
		st.width = lineWidth
		if first := all[i][0]; s.y.shows(0) {
			s.add(series.label(), stairs, st, through(point{first.X, 0}), first.place())
		}
		s.add(series.label(), stairs, st, corners...)
		if series.Name != "" { // a marker only ties it to the legend
			s.add(series.label(), dots, st.marked(), middle)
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
