package policy

import (
	"slices"
	"sort"
)

// lowerBounds remembers, by width, the earliest starts found in a plan. Until the
// plan gains room, no attempt starts before an earlier one that was as wide and no longer.
type lowerBounds map[int32][]lowerBound

// Each width's bounds rise in both fields.
type lowerBound struct{ seconds, start float64 }

// of returns a time before which an attempt cannot start.
func (l lowerBounds) of(cores int32, seconds float64) float64 {
	bounds := l[cores]
	if longer := sort.Search(len(bounds), func(i int) bool { return bounds[i].seconds > seconds }); longer > 0 {
		return bounds[longer-1].start
	}
	return 0
}

func (l lowerBounds) add(cores int32, seconds, start float64) {
	if start <= l.of(cores, seconds) {
		return
	}
	bounds := l[cores]
	from := sort.Search(len(bounds), func(i int) bool { return bounds[i].seconds >= seconds })
	to := sort.Search(len(bounds), func(i int) bool { return bounds[i].start > start })
	l[cores] = slices.Replace(bounds, from, max(from, to), lowerBound{seconds, start})
}
