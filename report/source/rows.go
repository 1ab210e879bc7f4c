package source

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
)

// Rows are runs, or the jobs, resources or the like of some runs.
type Rows struct {
	*frame.Frame
	// Run gives the row of the runs table that each row belongs to. It is nil for runs.
	Run []int32
	// Renamed says that some jobs share an id, and were numbered apart.
	Renamed bool

	// numbers holds metrics; load, if set, supplies those that it lacks.
	numbers map[string][]float64
	load    func(metric string) []float64
	texts   map[string][]string
	repeats map[string]map[int32][]float64
}

// Numbers returns a metric's value in each row, with NaN for none.
func (r *Rows) Numbers(metric string) []float64 {
	if r.numbers[metric] == nil && r.load != nil {
		r.numbers[metric] = r.load(metric)
	}
	if r.numbers[metric] == nil {
		r.numbers[metric] = nulls(r.Len)
	}
	return r.numbers[metric]
}

// Forget frees the memory of a metric of the runs. Numbers reads it again if it is asked to.
func (r *Rows) Forget(metric string) { delete(r.numbers, metric) }

// Repeats returns all the values of the rows that have several, since their run
// recorded one name more than once. Numbers has the mean of each row's.
func (r *Rows) Repeats(metric string) map[int32][]float64 { return r.repeats[metric] }

// Text returns a row's value of a metric that is text.
func (r *Rows) Text(metric string, row int32) string {
	if texts := r.texts[metric]; int(row) < len(texts) {
		return texts[row]
	}
	return ""
}

// RunOf returns the run that a row belongs to.
func (r *Rows) RunOf(row int32) int32 {
	if r.Run == nil {
		return row
	}
	return r.Run[row]
}

func nulls(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
