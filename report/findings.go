package report

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Summary counts a sweep's verdicts, for the terminal.
type Summary struct {
	// Published cells.
	Match, Differ int
	// Claims. Unexpected counts those whose verdict is not the expected one.
	Hold, Fail, Undecided, Unexpected int
	// Page is the path of the sweep's page; it is empty after Judge.
	Page string
	// Fault is a mistake in the report section that only the runs revealed. All was written despite it.
	Fault error
}

func summarise(checks []results.Check) Summary {
	var s Summary
	counts := map[results.Verdict]*int{results.Match: &s.Match, results.Differs: &s.Differ, results.Holds: &s.Hold, results.Fails: &s.Fail, results.Undecided: &s.Undecided}
	for _, check := range checks {
		if count := counts[check.Verdict]; count != nil {
			*count++
		}
		if isClaim(check) && (check.Verdict == results.Holds) == (check.Expected == results.Fails) {
			s.Unexpected++
		}
	}
	return s
}

func isClaim(c results.Check) bool { return c.Verdict != results.Match && c.Verdict != results.Differs }

// Caveats says in sentences which jobs of a folder's runs did not finish, and
// which schedulers changed their terms or saw the future.
func Caveats(folder *results.Folder) ([]string, error) {
	r := source.New(folder)
	var sentences []string
	for _, remark := range present.Remarks(analysis.AllCaveats(r)) {
		sentences = append(sentences, remark.Text)
	}
	return sentences, r.Err()
}

// Index writes the front page of all the result folders in out, and returns its path.
func Index(out string) (string, error) {
	folders, err := results.List(out)
	if err != nil {
		return "", err
	}
	front := new(page.Front)
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(folder.Dir, page.Name)); err != nil {
			continue // it was run without a report
		}
		front.Entries = append(front.Entries, entry(folder))
		front.Build = cmp.Or(front.Build, build(folder.Manifest.Build))
	}
	return page.WriteFront(out, front)
}

// entry describes a folder. One that is damaged says so, and does not keep the others off the page.
func entry(folder *results.Folder) page.Entry {
	name := filepath.Base(folder.Dir)
	r := source.New(folder)
	checks, err := folder.Checks()
	if err != nil {
		return page.Entry{Folder: name, Title: name, Findings: []page.Finding{{Tone: page.Bad, Text: "Its verdicts cannot be read. Run its sweep again."}}}
	}
	description, _, _ := strings.Cut(r.Sweep.Prose, "\n\n")
	caveats := analysis.AllCaveats(r)
	return page.Entry{
		Folder: name, Title: title(r), Description: description, Source: r.Sweep.Source,
		Glance: glance(r, checks, caveats), Findings: findings(r, checks, caveats),
	}
}

// title names a sweep, with any changes from the command line.
func title(r *source.Results) string {
	if r.Sweep.Overrides == nil {
		return r.Sweep.Title
	}
	return r.Sweep.Title + " (" + strings.Join(r.Sweep.Overrides, ", ") + ")"
}

func glance(r *source.Results, checks []results.Check, caveats analysis.Caveats) []page.Figure {
	var figures []page.Figure
	share := func(good, all int, label string) {
		if all > 0 {
			figures = append(figures, page.Figure{Value: fmt.Sprintf("%d of %d", good, all), Label: label, Tone: toneOf(good, all), Share: float64(good) / float64(all)})
		}
	}
	count := func(n int, label string, tone page.Tone) {
		if n > 0 {
			figures = append(figures, page.Figure{Value: humanize.Comma(int64(n)), Label: label, Tone: tone})
		}
	}
	s, counts := summarise(checks), r.Manifest.Counts
	share(s.Match, s.Match+s.Differ, "published values match")
	share(s.Hold, s.Hold+s.Fail+s.Undecided, "claims hold")
	count(counts.Runs, english.PluralWord(counts.Runs, "run", ""), "")
	count(counts.Failed, "failed", page.Bad)
	count(counts.NotApplicable, "not applicable", "")
	count(caveats.Unfinished(), english.PluralWord(caveats.Unfinished(), "unfinished job", ""), page.Caution)
	return figures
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
		all = append(all, page.Finding{Tone: page.Bad, Text: present.Count(failed, "run") + " failed", Because: firstFailure(r)})
	}
	for _, remark := range present.Remarks(caveats) {
		if !remark.ByDesign {
			all = append(all, page.Finding{Tone: page.Caution, Text: remark.Text})
		}
	}
	for _, it := range r.Items {
		if it.Published != nil && it.Published.Beside {
			all = append(all, page.Finding{Tone: page.Caution, Item: it.Title, Text: "cannot be reproduced", Because: it.Published.Because})
		}
	}
	for len(checks) > 0 {
		n := 1
		if isClaim(checks[0]) {
			all = append(all, claimFinding(checks[0]))
		} else {
			for n < len(checks) && checks[n].Item == checks[0].Item && !isClaim(checks[n]) {
				n++
			}
			all = append(all, tableFinding(checks[:n]))
		}
		checks = checks[n:]
	}
	isGood := func(f page.Finding) bool { return f.Tone == page.Good }
	return slices.Concat(slices.DeleteFunc(slices.Clone(all), isGood), slices.DeleteFunc(all, func(f page.Finding) bool { return !isGood(f) }))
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
	matches := summarise(cells).Match
	f := page.Finding{Tone: toneOf(matches, len(cells)), Item: cells[0].Item, Text: fmt.Sprintf("%d of %d values match", matches, len(cells))}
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
