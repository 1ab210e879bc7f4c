package input

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// numerals reads the numbers of one file. 1,234 and 1.234 can each be a
// fraction or a thousand, so it gathers what the file's other numbers show.
type numerals struct {
	// usual is the decimal mark assumed when no number shows which is used.
	usual        byte
	point, comma evidence
	pointsOnly   bool
}

// evidence is the first number in which a mark is surely the decimal one, and
// the first in which it might separate thousands.
type evidence struct{ sure, doubtful sighting }

type sighting struct {
	text string
	line int
}

var groupedNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:(?:(,)\d{3})+(?:\.\d*)?|(?:(\.)\d{3})+(?:,\d*)?|(?:([ '’\x{a0}\x{202f}])\d{3})+(?:[.,]\d*)?)$`)
})

// trusts reports whether the value that scanPlain gave needs no second look.
func (n *numerals) trusts(f form) bool { return f <= whole || f == pointed && n.pointsOnly }

// parse reads a finite number in any common spelling.
func (n *numerals) parse(text []byte, line int) (float64, error) {
	numeral, mark, doubtful := standardise(text)
	value, err := strconv.ParseFloat(string(numeral), 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large", Quote(text))
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0) || bytes.ContainsAny(numeral, "xX_"):
		return 0, fmt.Errorf("%s is not a number", Quote(text))
	}
	if mark != 0 {
		n.note(mark, doubtful, text, line)
	}
	return value + 0, nil // -0 is 0
}

// standardise rewrites a number with a decimal point and no grouping. It
// returns the decimal mark that the text implies, if any.
func standardise(text []byte) (numeral []byte, mark byte, doubtful bool) {
	marks, last := 0, 0
	for i, c := range text {
		if c == '.' || c == ',' || c == ' ' || c == '\'' || c >= 0x80 {
			marks, last = marks+1, i
		}
	}
	if marks == 0 {
		return text, 0, false
	}
	mark = text[last]
	if marks == 1 && mark == '.' {
		return text, mark, mightBeGrouped(text, last)
	} else if marks == 1 && mark == ',' {
		return bytes.ReplaceAll(text, []byte(","), []byte(".")), mark, mightBeGrouped(text, last)
	}
	match := groupedNumber().FindSubmatch(text)
	if match == nil {
		return text, 0, false
	}
	numeral, mark, _ = standardise(bytes.ReplaceAll(text, bytes.Join(match[1:], nil), nil))
	switch {
	case match[1] != nil:
		mark = '.'
	case match[2] != nil:
		mark = ','
	}
	return numeral, mark, false
}

// mightBeGrouped reports whether a number's only mark could separate thousands.
func mightBeGrouped(text []byte, mark int) bool {
	before, after := bytes.TrimLeft(text[:mark], "+-"), text[mark+1:]
	_, digits := leadingDigits(wordAt(after, 0))
	return len(after) == 3 && digits == 3 && len(before) >= 1 && len(before) <= 3 && before[0] != '0'
}

func (n *numerals) note(mark byte, doubtful bool, text []byte, line int) {
	e := &n.point
	if mark == ',' {
		e = &n.comma
	}
	first := &e.sure
	if doubtful {
		first = &e.doubtful
	}
	if first.line == 0 {
		*first = sighting{string(text), line}
	}
	n.pointsOnly = n.point.sure.line > 0 && n.comma.sure.line == 0
}

// settle fails if a number that was read as a fraction may have been a thousand.
func (n *numerals) settle(l *Lines) {
	for _, m := range []struct {
		mark       byte
		own, rival evidence
	}{{'.', n.point, n.comma}, {',', n.comma, n.point}} {
		trusted := m.rival.sure.line == 0 && (m.own.sure.line > 0 || m.mark == n.usual)
		if doubt := m.own.doubtful; doubt.line > 0 && !trusted {
			l.FailAt(doubt.line, "%s is ambiguous in this file: write %s if it is a whole number, or %s0 if it is a fraction",
				doubt.text, strings.ReplaceAll(doubt.text, string(m.mark), ""), doubt.text)
		}
	}
}
