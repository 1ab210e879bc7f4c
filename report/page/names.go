package page

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// slug turns a title into a name that is safe as an anchor, as a LaTeX label,
// and as a file name on every system.
func slug(title string) string {
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(title)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	name = strings.TrimRight(name[:min(len(name), 64)], "-")
	switch strings.TrimRight(name, "0123456789") {
	case "", "con", "prn", "aux", "nul", "com", "lpt": // Windows reserves these
		return strings.TrimRight("item-"+name, "-")
	}
	return name
}

// names hands out slugs that differ from each other.
type names map[string]int

// newNames reserves the anchors of a page's own sections, and one that would
// pose as the ECharts global.
func newNames() names {
	return names{"top": 1, "set-up": 1, "notes": 1, "provenance": 1, "echarts": 1}
}

func (taken names) claim(title string) string {
	base := slug(title)
	name := base
	for taken[name] > 0 {
		taken[base]++
		name = base + "-" + strconv.Itoa(taken[base])
	}
	taken[name] = 1
	return name
}
