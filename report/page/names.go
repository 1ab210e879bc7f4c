package page

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// slug turns a title into a name that is safe as an anchor, as a LaTeX label,
// and as a file name on every system.
func slug(title string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(title))
	words := strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	// Titles that lose letters here must still get different names, for links to find them.
	isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	if len(name) > 64 || strings.ContainsFunc(plain, isForeign) {
		stem := strings.TrimRight(name[:min(len(name), 56)], "-")
		name = strings.TrimLeft(fmt.Sprintf("%s-%08x", stem, crc32.ChecksumIEEE([]byte(title))), "-")
	}
	switch strings.TrimRight(name, "0123456789") {
	case "", "con", "prn", "aux", "nul", "com", "lpt", // Windows reserves these
		"top", "set-up", "ours", "notes", "provenance": // and a page these
		return strings.TrimRight("item-"+name, "-")
	}
	return name
}

// names hands out slugs that differ from each other.
type names map[string]int

func (taken names) unique(title string) string {
	base := slug(title)
	name := base
	for taken[name] > 0 {
		taken[base]++
		name = base + "-" + strconv.Itoa(taken[base])
	}
	taken[name] = 1
	return name
}

// linked reserves a name for each title that findings link to. It needs nothing but the findings,
// which is all that the front page has, and does not depend on their order, which follows the verdicts.
func linked(findings []Finding) (anchors map[string]string, taken names) {
	anchors, taken = map[string]string{}, names{}
	for _, f := range findings {
		if f.Item != "" {
			anchors[f.Item] = ""
		}
	}
	for _, title := range slices.Sorted(maps.Keys(anchors)) {
		anchors[title] = taken.unique(title)
	}
	return anchors, taken
}

// Links gives the address of each item that a finding names, if the page is at some address.
func (p Page) Links(address string) map[string]string {
	links, _ := linked(p.Findings)
	for title, anchor := range links {
		links[title] = address + "#" + anchor
	}
	return links
}

// itemNames gives each item its own name, for its anchor and its downloads.
func (p Page) itemNames() []string {
	anchors, taken := linked(p.Findings)
	all := make([]string, len(p.Items))
	for _, judged := range []bool{true, false} {
		for i, item := range p.Items {
			if item.Judged != judged {
				continue
			}
			all[i] = anchors[item.Stem()]
			delete(anchors, item.Stem())
			if all[i] == "" {
				all[i] = taken.unique(item.Title)
			}
		}
	}
	return all
}

// Stem is the title that an item shares with its other repeats.
func (it Item) Stem() string {
	if it.Repeat == "" {
		return it.Title
	}
	return strings.TrimSuffix(it.Title, ": "+it.Repeat)
}

// Anchors gives each folder its own name on the front page.
func (f *Front) Anchors() map[string]string {
	anchors, taken := map[string]string{}, names{}
	for _, listing := range f.Listings {
		anchors[listing.Folder] = taken.unique(listing.Folder)
	}
	return anchors
}
