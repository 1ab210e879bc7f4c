// Package render presents comparisons and their history: for the terminal, as
// JUnit XML, and as pages.
package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/report/diff"
)

// group is one kind of difference among runs.
type group struct {
	name string
	diff.Runs
}

func groups(c *diff.Comparison) []group {
	return []group{{"failed", c.Failed}, {"changed", c.Changed}, {"missing", c.Missing}, {"new", c.Added}}
}

// headline sums up a comparison.
func headline(c *diff.Comparison) string {
	compared := fmt.Sprintf("%d %s compared", c.Compared, english.PluralWord(c.Compared, "run", ""))
	if c.Passed() {
		return compared + ", no differences"
	}
	parts := []string{c.Problem}
	if c.Problem == "" {
		parts[0] = compared
	}
	for _, g := range groups(c) {
		if g.Count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", g.Count, g.name))
		}
	}
	if len(c.Flips) > 0 {
		verdicts := english.PluralWord(len(c.Flips), "verdict", "")
		parts = append(parts, fmt.Sprintf("%d %s flipped", len(c.Flips), verdicts))
	}
	if c.QuotedFlips > 0 {
		parts = append(parts, fmt.Sprintf("%d of them on the paper's claims", c.QuotedFlips))
	}
	return strings.Join(parts, ", ")
}

// WriteText writes a comparison for the terminal, with the first of each kind of difference.
func WriteText(w io.Writer, c *diff.Comparison) {
	const runs, changes, flips = 10, 8, 20
	fmt.Fprintf(w, "%s: %s\n", c.Name, headline(c))
	for _, g := range groups(c) {
		g.write(w, runs, changes)
	}
	writeChanges(w, "  verdict: ", c.Flips, flips)
	if text := note(c); text != "" {
		fmt.Fprintf(w, "  note: %s\n", text)
	}
}

// note says in one line what only one side has, or returns "".
func note(c *diff.Comparison) string {
	var clauses []string
	describe := func(side string, names diff.Names) {
		var lists []string
		for i, list := range [][]string{names.Metrics, names.Parameters} {
			if noun := []string{"metric", "parameter"}[i]; len(list) > 0 {
				lists = append(lists, "the "+english.PluralWord(len(list), noun, "")+" "+strings.Join(list, ", "))
			}
		}
		if lists != nil {
			clauses = append(clauses, "only the "+side+" results have "+strings.Join(lists, " and "))
		}
	}
	describe("new", c.OnlyNew)
	describe("old", c.OnlyOld)
	return strings.Join(clauses, "; ")
}

func (g group) write(w io.Writer, mostRuns, mostChanges int) {
	shown := g.Listed[:min(len(g.Listed), mostRuns)]
	for _, run := range shown {
		fmt.Fprintf(w, "  %s: %s\n", g.name, run.Label)
		if run.Cause != "" {
			fmt.Fprintf(w, "    %s\n", run.Cause)
		}
		writeChanges(w, "    ", run.Changes, mostChanges)
	}
	if more := g.Count - len(shown); more > 0 {
		fmt.Fprintf(w, "  %s: %d more\n", g.name, more)
	}
}

func writeChanges(w io.Writer, prefix string, changes []diff.Change, most int) {
	for _, c := range changes[:min(len(changes), most)] {
		old, now := exact(c)
		fmt.Fprintf(w, "%s%s: %s -> %s", prefix, c.Name, old, now)
		if percent := percentChange(c); percent != "" {
			fmt.Fprintf(w, " (%s)", percent)
		}
		fmt.Fprintln(w)
	}
	if more := len(changes) - most; more > 0 {
		fmt.Fprintf(w, "%s%d more\n", prefix, more)
	}
}

// exact returns the two values in full.
func exact(c diff.Change) (old, now string) { return cmp.Or(c.Old, "none"), cmp.Or(c.New, "none") }

// brief returns the two values with as many digits as tell them apart, and at least six.
func brief(c diff.Change) (old, now string) {
	const fewest, most = 6, 17
	for digits := fewest; digits < most; digits++ {
		old, now = rounded(c.Old, digits), rounded(c.New, digits)
		if old != now {
			return exact(diff.Change{Old: old, New: now})
		}
	}
	return exact(c)
}

// rounded shortens only fractions.
func rounded(text string, digits int) string {
	x, err := strconv.ParseFloat(text, 64)
	if whole := strings.IndexByte(text, '.'); err == nil && whole >= 0 {
		return strconv.FormatFloat(x, 'g', max(digits, whole), 64)
	}
	return text
}

// share is the relative change, which is infinite from 0. It is 0 unless both values are numbers.
func share(c diff.Change) float64 {
	old, oldErr := strconv.ParseFloat(c.Old, 64)
	now, newErr := strconv.ParseFloat(c.New, 64)
	if oldErr != nil || newErr != nil || old == now {
		return 0
	}
	return (now - old) / math.Abs(old)
}

func percentChange(c diff.Change) string {
	switch percent := 100 * share(c); {
	case percent == 0 || math.IsInf(percent, 0) || math.IsNaN(percent):
		return ""
	case math.Abs(percent) >= 100:
		return fmt.Sprintf("%+.0f%%", percent)
	default:
		return fmt.Sprintf("%+.3g%%", percent)
	}
}
