// Package report turns a result folder into verdicts and pages. It never
// simulates: the folder holds all that it needs.
//
// For each item of the sweep's report (spec), or of a default one (suggest), it reads the rows (source), computes
// numbers and verdicts (analysis), words and arranges them (present, query), and renders them (page, chart).
package report

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/gridsweep/gridsweep/internal/disk"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/suggest"
	"github.com/gridsweep/gridsweep/runner/results"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Summary is the outcome of a report, for the terminal.
type Summary struct {
	// Verdicts counts them in words, line by line.
	Verdicts []string
	// Page is the path of the sweep's page; it is empty after Judge.
	Page string
	// Fault is a mistake in the report section that only the runs revealed. All was written despite it.
	Fault error
}

// Build writes a result folder's checks.parquet, its page and the page's downloads.
func Build(folder string) (Summary, error) { return build(folder, false) }

// BuildEmbedded is Build for a page that is shown inside the form.
func BuildEmbedded(folder string) (Summary, error) { return build(folder, true) }

func build(folder string, embedded bool) (Summary, error) {
	r, err := open(folder)
	if err != nil {
		return Summary{}, err
	}
	defer collectOften(r)()
	p, checks, err := compose(r)
	if err != nil {
		return Summary{}, err
	}
	p.Embedded = embedded
	summary := Summary{present.Summary(r, checks), filepath.Join(folder, page.Name), r.Fault()}
	return summary, r.WriteReport(checks, func(dir string) error {
		_, err := page.Write(dir, p)
		return err
	})
}

// Judge writes a result folder's checks.parquet alone. For a sweep with no
// report section it reads only what tells a replay.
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
	return Summary{Verdicts: present.Summary(r, checks), Fault: r.Fault()}, r.WriteReport(checks, nil)
}

// Caveats says in sentences which jobs of a folder's runs did not finish, and
// which schedulers changed their terms or saw the future.
func Caveats(folder *results.Folder) ([]string, error) {
	r := source.New(folder)
	sentences := present.Caveats(r)
	return sentences, r.Err()
}

// collectOften makes garbage collection frequent until restore is called. That
// saves the report of a million jobs a quarter of its peak memory, and costs about as much time.
func collectOften(r *source.Results) (restore func()) {
	const manyRows, headroom = 200_000, 30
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
	if err := r.Err(); err != nil {
		return nil, err
	}
	return r, cmp.Or(present.Cite(r), r.Err())
}

// analyse returns an item's numbers and verdicts. An item that cannot be shown still has verdicts: misses.
func analyse(r *source.Results, it spec.Item) (*analysis.Analysis, []results.Check, error) {
	a, err := analysis.New(r, it)
	r.NoteFault(analysis.MissingMetric(r, it, a, err))
	if err != nil {
		return nil, analysis.Unjudged(it), err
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
	items := r.Items
	if len(items) == 0 {
		items = suggest.Items(r)
	}
	var shown []page.Item
	var checks []results.Check
	for _, it := range items {
		repeats, own, err := show(r, it)
		if err != nil {
			return nil, nil, err
		}
		shown = append(shown, repeats...)
		checks = append(checks, own...)
	}
	p := present.Page(r, shown, checks)
	return p, checks, r.Err()
}

// show returns what the page has for an item, and its verdicts.
func show(r *source.Results, it spec.Item) ([]page.Item, []results.Check, error) {
	if it.Kind == spec.Heading || it.Kind == spec.Text {
		return []page.Item{{Title: it.Title, Text: it.Text}}, nil, nil
	}
	repeats, checks, err := arrange(r, it)
	switch suggested := len(r.Items) == 0; {
	case err == nil:
		return repeats, checks, nil
	case !cannotShow(err):
		return nil, nil, err
	case suggested:
		return nil, nil, nil
	case !errors.Is(err, spec.ErrNoRuns):
		return []page.Item{{Title: it.Title, Text: "This is not shown: " + err.Error() + "."}}, checks, nil
	}
	return []page.Item{{Title: it.Title, Text: analysis.NoValues}}, checks, nil
}

// arrange is show for an item that may have nothing to show.
func arrange(r *source.Results, it spec.Item) ([]page.Item, []results.Check, error) {
	if it.Kind != spec.Verdicts {
		a, checks, err := analyse(r, it)
		if err != nil {
			return nil, checks, err
		}
		repeats, err := present.Items(a)
		return repeats, checks, err
	}
	var claims []*analysis.Analysis
	for _, claim := range it.Judged {
		if a, err := analysis.New(r, claim); err == nil {
			claims = append(claims, a)
		} else if !errors.Is(err, spec.ErrNoRuns) {
			return nil, nil, err
		}
	}
	grid, err := present.Grid(it, claims)
	return []page.Item{grid}, nil, err
}

// Index writes the front page of all the result folders in out, and returns its path.
func Index(out string) (string, error) {
	folders, err := results.List(out)
	if err != nil {
		return "", err
	}
	front := new(page.Front)
	for _, folder := range folders {
		if !disk.Exists(filepath.Join(folder.Dir, page.Name)) {
			continue // it was run without a report
		}
		front.Listings = append(front.Listings, present.Listing(source.New(folder)))
		front.Build = cmp.Or(front.Build, present.Build(folder.Manifest.Build))
	}
	return page.WriteFront(out, front)
}
