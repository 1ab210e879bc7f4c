package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

// maxLabels is the most points of a scatter chart that are named on it.
const maxLabels = 14

func (l *layout) scatter(s *scene, panel Panel) {
	s.points = s.allShown(panel)
	s.front = paretoFront(s.points, s.x.Better, s.y.Better)
	front := sample(s.front, 200)
	for _, series := range panel.Series {
		l.noteHidden(s, series.Points)
		l.cloud(s, series, l.share(panel)/2, front)
	}
	s.add("Pareto front", stairs, style{colour: muted, width: 1, dash: dashes[1]}, each(front, Point.place)...)
	s.nameTies()
}

func (s *scene) allShown(panel Panel) []Point {
	return slices.Concat(each(panel.Series, func(series Series) []Point { return s.shown(series.Points) })...)
}

func places(points []Point) map[point]bool {
	taken := map[point]bool{}
	for _, p := range points {
		taken[point{p.X, p.Y}] = true
	}
	return taken
}

func (p Point) isOn(front map[point]bool) bool { return !p.OffFront && front[point{p.X, p.Y}] }

// cloud draws an even sample of a series, and its points on the front.
func (l *layout) cloud(s *scene, series Series, most int, front []Point) {
	st, stride := l.style(series), divideUp(len(series.Points), most)
	st.radius = markerRadius + .6
	if len(series.Points) > 100 {
		st.radius, st.transparency = 1.8, .35
	}
	if stride > 1 {
		l.note("An even sample of about %s points of each series is drawn. The Pareto front comes from all of them.",
			count(most))
	}
	var marks []shape
	onFront, ties := places(front), map[point]int{}
	for i, p := range series.Points {
		leads := p.isOn(onFront) && ties[point{p.X, p.Y}] < maxLabels
		if leads {
			ties[point{p.X, p.Y}]++
		}
		if s.shows(p) && (leads || sampled(i, stride)) {
			dot := s.alone(p)
			dot.text = phrase(", ", series.fullLabel(), p.Label)
			marks = append(marks, dot)
		}
	}
	s.add(series.label(), dots, st, marks...)
}

// nameTies makes each dot's tip name the others that it may hide.
func (s *scene) nameTies() {
	tied := map[point][]*shape{}
	for _, l := range s.layers {
		for i := 0; l.form == dots && i < len(l.shapes); i++ {
			at := l.shapes[i].at[0]
			tied[at] = append(tied[at], &l.shapes[i])
		}
	}
	for _, dots := range tied {
		for _, dot := range dots {
			for _, other := range dots[:min(len(dots), maxLabels)] {
				if other != dot && other.text != "" {
					dot.tip += "\nTied with " + other.text
				}
			}
		}
	}
}

// sampled picks one in so many positions. A fixed stride could keep step with an
// axis of the grid, and show only one of its values; the golden ratio cannot.
func sampled(position, oneIn int) bool {
	_, fraction := math.Modf(float64(position) * math.Phi)
	return fraction*float64(oneIn) < 1
}

// paretoFront returns the points that no other beats on both axes, best x first. A tie beats neither.
func paretoFront(points []Point, x, y param.Direction) []Point {
	if x == "" || y == "" {
		return nil
	}
	sign := map[param.Direction]float64{param.Lower: 1, param.Higher: -1}
	xSign, ySign := sign[x], sign[y]
	sorted := slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.OffFront })
	slices.SortFunc(sorted, func(a, b Point) int {
		return cmp.Or(cmp.Compare(xSign*a.X, xSign*b.X), cmp.Compare(ySign*a.Y, ySign*b.Y))
	})
	var front []Point
	for _, p := range sorted {
		if n := len(front); n == 0 || ySign*p.Y < ySign*front[n-1].Y || p.X == front[n-1].X && p.Y == front[n-1].Y {
			front = append(front, p)
		}
	}
	return front
}

// sample returns at most so many evenly spaced elements, with the first and the last.
func sample[T any](all []T, most int) []T {
	if len(all) <= most {
		return all
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = all[i*(len(all)-1)/(most-1)]
	}
	return kept
}
