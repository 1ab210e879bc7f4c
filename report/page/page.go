// Package page renders neutral pages, tables and claims as HTML, with CSV,
// LaTeX, SVG and PDF downloads. It knows nothing of runs.
//
// Every string is plain text. In prose, a blank line starts a paragraph and
// `backticks` mark code.
package page

import (
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/runner/sweep"
)

// Page is one report.
type Page struct {
	Title string
	// Description is prose, and Source a citation.
	Description, Source string
	// Warning says, before all else, that the runs are not those of the source.
	Warning string
	// Replay says how well the runs match the log that they replay, if they do.
	Replay *Finding
	// Problem, Method and Found are the prose of the opening.
	Problem, Method, Found string
	// Conclusion goes before the counts, and ByCase, which lacks its full stop, after them.
	Conclusion, ByCase string
	// Home is the relative address of the front page, if there is one.
	Home string
	// Embedded hides the parts that a form around the page makes needless.
	Embedded bool
	// Glance holds a few headline counts.
	Glance []Figure
	// Findings are listed under them: what a reader with two minutes must know.
	Findings []Finding
	// Asides follow them: caveats that are no fault of any one verdict.
	Asides string
	Setup  Setup
	Items  []Item
	// Notes follow the items: readings of the source, errata.
	Notes      []sweep.Note
	Provenance Provenance
}

// Tone says whether something is good news. It is always shown with a symbol.
type Tone string

// The tones. The zero value is neutral.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Caution Tone = "caution"
)

// Figure is a headline number, such as "212 of 214" "published values match".
type Figure struct {
	Value, Label string
	Tone         Tone
	// Share, if between 0 and 1, is drawn as a ring in place of the tone's symbol.
	Share float64
}

// Finding is one line on what did or did not hold.
type Finding struct {
	Tone Tone
	// Item is the title of the item that it links to, if any.
	Item string
	// Text follows the title, as in "3 of 40 values differ".
	Text    string
	Because string
	// Group heads a run of findings, such as those on the source's claims.
	Group string
}

// Setup describes the experiment.
type Setup struct {
	// Text is prose, and so is Ours, which says what the sweep adds to its source.
	Text, Ours string
	// Studies is more prose, which is folded away.
	Studies  string
	Settings []Setting
	// Notices say what the inputs hold that has no effect.
	Notices []string
}

// Marked returns the settings that are fitted or assumed.
func (s Setup) Marked() []Setting {
	return slices.DeleteFunc(slices.Clone(s.Settings), func(s Setting) bool { return s.Origin == "" })
}

// Origin marks a setting that the source does not give.
type Origin string

// The origins. The zero value needs no mark.
const (
	Fitted  Origin = "fitted"
	Assumed Origin = "assumed"
)

// Setting is one parameter, with its value or values and their unit.
type Setting struct {
	// Group, such as "Varied" or a study's name, heads a run of settings.
	Group       string
	Name, Value string
	Help        string
	Origin      Origin
	// Because gives the reason for the Origin.
	Because string
}

// Item is one part of a page. With no Table, Chart or Claim it is prose,
// under a heading if it has a Title.
type Item struct {
	Title string
	// Repeat ends the Title, after a colon, if the item is one of several that differ only in that.
	Repeat string
	// Judged says that findings under its title mean this item, and no namesake.
	Judged bool
	// Text is prose.
	Text  string
	Table *Table
	Chart *chart.Chart
	// Claim has a row of the Table for each of its comparisons.
	Claim *Claim
	// Metrics defines what the item shows.
	Metrics []param.Metric
	// Notes are shown in small print, and go under the table in LaTeX.
	Notes []string
	// SQL is the DuckDB query that gives the item's numbers.
	SQL string
}

// Provenance says where a page came from.
type Provenance struct {
	Build string
	// Command remakes the page.
	Command string
	// Inputs are the files that the results depend on.
	Inputs []*param.File
	// Data lists the relative addresses of the result files, such as runs.parquet.
	Data []string
}

// Claim is a judged statement.
type Claim struct {
	// Whose says who makes the claim, on a page where that differs. Quote has their words, and Section the place.
	Whose, Quote, Section string
	// Statement is what was tested, in words.
	Statement string
	// Outcome sums up the Verdicts, as in "holds in 1 of 3 cases".
	Outcome  string
	Tone     Tone
	Verdicts []Verdict
	Because  string
}

// Verdict is that on a claim, or on one case of it.
type Verdict struct {
	// Name is that of the case, if there are several.
	Name    string
	Outcome string
	Tone    Tone
	// Held of Total comparisons hold.
	Held, Total int
	// Effect is its size, as in "31% lower on average (28% to 34%)".
	Effect  string
	Because string
}

// Front is the page that lists all result folders.
type Front struct {
	Listings []Listing
	Build    string
}

// Section is some listings under a heading, which is empty if there is no other section.
type Section struct {
	Title    string
	Listings []Listing
}

// Sections puts the listings that cite a source before the rest.
func (f *Front) Sections() []Section {
	cited, others := Section{Title: "Papers"}, Section{Title: "Other sweeps"}
	for _, listing := range f.Listings {
		if listing.Source != "" {
			cited.Listings = append(cited.Listings, listing)
		} else {
			others.Listings = append(others.Listings, listing)
		}
	}
	if cited.Listings == nil || others.Listings == nil {
		return []Section{{Listings: f.Listings}}
	}
	return []Section{cited, others}
}

// Listing is the top of one result folder's page, as the front page shows it.
type Listing struct {
	// Folder is the name of the folder beside the front page.
	Folder string
	Page
}
