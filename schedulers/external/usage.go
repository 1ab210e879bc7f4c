package external

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gridsweep/gridsweep/model/param"
)

// paramUsage is what a program tells of its parameters once a run has ended.
type paramUsage struct {
	// Unread names those that it was given and never read.
	Unread []string `json:"unread"`
	// Absent names those that it looked for and was not given.
	Absent []string `json:"absent"`
}

// check finds an unread parameter that is a misspelling of an absent one.
func (u paramUsage) check(p param.Values) error {
	given := maps.Collect(p.Under(paramsPrefix))
	for _, name := range u.Unread {
		if given[name] == nil {
			return fmt.Errorf("the program left %q unread, but was given no such parameter", name)
		}
		if at := slices.IndexFunc(u.Absent, func(meant string) bool { return isTypo(name, meant) }); at >= 0 {
			const cause = "the program never read %s, and looked for %s; rename it"
			return fmt.Errorf(cause, paramsPrefix+name, paramsPrefix+u.Absent[at])
		}
	}
	return nil
}

// isTypo reports whether two names differ in case, by one letter, or by a swap of two. Pairs
// that may well both be meant, such as w1 and w2 or min_wait and max_wait, do not count.
func isTypo(name, meant string) bool {
	const shortest = 4
	edits, isSwap := param.Edits(name, meant)
	withoutDigits := func(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "") }
	switch {
	case edits == 0 || max(len(name), len(meant)) < shortest:
		return edits == 0
	case isSwap:
		return !strings.ContainsFunc(name+meant, unicode.IsDigit)
	}
	return edits == 1 && !strings.EqualFold(withoutDigits(name), withoutDigits(meant))
}
