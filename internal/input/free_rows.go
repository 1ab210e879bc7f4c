package input

import (
	"bytes"
	"slices"
)

// This file finds the rows of a table with Free columns. Nothing marks where such
// a row ends: a line may be a whole row, a part of one, or the header of a joined file.

const (
	maxJoinedBytes = 1 << 20
	// maxWastedBytes bounds the work spent on lines that turn out to make no row.
	maxWastedBytes = 64 << 20
	// fewestFitting cells must fit their columns to show a row. One may do so by chance.
	fewestFitting = 2
)

// nextFreeRow moves to the next row and splits it. A line that it cannot make
// sense of is a row too, with the cells that it has.
func (t *Table) nextFreeRow() bool {
	for t.Lines.Next() {
		isQuoted := t.quotes && bytes.Contains(t.line, []byte(`"`))
		switch {
		case !isQuoted && t.isWholeRow(true):
			return true
		case len(bytes.TrimSpace(t.line)) == 0:
		case t.laterHeader().known() > 0:
			t.readHeader(t.laterHeader().separator)
			if t.OnHeader != nil {
				t.OnHeader()
			}
		case !isQuoted && t.joinLines():
			return true
		case !t.isRestOfCell() && !t.isComment():
			t.count = t.split()
			return true
		}
	}
	return false
}

// splitAsWritten is split that takes a quote for an ordinary character, and so reads no further line.
func (t *Table) splitAsWritten() {
	quotes := t.quotes
	t.quotes = false
	t.linedUp = true
	t.count = t.split()
	t.quotes = quotes
}

// isWholeRow splits the line, and reports whether it has every column, each fitting.
// With endsOnly it tests only the first and last that have Fits, which is faster.
func (t *Table) isWholeRow(endsOnly bool) bool {
	t.splitAsWritten()
	if t.count < t.named || !t.linedUp {
		return false
	}
	for i, position := range t.typed {
		if endsOnly && i > 0 && i < len(t.typed)-1 {
			continue
		}
		if c := t.cells[t.slots[position]]; c.form != lost && !t.cellFits(position, c, true) {
			return false
		}
	}
	return slices.ContainsFunc(t.typed, func(position int) bool { return t.Given(t.slots[position]) })
}

// laterHeader returns the current line as a header, or the zero value if it is none.
func (t *Table) laterHeader() header {
	const fewestKnown = 3
	if !bytes.ContainsAny(t.line, digits) && bytes.ContainsAny(t.line, separators) {
		if h := findHeader(t.line, t.known); h.known() >= fewestKnown {
			return h
		}
	}
	return header{}
}

// joinLines adds the lines that follow to the current one until they make a whole row.
// If they never do, it leaves them to be read again.
func (t *Table) joinLines() bool {
	if !t.breaksOffInFreeColumn() {
		return false
	}
	first := t.number
	joined := append(t.joined[:0], t.line...)
	work := 0
	firstEnd := len(joined)
	for len(joined) < maxJoinedBytes && t.Lines.Next() {
		joined = append(append(joined, '\n'), t.line...)
		if bytes.IndexByte(t.line, t.separator) < 0 {
			continue
		}
		work += len(joined)
		isTooWide := bytes.Count(joined, []byte{t.separator}) >= maxColumns
		if isTooWide || t.isWholeRow(false) || t.laterHeader().known() > 0 {
			break
		}
		t.line = joined
		t.joined = joined
		if t.isWholeRow(false) {
			return true
		}
	}
	if len(joined) > firstEnd {
		t.unread(append(slices.Clone(joined[firstEnd+1:]), '\n'))
	}
	t.line = joined[:firstEnd]
	t.joined = joined
	t.number = first
	t.wasted += work + len(joined)
	if t.wasted > maxWastedBytes {
		t.Fail("too many rows do not fit the columns")
	}
	return false
}

// breaksOffInFreeColumn reports whether the line starts as a row does, reaches a
// free column, and does not end as a row does.
func (t *Table) breaksOffInFreeColumn() bool {
	if t.firstFree == absent || bytes.IndexByte(t.line, t.separator) < 0 {
		return false
	}
	t.cutAsWritten()
	if len(t.ends) <= t.firstFree || !t.fits(&fixedRun{end: t.firstFree}, 0, true) {
		return false
	}
	return t.countFitting(t.firstFree, len(t.ends)-len(t.slots)) < fewestFitting
}

// isRestOfCell reports whether the line belongs to a free column at either end
// of a row, where the row is whole without it.
func (t *Table) isRestOfCell() bool {
	followsFreeCell := t.started && t.named > 0 && t.columns[t.slots[t.named-1]].Free
	if t.firstFree != 0 && !followsFreeCell {
		return false
	}
	t.cutAsWritten()
	firstIsTyped := len(t.typed) > 0 && t.typed[0] == 0
	startsAsRow := len(t.row) > t.ends[0] && firstIsTyped && t.cellFits(0, t.unquoted(0), false)
	isQuotedRow := t.quotes && bytes.Contains(t.line, []byte(`"`))
	if startsAsRow || isQuotedRow {
		return false
	}
	fitFromLeft := t.countFitting(0, 0)
	fitFromRight := t.countFitting(0, len(t.ends)-len(t.slots))
	return max(fitFromLeft, fitFromRight) < fewestFitting
}

func (t *Table) cutAsWritten() {
	quotes := t.quotes
	t.quotes = false
	t.unquote()
	t.quotes = quotes
}

// countFitting counts the columns from a position on that have Fits, and whose cell fits after a shift.
func (t *Table) countFitting(from, shift int) (count int) {
	for _, position := range t.typed {
		at := position + shift
		if position >= from && at >= from && at < len(t.ends) && t.cellFits(position, t.unquoted(at), false) {
			count++
		}
	}
	return count
}
