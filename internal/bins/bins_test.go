package bins

import (
	"slices"
	"testing"
)

func TestMeans(t *testing.T) {
	s := New(4)
	s.Add(0.5, 2.25, 4)
	s.Add(1.25, 1.75, 2)
	s.Add(3, 4, 1)
	s.Add(4, 4, 9)
	if got, want := s.Means(), []float64{2, 5, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
