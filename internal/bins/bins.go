// Package bins averages a sum of intervals, such as the cores of running jobs, over equal bins of time.
package bins

// Series takes constant time for an interval, however many bins it covers.
// Positions are counted in bins: 2.5 is the middle of the third.
type Series struct {
	// steps holds the changes in what covers a bin whole, and partial corrects the bins where intervals end.
	steps, partial []float64
}

// New returns an empty series of so many bins.
func New(count int) *Series {
	return &Series{steps: make([]float64, count+1), partial: make([]float64, count+1)}
}

// Add adds a height between two positions, which must lie from 0 to the number of bins.
func (s *Series) Add(from, to, height float64) {
	first, last := int(from), int(to)
	s.steps[first] += height
	s.steps[last] -= height
	s.partial[first] -= float64(height * (from - float64(first)))
	s.partial[last] += float64(height * (to - float64(last)))
}

// Means returns the mean height in each bin. Rounding never makes one negative.
func (s *Series) Means() []float64 {
	means := make([]float64, len(s.steps)-1)
	level := 0.0
	for i := range means {
		level += s.steps[i]
		means[i] = max(level+s.partial[i], 0)
	}
	return means
}
