package sweep

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
)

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
