package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// counts words the verdicts of a whole sweep, for its page, the front page and the terminal.
type counts struct {
	analysis.Tally
	repeats []analysis.RepeatTally
	results *source.Results
	// changed says that the runs are not the file's, so that they neither bear out its source nor refute it.
	changed bool
}

func countsOf(r *source.Results, checks []results.Check) counts {
	c := counts{Tally: analysis.TallyOf(checks), results: r, changed: r.Sweep.Covers() == sweep.Changed}
	if hasQuotedClaims(r) { // the two counts stand side by side
		c.Own = analysis.OwnByClaim(checks)
	}
	if c.changed {
		c.Tally = analysis.Tally{Own: c.Own}
	} else {
		c.repeats = analysis.TallyByRepeat(checks)
	}
	return c
}

func hasQuotedClaims(r *source.Results) bool { return r.Sweep.QuotedClaims > 0 }

// warning says how the runs differ from those of the source, or returns "".
func (c counts) warning() string {
	original := c.results.Sweep.DiffersFrom
	if original == "" || c.changed {
		return c.coverage()
	}
	return joined("The set-up differs from that of "+original+", so this is not its reproduction of the paper. "+
		"The counts are of the changed runs, and the prose may not be true of them.", c.coverage())
}

// coverage says how --set limits the counts, or returns "".
func (c counts) coverage() string {
	d := c.results.Sweep
	options := "--set " + strings.Join(d.Overrides, " --set ")
	hasPublished := d.PublishedValues > 0 || c.results.Uncompared
	hasClaims := slices.ContainsFunc(c.results.Items, func(it spec.Item) bool { return it.Kind == spec.Claim })
	switch reproduces := hasPublished || d.QuotedClaims > 0 || d.Source != ""; {
	case c.changed && reproduces:
		text := "The set-up was changed (" + options + "), so this is not a reproduction of the paper."
		if d.PublishedValues > 0 {
			text += " " + count(d.PublishedValues, "published value") +
				pick(d.PublishedValues == 1, " was", " were") + " left uncompared."
		} else if hasPublished {
			text += " Its published values were left uncompared."
		}
		if d.QuotedClaims > 0 {
			text += " The paper's claims are judged on the changed runs, and not counted."
		}
		return text
	case d.Covers() == sweep.Part && (reproduces || hasClaims || c.Values() > 0):
		var parts []string
		if d.PublishedValues > 0 {
			parts = append(parts, fmt.Sprintf("%d of its %s", c.Values(), count(d.PublishedValues, "published value")))
		}
		if d.QuotedClaims > 0 {
			parts = append(parts, fmt.Sprintf("%d of the paper's %s", c.Quoted.Total(), count(d.QuotedClaims, "claim")))
		}
		return "Only a part of the sweep was run (" + options + "), and the counts cover that part" +
			pick(parts == nil, ".", ": "+list(parts)+".")
	}
	return ""
}

// conclusion says so if fewer than half of the source's claims hold.
func (c counts) conclusion() string {
	q := c.Quoted
	if 2*q.Hold >= q.Total() || c.results.Sweep.Covers() != sweep.Whole || c.results.Sweep.DiffersFrom != "" {
		return ""
	}
	lead := "Fewer than half of the paper's claims are shown to hold here: "
	if 2*(q.Mixed+q.Fail) > q.Total() { // an undecided claim may yet be true
		lead = "Most of the paper's claims do not hold here as it words them: "
	}
	return lead + list(outcomes(q, true)) + "."
}

// outcomes words the counts of claims that are not 0.
func outcomes(c analysis.Claims, withHeld bool) (clauses []string) {
	add := func(n int, one, several string) {
		if n > 0 {
			clauses = append(clauses, fmt.Sprint(n, " ", pick(n == 1, one, several)))
		}
	}
	add(pick(withHeld, c.Hold, 0), "holds", "hold")
	add(c.Mixed, "holds only in some cases", "hold only in some cases")
	add(c.Fail, "does not hold", "do not hold")
	add(c.Undecided, "is undecided", "are undecided")
	return clauses
}

func (c counts) figures() (figures []page.Figure) {
	limit := pick(c.results.Sweep.Covers() == sweep.Part, " in this part", "") +
		pick(c.results.Sweep.DiffersFrom != "", " on a changed set-up", "")
	share := func(good, all int, label string) {
		if all > 0 {
			figures = append(figures, page.Figure{
				Value: fmt.Sprintf("%d of %d", good, all), Label: label + limit,
				Tone: toneOf(good, all), Share: float64(good) / float64(all),
			})
		}
	}
	add := func(n int, label string, tone page.Tone) {
		if n > 0 {
			figures = append(figures, page.Figure{Value: commas(n), Label: label, Tone: tone})
		}
	}
	if n := c.results.Sweep.PublishedValues; c.changed {
		add(n, english.PluralWord(n, "published value", "")+" left uncompared", page.Caution)
	}
	share(c.Match, c.Values(), "published values match"+pick(c.WithinTolerance > 0, " to the printed digit", ""))
	add(c.WithinTolerance, pick(c.WithinTolerance == 1, "matches", "match")+" only within a tolerance", page.Caution)
	share(c.Quoted.Hold, c.Quoted.Total(), "claims of the paper hold")
	add(c.Quoted.Mixed, pick(c.Quoted.Mixed == 1, "more holds", "more hold")+" only in some cases", page.Caution)
	own := "checks of our own hold" + pick(c.Own.Mixed > 0, fmt.Sprintf(", and %d in some cases", c.Own.Mixed), "")
	share(c.Own.Hold, c.Own.Total(), pick(hasQuotedClaims(c.results), own, "claims hold"))
	return figures
}

// byRepeat says, after a lead, how many of the source's claims hold for each value, or returns "".
func (c counts) byRepeat(lead string) string {
	const mostValues = 8
	if len(c.repeats) == 0 || len(c.repeats) > mostValues {
		return ""
	}
	var clauses []string
	for _, t := range c.repeats {
		clauses = append(clauses, fmt.Sprintf("%d of %d for %s", t.Hold, t.Total(), t.Name))
	}
	return lead + strings.Join(clauses, "; ")
}

// Summary words a sweep's verdicts for the terminal, line by line.
func Summary(r *source.Results, checks []results.Check) []string {
	c := countsOf(r, checks)
	lines := []string{c.warning()}
	if replay := replayOf(r); replay != nil {
		lines = append(lines, replay.Text)
	}
	if c.Values() > 0 {
		line := fmt.Sprintf("Published values: %d of %d match", c.Match, c.Values())
		if c.WithinTolerance > 0 {
			line += fmt.Sprintf(" to the printed digit, and %d only within a tolerance", c.WithinTolerance)
		}
		lines = append(lines, line)
	}
	claims := func(lead string, n analysis.Claims) {
		if n.Total() == 0 {
			return
		}
		clauses := append([]string{fmt.Sprintf("%s: %d of %d hold", lead, n.Hold, n.Total())}, outcomes(n, false)...)
		unexpected := fmt.Sprintf("; %d not as expected", n.Unexpected)
		lines = append(lines, strings.Join(clauses, ", ")+pick(n.Unexpected > 0 && !c.changed, unexpected, ""))
	}
	claims("The paper's claims", c.Quoted)
	lines = append(lines, c.byRepeat("  Case by case: "))
	claims(pick(hasQuotedClaims(r), "Our own checks", "Claims"), c.Own)
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
