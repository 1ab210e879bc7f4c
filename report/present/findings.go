package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

func glance(r *source.Results, checks []results.Check, caveats analysis.Caveats) []page.Figure {
	var headlines []page.Figure
	share := func(good, all int, label string) {
		if all > 0 {
			headlines = append(headlines, page.Figure{
				Value: fmt.Sprintf("%d of %d", good, all), Label: label,
				Tone: toneOf(good, all), Share: float64(good) / float64(all),
			})
		}
	}
	add := func(n int, label string, tone page.Tone) {
		if n > 0 {
			headlines = append(headlines, page.Figure{Value: commas(n), Label: label, Tone: tone})
		}
	}
	s, counts := analysis.TallyOf(checks), r.Manifest.Counts
	share(s.Match, s.Match+s.Differ, "published values match")
	share(s.Hold, s.Hold+s.Fail+s.Undecided, "claims hold")
	add(counts.Runs, english.PluralWord(counts.Runs, "run", ""), "")
	add(counts.Failed, "failed", page.Bad)
	add(counts.NotApplicable, "not applicable", "")
	add(caveats.Unfinished(), english.PluralWord(caveats.Unfinished(), "unfinished job", ""), page.Caution)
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
func findings(r *source.Results, checks []results.Check, caveats analysis.Caveats) []page.Finding {
	var all []page.Finding
	if failed := r.Manifest.Counts.Failed; failed > 0 {
		text := count(failed, "run") + " failed"
		all = append(all, page.Finding{Tone: page.Bad, Text: text, Because: firstFailure(r)})
	}
	for _, remark := range Remarks(caveats) {
		if !remark.ByDesign {
			all = append(all, page.Finding{Tone: page.Caution, Text: remark.Text})
		}
	}
	for _, it := range r.Items {
		if p := it.Published; p != nil && p.Beside {
			const text = "cannot be reproduced"
			all = append(all, page.Finding{Tone: page.Caution, Item: it.Title, Text: text, Because: p.Because})
		}
	}
	for len(checks) > 0 {
		n := 1
		if analysis.IsClaim(checks[0]) {
			all = append(all, claimFinding(checks[0]))
		} else {
			for n < len(checks) && checks[n].Item == checks[0].Item && !analysis.IsClaim(checks[n]) {
				n++
			}
			all = append(all, tableFinding(checks[:n]))
		}
		checks = checks[n:]
	}
	order := func(f page.Finding) int { return pick(f.Tone == page.Good, 1, 0) }
	slices.SortStableFunc(all, func(a, b page.Finding) int { return order(a) - order(b) })
	return all
}

func firstFailure(r *source.Results) string {
	for run := range int32(r.Runs.Len) {
		if r.Status(run) == results.Failed {
			return r.Reason(run)
		}
	}
	return ""
}

func claimFinding(c results.Check) page.Finding {
	f := page.Finding{Tone: page.Caution, Item: c.Item, Text: string(c.Verdict), Because: c.Because}
	switch expected := c.Expected == results.Fails; {
	case c.Verdict == results.Holds && expected:
		f.Text, f.Because = "holds, though it was expected to fail", ""
	case c.Verdict == results.Holds:
		f.Tone = page.Good
	case c.Verdict == results.Fails:
		f.Tone = page.Bad
	}
	if c.Verdict != results.Holds && c.Expected == results.Fails {
		f.Text += ", a known miss"
	}
	return f
}

func tableFinding(cells []results.Check) page.Finding {
	const mostQuoted, mostReasons = 4, 8
	matches := analysis.TallyOf(cells).Match
	f := page.Finding{Tone: toneOf(matches, len(cells)), Item: cells[0].Item}
	f.Text = fmt.Sprintf("%d of %d values match", matches, len(cells))
	var reasons []string
	for _, cell := range cells {
		reason := cell.Because
		if reason == "" && cell.Verdict == results.Differs && len(cells)-matches <= mostQuoted &&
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
