package input

import (
	"encoding/binary"
)

const (
	batchRows = 256
	// lookahead covers two runs of eight digits and the byte after each.
	lookahead = 18
)

// Batch reads a table's rows many at a time while they hold nothing but plain
// numbers, as programs write them. That is about twice as fast as Table.Next,
// which must still be called for the rows that Batch stops at.
type Batch struct {
	table *Table
	// cells is in the file's order.
	cells []batchColumn
	rows  int
	// pause counts down the calls to sit out after a row that was not plain.
	pause int
}

type batchColumn struct {
	values [batchRows]float64
	// ending is the byte that follows the cell.
	ending byte
	// exact columns hold what Table.Whole accepts.
	exact bool
}

// NewBatch returns a Batch of the rows that follow.
func (t *Table) NewBatch() *Batch {
	b := &Batch{table: t, cells: make([]batchColumn, len(t.slots))}
	for i := range b.cells {
		b.cells[i].ending = t.separator
		if i == len(b.cells)-1 {
			b.cells[i].ending = '\n'
		}
	}
	return b
}

// TakeOnlyWhole makes the batch stop at any cell of a column that Table.Whole refuses.
func (b *Batch) TakeOnlyWhole(column int) { b.cells[b.table.positions[column]].exact = true }

// Next reads the plain rows that come next, and returns how many there are.
// They stand on consecutive lines, of which the table's Line is the last.
func (b *Batch) Next() int {
	const pause = 64
	t := b.table
	b.pause--
	if b.pause > 0 || t.err != nil || t.named < len(t.slots) {
		return 0
	}
	var used int
	b.rows, used = b.scan(t.block)
	if b.rows == 0 && len(t.block) > bufferBytes/64 {
		b.pause = pause
	}
	t.block, t.number = t.block[used:], t.number+b.rows
	return b.rows
}

func (b *Batch) scan(block []byte) (rows, used int) {
	cells, points := b.cells, b.table.numerals.pointsOnly
	for at := 0; rows < batchRows; rows, used = rows+1, at {
		for i := range cells {
			if at+lookahead > len(block) {
				return rows, used
			}
			c, window := &cells[i], (*[lookahead]byte)(block[at:])
			digits, count := leadingDigits(binary.LittleEndian.Uint64(window[:]))
			if count == 0 || c.exact && window[0] == '0' && count > 1 {
				return rows, used
			}
			if window[count] == c.ending {
				c.values[rows], at = float64(int64(digits)), at+count+1
				continue
			}
			fraction, places := leadingDigits(binary.LittleEndian.Uint64(window[count+1:]))
			if end := count + 1 + places; window[count] == '.' && window[end] == c.ending && end <= maxExactDigits+1 && points && !c.exact {
				c.values[rows], at = decimal(digits*powersOfTen[places]+fraction, places), at+end+1
			} else if c.values[rows], at = b.scanRest(c, block, at, at+count, digits); at == 0 {
				return rows, used
			}
		}
	}
	return rows, used
}

// scanRest finishes a cell that is long or ends in CRLF. It
// returns where the next starts, or 0 if this one is not plain.
func (b *Batch) scanRest(c *batchColumn, block []byte, start, at int, digits uint64) (value float64, next int) {
	value, end, f := finishPlain(block, start, at, digits)
	if block[end] == '\r' { // a block ends in a newline
		end++
	}
	if block[end] != c.ending || f != whole && (c.exact || !b.table.numerals.trusts(f)) {
		return 0, 0
	}
	return value, end + 1
}

// Column returns the batch's values in a column that the file has.
func (b *Batch) Column(column int) []float64 {
	return b.cells[b.table.positions[column]].values[:b.rows]
}
