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
		start := s.bookmarkBefore(from)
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

func (s *Sweep) bookmarkBefore(index int) bookmark {
	after := sort.Search(len(s.bookmarks), func(i int) bool { return s.bookmarks[i].index > index })
	return s.bookmarks[max(0, after-1)]
}

// replicate notes whether a run draws from the seed, and returns its number of replications.
func (s *Sweep) replicate(r *Run) int {
	r.Draws = s.library.Draws(r.Values)
	if r.Draws {
		return r.Study.Replications
	}
	return 1
}

// walker merges a study's shapes into grid order.
type walker struct {
	plan   *plan
	slotOf []int
	visit  func(*walker) bool
	// rows has the current row of each axis, and groups the shapes that have it.
	rows   []int
	groups [][]*shape
	// resume holds the rows to start from, until the first point is reached.
	resume []int
	// run has the current point's Study, Cases and Values.
	run Run
	// unused lists the current point's varied parameters that have no effect.
	unused []*binding
	// noting is set on the one walk that finds out which bindings have an effect.
	noting bool
}

// walk visits the points from a bookmark on, excluded ones too, until visit returns false.
func (s *Sweep) walk(start bookmark, noting bool, visit func(*walker) bool) {
	for _, p := range s.plans[start.plan:] {
		w := &walker{plan: p, slotOf: s.slotOf, visit: visit, noting: noting, rows: make([]int, len(p.axes)), groups: make([][]*shape, len(p.axes))}
		w.run = Run{Study: p.study, Values: param.Values{Layout: s.Layout, Slots: make([]any, len(s.Params))}, sweep: s}
		w.resume, start.rows = start.rows, nil
		if len(p.shapes) > 0 && !w.descend(p.shapes, 0) {
			return
		}
	}
}

// descend visits the points of a group of shapes that agree on the axes before this one.
func (w *walker) descend(group []*shape, from int) bool {
	at := len(w.rows)
	for _, sh := range group {
		if p := sh.pickFrom(from); p != nil {
			at = min(at, p.axis)
		}
	}
	switch {
	case at == len(w.rows):
		return w.arrive(group[0])
	case w.plan.axes[at].shaping:
		return w.descendByShape(group, at)
	}
	for row, size := w.firstRow(at), w.plan.axes[at].size(); row < size; row++ {
		having := w.groups[at][:0]
		for _, sh := range group {
			// A shape that does not use the axis comes once, with its first row.
			if p := sh.pickFrom(at); row == 0 || p != nil && p.axis == at && p.has(row) {
				having = append(having, sh)
			}
		}
		w.rows[at], w.groups[at] = row, having
		if len(having) > 0 && !w.descend(having, at+1) {
			return false
		}
	}
	return true
}

func (w *walker) firstRow(axis int) int {
	if w.resume == nil {
		return 0
	}
	return w.resume[axis]
}

// descendByShape splits a group at a shaping axis. Shapes with one row of it lie together.
func (w *walker) descendByShape(group []*shape, at int) bool {
	for len(group) > 0 {
		row, end := group[0].pickFrom(at).rows[0], 1
		for end < len(group) && group[end].pickFrom(at).rows[0] == row {
			end++
		}
		w.rows[at] = row
		if row >= w.firstRow(at) && !w.descend(group[:end], at+1) {
			return false
		}
		group = group[end:]
	}
	return true
}

// pickFrom returns the shape's first use of an axis at or after a position.
func (sh *shape) pickFrom(axis int) *pick {
	for i := range sh.picks {
		if sh.picks[i].axis >= axis {
			return &sh.picks[i]
		}
	}
	return nil
}

func (w *walker) arrive(sh *shape) bool {
	w.resume = nil
	if r := &w.run; r.shape != sh {
		r.shape = sh
		r.Cases = sh.cases
		r.Values.Folders = sh.folders
		copy(r.Values.Slots, sh.slots)
	}
	for _, p := range sh.picks {
		for _, column := range p.columns {
			w.run.Values.Slots[w.slotOf[column.key.index]] = column.values[w.rows[p.axis]]
		}
	}
	if w.noting {
		w.noteUse()
		for _, r := range w.plan.rules { // before values are dropped: a rule that removes repeats is no mistake
			r.used = r.used || w.run.matches(r)
		}
	}
	return !w.dropUnused() || w.visit(w)
}

func (w *walker) digest() digest {
	sum := w.run.shape.fixed
	for _, p := range w.run.shape.picks {
		for _, column := range p.columns {
			if !slices.Contains(w.unused, column) {
				sum = sum.plus(column.key, column.values[w.rows[p.axis]])
			}
		}
	}
	return sum
}
