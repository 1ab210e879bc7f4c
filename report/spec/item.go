// Package spec is the report section of a sweep file: its items, and the
// check of each against the sweep's grid before anything runs.
// docs/reports.md is the reference.
package spec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
)

// Kind says what an item is.
type Kind string

// The kinds of item, named by the key that holds the title.
const (
	Heading Kind = "heading"
	Text    Kind = "text"
	Table   Kind = "table"
	Chart   Kind = "chart"
	Claim   Kind = "claim"
	// Verdicts is a grid of the verdicts on some claims.
	Verdicts Kind = "verdicts"
	// Sensitivity is a table of how much each parameter of a sample matters.
	// Its Points name the sample, and LogY asks for the shares of the metrics' logarithms.
	Sensitivity Kind = "sensitivity"
)

// Item is one entry of a report. Values of axes are held as Format writes them.
type Item struct {
	Kind   Kind   `json:"kind"`
	Title  string `json:"title,omitempty"`
	Text   string `json:"text,omitempty"`
	Origin `json:"origin,omitzero"`

	Metrics []string    `json:"metric,omitempty"`
	Scope   param.Scope `json:"scope,omitempty"`
	// Where includes the choice of study.
	Where frame.Filter   `json:"where,omitempty"`
	Omit  []frame.Filter `json:"omit,omitempty"`
	Each  []string       `json:"each,omitempty"`
	Over  []string       `json:"over,omitempty"`

	// Control picks the runs that the others are compared with. Its key is spelt baseline.
	Control    frame.Filter `json:"baseline,omitempty"`
	Show       []string     `json:"show,omitempty"`
	Statistics []string     `json:"statistic,omitempty"`
	// Unit replaces seconds, in the metrics that are in seconds.
	Unit TimeUnit `json:"unit,omitempty"`
	// Among is nil for the default, and empty for no best value.
	Among []string `json:"among,omitzero"`

	Wording
	Layout
	Drawing
	Assertion
	Grid

	// isNumber says that the item is the table behind a Number.
	isNumber bool
}

// Origin says where an item was written, for error messages.
type Origin struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Lines gives the line of each of its keys, and Merged lists those that << brought in.
	Lines  map[string]int `json:"lines"`
	Merged []string       `json:"-"`
}

// Wording says how names and numbers are written.
type Wording struct {
	// Labels renames axes and metrics, and ValueLabels the values of an axis.
	Labels      map[string]string            `json:"labels,omitempty"`
	ValueLabels map[string]map[string]string `json:"value_labels,omitempty"`
	// Digits gives decimal places by metric; the empty name stands for all.
	Digits map[string]int `json:"digits,omitempty"`
	// Common lists metrics that are shown once, for all columns or series, and so
	// need no other heading. Only the default report has any.
	Common []string `json:"-"`
	// KillsAreRoutine leaves killed jobs unmarked, if no others are unfinished, and marks only differences as not
	// comparable. The default report sets it for a site's log, whose every run has some jobs that reach their limit.
	KillsAreRoutine bool `json:"-"`
}

// Layout holds what only a table has.
type Layout struct {
	Rows      []string   `json:"rows,omitempty"`
	Columns   []string   `json:"columns,omitempty"`
	Published *Published `json:"published,omitempty"`
	// Largest, unless it is 0, sorts the innermost rows by size, and shows so many under each outer heading.
	Largest int `json:"largest,omitempty"`
	// Leading names the metric that Largest goes by, if that is not the first. Only the default report has one.
	Leading string `json:"-"`
	// Best is like Largest, but puts the best rows first, and names the winner above the table.
	Best int `json:"best,omitempty"`
	// InWords says above the table how the first metric differs from the control's.
	InWords bool `json:"in_words,omitempty"`
	// Sampled lists the parameters that are the rows of a table of sensitivity.
	Sampled []string `json:"sampled,omitempty"`
}

// AllRows is the most that Largest and Best can be.
const AllRows = 1_000_000

// Shape is a kind of chart.
type Shape string

// The shapes. The zero value picks Line or Bar to suit the x axis.
const (
	Line    Shape = "line"
	Bar     Shape = "bar"
	Box     Shape = "box"
	ECDF    Shape = "ecdf"
	Heatmap Shape = "heatmap"
	Scatter Shape = "scatter"
	Profile Shape = "profile"
	Gantt   Shape = "gantt"
	Tree    Shape = "tree"
)

// Shapes returns them all.
func Shapes() []Shape { return []Shape{Line, Bar, Box, ECDF, Heatmap, Scatter, Profile, Gantt, Tree} }

