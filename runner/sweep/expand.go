package sweep

import (
	"iter"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/model/random"
)

// Runs yields every run in grid order: by study, then by axis with the first
// outermost, then by replication. A Run is valid until the next; see CopyTo.
func (s *Sweep) Runs() iter.Seq[*Run] { return s.Range(0, s.Size) }

// Points is Runs with only the first replication of each.
func (s *Sweep) Points() iter.Seq[*Run] { return s.runs(0, s.Size, 1) }

// Range is Runs for the rows from..to-1. It takes no longer to start far into
// the grid, so workers can each expand their own stretches.
func (s *Sweep) Range(from, to int) iter.Seq[*Run] { return s.runs(from, to, maxRuns) }

func (s *Sweep) runs(from, to, mostReplications int) iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		after := sort.Search(len(s.bookmarks), func(i int) bool { return s.bookmarks[i].index > from })
		start := s.bookmarks[max(0, after-1)]
		index := start.index
		s.walk(start, false, func(w *walker) bool {
			r := &w.run
			if slices.ContainsFunc(w.plan.rules, r.matches) {
				return true
			}
			first := index
			index += s.replicate(r)
			if index <= from {
				return true
			}
			sum := w.digest()
			for r.Index = max(first, from); r.Index < min(index, to, first+mostReplications); r.Index++ {
				if r.Draws {
					r.Seed = random.Seed{Seed: s.Seed, Replication: r.Index - first}
					r.ID = sum.id(&r.Seed)
				} else {
					r.Seed, r.ID = random.Seed{}, sum.id(nil)
				}
				if !yield(r) {
					return false
				}
			}
			return index < to
		})
	}
}

// bookmark is a point from which a walk can start. The zero value is the first.
type bookmark struct {
	// index is that of the point's first run.
	index int
	plan  int
	rows  []int
}

// replicate notes whether a run draws from the seed, and returns its number of replications.
func (s *Sweep) replicate(r *Run) int {
	r.Draws = s.library.Draws(r.Values)
	if r.Draws {
		return r.Study.Replications
	}
	return 1
}
