// Package present words analysed items, and arranges them as the tables, charts
// and claims that package page renders. It computes no statistic and no verdict.
package present

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Page returns a sweep's page around its items.
func Page(r *source.Results, items []page.Item, checks []results.Check) *page.Page {
	p := top(r, checks)
	p.Home = "../" + page.Name
	p.Setup = setup(r)
	p.Items = items
	p.Method, p.Setup.Ours = r.Sweep.Method, r.Sweep.Ours
	p.Notes = r.Sweep.Notes
	if r.Numbers != nil { // a note that cites a number with no value has lost its text
		p.Notes = slices.DeleteFunc(slices.Clone(p.Notes), func(n sweep.Note) bool { return n.Text == "" })
	}
	p.Provenance = provenance(r.Manifest)
	return &p
}

// Listing describes a folder on the front page. One that is damaged says so, and does not keep the others off.
func Listing(r *source.Results) page.Listing {
	name := filepath.Base(r.Dir)
	checks, err := r.Checks()
	if err == nil {
		err = citeHeadline(r)
	}
	if err != nil {
		damage := page.Finding{Tone: page.Bad, Text: "Its verdicts cannot be read. Run its sweep again."}
		return page.Listing{Folder: name, Page: page.Page{Findings: []page.Finding{damage}}}
	}
	return page.Listing{Folder: name, Page: top(r, checks)}
}

// top returns what a sweep's own page and the front page both say of it.
func top(r *source.Results, checks []results.Check) page.Page {
	caveats, verdicts := caveatsOf(r), countsOf(r, checks)
	p := page.Page{
		Title: r.Sweep.Title, Description: r.Sweep.Prose, Source: r.Sweep.Source,
		Problem: r.Sweep.Problem, Found: r.Sweep.Findings,
		Warning: verdicts.warning(), Replay: replayOf(r), Conclusion: verdicts.conclusion(),
		ByCase: verdicts.byRepeat("Case by case, the paper's claims hold as follows: "),
		Glance: glance(r, verdicts, caveats), Findings: findings(r, checks, caveats),
	}
	if len(checks) > 0 {
		p.Asides = sentences(asides(caveats.remarks()))
	}
	if r.Sweep.Overrides != nil {
		p.Title += " (" + strings.Join(r.Sweep.Overrides, ", ") + ")"
	}
	return p
}

// Build names the program that made some results.
func Build(b results.Build) string {
	return fmt.Sprintf("gridsweep %s, build %s (%s, %s)", b.Version, b.ID, b.Go, b.Platform)
}

func provenance(m *results.Manifest) page.Provenance {
	p := page.Provenance{Build: Build(m.Build), Command: shellescape.QuoteCommand(m.Command), Inputs: m.Sweep.Inputs}
	const mostFiles = 12 // the rest are parts of the jobs table
	for _, file := range m.Files[:min(len(m.Files), mostFiles)] {
		p.Data = append(p.Data, file.Path)
	}
	p.Data = append(p.Data, results.ChecksFile, results.ManifestFile)
	return p
}