// Drawing holds what only a chart has.
type Drawing struct {
	Shape  Shape    `json:"shape,omitempty"`
	X      []string `json:"x,omitempty"`
	Y      []string `json:"y,omitempty"`
	Series []string `json:"series,omitempty"`
	Panels []string `json:"panels,omitempty"`
	Points []string `json:"points,omitempty"`
	LogX   bool     `json:"log_x,omitempty"`
	LogY   bool     `json:"log_y,omitempty"`
	Stack  bool     `json:"stack,omitempty"`
	Marks  []Mark   `json:"marks,omitempty"`
	// From and To name the outputs that hold the ends of each step in a tree.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Mark is a labelled line at one value of a chart's metric.
type Mark struct {
	Label string  `json:"label"`
	Value float64 `json:"value"`
}

// Assertion holds what only a claim has.
type Assertion struct {
	// Subject is claimed to lie below Than, or below Limit; above it if Greater.
	Subject frame.Filter `json:"subject,omitempty"`
	Than    frame.Filter `json:"than,omitempty"`
	Limit   *float64     `json:"limit,omitempty"`
	// Trend is the axis along which the metric falls; or rises, if Greater.
	Trend   string `json:"trend,omitempty"`
	Greater bool   `json:"greater,omitempty"`
	// Near claims instead that the subject lies within By of Than or Limit, on either side.
	Near    bool            `json:"near,omitempty"`
	By      param.Tolerance `json:"by,omitzero"`
	OrEqual bool            `json:"or_equal,omitempty"`
	Always  bool            `json:"always,omitempty"`
	// ExpectMiss marks a claim that is known not to hold, for the reason Because.
	ExpectMiss bool   `json:"expect_miss,omitempty"`
	Because    string `json:"because,omitempty"`
	// Expectations say the same of single values of the axes in Each.
	Expectations []Expectation `json:"expectations,omitempty"`
	// Quote has the words in which the sweep's source makes the claim, and Section their place.
	// A claim with none is the sweep's own check.
	Quote   string `json:"quote,omitempty"`
	Section string `json:"section,omitempty"`
}

// Published holds the printed numbers that a table is set beside.
type Published struct {
	Source string `json:"source,omitempty"`
	// Beside shows the numbers with no verdict, for the reason Because.
	Beside  bool        `json:"beside,omitempty"`
	Because string      `json:"because,omitempty"`
	Rows    []Reference `json:"rows"`
	// amendments give a tolerance or a reason to the rows that they match. Check applies them.
	amendments []amendment
}

// Reference is one printed number.
type Reference struct {
	// At picks the cell, by one value for each of some axes.
	At    frame.Filter `json:"at"`
	Value float64      `json:"value"`
	// Decimals is the number of places that were printed.
	Decimals  int             `json:"decimals"`
	Tolerance param.Tolerance `json:"tolerance"`
	// Rounding is half a unit of the last printed digit.
	Rounding float64 `json:"rounding,omitempty"`
	Because  string  `json:"because,omitempty"`
	File     string  `json:"-"`
	Line     int     `json:"-"`
	// unmapped holds the file's other columns, which count if they name an axis.
	unmapped frame.Filter
}

// ComparedValues counts the item's published numbers that get a verdict.
func (it *Item) ComparedValues() int {
	if it.Published == nil || it.Published.Beside {
		return 0
	}
	return len(it.Published.Rows)
}

// SortsRows reports whether the key largest has rows to sort.
func (it *Item) SortsRows() bool {
	return it.Largest > 0 && len(it.Rows) > 0 && it.Listed(it.Rows[len(it.Rows)-1]) == nil
}

// RanksRows reports whether the key best has rows to rank: each must be one rival, with its mean values.
func (it *Item) RanksRows() bool {
	isOfRuns := func(axis string) bool { return it.Listed(axis) == nil }
	isOfMeasures := func(axis string) bool { return !isOfRuns(axis) }
	return it.Best > 0 && it.Largest == 0 && len(it.Rows) > 0 && it.showsAny(Value) &&
		slices.Equal(it.Statistics, []string{Mean}) &&
		!slices.ContainsFunc(it.Rows, isOfMeasures) && !slices.ContainsFunc(it.Columns, isOfRuns)
}

// filters returns the item's filters, but for those of published numbers.
func (it *Item) filters() []*frame.Filter {
	filters := []*frame.Filter{&it.Where, &it.Control, &it.Subject, &it.Than}
	for i := range it.Omit {
		filters = append(filters, &it.Omit[i])
	}
	return filters
}

// Fault returns an error at one of the item's keys.
func (it *Item) Fault(key, format string, args ...any) error {
	return it.faultAt(it.Lines[key], key, format, args...)
}

func (it *Item) faultAt(line int, key, format string, args ...any) error {
	return &param.InputError{File: it.File, Line: cmp.Or(line, it.Line), Key: key, Cause: fmt.Sprintf(format, args...)}
}
