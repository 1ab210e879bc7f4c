package render

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/report/diff"
	"github.com/gridsweep/gridsweep/report/page"
)

// StoppedPage stands for a comparison that began at some time, and was stopped by a cause.
func StoppedPage(cause string, started time.Time, provenance page.Provenance) *page.Page {
	return &page.Page{
		Title: "Stopped", Description: "The comparison did not finish, so nothing is known of the results.",
		Glance: []page.Figure{date(started)}, Findings: []page.Finding{{Tone: page.Bad, Text: cause}},
		Provenance: provenance,
	}
}

func date(started time.Time) page.Figure {
	return page.Figure{Value: shortTime(started.UTC().Format(time.RFC3339)), Label: "started, in UTC"}
}

// Page shows comparisons. The description says what was compared with what.
func Page(
	description string, comparisons []*diff.Comparison, started time.Time, provenance page.Provenance,
) *page.Page {
	p := &page.Page{Title: "No differences", Description: description, Provenance: provenance}
	var compared, changed, unmatched, flips, accepted int
	for _, c := range comparisons {
		finding := page.Finding{Tone: page.Good, Item: c.Name, Text: headline(c)}
		switch {
		case !c.Passed():
			p.Title, finding.Tone = "Results differ", page.Bad
		case c.Accepted != nil:
			accepted += c.Compared
			p.Title, finding = "Results accepted", acceptance(c)
			c = c.Accepted
		}
		compared += c.Compared
		changed += c.Changed.Count
		flips += len(c.Flips)
		unmatched += c.Missing.Count + c.Added.Count
		p.Findings = append(p.Findings, finding)
		p.Items = append(p.Items, items(c, finding.Text)...)
	}
	p.Glance = []page.Figure{
		date(started), {Value: fmt.Sprint(compared), Label: "runs compared"},
		tally(changed, "runs changed"), tally(unmatched, "runs missing or new"), tally(flips, "verdicts flipped"),
	}
	if accepted > 0 {
		p.Glance[1] = page.Figure{Value: fmt.Sprint(accepted), Label: "runs accepted"}
		for i, figure := range p.Glance {
			if figure.Tone == page.Bad { // a change that was asked for is no failure
				p.Glance[i].Tone = page.Caution
			}
		}
	}
	return p
}

// acceptance says how a new baseline differs from the one before.
func acceptance(c *diff.Comparison) page.Finding {
	f := page.Finding{Tone: page.Good, Item: c.Name, Text: english.Plural(c.Compared, "run", "") + " accepted"}
	switch before := c.Accepted; {
	case before.Compared+before.Added.Count == 0:
		f.Text += ", with no earlier ones to compare"
		return f
	case !before.Passed():
		f.Tone = page.Caution
	}
	f.Text += ". Against the old baseline: " + headline(c.Accepted)
	return f
}

// tally is a figure that should be zero.
func tally(count int, label string) page.Figure {
	figure := page.Figure{Value: fmt.Sprint(count), Label: label, Tone: page.Good}
	if count > 0 {
		figure.Tone = page.Bad
	}
	return figure
}

func items(c *diff.Comparison, summary string) []page.Item {
	all := []page.Item{{Title: c.Name, Judged: true, Text: words.Sentence(summary)}}
	if text := note(c); text != "" {
		all[0].Text += " " + words.Sentence(text)
	}
	if len(c.Flips) > 0 {
		table := &page.Table{RowAxes: []string{"Claim or cell"}, Columns: wordColumns("Old", "New"), Whole: true}
		for _, flip := range c.Flips {
			old, now := exact(flip)
			table.Rows = append(table.Rows, row([]string{flip.Name}, old, now))
		}
		all = append(all, page.Item{Title: c.Name + ": flipped verdicts", Table: table})
	}
	for _, g := range groups(c) {
		if g.Count == 0 {
			continue
		}
		var notes []string
		if len(g.Listed) < g.Count {
			notes = []string{fmt.Sprintf("This covers the first %d of %d runs.", len(g.Listed), g.Count)}
		}
		add := func(part string, table *page.Table) {
			all = append(all, page.Item{Title: c.Name + ": " + part, Table: table, Notes: notes})
		}
		if g.Listed[0].Changes == nil {
			add(g.name+" runs", g.table())
			continue
		}
		add("what changed", overview(g.Listed))
		add("changed runs", changedRuns(g.Listed))
		add("every change", everyChange(g.Listed))
	}
	return all
}

// table lists runs that failed, or are on one side only.
func (g group) table() *page.Table {
	table := &page.Table{RowAxes: []string{"Run"}, Whole: true}
	if g.Listed[0].Cause != "" {
		table.Columns = wordColumns("Cause")
	}
	for _, run := range g.Listed {
		table.Rows = append(table.Rows, row([]string{run.Label}, run.Cause))
	}
	return table
}

func numberColumns(labels ...string) []page.Column {
	columns := make([]page.Column, len(labels))
	for i, label := range labels {
		columns[i].Labels = []string{label}
	}
	return columns
}

func wordColumns(labels ...string) []page.Column {
	columns := numberColumns(labels...)
	for i := range columns {
		columns[i].Words = true
	}
	return columns
}

func row(labels []string, texts ...string) page.Row {
	r := page.Row{Labels: labels}
	for _, text := range texts {
		r.Cells = append(r.Cells, page.Cell{Text: text})
	}
	return r
}
