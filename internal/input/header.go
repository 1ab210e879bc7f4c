package input

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxTitleLines is how far down a header is looked for.
	maxTitleLines = 100
	maxColumns    = 1000
	// unitSeparator stands in for a Schema's Delimiter.
	unitSeparator = "\x1f"
	separators    = unitSeparator + ",;\t|"
	digits        = "0123456789"
)

// header is a line that may be a table's header.
type header struct {
	line      int
	separator byte
	// score ranks by known names, then by cells that have a letter.
	score int
}

func (h header) known() int { return h.score / maxColumns }

// hasRow reports whether this is plainly a header, and a later line plainly a row of it.
func (h header) hasRow(line []byte, known map[string]int) bool {
	const fewestKnown = 2
	if h.known() < fewestKnown || bytes.IndexByte(line, h.separator) < 0 || !bytes.ContainsAny(line, digits) {
		return false
	}
	return header{score: headerScore(line, h.separator, known)}.known() < fewestKnown
}

func (s *Schema) withUsualSeparator(lines []byte) []byte {
	if s.Delimiter == "" {
		return lines
	}
	return bytes.ReplaceAll(lines, []byte(s.Delimiter), []byte(unitSeparator))
}

// findSeparator returns the first that gives some line enough cells, for a file with no header.
func findSeparator(head []byte, cells int) byte {
	for _, separator := range []byte(unitSeparator + "|\t;,") {
		for line := range bytes.Lines(head) {
			if bytes.Count(line, []byte{separator}) >= cells-1 {
				return separator
			}
		}
	}
	return '|'
}

// endsWithSeparator reports whether a separator follows the last cell too, as with sacct --parsable.
func endsWithSeparator(head []byte, separator byte, cells int) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	first = bytes.TrimRight(first, "\r ")
	return bytes.Count(first, []byte{separator}) == cells && bytes.HasSuffix(first, []byte{separator})
}

// findHeader returns the likeliest header. Lines above it are a title. It looks no further
// than the first row, since a fuller header below that belongs to a file that was joined on.
func findHeader(head []byte, known map[string]int) (best header) {
	if !bytes.Contains(head, []byte("\n")) {
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	number := 0
	for text := range bytes.Lines(head) {
		number++
		if number > maxTitleLines || best.hasRow(text, known) {
			break
		}
		for _, candidate := range []byte(separators) {
			if candidate != ',' && bytes.IndexByte(text, candidate) < 0 { // a lone column counts as comma-separated
				continue
			}
			if score := headerScore(text, candidate, known); score > best.score {
				best = header{number, candidate, score}
			}
		}
	}
	return best
}

// headerScore counts a known name once, since a mapped one may also be a value that a row repeats.
func headerScore(line []byte, separator byte, known map[string]int) (score int) {
	var found []string
	for cell := range bytes.SplitSeq(line, []byte{separator}) {
		name := Fold(string(cell))
		if _, ok := known[name]; ok && !slices.Contains(found, name) {
			score += maxColumns
			found = append(found, name)
		}
		if strings.ContainsFunc(name, unicode.IsLetter) {
			score++
		}
	}
	return score
}

// findColumns reads the header, or else takes the schema's.
func (t *Table) findColumns(head []byte) {
	h := findHeader(head, t.known)
	given := t.schema.Header
	switch {
	case given != nil && h.known() <= len(given)/2:
		t.useSeparator(findSeparator(head, len(given)))
		if endsWithSeparator(head, t.separator, len(given)) {
			given = append(slices.Clone(given), "")
		}
		t.placeColumns(given)
	case h.line == 0:
		t.FailAt(0, "the file has no header row that names its columns")
		t.placeColumns(nil)
	default:
		for t.number < h.line && t.Lines.Next() {
			if t.free && t.number < h.line && isRowOfLog(t.line, h.separator) {
				t.Fail("this row stands above the header, on line %d; give each joined file a header", h.line)
			}
		}
		t.refuseSpaces(h)
		t.readHeader(h.separator)
	}
}

// isRowOfLog reports whether a line starts with a number and has more cells than a title would.
func isRowOfLog(line []byte, separator byte) bool {
	const fewestCells = 4
	cells := bytes.FieldsFunc(line, func(r rune) bool { return r == rune(separator) })
	return len(cells) >= fewestCells && bytes.IndexAny(line, digits) == 0
}

// refuseSpaces fails if the current line is a header only when it is split at spaces.
func (t *Table) refuseSpaces(h header) {
	spaced := header{score: headerScore(t.line, ' ', t.known)}
	if h.known() == 0 && bytes.IndexByte(t.line, h.separator) < 0 && spaced.known() > 1 {
		t.Fail("the columns are separated by spaces; use commas, semicolons, tabs or bars")
	}
}

// readHeader takes the current line as the header.
func (t *Table) readHeader(separator byte) {
	t.useSeparator(separator)
	t.placeColumns(t.splitHeader())
}

func (t *Table) useSeparator(separator byte) {
	t.separator = separator
	t.numbers.usual = '.'
	if separator == ';' {
		t.numbers.usual = ','
	}
	// Programs that separate with bars, or with a delimiter of the user's choice, do not quote.
	isRawLog := t.free && (separator == '|' || separator == unitSeparator[0])
	t.quotes = !isRawLog || bytes.Contains(t.line, []byte(`"`))
}

// Header returns the file's columns, as it spells them.
func (t *Table) Header() []string { return t.names[:t.named] }

// Require fails unless the table has one of the columns.
func (t *Table) Require(columns ...int) {
	if slices.ContainsFunc(columns, t.Has) {
		return
	}
	var names []string
	for _, column := range columns {
		names = append(names, t.columns[column].Name)
	}
	remedy := ""
	if m := t.schema.Mapping; m.group != "" {
		remedy = "; if it has another name, set " + m.mapLine(mappedColumn{t.columns[columns[0]].mapKey(), "NAME"})
	}
	separator := strings.Replace(string(t.separator), unitSeparator, t.schema.Delimiter, 1)
	t.Fail("no column is named %s; the header reads %s%s",
		strings.Join(names, " or "), Quote(strings.Join(t.names, separator)), remedy)
}
