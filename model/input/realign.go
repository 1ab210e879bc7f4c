package input

// realign fills the cells of a row in which free columns hold separators. Each
// run of other columns has moved right by some shift. It is placed if only one
// shift, from the last run's on, makes all its cells fit; else it is lost.
func (t *Table) realign() {
	least, most := 0, 0
	for first := 0; first < len(t.slots); {
		if t.columns[t.slots[first]].Free {
			first, most = first+1, len(t.ends)-len(t.slots)
			continue
		}
		end := first
		for end < len(t.slots) && !t.columns[t.slots[end]].Free {
			end++
		}
		shift, fitting := t.findShift(first, end, least, most)
		for i, slot := range t.slots[first:end] {
			if t.cells[slot] = t.unquoted(first + i + shift); fitting != 1 {
				t.cells[slot] = cell{form: lost}
			}
		}
		first, least = end, shift
	}
}

// findShift returns the least shift at which a run of columns fits, and how many do.
func (t *Table) findShift(first, end, least, most int) (shift, fitting int) {
	if end == len(t.slots) && t.unquoted(len(t.ends)-1).form != blank {
		least = len(t.ends) - len(t.slots) // the row's last cell is this run's
	}
	if least == most {
		return least, 1
	}
	shift = least
	for candidate := most; candidate >= least; candidate-- {
		if t.fits(first, end, candidate) {
			shift, fitting = candidate, fitting+1
		}
	}
	return shift, fitting
}

func (t *Table) fits(first, end, shift int) bool {
	for i, slot := range t.slots[first:end] {
		c := t.unquoted(first + i + shift)
		if fits := t.columns[slot].Fits; fits != nil && !fits(t.row[c.start:c.end]) {
			return false
		}
	}
	return true
}
