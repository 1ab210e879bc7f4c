package chart

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot/vg"
)

// labelGap is the room between a label and the point that it starts or ends at.
const labelGap = 4

// namePoints labels all the points if they are few, and otherwise those on the front.
func (l *layout) namePoints(s *scene, panel Panel) {
	few := inFewPlaces(s.points)
	if !few && !inFewPlaces(s.front) {
		return
	}
	front := places(s.front)
	room := vg.Point{X: vg.Length(l.plotWidth()), Y: vg.Length(l.rowHeight(0) - axisWidth)}
	spot := func(p Point) vg.Point {
		return vg.Point{X: room.X * vg.Length(s.x.share(p.X)), Y: room.Y * vg.Length(s.y.share(p.Y))}
	}
	board := &labelBoard{room: room, dots: each(sample(s.points, maxShapes), spot), front: each(s.front, spot)}
	for _, series := range panel.Series {
		named := slices.DeleteFunc(s.shown(series.Points), func(p Point) bool {
			return p.Label == "" || !few && !p.isOn(front)
		})
		for _, p := range mergeNear(named, spot) {
			if st, found := board.place(p.Label, spot(p)); found {
				s.add(series.label(), labels, st, caption(p.X, p.Y, p.Label))
			} else {
				l.note("Some points have no room for their names. The chart's data has them.")
			}
		}
	}
}

func inFewPlaces(points []Point) bool {
	taken := map[point]bool{}
	for _, p := range points {
		if taken[point{p.X, p.Y}] = true; len(taken) > maxLabels {
			return false
		}
	}
	return true
}

// areOneDot reports whether two dots overlap so far that a label cannot tell them apart.
func areOneDot(a, b vg.Point) bool {
	return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) < markerRadius
}

// mergeNear returns one point for each dot that can be seen, with a label that names or counts all that lie there.
func mergeNear(points []Point, spot func(Point) vg.Point) (merged []Point) {
	var names [][]string
	for _, p := range points {
		i := slices.IndexFunc(merged, func(other Point) bool { return areOneDot(spot(p), spot(other)) })
		if i < 0 {
			i, merged, names = len(merged), append(merged, p), append(names, nil)
		}
		names[i] = append(names[i], shorten(p.Label, 28))
	}
	for i, near := range names {
		if len(near) > 2 {
			shortest := slices.MinFunc(near, func(a, b string) int { return len(a) - len(b) })
			near = []string{shortest, count(len(near)-1) + " more"}
		}
		merged[i].Label = strings.Join(near, " and ")
	}
	return merged
}

// A labelBoard sets names beside the dots of one panel. ECharts can hide a label that is in the way, but not move it.
type labelBoard struct {
	room vg.Point
	// front has the dots that the line of the Pareto front joins in steps.
	dots, front []vg.Point
	labels      []vg.Rectangle
}

// place finds room beside a dot: off the line of the front, and towards the middle of the panel, if it can.
func (b *labelBoard) place(text string, dot vg.Point) (st style, found bool) {
	size := vg.Point{X: vg.Length(utf8.RuneCountInString(text)) * letterWidth * .9, Y: fontSize}
	aligns := []float64{0, 1, .5}
	if dot.X > b.room.X/2 {
		aligns = []float64{1, 0, .5}
	}
	for _, mayCross := range []bool{false, true} {
		for _, lift := range []float64{7, -7, 0, 4, -4, 12, -12, 17, -17} {
			for _, align := range aligns {
				anchor := dot.Add(vg.Point{X: vg.Length(labelGap * (1 - 2*align)), Y: vg.Length(lift)})
				corner := anchor.Sub(vg.Point{X: size.X * vg.Length(align), Y: size.Y / 2})
				box := vg.Rectangle{Min: corner, Max: corner.Add(size)}
				if b.admits(box, dot) && (mayCross || !b.crossesFront(box)) {
					b.labels = append(b.labels, box)
					return style{colour: muted, align: align, lift: lift}, true
				}
			}
		}
	}
	return st, false
}

// meets reports whether a box overlaps the rectangle, or the level or upright line, between two points.
func meets(box vg.Rectangle, a, b vg.Point) bool {
	return min(a.X, b.X) < box.Max.X && box.Min.X < max(a.X, b.X) &&
		min(a.Y, b.Y) < box.Max.Y && box.Min.Y < max(a.Y, b.Y)
}

func (b *labelBoard) crossesFront(box vg.Rectangle) bool {
	for i := 1; i < len(b.front); i++ {
		from, to := b.front[i-1], b.front[i]
		if bend := (vg.Point{X: to.X, Y: from.Y}); meets(box, from, bend) || meets(box, bend, to) {
			return true
		}
	}
	return false
}

// admits refuses a label that leaves the panel, covers something, or could pass for another dot's.
func (b *labelBoard) admits(box vg.Rectangle, own vg.Point) bool {
	distance := func(dot vg.Point) float64 {
		return math.Hypot(float64(max(box.Min.X-dot.X, 0, dot.X-box.Max.X)), float64(box.Min.Y+box.Max.Y-2*dot.Y)/2)
	}
	misleads := func(dot vg.Point) bool { return !areOneDot(dot, own) && distance(dot) < distance(own)+.05 }
	covers := func(r vg.Rectangle) bool { return meets(box, r.Min, r.Max) }
	inside := box.Min.X >= -labelGap && box.Max.X <= b.room.X && box.Min.Y >= 0 && box.Max.Y <= b.room.Y+fontSize
	reach := vg.Point{X: markerRadius, Y: markerRadius - 1}
	return inside && !meets(box, own.Sub(reach), own.Add(reach)) && !slices.ContainsFunc(b.labels, covers) &&
		!slices.ContainsFunc(b.dots, misleads)
}
