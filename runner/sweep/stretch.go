package sweep

import "iter"

// Range is Runs for the rows from..to-1. Workers each expand their own stretches
// of the grid with it.
func (s *Sweep) Range(from, to int) iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		for run := range s.Runs() {
			if run.Index >= to || run.Index >= from && !yield(run) {
				return
			}
		}
	}
}
