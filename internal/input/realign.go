package input

import (
	"bytes"
	"slices"
)

// fixedRun is a run of columns between free ones. Separators in those have moved
// its cells right by some shift from least to most.
type fixedRun struct{ first, end, least, most int }

// findFixedRuns notes where the header's free columns are, and those that have Fits.
func (t *Table) findFixedRuns() {
	t.fixedRuns = nil
	t.typed = nil
	t.firstFree = absent
	for position, slot := range t.slots {
		last := len(t.fixedRuns) - 1
		switch {
		case t.columns[slot].Free:
			if t.firstFree == absent {
				t.firstFree = position
			}
		case last >= 0 && t.fixedRuns[last].end == position:
			t.fixedRuns[last].end++
		default:
			t.fixedRuns = append(t.fixedRuns, fixedRun{first: position, end: position + 1})
		}
		if t.columns[slot].Fits != nil {
			t.typed = append(t.typed, position)
		}
	}
}

// realign fills the cells of a row in which free columns hold separators, and
// reports whether they can be lined up. An empty cell fits only if nothing else does.
func (t *Table) realign() bool {
	for _, slot := range t.slots {
		t.cells[slot] = cell{form: lost}
	}
	isLinedUp := t.lineUp(false) || t.lineUp(true)
	if isLinedUp && t.schema.usesFreeColumns() {
		t.recoverFreeCells()
	}
	return isLinedUp
}

// lineUp finds the shifts. They never fall along the row, and each must make its
// fixedRun's cells fit. A fixedRun that this leaves with no shift, or several, stays lost.
func (t *Table) lineUp(emptyFits bool) (allFit bool) {
	extra := len(t.ends) - len(t.slots)
	t.boundShifts(extra)
	least := 0
	for i := range t.fixedRuns {
		s := &t.fixedRuns[i]
		s.least = max(s.least, least)
		for s.least < s.most && !t.fits(s, s.least, emptyFits) {
			s.least++
		}
		least = s.least
	}
	most := extra
	allFit = true
	for _, s := range slices.Backward(t.fixedRuns) {
		s.most = min(s.most, most)
		for s.most > s.least && !t.fits(&s, s.most, emptyFits) {
			s.most--
		}
		most = s.most
		fits := s.least <= s.most && t.fits(&s, s.least, emptyFits)
		allFit = allFit && fits
		isFound := s.least == s.most && (fits || s.least == 0)
		for i, slot := range t.slots[s.first:s.end] {
			t.cells[slot] = cell{form: lost}
			if isFound {
				t.cells[slot] = t.unquoted(s.first + i + s.least)
			}
		}
	}
	return allFit
}

// boundShifts pins the first and last columns to the ends of the row, unless they are free.
func (t *Table) boundShifts(extra int) {
	all := t.fixedRuns
	for i := range all {
		all[i].least, all[i].most = 0, extra
	}
	if len(all) == 0 {
		return
	}
	if all[0].first == 0 {
		all[0].most = 0
	}
	// With no free column, spare separators at the end move nothing.
	last := &all[len(all)-1]
	onlySpare := last.first == 0 && len(bytes.TrimSpace(t.row[t.ends[len(t.slots)-1]:])) == 0
	if last.end == len(t.slots) && !onlySpare {
		last.least = extra
	}
}

func (t *Table) fits(s *fixedRun, shift int, emptyFits bool) bool {
	for position := s.first; position < s.end; position++ {
		if t.columns[t.slots[position]].Fits != nil && !t.cellFits(position, t.unquoted(position+shift), emptyFits) {
			return false
		}
	}
	return true
}

// cellFits tests a cell against the column at a position, which must have Fits.
func (t *Table) cellFits(position int, c cell, emptyFits bool) bool {
	if c.start == c.end {
		return emptyFits
	}
	return t.columns[t.slots[position]].Fits(t.row[c.start:c.end])
}
