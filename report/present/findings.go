package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

func glance(r *source.Results, verdicts counts, caveats sweepCaveats) []page.Figure {
	headlines := verdicts.figures()
	add := func(n int, label string, tone page.Tone) {
		if n > 0 {
			headlines = append(headlines, page.Figure{Value: commas(n), Label: label, Tone: tone})
		}
	}
	counts := r.Manifest.Counts
	add(counts.Runs, english.PluralWord(counts.Runs, "run", ""), "")
	add(counts.Failed, "failed", page.Bad)
	add(counts.NotApplicable, "not applicable", "")
	if n := caveats.Unfinished(); !caveats.inSideStudies {
		add(n, english.PluralWord(n, "unfinished job", ""), page.Caution)
	}
	return headlines
}

func toneOf(good, all int) page.Tone {
	switch good {
	case all:
		return page.Good
	case 0:
		return page.Bad
	}
	return page.Caution
}

// findings says what reproduced, what did not and why. Misses come first.
func findings(r *source.Results, checks []results.Check, caveats sweepCaveats) []page.Finding {
	var all []page.Finding
	if failed := r.Manifest.Counts.Failed; failed > 0 {
		text := count(failed, "run") + " failed"
		all = append(all, page.Finding{Tone: page.Bad, Text: text, Because: firstFailure(r)})
	}
	for _, remark := range withoutAsides(caveats.remarks()) {
		all = append(all, page.Finding{Tone: page.Caution, Text: remark.Text})
	}
	for _, it := range r.Items {
		if cannotBeReproduced(it) {
			f := page.Finding{Tone: page.Caution, Item: it.Title, Text: "cannot be reproduced"}
			f.Because, f.Group = it.Published.Because, groupOf(r, results.Check{Verdict: results.Differs})
			all = append(all, f)
		}
	}
	for _, item := range analysis.ByItem(checks) {
		var f page.Finding
		switch first := item[0]; {
		case r.Sweep.Covers() == sweep.Changed && (first.Quote != "" || !analysis.IsClaim(first)):
			continue
		case analysis.IsClaim(first):
			f = claimFinding(item)
		default:
			f = tableFinding(item)
		}
		f.Group = groupOf(r, item[0])
		all = append(all, f)
	}
	order := func(f page.Finding) int {
		return 2*slices.Index([]string{"", quotedGroup, publishedGroup, ownGroup}, f.Group) +
			pick(f.Tone == page.Good, 1, 0)
	}
	slices.SortStableFunc(all, func(a, b page.Finding) int { return order(a) - order(b) })
	return all
}

func cannotBeReproduced(it spec.Item) bool { return it.Published != nil && it.Published.Beside }

// The groups of findings, in a sweep that quotes its source's claims.
const (
	quotedGroup    = "The paper's claims"
	publishedGroup = "Published values"
	ownGroup       = "Our own checks"
)

func groupOf(r *source.Results, c results.Check) string {
	switch {
	case !hasQuotedClaims(r):
		return ""
	case !analysis.IsClaim(c):
		return publishedGroup
	}
	return pick(c.Quote != "", quotedGroup, ownGroup)
}

func firstFailure(r *source.Results) string {
	for run := range int32(r.Runs.Len) {
		if r.Status(run) == results.Failed {
			return r.Reason(run)
		}
	}
	return ""
}

// claimFinding sums up the verdicts on one claim.
func claimFinding(verdicts []results.Check) page.Finding {
	const mostNamed = 6
	f := page.Finding{Item: verdicts[0].Title()}
	f.Tone, f.Text = overallOutcome(verdicts)
	var clauses, reasons []string
	named := map[string][]string{}
	for _, c := range verdicts {
		_, outcome := outcomeOf(c)
		if named[outcome] == nil {
			clauses = append(clauses, outcome)
		}
		named[outcome] = append(named[outcome], c.Each)
		isSurprise := c.Verdict == results.Holds && analysis.IsUnexpected(c)
		if c.Because != "" && !isSurprise && !slices.Contains(reasons, c.Because) {
			reasons = append(reasons, c.Because)
		}
	}
	if len(clauses) > 1 && len(verdicts) <= mostNamed {
		for i, outcome := range clauses {
			clauses[i] += " " + preposition(verdicts[0]) + " " + list(named[outcome])
		}
		f.Text = strings.Join(clauses, "; ")
	}
	for i, reason := range reasons {
		var values []string
		for _, c := range verdicts {
			if c.Because == reason {
				values = append(values, c.Each)
			}
		}
		if len(values) < len(verdicts) && len(values) <= mostNamed {
			reasons[i] = words.Capitalised(preposition(verdicts[0])) + " " + list(values) + ": " + reason
		}
	}
	f.Because = strings.Join(reasons[:min(len(reasons), mostNamed)], "\n\n")
	return f
}

// preposition goes before the values that a claim is judged for.
func preposition(c results.Check) string { return pick(c.Subject == "", "for", "against") }

// outcomeOf words one verdict on a claim.
func outcomeOf(c results.Check) (page.Tone, string) {
	switch {
	case c.Verdict == results.Fails:
		return page.Bad, "does not hold"
	case c.Verdict == results.Undecided:
		return page.Caution, "undecided"
	case analysis.IsUnexpected(c):
		return page.Caution, "holds, though it was expected to fail"
	}
	return page.Good, "holds"
}

// overallOutcome words all the verdicts on a claim.
func overallOutcome(verdicts []results.Check) (tone page.Tone, text string) {
	tone, text = outcomeOf(verdicts[0])
	differs := func(c results.Check) bool {
		_, other := outcomeOf(c)
		return other != text
	}
	switch held := len(slices.DeleteFunc(slices.Clone(verdicts), isNotHeld)); {
	case len(verdicts) == 1:
		return tone, text + pick(verdicts[0].Each == "", "", " "+preposition(verdicts[0])+" "+verdicts[0].Each)
	case !slices.ContainsFunc(verdicts, differs):
		if len(verdicts) == 2 {
			return tone, text + pick(tone == page.Bad, " in either case", " in both cases")
		}
		return tone, fmt.Sprintf("%s in %s of the %d cases", text, pick(tone == page.Bad, "any", "all"), len(verdicts))
	default:
		return pick(held == 0, page.Bad, page.Caution), fmt.Sprintf("holds in %d of %d cases", held, len(verdicts))
	}
}

func isNotHeld(c results.Check) bool { return c.Verdict != results.Holds }

func tableFinding(cells []results.Check) page.Finding {
	const mostQuoted, mostReasons = 4, 8
	t := analysis.TallyOf(cells)
	matches := t.Match
	f := page.Finding{Tone: toneOf(matches, len(cells)), Item: cells[0].Item}
	f.Text = fmt.Sprintf("%d of %d values match", matches, len(cells))
	if t.WithinTolerance > 0 {
		f.Tone = page.Caution
		f.Text += fmt.Sprintf(" to the printed digit, and %d only within a tolerance", t.WithinTolerance)
	}
	var reasons []string
	for _, cell := range cells {
		reason := cell.Because
		if reason == "" && cell.Verdict == results.Differs && t.Differ <= mostQuoted &&
			!math.IsNaN(cell.Simulated) {
			reason = fmt.Sprintf("Ours is %.7g where %s is printed.", cell.Simulated, param.Format(cell.Published))
		}
		if reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) > mostReasons {
		reasons = append(reasons[:mostReasons], "The table has more.")
	}
	f.Because = strings.Join(reasons, " ")
	return f
}
