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
	all := s.allShown(panel)
	front, few := places(paretoFront(all, s.x.Better, s.y.Better)), len(places(all)) <= maxLabels
	if !few && len(front) > maxLabels {
		return
	}
	room := vg.Point{X: vg.Length(l.plotWidth()), Y: vg.Length(l.rowHeight(0) - axisWidth)}
	spot := func(p Point) vg.Point {
		return vg.Point{X: room.X * vg.Length(s.x.share(p.X)), Y: room.Y * vg.Length(s.y.share(p.Y))}
	}
	board := &labelBoard{room: room, dots: each(sample(all, maxShapes), spot)}
	for _, series := range panel.Series {
		named := slices.DeleteFunc(s.shown(series.Points), func(p Point) bool {
			return p.Label == "" || !few && !p.isOn(front)
		})
		for _, p := range mergeTies(named) {
			if st, found := board.place(p.Label, spot(p)); found {
				s.add(series.label(), labels, st, caption(p.X, p.Y, p.Label))
			} else {
				l.note("Some points have no room for their names. The chart's data has them.")
			}
		}
	}
}

// mergeTies returns one point for each place, with a label that names or counts all those that lie there.
func mergeTies(points []Point) (merged []Point) {
	names := map[point][]string{}
	for _, p := range points {
		at := point{p.X, p.Y}
		if names[at] == nil {
			merged = append(merged, p)
		}
		names[at] = append(names[at], shorten(p.Label, 28))
	}
	for i, p := range merged {
		tied := names[point{p.X, p.Y}]
		if len(tied) > 2 {
			tied = []string{tied[0], count(len(tied)-1) + " more"}
		}
		merged[i].Label = strings.Join(tied, " and ")
	}
	return merged
}

// A labelBoard sets names beside the dots of one panel. ECharts can hide a label that is in the way, but not move it.
type labelBoard struct {
	room   vg.Point
	dots   []vg.Point
	labels []vg.Rectangle
}

// place finds room beside a dot, towards the middle of the panel if it can.
func (b *labelBoard) place(text string, dot vg.Point) (st style, found bool) {
	size := vg.Point{X: vg.Length(utf8.RuneCountInString(text)) * letterWidth * .9, Y: fontSize}
	aligns := []float64{0, 1, .5}
	if dot.X > b.room.X/2 {
		aligns = []float64{1, 0, .5}
	}
	for _, lift := range []float64{7, -7, 0, 17, -17} {
		for _, align := range aligns {
			anchor := dot.Add(vg.Point{X: vg.Length(labelGap * (1 - 2*align)), Y: vg.Length(lift)})
			corner := anchor.Sub(vg.Point{X: size.X * vg.Length(align), Y: size.Y / 2})
			if box := (vg.Rectangle{Min: corner, Max: corner.Add(size)}); b.admits(box, dot) {
				b.labels = append(b.labels, box)
				return style{colour: muted, align: align, lift: lift}, true
			}
		}
	}
	return st, false
}

// admits refuses a label that leaves the panel, covers something, or could pass for another dot's.
func (b *labelBoard) admits(box vg.Rectangle, own vg.Point) bool {
	distance := func(dot vg.Point) float64 {
		return math.Hypot(float64(max(box.Min.X-dot.X, 0, dot.X-box.Max.X)), float64(box.Min.Y+box.Max.Y-2*dot.Y)/2)
	}
	misleads := func(dot vg.Point) bool { return dot != own && distance(dot) < distance(own)+.3 }
	covers := func(r vg.Rectangle) bool {
		return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
	}
	inside := box.Min.X >= 0 && box.Max.X <= b.room.X && box.Min.Y >= 0 && box.Max.Y <= b.room.Y+fontSize
	return inside && distance(own) >= labelGap-.1 && !slices.ContainsFunc(b.labels, covers) &&
		!slices.ContainsFunc(b.dots, misleads)
}
