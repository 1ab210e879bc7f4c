package sweep

import (
	"iter"
	"slices"
	"sort"

	"github.com/gridsweep/gridsweep/model/param"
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

// count sizes the studies, and refuses a sweep that is too large or empty, or
// has an exclusion that removes nothing.
func (s *Sweep) count() error {
	if size := s.sizeBeforeExclusions(); size > maxRuns {
		return s.errTooLarge(size)
	}
	s.walk(bookmark{}, true, func(w *walker) bool {
		if !slices.ContainsFunc(w.plan.rules, w.run.matches) {
			s.mark(w)
			runs := 1
			if w.run.Study.Replications > 1 { // asking whether a run draws is most of this walk's cost
				runs = s.replicate(&w.run)
			}
			w.run.Study.Points++
			w.run.Study.Size += runs
			s.Size += runs
		}
		return true
	})
	for _, p := range s.plans {
		for _, r := range p.rules {
			if !r.used && len(s.Overrides) == 0 {
				return r.Errorf("exclude", "this rule matches no run, so it removes nothing")
			}
		}
	}
	switch {
	case s.Size > maxRuns:
		return s.errTooLarge(float64(s.Size))
	case s.Size == 0:
		return param.ErrorAt(s.File, 0, "no run is left: every one is excluded")
	}
	return nil
}

// mark keeps a bookmark every so many runs.
func (s *Sweep) mark(w *walker) {
	const spacing = 32
	if last := len(s.bookmarks) - 1; last < 0 || s.Size >= s.bookmarks[last].index+spacing {
		s.bookmarks = append(s.bookmarks, bookmark{s.Size, slices.Index(s.plans, w.plan), slices.Clone(w.rows)})
	}
}

// sizeBeforeExclusions estimates the size without a walk. It takes a subgrid to
// be replicated if its first run is.
func (s *Sweep) sizeBeforeExclusions() (size float64) {
	for _, p := range s.plans {
		for _, g := range p.subgrids {
			runs := float64(s.replicate(&Run{Study: p.study, Values: param.Values{Layout: s.Layout, Slots: g.slots}}))
			for _, own := range g.axes {
				if own.rows != nil {
					runs *= float64(len(own.rows))
				} else {
					runs *= float64(p.axes[own.axis].size())
				}
			}
			size += runs
		}
	}
	return size
}

func (s *Sweep) errTooLarge(size float64) error {
	return param.ErrorAt(s.File, 0, "the sweep has %s runs, and the limit is %d", param.Plain(size), maxRuns)
}
