package input

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/gridsweep/gridsweep/model/param"
)

const (
	// maxTitleLines is how far down a header is looked for.
	maxTitleLines = 100
	maxColumns    = 1000
	separators    = ",;\t|"
)

// Column declares a column of a table. Names match whatever their letter case,
// spaces and punctuation.
type Column struct {
	Name    string
	Aliases []string
	// Required columns must be present, with a value in every row.
	Required bool
	// Free columns may hold the separator without quotes. A row with too many
	// cells is then lined up by the columns that have Fits.
	Free bool
	Fits func(cell []byte) bool
}

// Schema declares a table. Its methods know a column by its position in Columns.
type Schema struct {
	Columns []Column
	// Header names the columns of a file that does not.
	Header []string
}

// Fold returns the form in which names are compared: letters and digits alone,
// in lower case.
func Fold(name string) string { return strings.Join(words(name), "") }

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// spellings maps each folded name and alias to its column.
func (s Schema) spellings() map[string]int {
	known := map[string]int{}
	for i, c := range s.Columns {
		known[Fold(c.Name)] = i
		for _, alias := range c.Aliases {
			known[Fold(alias)] = i
		}
	}
	return known
}

// FoundIn reports whether a text seems to have a header with any of the columns.
func (s Schema) FoundIn(text *Text) bool { return findHeader(text.Head, s.spellings()).known() > 0 }

// header is a line that may be a table's header.
type header struct {
	line      int
	separator byte
	// score ranks by known names, then by cells that have a letter.
	score int
}

func (h header) known() int { return h.score / maxColumns }

// findSeparator returns the first that gives some line enough cells, for a file with no header.
func findSeparator(head []byte, cells int) byte {
	for _, separator := range []byte("|\t;,") {
		for line := range bytes.Lines(head) {
			if bytes.Count(line, []byte{separator}) >= cells-1 {
				return separator
			}
		}
	}
	return '|'
}

// findHeader returns the likeliest header. Lines above it are a title.
func findHeader(head []byte, known map[string]int) (best header) {
	if !bytes.Contains(head, []byte("\n")) {
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	number := 0
	for text := range bytes.Lines(head) {
		if number++; number > maxTitleLines {
			break
		}
		for _, candidate := range []byte(separators) {
			if score := headerScore(text, candidate, known); score > best.score {
				best = header{number, candidate, score}
			}
		}
	}
	return best
}

func headerScore(line []byte, separator byte, known map[string]int) (score int) {
	for cell := range bytes.SplitSeq(line, []byte{separator}) {
		if !bytes.ContainsFunc(cell, unicode.IsLetter) {
			continue
		}
		score++
		if _, ok := known[Fold(string(cell))]; ok {
			score += maxColumns
		}
	}
	return score
}

// readHeader gives each of the file's columns a slot: a known one its place in
// the schema, and the others those that follow.
func (t *Table) readHeader(schema Schema, written []string) {
	known := schema.spellings()
	t.columns, t.written = slices.Clone(schema.Columns), make([]string, len(schema.Columns))
	for _, name := range written {
		slot, ok := known[Fold(name)]
		if !ok {
			slot = len(t.columns)
			t.columns, t.written = append(t.columns, Column{Name: name}), append(t.written, "")
		}
		if t.Has(slot) {
			t.Fail("columns %s and %s both give %s; remove one", Quote(t.written[slot]), Quote(name), t.columns[slot].Name)
		}
		t.written[slot], t.slots = name, append(t.slots, slot)
	}
	t.named = len(written)
	for t.named > 0 && written[t.named-1] == "" {
		t.named--
	}
	t.refuseNearMisses(schema)
	t.cells, t.header = make([]cell, len(t.columns)), strings.Join(written, string(t.separator))
	for slot, c := range schema.Columns {
		if c.Required {
			t.Require(slot)
			t.required = append(t.required, slot)
		}
	}
}

// Require fails unless the table has one of the columns.
func (t *Table) Require(columns ...int) {
	if slices.ContainsFunc(columns, t.Has) {
		return
	}
	var names []string
	for _, column := range columns {
		names = append(names, t.columns[column].Name)
	}
	t.Fail("no column is named %s; the header reads %s", strings.Join(names, " or "), Quote(t.header))
}

func (t *Table) refuseNearMisses(schema Schema) {
	for _, name := range t.written[len(schema.Columns):] {
		for slot, c := range schema.Columns {
			suspect := isMisspelling(Fold(name), Fold(c.Name))
			if !t.Has(slot) {
				suspect = resembles(name, c.Name) || slices.ContainsFunc(c.Aliases, func(alias string) bool { return resembles(name, alias) })
			}
			if suspect {
				t.Fail("unknown column %s; did you mean %s? If not, rename or remove it", Quote(name), c.Name)
			}
		}
	}
}

// resembles also holds for "submit (ms)" and "submitted", beside "submit".
func resembles(name, known string) bool {
	const shortestStem = 5
	return isMisspelling(Fold(name), Fold(known)) || strings.Contains(spaced(name), spaced(known)) ||
		len(known) >= shortestStem && strings.HasPrefix(Fold(name), Fold(known))
}

func spaced(name string) string { return " " + strings.Join(words(name), " ") + " " }

// isMisspelling allows longer names more slips.
func isMisspelling(name, known string) bool {
	if len(name) < 2 || max(len(name)-len(known), len(known)-len(name)) > 2 {
		return false
	}
	_, edits := param.Nearest(name, []string{known})
	swapped := edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(known))))
	return swapped || edits == 1 && max(len(name), len(known)) > 2 || edits == 2 && len(known) > 5
}
