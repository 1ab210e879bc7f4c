package input

import (
	"bytes"
	"slices"
)

// stretch is a run of columns between free ones. Separators in those have moved
// its cells right by some shift from least to most.
type stretch struct{ first, end, least, most int }

// realign fills the cells of a row in which free columns hold separators. Shifts
// never fall along the row, and each must make its stretch's cells fit. A stretch
// that this leaves with no shift, or several, is lost.
func (t *Table) realign() {
	extra := len(t.ends) - len(t.slots)
	stretches, least := t.stretches(extra), 0
	for i := range stretches {
		s := &stretches[i]
		for s.least = max(s.least, least); s.least < s.most && !t.fits(s, s.least); {
			s.least++
		}
		least = s.least
	}
	most := extra
	for _, s := range slices.Backward(stretches) {
		for s.most = min(s.most, most); s.most > s.least && !t.fits(&s, s.most); {
			s.most--
		}
		most = s.most
		for i, slot := range t.slots[s.first:s.end] {
			t.cells[slot] = t.unquoted(s.first + i + s.least)
		}
		if s.least != s.most || s.least > 0 && !t.fits(&s, s.least) {
			for _, slot := range t.slots[s.first:s.end] {
				t.cells[slot] = cell{form: lost}
			}
		}
	}
}

// stretches pins the first and last columns to the ends of the row, unless they are free.
func (t *Table) stretches(extra int) (all []stretch) {
	for position, slot := range t.slots {
		switch {
		case t.columns[slot].Free:
		case len(all) > 0 && all[len(all)-1].end == position:
			all[len(all)-1].end++
		default:
			all = append(all, stretch{first: position, end: position + 1, most: extra})
		}
	}
	if len(all) > 0 && all[0].first == 0 {
		all[0].most = 0
	}
	// With no free column, spare separators at the end move nothing.
	spare := len(bytes.TrimSpace(t.row[t.ends[len(t.slots)-1]:])) == 0
	if last := len(all) - 1; last >= 0 && all[last].end == len(t.slots) && (all[last].first > 0 || !spare) {
		all[last].least = extra
	}
	return all
}

func (t *Table) fits(s *stretch, shift int) bool {
	for i, slot := range t.slots[s.first:s.end] {
		c := t.unquoted(s.first + i + shift)
		if fits := t.columns[slot].Fits; fits != nil && !fits(t.row[c.start:c.end]) {
			return false
		}
	}
	return true
}
