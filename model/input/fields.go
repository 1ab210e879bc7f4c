package input

import (
	"bytes"
	"math/bits"
)

// Fields reads lines of numbers that have no header, such as a log's or a
// matrix's. Spaces, tabs or semicolons separate them, or commas where those
// cannot be decimal marks. It skips a title, empty lines and comments, which
// start with ; or #.
type Fields struct {
	*Lines
	// OnComment, if set, is given each comment without its mark.
	OnComment func(comment []byte)

	separates [256]bool
	numerals  numerals
	cells     []cell
	started   bool
}

// maxFields is as many as the widest matrix has.
const maxFields = 1 << 20

// NewFields returns the lines of numbers in a text.
func NewFields(text *Text) *Fields {
	f := &Fields{Lines: NewLines(text), numerals: numerals{usual: '.'}}
	for _, c := range []byte(" \t\r\f\v;") {
		f.separates[c] = true
	}
	f.separates[','] = commasSeparate(text.Head)
	return f
}

// commasSeparate looks for a comma that cannot be a decimal mark.
func commasSeparate(head []byte) bool {
	for line := range bytes.Lines(head) {
		if !bytes.Contains(line, []byte(",")) || len(bytes.Trim(line, "0123456789+-.,eE \t\r\n")) > 0 {
			continue
		}
		for word := range bytes.FieldsSeq(line) {
			commas := bytes.Count(word, []byte(","))
			if commas > 1 || commas == 1 && (bytes.Contains(word, []byte(".")) || bytes.HasSuffix(word, []byte(","))) {
				return true
			}
		}
	}
	return false
}

// Next moves to the next line of numbers, and reports whether there is one.
func (f *Fields) Next() bool {
	for f.Lines.Next() {
		if at := skipSpaces(f.line, 0); at < len(f.line) && (f.line[at] == ';' || f.line[at] == '#') {
			if f.OnComment != nil {
				f.OnComment(f.line[at+1:])
			}
			continue
		}
		if f.split(); len(f.cells) > 0 && (f.started || !f.isTitle()) {
			f.started = true
			return f.err == nil
		}
	}
	f.numerals.settle(f.Lines)
	return false
}

func skipSpaces(line []byte, at int) int {
	for {
		spaces := bits.TrailingZeros64(wordAt(line, at)^0x2020202020202020) >> 3
		if at += spaces; spaces < 8 {
			return at
		}
	}
}

func (f *Fields) split() {
	line, cells := f.line, f.cells[:0]
	for at := skipSpaces(line, 0); at < len(line); at = skipSpaces(line, at) {
		if f.separates[line[at]] {
			at++
			continue
		}
		c, end := cell{value: -1, form: whole}, at+2
		if end > len(line) || line[at] != '-' || line[at+1] != '1' { // most of a log's fields are -1
			c.value, end, c.form = scanPlain(line, at)
		}
		for ; end < len(line) && !f.separates[line[end]]; end++ {
			c.form = other
		}
		c.start, c.end, at = int32(at), int32(end), end
		if cells = append(cells, c); len(cells) > maxFields {
			f.Fail("the line has more than the limit of %d numbers", maxFields)
			break
		}
	}
	f.cells = cells
}

// isTitle reports whether at least half of the line is words.
func (f *Fields) isTitle() bool {
	words := 0
	for i := range f.cells {
		if _, err := new(numerals).parse(f.Field(i), f.number); err != nil {
			words++
		}
	}
	return 2*words >= len(f.cells) && f.number <= maxTitleLines
}

// Len returns the number of fields in the line.
func (f *Fields) Len() int { return len(f.cells) }

// Field returns a field as written. Fields count from 0.
func (f *Fields) Field(i int) []byte { return f.line[f.cells[i].start:f.cells[i].end] }

// IsWhole reports whether a field is digits alone, or -1.
func (f *Fields) IsWhole(i int) bool { return f.cells[i].form == whole }

// Number returns a field as a finite number, or records the fault.
func (f *Fields) Number(i int) float64 {
	if c := &f.cells[i]; c.form == whole {
		return c.value
	}
	return f.parse(i)
}

func (f *Fields) parse(i int) float64 {
	if c := &f.cells[i]; f.numerals.trusts(c.form) {
		return c.value
	}
	value, err := f.numerals.parse(f.Field(i), f.number)
	if err != nil {
		f.Fail("field %d: %v", i+1, err)
	}
	return value
}
