package chart

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/gridsweep/gridsweep/internal/frame"
)

const (
	// maxNames is the most categories that are all named on an axis.
	maxNames    = 48
	nameLetters = 32
)

// A scale is an axis with its range and ticks.
type scale struct {
	Axis
	min, max float64
	ticks    []tick
	// fixed says that the range and ticks are set, and not fitted to the data.
	fixed    bool
	reversed bool
	// bare leaves out the axis's line.
	bare bool
}

type tick struct {
	at    float64
	label string
}

func newScale(a Axis) scale {
	s := scale{Axis: a}
	if n := len(a.Categories); n > 0 {
		s.Log = false
		s.fixed = true
		s.min = -.5
		s.max = float64(n) - .5
		stride := 1
		if n > maxNames {
			stride = divideUp(n, 10)
		}
		for i := 0; i < n; i += stride {
			s.ticks = append(s.ticks, tick{float64(i), shorten(a.Categories[i], nameLetters)})
		}
	}
	return s
}

// blank is a fixed scale with nothing written on it.
func blank(low, high float64) scale { return scale{min: low, max: high, fixed: true, bare: true} }

// shows reports whether a value has a place on the scale. The bound keeps
// arithmetic on ranges finite.
func (s *scale) shows(v float64) bool { return math.Abs(v) < 1e150 && (!s.Log || v > 1e-150) }

// name writes a value exactly, or gives its category.
func (a Axis) name(v float64) string {
	if i := int(v); i >= 0 && i < len(a.Categories) {
		return a.Categories[i]
	}
	return frame.Exact(v)
}

// reading gives a value with the name of its axis.
func (a Axis) reading(v float64) string { return phrase(": ", a.Label, a.name(v)) }

// merged makes one category of each stretch of so many.
func (a Axis) merged(width int) Axis {
	wider := Axis{Label: a.Label}
	for names := range slices.Chunk(a.Categories, width) {
		ends := slices.Compact([]string{names[0], names[len(names)-1]})
		wider.Categories = append(wider.Categories, phrase(" to ", ends...))
	}
	return wider
}

// share returns how far along the scale a value lies, from 0 to 1; at is its inverse.
func (s *scale) share(v float64) float64 {
	if s.Log {
		return math.Log(max(v, s.min)/s.min) / math.Log(s.max/s.min)
	}
	return (v - s.min) / (s.max - s.min)
}

func (s *scale) at(share float64) float64 {
	if s.Log {
		return s.min * math.Pow(s.max/s.min, share)
	}
	return s.min + share*(s.max-s.min)
}

// crowded reports whether the tick labels overlap when set side by side in so many points.
func (s *scale) crowded(width float64) bool {
	for i := 1; i < len(s.ticks); i++ {
		a, b := s.ticks[i-1], s.ticks[i]
		letters := utf8.RuneCountInString(a.label+b.label) + 2
		if float64(letters)/2*letterWidth > width*(s.share(b.at)-s.share(a.at)) {
			return true
		}
	}
	return false
}

// fitScales gives one range to all the axes that have the same label.
func (l *layout) fitScales() {
	xs, ys := map[string][]float64{}, map[string][]float64{}
	for _, s := range l.scenes {
		for _, layer := range s.layers {
			x, y := layer.coordinates()
			xs[s.x.Label] = append(xs[s.x.Label], x...)
			ys[s.y.Label] = append(ys[s.y.Label], y...)
		}
	}
	for _, s := range l.scenes {
		s.y.fit(ys[s.y.Label], 5)
		if l.Kind == Line && s.x.tickAtValues(xs[s.x.Label], l.plotWidth()) {
			continue
		}
		s.x.fit(xs[s.x.Label], 9-2*l.columns)
	}
}

// extent returns the least and greatest value that the scale shows.
func (s *scale) extent(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if s.shows(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	if low > high {
		return 1, 1
	}
	return low, high
}

// tickAtValues puts a tick at each value that a sweep tried, if they are few and fit.
func (s *scale) tickAtValues(values []float64, width float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if s.fixed || len(values) < 2 || len(values) > 12 || !s.shows(values[0]) || !s.shows(values[len(values)-1]) {
		return false
	}
	s.min, s.max = values[0], values[len(values)-1]
	s.min, s.max = s.at(-.03), s.at(1.03)
	for _, v := range values {
		s.ticks = append(s.ticks, tick{v, number(v, 6)})
	}
	return s.min < s.max && !s.crowded(width)
}

// fit sets a round range that holds the values, with about so many ticks.
func (s *scale) fit(values []float64, ticks int) {
	if s.fixed {
		return
	}
	low, high := s.extent(values)
	s.ticks = nil
	if s.Log && high > 6*low {
		s.fitDecades(low, high, ticks)
		return
	}
	if high-low <= max(1e-9*math.Abs(high), 1e-150) {
		margin := math.Abs(high) / 10
		if !s.Log && margin < 1e-150 {
			margin = 1
		}
		low, high = low-margin, high+margin
	}
	if !s.Log && low > 0 && low < high/3 {
		low = 0
	}
	step := roundStep((high - low) / float64(ticks))
	first, last := math.Floor(low/step+1e-9), math.Ceil(high/step-1e-9)
	s.min, s.max = min(low, first*step), max(high, last*step)
	if s.Log && first == 0 {
		s.min, first = .9*low, 1
	}
	// A tick far beyond the data is not worth its room.
	if s.max-high > .6*step && s.max != 0 && last-first > 2 {
		s.max, last = high+.15*step, last-1
	}
	if low-s.min > .6*step && s.min < 0 && last-first > 2 {
		s.min, first = low-.15*step, first+1
	}
	for i := first; i <= last; i++ {
		s.ticks = append(s.ticks, tick{min(max(i*step, s.min), s.max), number(i*step, 12)})
	}
}

func (s *scale) fitDecades(low, high float64, ticks int) {
	s.min, s.max = low, high
	s.min, s.max = s.at(-.05), s.at(1.05)
	first, last := int(math.Floor(math.Log10(s.min))), int(math.Ceil(math.Log10(s.max)))
	multiples := []float64{1}
	if decades := math.Log10(s.max / s.min); decades < max(2.1, float64(ticks)/2) {
		multiples = []float64{1, 2, 5}
	}
	for power := first; power <= last; power += divideUp(last-first, ticks+2) {
		for _, m := range multiples {
			if v := m * math.Pow10(power); v >= s.min && v <= s.max {
				s.ticks = append(s.ticks, tick{v, number(v, 6)})
			}
		}
	}
}

// roundStep returns 1, 2 or 5 times a power of ten, near the rough step.
func roundStep(rough float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, m := range []float64{1, 2, 5} {
		if rough <= 1.3*m*unit {
			return m * unit
		}
	}
	return 10 * unit
}
