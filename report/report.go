// Package report turns a result folder into verdicts and pages. It never
// simulates: the folder holds all that it needs.
package report

import (
	"errors"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/suggest"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Build writes a result folder's checks.parquet, its page and the page's downloads.
func Build(folder string) (Summary, error) {
	r, err := open(folder)
	if err != nil {
		return Summary{}, err
	}
	defer collectOften(r)()
	p, checks, err := compose(r)
	if err != nil {
		return Summary{}, err
	}
	summary := summarise(checks)
	summary.Page, summary.Fault = filepath.Join(folder, page.Name), r.Fault()
	return summary, r.WriteReport(checks, func(dir string) error {
		_, err := page.Write(dir, p)
		return err
	})
}

// Judge writes a result folder's checks.parquet alone. For a sweep with no
// report section it reads no run.
func Judge(folder string) (Summary, error) {
	r, err := open(folder)
	if err != nil {
		return Summary{}, err
	}
	if len(r.Items) > 0 {
		defer collectOften(r)()
	}
	var checks []results.Check
	for _, it := range r.Items {
		if it.Metrics == nil {
			continue
		}
		_, own, err := analyse(r, it) // even one with no verdict may have a fault
		if err != nil && !cannotShow(err) {
			return Summary{}, err
		}
		checks = append(checks, own...)
	}
	summary := summarise(checks)
	summary.Fault = r.Fault()
	return summary, r.WriteReport(checks, nil)
}

// collectOften keeps the heap of a large report near what it needs, until restore
// is called. Its columns hold few pointers, so collecting them costs little.
func collectOften(r *source.Results) (restore func()) {
	const manyRows, headroom = 200_000, 15
	rows := float64(r.Runs.Len)
	if slices.ContainsFunc(r.Sweep.Studies, func(s sweep.Study) bool { return s.Record.Jobs }) {
		for _, jobs := range r.Runs.Numbers("jobs") {
			if jobs > 0 { // which passes over NaN
				rows += jobs
			}
		}
	}
	if rows < manyRows {
		return func() {}
	}
	debug.FreeOSMemory() // what the runs left
	usual := debug.SetGCPercent(headroom)
	return func() { debug.SetGCPercent(usual) }
}

func open(dir string) (*source.Results, error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	r := source.New(folder)
	return r, r.Err()
}

// analyse returns an item's numbers and verdicts. An item that cannot be shown still has verdicts: misses.
func analyse(r *source.Results, it spec.Item) (*analysis.Analysis, []results.Check, error) {
	a, err := analysis.New(r, it)
	r.NoteFault(missingMetric(r, it, a, err))
	if err != nil {
		return nil, present.Unjudged(it), err
	}
	checks, err := present.Checks(a)
	return a, checks, err
}

// cannotShow reports whether an error concerns one item alone, so that the page can do without it.
func cannotShow(err error) bool {
	return errors.Is(err, spec.ErrNoRuns) || errors.Is(err, source.ErrTooLarge) ||
		errors.Is(err, present.ErrTableTooLarge)
}

func compose(r *source.Results) (*page.Page, []results.Check, error) {
	p := &page.Page{
		Title: title(r), Description: r.Sweep.Prose, Source: r.Sweep.Source, Home: "../" + page.Name,
		Setup: setup(r), Provenance: provenance(r.Manifest),
	}
	for _, note := range r.Sweep.Notes {
		p.Notes = append(p.Notes, page.Note(note))
	}
	items := r.Items
	if len(items) == 0 {
		items = suggest.Items(r)
	}
	var checks []results.Check
	for _, it := range items {
		entries, own, err := entriesFor(r, it)
		if err != nil {
			return nil, nil, err
		}
		p.Items = append(p.Items, entries...)
		checks = append(checks, own...)
	}
	caveats := analysis.AllCaveats(r)
	p.Glance, p.Findings = glance(r, checks, caveats), findings(r, checks, caveats)
	return p, checks, r.Err()
}

func entriesFor(r *source.Results, it spec.Item) ([]page.Item, []results.Check, error) {
	if it.Kind == spec.Heading || it.Kind == spec.Text {
		return []page.Item{{Title: it.Title, Text: it.Text}}, nil, nil
	}
	a, checks, err := analyse(r, it)
	var entries []page.Item
	if err == nil {
		entries, err = present.Items(a)
	}
	switch suggested := len(r.Items) == 0; {
	case err == nil:
		return entries, checks, nil
	case !cannotShow(err):
		return nil, nil, err
	case suggested:
		return nil, nil, nil
	case !errors.Is(err, spec.ErrNoRuns):
		return []page.Item{{Title: it.Title, Text: "This is not shown: " + err.Error() + "."}}, checks, nil
	}
	return []page.Item{{Title: it.Title, Text: "No run has values for this."}}, checks, nil
}
